//! Random edits to random modules, after which every answer must equal a fresh database's.
//!
//! `ATTRIUM_EDITS` sets the number of edits, and `ATTRIUM_SEED` the seed of the first session.

use std::collections::HashMap;
use std::ops::Range;

use attrium::{Database, Error, Function, Module, Result, Revision, Snapshot, Value};

use crate::random_ir::Generator;
use crate::support::{ANALYSES, FACTS, all_functions, assert_fresh, force_collection, fresh_copy};

const EDITS_PER_SESSION: u64 = 50;

/// A place in [`all_functions`], and one in [`ANALYSES`].
type Question = (usize, usize);

fn ask(db: &Snapshot, questions: &[Question]) -> Vec<Result<String>> {
    let functions = all_functions(db);
    questions
        .iter()
        .map(|&(function, analysis)| ANALYSES[analysis](db, functions[function]))
        .collect()
}

/// Handles from an earlier step, with what they stood for then.
struct Remembered {
    function: Function,
    name: String,
    text: String,
    value: Option<Value>,
}

impl Remembered {
    fn new(db: &Snapshot, function: Function) -> Self {
        let name = db.function_name(function).unwrap().as_str().to_owned();
        let text = db.text_in(function.module(), db.function_range(function).unwrap()).unwrap();
        Self { function, name, text, value: db.values(function).unwrap().pop() }
    }

    /// A function's handle works just when its name does, and a value's only while the text is the same.
    fn check(&self, db: &Snapshot) {
        let current = db.function(self.function.module(), &self.name).ok().flatten();
        assert_eq!(current, db.function_name(self.function).is_ok().then_some(self.function));
        if let Some(function) = current {
            let now = Self::new(db, function);
            assert_eq!(now.name, self.name);
            if self.value.is_some_and(|value| db.value_name(value).is_ok()) {
                assert_eq!(now.text, self.text);
            }
        }
    }
}

/// A client that asks again only about the functions that are listed as changed.
#[derive(Default)]
struct Client {
    seen: Revision,
    facts: HashMap<Function, Vec<String>>,
}

impl Client {
    /// The facts come from a fresh database, so that asking for them brings nothing up to date in `db`.
    fn refresh(&mut self, db: &Snapshot) {
        let (changed, fresh) = (db.changed_functions(self.seen).unwrap(), fresh_copy(db));
        let old = std::mem::take(self).facts;
        self.seen = changed.revision;
        for (function, copy) in all_functions(db).into_iter().zip(all_functions(&fresh)) {
            let facts = FACTS.iter().map(|ask| ask(&fresh, copy).unwrap()).collect();
            if !changed.functions.contains(&function) {
                let name = db.function_name(function).unwrap();
                assert_eq!(old.get(&function), Some(&facts), "{name} is not listed as changed");
            }
            self.facts.insert(function, facts);
        }
    }
}

struct Session {
    generator: Generator,
    db: Database,
    /// Each module, with the text that it should have.
    modules: Vec<(Module, String)>,
    /// A module's place in `modules`, and a text that a later edit will bring back.
    to_restore: Option<(usize, String)>,
    remembered: Vec<Remembered>,
    /// The first looks more often than the second.
    clients: [Client; 2],
}

impl Session {
    fn new(seed: u64) -> Self {
        let mut generator = Generator::new(seed);
        let mut db = Database::new();
        let parts = generator.rng.choice([1, 1, 2, 3]).unwrap();
        db.set_linked(parts > 1);
        let add = |part| {
            let text = generator.module(part, parts);
            let module = db.add_module(format!("{part}.ll"), &text).unwrap();
            (module, text)
        };
        let modules = (0..parts).map(add).collect();
        Self {
            generator,
            db,
            modules,
            to_restore: None,
            remembered: Vec::new(),
            clients: Default::default(),
        }
    }

    fn questions(&mut self, most: usize) -> Vec<Question> {
        let (functions, rng) = (all_functions(&self.db).len(), &mut self.generator.rng);
        let count = if functions == 0 { 0 } else { rng.usize(..=most) };
        (0..count).map(|_| (rng.usize(..functions), rng.usize(..ANALYSES.len()))).collect()
    }

