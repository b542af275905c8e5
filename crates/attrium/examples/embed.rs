//! The back end of an editor for a toy language. It compiles each definition to IR as it is edited, and has worker
//! threads refresh the hints of just the functions whose facts have changed.
//!
//! A definition is a list of words in postfix order, with one parameter: `x x *` squares it. A word is `x`, a
//! number, an operator, `'label` to trace the top of the stack, or the name of a function to apply to it.
//!
//! Run it with `cargo run --example embed`.

use std::collections::{BTreeSet, HashMap};
use std::error::Error;
use std::thread;

use attrium::{AttributeKind, Database, Function, Module, Position, Revision, Snapshot};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// A module of its own, as a compiler would print it. Every one starts at `@.str.0`, `#0` and `!0`.
fn compile(name: &str, source: &str) -> Result<String> {
    let (mut stack, mut body, mut items) = (Vec::new(), String::new(), BTreeSet::new());
    for (number, word) in source.split_whitespace().enumerate() {
        let mut pop = || stack.pop().ok_or(format!("`{word}` lacks an operand"));
        let instruction = match (word, word.strip_prefix('\'')) {
            ("x", _) => "add i32 %x, 0".to_owned(),
            _ if word.parse::<i32>().is_ok() => format!("add i32 {word}, 0"),
            ("+" | "*" | "%", _) => {
                let (right, left) = (pop()?, pop()?);
                let opcode = match word {
                    "+" => "add",
                    "*" => "mul",
                    _ => "urem",
                };
                format!("{opcode} i32 {left}, {right}")
            }
            (_, Some(label)) => {
                let (string, length) = (format!("@.str.{number}"), label.len() + 1);
                items.insert(format!(
                    "{string} = private constant [{length} x i8] c\"{label}\\00\""
                ));
                items.insert("declare i32 @trace(ptr, i32)".to_owned());
                format!("call i32 @trace(ptr {string}, i32 {})", pop()?)
            }
            _ => {
                items.extend((word != name).then(|| format!("declare i32 @{word}(i32)")));
                format!("call i32 @{word}(i32 {})", pop()?)
            }
        };
        body += &format!("  %v{number} = {instruction}\n");
        stack.push(format!("%v{number}"));
    }
    let [result] = &stack[..] else { return Err("a definition must leave one value".into()) };
    Ok(format!(
        "{}
define i32 @{name}(i32 %x) #0 !toy.source !0 {{
{body}  ret i32 {result}
}}
attributes #0 = {{ mustprogress }}
!0 = !{{!\"{source}\"}}",
        Vec::from_iter(items).join("\n")
    ))
}

/// What the editor shows beside a definition.
fn hint(db: &Snapshot, function: Function) -> attrium::Result<String> {
    let attrs = db.deduce_attrs(function)?;
    let mut text = format!("returns {}", db.result_constraint(function)?);
    for (attribute, words) in
        [(AttributeKind::ReadNone, ", pure"), (AttributeKind::NoUnwind, ", never throws")]
    {
        text.extend(attrs.function().holds(attribute).then_some(words));
    }
    Ok(text)
}

/// What it shows when asked why a definition may throw, or cannot.
fn hover(db: &Snapshot, function: Function) -> attrium::Result<String> {
    let why = db.explain(Position::Function(function), AttributeKind::NoUnwind)?;
    let steps = why.into_iter().flat_map(|why| why.steps);
    let text = Vec::from_iter(steps.map(|step| step.message)).join("; ");
    println!("  why, for {}: {text}", db.function_name(function)?);
    Ok(text)
}

struct BackEnd {
    db: Database,
    module: Module,
    hints: HashMap<Function, String>,
    /// What the hints are up to date with.
    shown: Revision,
}

impl BackEnd {
    const WORKERS: usize = 2;

    fn new() -> Result<Self> {
        let mut db = Database::new();
        let module = db.add_module("toy", "")?;
        Ok(Self { db, module, hints: HashMap::new(), shown: Revision::default() })
    }

    fn define(&mut self, name: &str, source: &str) -> Result<Function> {
        println!("> {name} = {source}");
        let function = self.db.set_function(self.module, name, &compile(name, source)?)?;
        match self.db.function_diagnostics(function)?.pop() {
            Some(problem) => Err(problem.message.into()),
            None => Ok(function),
        }
    }

    fn delete(&mut self, function: Function) -> Result<()> {
        println!("> delete {}", self.db.function_name(function)?);
        self.hints.remove(&function);
        Ok(self.db.remove_function(function)?)
    }

    /// Brings the hints up to date, and returns the functions that had to be asked about.
    fn refresh(&mut self) -> Result<Vec<Function>> {
        let changed = self.db.changed_functions(self.shown)?;
        let mut stale = changed.functions;
        stale.retain(|&function| self.db.is_definition(function) == Ok(true));
        let answers = thread::scope(|scope| {
            let shares = stale.chunks(stale.len().div_ceil(Self::WORKERS).max(1));
            let workers = Vec::from_iter(shares.map(|share| {
                let snapshot = self.db.snapshot();
                scope.spawn(move || Vec::from_iter(share.iter().map(|&it| hint(&snapshot, it))))
            }));
            Vec::from_iter(workers.into_iter().flat_map(|it| it.join().expect("no worker panics")))
        });
        for (&function, answer) in stale.iter().zip(answers) {
            let text = answer?;
            println!("  {}: {text}", self.db.function_name(function)?);
            self.hints.insert(function, text);
        }
        self.shown = changed.revision;
        Ok(stale)
    }
}

fn main() -> Result<()> {
    let mut editor = BackEnd::new()?;
    // `percent` is used before it is defined.
    let score = editor.define("score", "x percent 1 +")?;
    let percent = editor.define("percent", "x 100 %")?;
    let square = editor.define("square", "x x * 'square")?;
    let report = editor.define("report", "x score 'score")?;
    let twice = editor.define("twice", "x report 2 *")?;
    assert_eq!(editor.refresh()?.len(), 5);
    assert!(editor.hints[&score].starts_with("returns 1..=100, pure"));

    // Callers cannot tell this from the old body.
    editor.define("report", "x 7 + score 'score")?;
    assert_eq!(editor.refresh()?, [report]);

    editor.define("percent", "x 10 %")?;
    assert!(!editor.refresh()?.contains(&square));
    assert!(editor.hints[&score].starts_with("returns 1..=10, pure"));

    assert!(hover(&editor.db, report)?.ends_with("@trace is only declared, so it may throw"));
    println!("> trust the runtime");
    let trace = "declare i32 @trace(ptr readonly captures(none), i32 returned) nounwind";
    editor.db.assume(editor.module, trace)?;
    assert_eq!(editor.refresh()?, [square, report, twice]);
    assert!(editor.hints[&report].ends_with("never throws"));
    assert!(hover(&editor.db, report)?.ends_with("rests on what is assumed of @trace"));

    for caller in editor.db.callers(percent)? {
        println!("  {} still calls @percent", editor.db.function_name(caller.function)?);
    }
    editor.delete(percent)?;
    assert_eq!(editor.refresh()?, [score, report, twice]);
    assert_eq!(editor.db.diagnostics(editor.module)?, []);
    Ok(())
}
