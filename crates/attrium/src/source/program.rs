//! The user's own functions in a whole program, each with all of its instances.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;
use std::sync::{Arc, Mutex};

use rustc_hash::{FxHashMap, FxHashSet};

use super::assumptions::Assumptions;
use super::debug_body::{PlaceId, debug_body};
use super::function::SourceFunction;
use super::inlined::{inlined_functions, with_own_copies};
use super::language::Language;
use crate::{Function, Instruction, Module, Result, Snapshot, SourceLocation};

/// The user's files. The library does no I/O, so it asks this.
pub trait SourceFiles: Sync {
    /// What to call the file at `path`, or `None` if it is a dependency's or the system's. Every path to one file
    /// must give the same name, or its instances are not told to be of one line.
    fn own_name(&self, path: &Path) -> Option<String>;

    /// A line of the file of that name, counted from one and without its ending; `None` if it is not at hand.
    fn line(&self, file: &str, line: u32) -> Option<String>;
}

impl<T: SourceFiles + ?Sized> SourceFiles for &T {
    fn own_name(&self, path: &Path) -> Option<String> {
        T::own_name(self, path)
    }

    fn line(&self, file: &str, line: u32) -> Option<String> {
        T::line(self, file, line)
    }
}

/// A place in one of the user's own files. It displays as `file:line:column`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Location {
    /// Its [own name](SourceFiles::own_name).
    pub file: Arc<str>,
    /// Counts from one.
    pub line: u32,
    /// Counts bytes from one; zero if it is not known.
    pub column: u32,
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)?;
        if self.column == 0 { Ok(()) } else { write!(f, ":{}", self.column) }
    }
}

/// A function that the user wrote, and the code that was made of it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Definition {
    /// Its [qualified name](SourceFunction::name).
    pub name: String,
    /// The line of its name.
    pub location: Location,
    /// Its language.
    pub language: Language,
    /// Its functions in the IR: one for each set of generic arguments, and for each unit that includes its header.
    pub instances: Vec<Function>,
    /// The functions that have inlined copies of it.
    pub inlined_into: Vec<Function>,
}

impl Definition {
    /// Every function of the IR that holds code of it.
    pub(super) fn hosts(&self) -> impl Iterator<Item = Function> {
        self.instances.iter().chain(&self.inlined_into).copied()
    }

    /// Whether it is a closure or a lambda inside `outer`, at any depth.
    pub fn is_inside(&self, outer: &Self) -> bool {
        let rest = self.name.strip_prefix(&outer.name).and_then(|rest| rest.strip_prefix("::"));
        self.location.file == outer.location.file
            && self.location.line >= outer.location.line
            && rest.is_some_and(|rest| rest.starts_with(['{', '(']))
    }
}

/// The user's own code in a database. What it says of a function or a line holds of all of their instances.
///
/// It holds handles, and is made anew after an edit. That reads the headers of the modules' functions, and runs no
/// analysis. Each method takes the snapshot that it was made from, or another of the same text.
pub struct Program<'files> {
    pub(super) files: Box<dyn SourceFiles + Send + 'files>,
    /// By the directory and the file that debug information gives.
    names: Mutex<FxHashMap<[String; 2], Option<Arc<str>>>>,
    pub(super) modules: FxHashSet<Module>,
    definitions: Vec<Definition>,
    of_instance: FxHashMap<Function, usize>,
    pub(super) assumptions: Option<Assumptions>,
}

impl<'files> Program<'files> {
    /// The functions of `modules` that come from the user's own `files`. A program that owns those can be kept
    /// until the next edit.
    pub fn new(
        db: &Snapshot,
        modules: &[Module],
        files: impl SourceFiles + Send + 'files,
    ) -> Result<Self> {
        let files = Box::new(files);
        let (names, definitions, of_instance, assumptions) = Default::default();
        let modules_set = modules.iter().copied().collect();
        let mut program =
            Self { files, names, modules: modules_set, definitions, of_instance, assumptions };
        let is_own = |location: &SourceLocation| program.file_name(location).is_some();
        let functions =
            in_parallel(db, modules, |db, &it| with_own_copies(db, it, is_own))?.concat();
        let sources = in_parallel(db, &functions, |db, &(function, has_copies)| {
            let inlined = if has_copies { inlined_functions(db, function)? } else { Vec::new() };
            Ok((db.source_function(function)?, inlined))
        })?;

        let mut found = BTreeMap::<(Location, String), Definition>::new();
        for (&(function, _), (own, inlined)) in functions.iter().zip(sources) {
            let own = own.into_iter().map(|source| (source, false));
            for (source, is_inlined) in own.chain(inlined.into_iter().map(|it| (it, true))) {
                let SourceFunction { name, location, language, is_artificial, .. } = source;
                let Some(location) = program.own(&location).filter(|_| !is_artificial) else {
                    continue;
                };
                let definition =
                    found.entry((location.clone(), name.clone())).or_insert_with(|| {
                        let (instances, inlined_into) = Default::default();
                        Definition { name, location, language, instances, inlined_into }
                    });
                let Definition { instances, inlined_into, .. } = definition;
                let list = if is_inlined { inlined_into } else { instances };
                list.extend((list.last() != Some(&function)).then_some(function));
            }
        }
        program.definitions = found.into_values().collect();
        for (index, definition) in program.definitions.iter().enumerate() {
            program.of_instance.extend(definition.instances.iter().map(|&it| (it, index)));
        }
        Ok(program)
    }