    fn step(&mut self) {
        if self.generator.chance(20) {
            self.edit_under_readers();
        } else {
            self.edit();
        }
        for (client, percent) in self.clients.iter_mut().zip([30, 5]) {
            if self.generator.chance(percent) {
                client.refresh(&self.db);
            }
        }
        // Most steps leave much unasked, so that edits pile up on answers of different ages.
        if self.generator.chance(15) {
            assert_fresh(&self.db);
        } else {
            let questions = self.questions(6);
            assert_eq!(ask(&self.db, &questions), ask(&fresh_copy(&self.db), &questions));
        }
        for (module, text) in &self.modules {
            assert_eq!(&self.db.text(*module).unwrap(), text);
        }
        // Checking reads the function, so it must leave most steps alone too.
        if self.generator.chance(25) {
            self.remembered.iter().for_each(|handles| handles.check(&self.db));
            let function = self.generator.rng.choice(all_functions(&self.db));
            self.remembered.extend(function.map(|it| Remembered::new(&self.db, it)));
        }
    }

    /// Edits while two threads ask. Each of their answers is cancelled, or is that of the old text.
    fn edit_under_readers(&mut self) {
        self.edit();
        let before = fresh_copy(&self.db);
        let questions = [self.questions(20), self.questions(20)];
        let (started, has_started) = std::sync::mpsc::channel();
        std::thread::scope(|scope| {
            let readers = questions.each_ref().map(|questions| {
                let (snapshot, started) = (self.db.snapshot(), started.clone());
                scope.spawn(move || {
                    started.send(()).unwrap();
                    ask(&snapshot, questions)
                })
            });
            has_started.iter().take(self.generator.rng.usize(1..=2)).for_each(drop);
            let own = self.questions(2);
            assert_eq!(ask(&self.db, &own), ask(&before, &own));
            self.edit();
            for (reader, questions) in readers.into_iter().zip(&questions) {
                for (found, fresh) in
                    reader.join().unwrap().into_iter().zip(ask(&before, questions))
                {
                    assert!(
                        found == fresh || found == Err(Error::Cancelled),
                        "{found:?}, not {fresh:?}"
                    );
                }
            }
        });
    }

    fn edit(&mut self) {
        if self.generator.chance(4) {
            force_collection(&mut self.db);
        }
        if self.generator.chance(60)
            && let Some((part, text)) = self.to_restore.take()
        {
            return self.set_text(part, text);
        }
        let part = self.generator.rng.usize(..self.modules.len());
        let (module, text) = self.modules[part].clone();
        let index = self.generator.index();
        let function = self.db.function(module, &format!("f{index}")).unwrap();
        let range = function.map(|function| self.db.function_range(function).unwrap());
        let statements = range.clone().and_then(|range| {
            let start = range.start + text[range.clone()].find("then:\n")? + "then:\n".len();
            Some(start..start + text[start..range.end].find("  br label")?)
        });
        if self.generator.chance(8) {
            return self.rename(part, index, text);
        }
        if self.generator.chance(6) {
            let source = self.generator.source(index);
            // A damaged module may have the name twice.
            let _ = self.db.set_function(module, &format!("f{index}"), &source);
            return self.modules[part].1 = self.db.text(module).unwrap();
        }
        if self.generator.chance(6) {
            return self.change_assumption(module, index);
        }
        let is_brief = self.generator.is_calm && self.generator.chance(70);
        match (if is_brief { 0 } else { self.generator.rng.u32(..100) }, function, statements) {
            (0..25, _, Some(lines)) => {
                if is_brief {
                    self.to_restore.get_or_insert((part, text));
                }
                let statement = self.generator.statement(index).0;
                self.replace(part, lines.start..lines.start, &statement);
            }
            (0..45, _, Some(lines)) => {
                // The last line may define the result.
                let line = text[lines.clone()].find('\n').map_or(0, |end| end + 1);
                if lines.start + line == lines.end {
                    self.to_restore.get_or_insert((part, text));
                }
                self.replace(part, lines.start..lines.start + line, "");
            }
            (0..65, Some(function), _) => {
                let new = match self.generator.chance(88) {
                    true => self.generator.definition(index),
                    false => self.generator.declaration(index),
                };
                // Damaged text can swallow the function, which is then reported as removed.
                let _ = self.db.replace_function(function, &new);
                self.modules[part].1 = self.db.text(module).unwrap();
            }
            (0..65, None, _) => {
                let _ = self.db.add_function(module, &self.generator.definition(index));
                self.modules[part].1 = self.db.text(module).unwrap();
            }
            (65..68, Some(function), _) => {
                self.to_restore.get_or_insert((part, text));
                self.db.remove_function(function).unwrap();
                self.modules[part].1 = self.db.text(module).unwrap();
            }
            (65..82, ..) => self.replace_other_item(part, &text),
            (82..94, ..) => self.damage(part, text),
            (94..96, ..) => {
                let text = self.generator.module(part, self.modules.len());
                self.set_text(part, text);
            }
            (96, ..) => {
                self.db.remove_module(module).unwrap();
                assert_fresh(&self.db);
                if self.generator.chance(50) {
                    force_collection(&mut self.db);
                }
                self.modules[part].0 = self.db.add_module(format!("{part}.ll"), text).unwrap();
            }
            (97, ..) => self.db.set_as_written(!self.db.is_as_written()),
            (98, ..) => self.db.set_ignores_tbaa(!self.db.ignores_tbaa()),
            _ => self.db.set_linked(!self.db.is_linked()),
        }
    }

