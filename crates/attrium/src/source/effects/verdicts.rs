//! The verdicts on a source function, under the project's assumptions.

use attrium_analysis::effects::EffectSet;
use attrium_db::Db;
use attrium_db::queries::effects::{Verdicts, unassumed_verdicts};
use rustc_hash::FxHashMap;

use crate::contracts::Contracts;
use crate::effects::walk::Start;
use crate::source::assumptions::Assumptions;
use crate::source::debug_body::debug_body;
use crate::source::language::Language;
use crate::source::names::path_of_symbol;
use crate::source::program::{Definition, Program};
use crate::{Effects, Function, Result, Snapshot};

impl Program<'_> {
    /// Has all answers about effects go by the assumptions in `contracts`, and [`verify`](Self::verify) check the rest.
    pub fn set_contracts(&mut self, db: &Snapshot, contracts: Contracts) -> Result<()> {
        let patterns = contracts.assumptions.iter().enumerate();
        let patterns: Vec<_> =
            patterns.flat_map(|(at, it)| it.functions.iter().map(move |it| (at, it))).collect();
        let mut is_matched = vec![false; patterns.len()];
        let (mut assumed, mut sources) = (FxHashMap::default(), FxHashMap::<_, Vec<_>>::default());
        for module in db.modules().into_iter().filter(|_| !patterns.is_empty()) {
            for function in [db.declarations(module)?, db.functions(module)?].concat() {
                let name = db.function_name(function)?;
                let path = path_of_symbol(&name);
                for (index, &(at, pattern)) in patterns.iter().enumerate() {
                    if (pattern.fits(name.as_str()) || pattern.fits(&path))
                        && is_outside(db, function)?
                    {
                        let symbol = db.function_symbol(function)?;
                        let never = contracts.assumptions[at].never.iter().map(|it| it.as_set());
                        assumed.entry(symbol).or_insert(EffectSet::empty()).extend(never);
                        sources.entry(symbol).or_default().push(at);
                        is_matched[index] = true;
                    }
                }
            }
        }
        let verdicts = Verdicts::assuming(assumed);
        self.assumptions = Some(Assumptions { contracts, verdicts, is_matched, sources });
        Ok(())
    }

    pub(super) fn verdicts<'a>(&'a self, db: &'a dyn Db) -> &'a Verdicts {
        self.assumptions.as_ref().map_or_else(|| unassumed_verdicts(db), |it| &it.verdicts)
    }

    /// Its instances, and its inlined copies, which may be of other generic arguments. An `async fn` only makes a
    /// future, so the code that polls that counts too.
    pub(super) fn starts(&self, db: &Snapshot, definition: &Definition) -> Result<Vec<Start>> {
        let whole = |&instance: &Function| db.function_symbol(instance).map(Start::whole);
        let mut starts = definition.instances.iter().map(whole).collect::<Result<Vec<_>>>()?;
        let all = self.definitions();
        let later = &all[all.partition_point(|it| it.location < definition.location)..];
        let is_body = |it: &&Definition| {
            it.name.strip_prefix(&definition.name).is_some_and(|rest| rest == "::{async_fn#0}")
        };
        let is_rust = definition.language == Language::Rust;
        let in_file =
            later.iter().take_while(|it| is_rust && it.location.file == definition.location.file);
        for body in in_file.filter(is_body) {
            starts.extend(self.starts(db, body)?);
        }
        for &host in &definition.inlined_into {
            let only = db.read_function(host, debug_body)?.map(|debug| {
                let is_copy = |place| {
                    let source = debug.function_of(debug.copy_of(place));
                    source.name == definition.name
                        && source.location.line == definition.location.line
                };
                let inside = debug.located().filter(|&(_, place)| debug.frames(place).any(is_copy));
                inside.map(|(inst, _)| inst).collect()
            });
            starts.push(Start { function: db.function_symbol(host)?, only });
        }
        Ok(starts)
    }

    /// What holds of every instance of `definition`, for any arguments. `None` if it is not analysed, as all of its
    /// copies are inlined or its future is never polled.
    pub fn effects(&self, db: &Snapshot, definition: &Definition) -> Result<Option<Effects>> {
        if definition.instances.is_empty() || self.is_unpolled(db, definition)? {
            return Ok(None);
        }
        let starts = self.starts(db, definition)?;
        db.read(|db| {
            let each = starts.iter().map(|start| start.verdict(db, self.verdicts(db)));
            each.reduce(|all, it| all.with(it, EffectSet::all())).map(Effects::new)
        })
    }

    /// The [effects](Self::effects) of each of `definitions`, found on the threads of the current rayon pool.
    pub fn effects_of(
        &self,
        db: &Snapshot,
        definitions: &[Definition],
    ) -> Result<Vec<Option<Effects>>> {
        db.prefetch_effects(&Vec::from_iter(definitions.iter().flat_map(Definition::hosts)))?;
        definitions.iter().map(|definition| self.effects(db, definition)).collect()
    }
}

/// Whether the code that a call to `function` runs is out of sight.
fn is_outside(db: &Snapshot, function: Function) -> Result<bool> {
    db.read_function(function, |db, symbol| {
        let facts = attrium_db::queries::facts(db, symbol);
        facts.forwards_to.is_none() && facts.function.as_ref().is_some_and(|it| !it.is_exact)
    })
}
