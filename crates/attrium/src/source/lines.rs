//! Facts about places in the user's code, joined over all the copies of each place.
//!
//! A compiler may fold a read or a comparison away in one instance and keep it in another. Nothing is then known of
//! the first, so a place has a fact only if every copy of its function has code there.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::debug_body::{CopyId, DebugBody, debug_body};
use super::language::Language;
use super::mentions::has_word;
use super::program::{Definition, Location, Program};
use super::range::VariableRange;
use super::reads::{self, ReadKind, reads};
use super::variables::Described;
use crate::{Function, Point, Result, Snapshot, Value};

/// The reads of one integer variable at one place in the source.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Read {
    /// The variable's name.
    pub variable: String,
    /// Where the compiler puts the read. For Rust, that may be the start of the expression around it.
    pub location: Location,
    /// What the variable can be there, in any instance.
    pub range: VariableRange,
    /// Whether the line has the variable's name. It does not if the read is inside a macro.
    pub is_spelled: bool,
    /// One of the functions of the IR that read it there.
    pub function: Function,
    /// What each read gives.
    pub(super) parts: Vec<(VariableRange, Value, Point)>,
}

/// The copies of one definition in one function of the IR.
pub(super) struct Copies<'db> {
    pub function: Function,
    pub debug: &'db DebugBody,
    pub ids: FxHashSet<CopyId>,
}

impl Program<'_> {
    /// All copies, even if `definition` has been cut down to some instances. A macro that defines several functions
    /// puts them on one line, so those count as copies of each other where their own names agree.
    pub(super) fn copies<'db>(
        &self,
        db: &'db Snapshot,
        definition: &Definition,
    ) -> Result<Vec<Copies<'db>>> {
        let own_name = |name: &str| name.rsplit("::").next().map(str::to_owned);
        let (all, wanted) = (self.definitions(), own_name(&definition.name));
        let first = all.partition_point(|it| it.location < definition.location);
        let neighbours = all[first..].iter().take_while(|it| it.location == definition.location);
        let hosts =
            neighbours.filter(|it| own_name(&it.name) == wanted).flat_map(Definition::hosts);
        let (mut seen, mut found) = (FxHashSet::default(), Vec::new());
        for function in hosts.filter(|&function| seen.insert(function)) {
            let Some(debug) = db.read_function(function, debug_body)? else { continue };
            let is_copy = |&id: &CopyId| {
                let source = debug.function_of(id);
                source.location.line == definition.location.line
                    && own_name(&source.name) == wanted
                    && self.own(&source.location).as_ref() == Some(&definition.location)
            };
            let ids = debug.copies.iter().map(|(id, _)| id).filter(is_copy).collect();
            found.push(Copies { function, debug, ids });
        }
        Ok(found)
    }

    /// Where the text has the read that the compiler puts at `location`. A use of a value that the text does not
    /// call by that variable's name is no read of it.
    fn mention(&self, location: Location, read: &reads::Read) -> Option<Location> {
        match read.kind {
            ReadKind::Load | ReadKind::GlobalLoad => Some(location),
            ReadKind::Result => self.result_mention(&location, read.name),
            _ if self.line(&location).is_none_or(|line| has_word(&line, read.name)) => {
                Some(location)
            }
            ReadKind::Argument => self.argument_mention(&location, read.name),
            ReadKind::Operand => None,
        }
    }

    /// Each place where `definition` reads an integer variable, in the order of the source. There is none if some
    /// instance has an error or is optimised.
    pub fn reads(&self, db: &Snapshot, definition: &Definition) -> Result<Vec<Read>> {
        type Readers = FxHashSet<(Function, CopyId)>;
        let mut found = BTreeMap::<(Location, &str), (Read, Readers, bool)>::new();
        let (mut declaring, mut copy_count) = (FxHashMap::<&str, Readers>::default(), 0);
        let copies = self.copies(db, definition)?;
        let units = FxHashSet::from_iter(copies.iter().map(|it| it.function.module()));
        for Copies { function, debug, ids } in copies {
            let owner = db.function_version(function)?;
            let all = db.read_function(function, |db, symbol| {
                let mut all = reads(db, Described::unoptimised(db, symbol)?);
                all.retain(|read| ids.contains(&debug.copy_of(read.place)));
                Some(Vec::from_iter(all.into_iter().map(|it| (it.range(db, symbol), it))))
            })?;
            let Some(all) = all else { return Ok(Vec::new()) };
            copy_count += ids.len();
            for variable in debug.variables.values() {
                let copy = Some(debug.copy_of(variable.place)).filter(|it| ids.contains(it));
                declaring.entry(&variable.name).or_default().extend(copy.map(|it| (function, it)));
            }
            for (range, read) in all {
                let location = self.own(&debug.location(read.place));
                let Some((range, location)) =
                    range.zip(location.and_then(|it| self.mention(it, &read)))
                else {
                    continue;
                };
                let entry = found.entry((location.clone(), read.name)).or_insert_with(|| {
                    let (variable, range, parts) =
                        (read.name.to_owned(), range.clone(), Vec::new());
                    let read =
                        Read { variable, location, range, is_spelled: true, function, parts };
                    (read, Readers::default(), false)
                });
                let (joined, readers, is_global) = entry;
                let (value, point) = read.handles(owner);
                joined.range = joined.range.join(&range);
                joined.parts.push((range, value, point));
                readers.insert((function, debug.copy_of(read.place)));
                *is_global |= read.kind == ReadKind::GlobalLoad;
            }
        }
        // In one text, a copy without the variable has none of its scope. Under another unit's macros, the name may
        // be that of something else, such as a constant.
        let first = definition.instances.first().map(|&it| db.source_function(it)).transpose()?;
        let has_one_text = definition.language == Language::Rust
            || first.flatten().is_some_and(|it| it.is_generic);
        let complete = |(mut read, readers, is_global): (Read, Readers, bool)| {
            let line = self.line(&read.location);
            read.is_spelled = line.is_none_or(|line| has_word(&line, &read.variable));
            let expected = if is_global { copy_count } else { declaring[&*read.variable].len() };
            let reading = FxHashSet::from_iter(readers.iter().map(|it| it.0.module()));
            (readers.len() >= expected && (has_one_text || reading == units)).then_some(read)
        };
        Ok(found.into_values().filter_map(complete).collect())
    }
}