    fn change_assumption(&mut self, module: Module, index: usize) {
        let name = if self.generator.chance(50) { "external".into() } else { format!("f{index}") };
        if !(self.generator.chance(50) && self.db.withdraw_assumption(module, &name).unwrap()) {
            let outcome = self.db.assume(module, &self.generator.assumption(&name));
            assert!(matches!(outcome, Ok(()) | Err(Error::InvalidText { .. })), "{outcome:?}");
        }
    }

    /// Gives functions names that the database has not seen.
    fn rename(&mut self, part: usize, index: usize, text: String) {
        let (old, suffix) = (format!("@f{index}"), format!(".{}", self.generator.rng.u32(..)));
        match (self.generator.rng.u8(..3), text.find(&old)) {
            (0, Some(start)) => {
                for (at, key) in (start + old.len()..).zip(suffix.chars().take(4)) {
                    self.replace(part, at..at, &key.to_string());
                }
            }
            (1, _) => self.set_text(part, text.replace(&old, &format!("{old}{suffix}"))),
            _ => self.set_text(part, text.replace("@f", &format!("@f{suffix}."))),
        }
        self.to_restore.get_or_insert((part, text));
    }

    fn replace_other_item(&mut self, part: usize, text: &str) {
        let kind = self.generator.rng.usize(..Generator::OTHER_ITEMS);
        let new = self.generator.other_item(kind);
        let name = match new.split_once(" = ") {
            Some((name, _)) => &new[..name.len() + 2],
            None => new.find('@').map_or("module asm", |name| &new[name..]),
        };
        let name = name.split_inclusive('(').next().unwrap();
        let is_old = |line: &&str| {
            line.starts_with(name) || line.starts_with("declare") && line.contains(name)
        };
        match text.lines().find(is_old) {
            Some(old) => {
                let start = text.find(old).unwrap();
                self.replace(part, start..start + old.len(), &new);
            }
            None => self.replace(part, 0..0, &(new + "\n")),
        }
    }

    fn damage(&mut self, part: usize, text: String) {
        let start = text.floor_char_boundary(self.generator.rng.usize(..=text.len()));
        let length = self.generator.rng.choice([0, 0, 1, 1, 8, 300]).unwrap();
        let index = self.generator.index();
        let kind = self.generator.rng.usize(..Generator::OTHER_ITEMS);
        let duplicates = [self.generator.definition(index), self.generator.other_item(kind)];
        let [definition, other] = duplicates.map(|item| format!("\n{item}\n"));
        let fragments =
            ["", "", "{", "}", "\"", ";", "/*", "*/", "\n", "@f0", "define ", &definition, &other];
        let inserted = self.generator.pick(&fragments);
        self.replace(part, start..text.floor_char_boundary(start + length), inserted);
        self.to_restore.get_or_insert((part, text));
    }

    fn replace(&mut self, part: usize, range: Range<usize>, new: &str) {
        let (module, text) = &mut self.modules[part];
        text.replace_range(range.clone(), new);
        self.db.edit(*module, range, new).unwrap();
    }

    fn set_text(&mut self, part: usize, text: String) {
        self.db.set_text(self.modules[part].0, &text).unwrap();
        self.modules[part].1 = text;
    }
}

#[test]
fn generated_modules_are_valid() {
    for seed in 0..40 {
        let mut db = Database::new();
        let text = Generator::new(seed).module(0, 1);
        let module = db.add_module("a.ll", &text).unwrap();
        assert_eq!(db.diagnostics(module).unwrap(), [], "{text}");
    }
}

#[test]
fn every_answer_equals_that_of_a_fresh_database() {
    let setting = |name, default| std::env::var(name).map_or(default, |text| text.parse().unwrap());
    let first = setting("ATTRIUM_SEED", 0);
    for seed in first..first + setting("ATTRIUM_EDITS", 1200u64).div_ceil(EDITS_PER_SESSION) {
        let mut session = Session::new(seed);
        for step in 0..EDITS_PER_SESSION {
            if let Err(panic) =
                std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| session.step()))
            {
                session.modules.iter().for_each(|(_, text)| eprintln!("{text}\n----"));
                eprintln!("failed at step {step} with ATTRIUM_SEED={seed}");
                std::panic::resume_unwind(panic);
            }
        }
    }
}
