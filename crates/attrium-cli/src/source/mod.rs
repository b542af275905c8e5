//! The commands on a project, which speak of the user's own source.

pub mod attrs;
pub mod diff;
pub mod effects;
pub mod explain;
pub mod graph;
mod question;
pub mod ranges;
mod snippet;

use attrium::source::{Definition, Program, Search};
use attrium::{Function, FunctionSearch, Snapshot};
use attrium_io::printable;
use attrium_project::Files;
use rayon::prelude::*;

use crate::contracts::ContractFile;
use crate::failure::{Failure, Outcome};
use crate::output::{FAINT, HEADING, styled};
use crate::progress;
use crate::session::Session;

/// Why a function that the user wrote may be missing.
const NO_CODE: &str =
    "the compiler makes no code for a generic, inline or static function that nothing uses";

/// The user's own code in a session.
pub struct View<'a> {
    db: &'a Snapshot,
    pub program: Program<'a>,
    /// Whether every unit compiled.
    is_built: bool,
}

impl<'a> View<'a> {
    pub fn new(session: &'a Session, files: &'a Files) -> Result<Self, Failure> {
        let db = &**session.db;
        Ok(Self {
            db,
            program: progress::show("Reading", || Program::new(db, &session.modules, files))?,
            is_built: session.check()? == Outcome::Success,
        })
    }

    /// Why a listing of all functions may lack some that the user wrote.
    pub fn why_others_are_missing(&self) -> String {
        match self.is_built {
            true => NO_CODE.into(),
            false => format!("a unit did not compile, and {NO_CODE}"),
        }
    }

    /// Has the answers about effects go by the file's assumptions.
    pub fn under(mut self, file: Option<&ContractFile>) -> Result<Self, Failure> {
        if let Some(file) = file {
            self.program.set_contracts(self.db, file.contracts.clone())?;
        }
        Ok(self)
    }

    /// The definitions with these names. With no name, that is all of them.
    pub fn select(&self, names: &[String]) -> Result<Vec<Definition>, Failure> {
        let mut chosen =
            if names.is_empty() { self.program.definitions().to_vec() } else { Vec::new() };
        for name in names {
            let mut found = self.find(name)?;
            found.retain(|definition| !chosen.contains(definition));
            chosen.extend(found);
        }
        Ok(chosen)
    }

    fn find(&self, name: &str) -> Result<Vec<Definition>, Failure> {
        let (mut message, candidates) = match self.program.find(self.db, name)? {
            Search::Found(found) => return Ok(found),
            Search::Ambiguous(found) => (format!("`{name}` is ambiguous"), found),
            other => {
                let near = if let Search::Missing(near) = other { near } else { Vec::new() };
                let found = match self.db.find_functions(name)? {
                    FunctionSearch::Found(found) => found,
                    _ => Vec::new(),
                };
                // The optimiser makes one of two equal functions an alias of the other.
                let own = Vec::from_iter(
                    found.iter().filter_map(|&it| self.program.definition_of(it)).cloned(),
                );
                if !own.is_empty() {
                    return Ok(own);
                }
                let missing = "this build has no code for a function of that name";
                let why = match found.first() {
                    _ if !self.is_built => "it may be in a unit that did not compile".into(),
                    Some(&function) => {
                        let outside = self.program.name_of(self.db, function)?;
                        return Err(Failure::new(format_args!(
                            "`{name}` is not analysed: the project has no code for a function of that name, and `{outside}` is not its own"
                        )));
                    }
                    None if near.is_empty() => format!("{missing}; {NO_CODE}"),
                    None => missing.into(),
                };
                (format!("`{name}` is not analysed: {why}"), near)
            }
        };
        message += match candidates.len() {
            0 => "",
            1 => "; did you mean this?",
            _ => "; did you mean one of these?",
        };
        let listed = candidates.iter().map(|it| format!("{}  {}", it.name, it.location));
        Err(Failure::Choice(message, listed.collect()))
    }

    /// Asks about each definition on all threads, and gives the answers in order.
    pub fn map<T: Send>(
        &self,
        definitions: &[Definition],
        ask: impl Fn(&Snapshot, &Program, &Definition) -> attrium::Result<T> + Sync,
    ) -> Result<Vec<T>, Failure> {
        const PER_TASK: usize = 16;
        let program = &self.program;
        let tasks: Vec<_> =
            definitions.chunks(PER_TASK).map(|chunk| (self.db.snapshot(), chunk)).collect();
        let run = |(db, chunk): (Snapshot, &[Definition])| {
            chunk.iter().map(|it| ask(&db, program, it)).collect()
        };
        let answers: attrium::Result<Vec<Vec<T>>> = tasks.into_par_iter().map(run).collect();
        Ok(answers?.into_iter().flatten().collect())
    }
}

pub fn instances(definitions: &[Definition]) -> Vec<Function> {
    definitions.iter().flat_map(|definition| definition.instances.iter().copied()).collect()
}

/// The line above a function's facts, without its ending.
pub fn heading(db: &Snapshot, definition: &Definition) -> String {
    let place = printable(&definition.location.to_string()).into_owned();
    let mut line = format!("{}  {place}", styled(HEADING, printable(&definition.name)));
    let count = definition.instances.len();
    let remarks = [
        (count > 1).then(|| format!("all {count} instances")),
        db.is_as_written().then(|| "as written".into()),
    ];
    for remark in remarks.into_iter().flatten() {
        line += &format!("  {}", styled(FAINT, format_args!("({remark})")));
    }
    line
}

/// Why a definition has no [attributes](Program::attributes).
fn why_not_analysed(definition: &Definition) -> &'static str {
    match definition.instances.is_empty() {
        true => "the compiler has inlined every call to it, and kept no body",
        false => "its IR could not be read",
    }
}