    pub(super) fn file_name(&self, location: &SourceLocation) -> Option<Arc<str>> {
        let key = [location.directory.clone(), location.file.clone()];
        let mut names = self.names.lock().expect("no panic under the lock");
        let name = || self.files.own_name(&location.path()).map(Arc::from);
        names.entry(key).or_insert_with(name).clone()
    }

    /// The same place, if it is on a line of the user's.
    pub fn own(&self, location: &SourceLocation) -> Option<Location> {
        let file = self.file_name(location).filter(|_| location.line > 0)?;
        Some(Location { file, line: location.line, column: location.column })
    }

    /// The text of the line that `location` is on.
    pub fn line(&self, location: &Location) -> Option<String> {
        self.files.line(&location.file, location.line)
    }

    /// In the order of their files and lines. A function for which the compiler made no code is not among them:
    /// nothing is known of it.
    pub fn definitions(&self) -> &[Definition] {
        &self.definitions
    }

    /// What `function` is an instance of, if the user wrote that.
    pub fn definition_of(&self, function: Function) -> Option<&Definition> {
        self.of_instance.get(&function).map(|&index| &self.definitions[index])
    }

    /// The innermost of the instruction's [frames](Snapshot::source_frames) that is on a line of the user's.
    pub fn location(&self, db: &Snapshot, instruction: Instruction) -> Result<Option<Location>> {
        Ok(db.source_frames(instruction)?.iter().find_map(|frame| self.own(&frame.location)))
    }

    /// The functions that are named on a line, or else those that have code on it.
    pub fn definitions_at(&self, db: &Snapshot, file: &str, line: u32) -> Result<Vec<&Definition>> {
        let in_file = || self.definitions.iter().filter(move |it| *it.location.file == *file);
        let mut found: Vec<_> = in_file().filter(|it| it.location.line == line).collect();
        if found.is_empty() {
            let mut sources = FxHashSet::default();
            for instruction in self.instructions_at(db, file, line)? {
                let frames = db.source_frames(instruction)?.into_iter();
                let here = frames.filter(|it| it.location.line == line);
                sources.extend(here.map(|it| (it.function.name, it.function.location.line)));
            }
            found.extend(
                in_file().filter(|it| sources.contains(&(it.name.clone(), it.location.line))),
            );
        }
        Ok(found)
    }

    /// The instructions of all instances that come from a line, or from code that is inlined there.
    pub fn instructions_at(
        &self,
        db: &Snapshot,
        file: &str,
        line: u32,
    ) -> Result<Vec<Instruction>> {
        let (mut seen, mut found) = (FxHashSet::default(), Vec::new());
        let above = |it: &&Definition| *it.location.file == *file && it.location.line <= line;
        let hosts = self.definitions.iter().filter(above).flat_map(Definition::hosts);
        for function in hosts.filter(|&function| seen.insert(function)) {
            let Some(debug) = db.read_function(function, debug_body)? else { continue };
            let owner = db.function_version(function)?;
            let is_here = |place: PlaceId| {
                debug.places[place].line == line
                    && self.file_name(&debug.files[debug.file_of(place)]).as_deref() == Some(file)
            };
            let located = debug.located().filter(|&(_, place)| debug.frames(place).any(is_here));
            found.extend(located.map(|(inst, _)| owner.instruction(inst)));
        }
        Ok(found)
    }

    /// What to call any function: its source name, or else its demangled path or its symbol. The methods of a Rust
    /// library go without their modules, as `Vec::push`.
    pub fn name_of(&self, db: &Snapshot, function: Function) -> Result<String> {
        let definition = db.linked_definition(function)?.unwrap_or(function);
        Ok(match db.source_function(definition)? {
            Some(source) if self.own(&source.location).is_some() => source.name,
            Some(source) => super::names::brief(&source.name, source.language),
            None => super::names::of_symbol(&db.function_name(function)?),
        })
    }
}

/// On all threads, with no analysis beforehand.
pub(super) fn in_parallel<I: Sync, T: Send>(
    db: &Snapshot,
    items: &[I],
    ask: impl Fn(&Snapshot, &I) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    db.db.map_parallel(items, |db| Snapshot { db }, |reader, item| ask(reader, item))
}
