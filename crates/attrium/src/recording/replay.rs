//! Runs a recording against a database.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::answers::{answer, changed, found};
use super::compare::{lacking, unmet, without_repeats};
use super::format::Question;
use super::parse::{Change, Command, Expected, Line, Place, Search};
use super::step::{Answer, RecordingError, Step};
use crate::{ColumnUnit, Database, Function, Module, Revision, Snapshot};

/// Why a command cannot be carried out.
type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

/// A question that is asked again after every step.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Watch {
    module: String,
    question: Question,
    /// `None` for the whole module.
    function: Option<String>,
}

struct Replay<'a> {
    db: Database,
    verifies: bool,
    report: &'a mut dyn FnMut(&Step),
    current: Option<Module>,
    /// Earlier texts, which are kept only if the recording has an `undo`.
    history: Option<Vec<(Module, String)>>,
    /// Every question so far, with its answer at the end of the last step.
    watches: BTreeMap<Watch, Vec<String>>,
    /// When `changed` was last asked about each module.
    revisions: BTreeMap<Module, Revision>,
    step: Option<Step>,
    /// Every watched question has been asked since the last change.
    is_refreshed: bool,
}

pub(super) fn replay(
    lines: &[Line],
    verifies: bool,
    report: &mut dyn FnMut(&Step),
) -> Result<(), RecordingError> {
    let has_undo = lines.iter().any(|line| matches!(line.command, Command::Change(Change::Undo)));
    let mut replay = Replay {
        db: Database::new(),
        verifies,
        report,
        current: None,
        history: has_undo.then(Vec::new),
        watches: BTreeMap::new(),
        revisions: BTreeMap::new(),
        step: None,
        is_refreshed: true,
    };
    replay.db.log_reruns(true);
    for (index, line) in lines.iter().enumerate() {
        let mut outcome = replay.run(line);
        if outcome.is_err() || index + 1 == lines.len() {
            outcome = outcome.and(replay.finish_step());
        }
        outcome
            .map_err(|error| RecordingError { line: line.number, message: error.to_string() })?;
    }
    Ok(())
}

