//! The time from an edit to the edited function's attributes, in a module that is fully analysed.

use std::fmt;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use attrium::{Database, Function, Module, Snapshot};

const EDITS: usize = 200;

pub struct Latency {
    kind: &'static str,
    /// In ascending order.
    seconds: Vec<f64>,
    /// How many of the edits changed the answer.
    changed: usize,
}

impl Latency {
    pub fn new(kind: &'static str, mut seconds: Vec<f64>, changed: usize) -> Self {
        seconds.sort_by(f64::total_cmp);
        Self { kind, seconds, changed }
    }

    pub fn percentile(&self, percent: usize) -> f64 {
        self.seconds[(self.seconds.len() - 1) * percent / 100]
    }
}

impl fmt::Display for Latency {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [median, tail, most] = [50, 95, 100].map(|percent| self.percentile(percent) * 1e3);
        write!(f, "{:<13} median {median:.3} ms, p95 {tail:.2} ms, most {most:.1} ms ", self.kind)?;
        write!(f, "({} of {} change the answer)", self.changed, self.seconds.len())
    }
}

/// A function whose first parameter is a pointer.
pub struct Subject {
    pub function: Function,
    pointer: String,
}

impl Subject {
    /// A line that captures that parameter.
    pub fn store(&self) -> String {
        format!("store ptr {}, ptr inttoptr (i64 4096 to ptr)\n", self.pointer)
    }
}

/// In a random order, which is the same in each run.
pub fn subjects(db: &Snapshot, functions: &[Function]) -> Result<Vec<Subject>> {
    let mut subjects = Vec::from_iter(db.map_functions(functions, subject)?.into_iter().flatten());
    ensure!(!subjects.is_empty(), "no function takes a pointer first, so there is nothing to edit");
    fastrand::Rng::with_seed(1).shuffle(&mut subjects);
    Ok(subjects)
}

/// `text` is made of `copies` copies. The same functions are edited whatever that number is.
pub fn measure(text: String, copies: usize) -> Result<Vec<Latency>> {
    let mut db = Database::new();
    let module = db.add_module("edited.ll", text)?;
    let functions = db.functions(module)?;
    let original = &functions[..functions.len() / copies.max(1)];
    let subjects = subjects(&db, original)?;

    // No function is edited twice unless the module is small.
    let mut subjects = subjects.iter().cycle();
    let mut latencies = Vec::new();
    for kind in ["comment", "new store", "new call edge"] {
        all_attrs(&db, module)?;
        let (mut seconds, mut changed) = (Vec::new(), 0);
        for _ in 0..EDITS {
            let subject @ Subject { function, pointer } = subjects.next().context("no subject")?;
            let line = match kind {
                "comment" => "; a comment\n".to_owned(),
                "new store" => subject.store(),
                _ => {
                    let callee =
                        db.function_name(subjects.next().context("no subject")?.function)?;
                    format!("call void {callee}(ptr {pointer})\n")
                }
            };
            let at = db.instruction_range(db.instructions(*function)?[0])?.start;
            let before = db.deduce_attrs(*function)?;
            let start = Instant::now();
            db.edit(module, at..at, &line)?;
            let after = db.deduce_attrs(*function)?;
            seconds.push(start.elapsed().as_secs_f64());
            changed += usize::from(after != before);
            // Hundreds of random calls would merge the whole module into one cycle.
            if kind == "new call edge" {
                db.edit(module, at..at + line.len(), "")?;
            }
        }
        latencies.push(Latency::new(kind, seconds, changed));
    }

    let (found, text) = (all_attrs(&db, module)?, db.text(module)?);
    drop(db);
    let mut fresh = Database::new();
    let module = fresh.add_module("edited.ll", text)?;
    ensure!(found == all_attrs(&fresh, module)?, "a fresh database disagrees after the edits");
    Ok(latencies)
}

fn subject(db: &Snapshot, function: Function) -> attrium::Result<Option<Subject>> {
    let after_name = db.function_name_range(function)?.end..db.function_range(function)?.end;
    if db.is_broken(function)? || !db.text_in(function.module(), after_name)?.starts_with("(ptr ") {
        return Ok(None);
    }
    let pointer = db.value_name(db.parameters(function)?[0])?.to_string();
    Ok(Some(Subject { function, pointer }))
}

fn all_attrs(db: &Snapshot, module: Module) -> attrium::Result<Vec<String>> {
    db.map_functions(&db.functions(module)?, |db, function| {
        Ok(db.deduce_attrs(function)?.to_string())
    })
}