impl Replay<'_> {
    fn run(&mut self, line: &Line) -> Outcome<()> {
        match &line.command {
            Command::Switch(name) => {
                let module =
                    module_named(&self.db, name).ok_or(format!("no module {name:?} is open"))?;
                self.current = Some(module);
            }
            Command::Change(change) => {
                self.finish_step()?;
                self.change(change)?;
                self.start_step(line, line.text.clone());
            }
            Command::Type(place, text) => {
                let (module, start) = (self.module()?, self.range(place)?.start);
                self.remember()?;
                for (offset, character) in text.char_indices() {
                    self.finish_step()?;
                    self.db.edit(module, start + offset..start + offset, &character.to_string())?;
                    self.start_step(line, format!("type {character:?}"));
                }
            }
            // Its answer depends on the history, so it is not asked again, nor of a fresh database.
            Command::Ask { question: Question::Changed, function, expected } => {
                let module = self.module()?;
                let function =
                    function.as_ref().map(|name| self.db.function(module, name)).transpose()?;
                let since = self.revisions.entry(module).or_default();
                let mut lines = changed(&self.db, module, function.flatten(), since)?;
                lines.retain(|_| function != Some(None));
                self.note_answer(line, expected, lines)?;
            }
            Command::Ask { question, function, expected } => {
                let module = self.db.module_name(self.module()?)?.to_owned();
                let watch = Watch { module, question: *question, function: function.clone() };
                let lines = ask(&self.db, &watch)?;
                self.note_answer(line, expected, lines.clone())?;
                self.watches.entry(watch).or_insert(lines);
            }
            Command::Find { name, expected } => {
                self.note_answer(line, expected, found(&self.db, name)?)?;
            }
            Command::Reran(expected) => {
                self.refresh()?;
                let step = self.step.as_mut().ok_or("nothing has been opened yet")?;
                if BTreeSet::from_iter(expected) != BTreeSet::from_iter(&step.reran) {
                    let found =
                        if step.reran.is_empty() { "nothing".into() } else { step.reran.join(" ") };
                    let message = format!("expected `{}`, but {found} reran", line.text);
                    step.failures.push(RecordingError { line: line.number, message });
                }
            }
        }
        Ok(())
    }

    fn note_answer(&mut self, line: &Line, expected: &Expected, lines: Vec<String>) -> Outcome<()> {
        let step = self.step.as_mut().ok_or("nothing has been opened yet")?;
        let failures = unmet(expected, &lines).into_iter();
        step.failures.extend(failures.map(|message| RecordingError { line: line.number, message }));
        step.answers.push(Answer { question: line.text.clone(), lines });
        Ok(())
    }

    fn change(&mut self, change: &Change) -> Outcome<()> {
        match change {
            Change::Open { module, text } => {
                if module_named(&self.db, module).is_some() {
                    return Err(format!("module {module:?} is open already").into());
                }
                self.current = Some(self.db.add_module(module, text)?);
                for question in [Question::Diagnostics, Question::Attrs] {
                    let watch = Watch { module: module.clone(), question, function: None };
                    self.watches.insert(watch, Vec::new());
                }
            }
            Change::Close => {
                let module = self.module()?;
                let name = self.db.module_name(module)?;
                self.watches.retain(|watch, _| watch.module != name);
                if let Some(history) = &mut self.history {
                    history.retain(|(edited, _)| *edited != module);
                }
                self.db.remove_module(module)?;
                self.current = None;
            }
            Change::SetText(text) => {
                let module = self.remember()?;
                self.db.set_text(module, text)?;
            }
            Change::Edit(place, text) => {
                let (range, module) = (self.range(place)?, self.remember()?);
                self.db.edit(module, range, text)?;
            }
            Change::Add(text) => {
                let module = self.remember()?;
                self.db.add_function(module, text)?;
            }
            Change::Rewrite { function, text } => {
                self.remember()?;
                self.db.replace_function(self.function(function)?, text)?;
            }
            Change::Remove(function) => {
                self.remember()?;
                self.db.remove_function(self.function(function)?)?;
            }
            Change::Set { function, text } => {
                let module = self.remember()?;
                self.db.set_function(module, function, text)?;
            }
            Change::Assume(text) => self.db.assume(self.module()?, text)?,
            Change::Withdraw(function) => {
                if !self.db.withdraw_assumption(self.module()?, function)? {
                    return Err(format!("nothing is assumed of {function}").into());
                }
            }
            Change::Undo => {
                let (module, text) =
                    self.history.as_mut().and_then(Vec::pop).ok_or("nothing to undo")?;
                self.db.set_text(module, text)?;
            }
            Change::Link(is_on) => self.db.set_linked(*is_on),
            Change::AsWritten(is_on) => self.db.set_as_written(*is_on),
            Change::IgnoreTbaa(is_on) => self.db.set_ignores_tbaa(*is_on),
        }
        Ok(())
    }

    fn start_step(&mut self, line: &Line, command: String) {
        self.step = Some(Step { line: line.number, command, ..Step::default() });
        self.is_refreshed = false;
    }

    /// Asks every watched question again, and notes what changed and what reran. This comes after
    /// the step's own questions, so that those meet the database as the edit left it.
    fn refresh(&mut self) -> Outcome<()> {
        let Some(step) = &mut self.step else { return Ok(()) };
        if !std::mem::replace(&mut self.is_refreshed, true) {
            let has_several_modules = self.db.modules().len() > 1;
            let (mut lost, mut gained) = (Vec::new(), Vec::new());
            for (watch, old) in &mut self.watches {
                let new = ask(&self.db, watch)?;
                let place =
                    if has_several_modules { format!("{}: ", watch.module) } else { String::new() };
                lost.extend(lacking(old, &new).map(|line| format!("{place}{line}")));
                gained.extend(lacking(&new, old).map(|line| format!("{place}{line}")));
                *old = new;
            }
            (step.removed, step.added) = (without_repeats(lost), without_repeats(gained));
        }
        let analyses = self.db.take_reruns().into_iter().filter(|rerun| rerun.is_analysis());
        let functions =
            analyses.filter(|rerun| rerun.function.is_some()).filter_map(|rerun| rerun.symbol);
        step.reran.extend(functions.map(|name| format!("@{name}")));
        step.reran.sort_unstable();
        step.reran.dedup();
        Ok(())
    }

    fn finish_step(&mut self) -> Outcome<()> {
        self.refresh()?;
        let Some(mut step) = self.step.take() else { return Ok(()) };
        if self.verifies {
            let fresh = fresh_copy(&self.db)?;
            for (watch, found) in &self.watches {
                let expected = ask(&fresh, watch)?;
                if *found != expected {
                    let message = format!(
                        "a fresh database disagrees about {}: it says {:?}, not {:?}",
                        watch.module,
                        Vec::from_iter(lacking(&expected, found)),
                        Vec::from_iter(lacking(found, &expected)),
                    );
                    step.failures.push(RecordingError { line: step.line, message });
                }
            }
        }
        (self.report)(&step);
        Ok(())
    }

    fn module(&self) -> Outcome<Module> {
        Ok(self.current.ok_or("there is no current module: `open` one or `switch` to one")?)
    }

    /// The current module, whose text is about to change.
    fn remember(&mut self) -> Outcome<Module> {
        let module = self.module()?;
        if let Some(history) = &mut self.history {
            history.push((module, self.db.text(module)?));
        }
        Ok(module)
    }

    fn function(&self, name: &str) -> Outcome<Function> {
        Ok(self.db.function(self.module()?, name)?.ok_or(format!("there is no function {name}"))?)
    }

    fn range(&self, place: &Place) -> Outcome<Range<usize>> {
        let module = self.module()?;
        let offset = |place| self.db.offset(module, place, ColumnUnit::Char);
        let empty_at = |offset| offset..offset;
        Ok(match place {
            Place::Bytes(range) => range.clone(),
            Place::Lines(range) => offset(range.start)?..offset(range.end)?,
            Place::Match(search) => self.find(search)?,
            Place::After(search) => empty_at(self.find(search)?.end),
            Place::End => empty_at(self.db.text_len(module)?),
        })
    }

    fn find(&self, Search { text, function }: &Search) -> Outcome<Range<usize>> {
        let within = match function {
            Some(name) => self.db.function_range(self.function(name)?)?,
            None => 0..self.db.text_len(self.module()?)?,
        };
        let searched = self.db.text_in(self.module()?, within.clone())?;
        match searched.match_indices(text).collect::<Vec<_>>()[..] {
            [(start, _)] => Ok(within.start + start..within.start + start + text.len()),
            ref matches => {
                Err(format!("{text:?} must occur once, not {} times", matches.len()).into())
            }
        }
    }
}

fn module_named(db: &Snapshot, name: &str) -> Option<Module> {
    db.modules().into_iter().find(|&module| db.module_name(module) == Ok(name))
}

/// A function that does not exist has no facts.
fn ask(db: &Snapshot, watch: &Watch) -> Outcome<Vec<String>> {
    let module = module_named(db, &watch.module).ok_or(crate::Error::ModuleRemoved)?;
    let function = match &watch.function {
        Some(name) => {
            let Some(function) = db.function(module, name)? else { return Ok(Vec::new()) };
            Some(function)
        }
        None => None,
    };
    Ok(answer(db, module, watch.question, function)?)
}

fn fresh_copy(db: &Snapshot) -> Outcome<Database> {
    let mut fresh = Database::new();
    fresh.set_linked(db.is_linked());
    fresh.set_as_written(db.is_as_written());
    fresh.set_ignores_tbaa(db.ignores_tbaa());
    for module in db.modules() {
        let copy = fresh.add_module(db.module_name(module)?, db.text(module)?)?;
        // `assume` would refuse one that is not in force.
        for (name, text) in &db.module_data(module)?.assumptions {
            fresh.reader.db.set_assumption(copy.id, name, Some(text.clone()));
        }
    }
    Ok(fresh)
}
