//! From an edit in a module of IR to the edited function's hover, through `attrium lsp`.

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use anyhow::{Result, ensure};
use attrium::{ColumnUnit, Database};
use serde_json::{Value, json};

use crate::client::Client;
use crate::edits::{self, Latency};
use crate::tools::attrium_binary;

const EDITS: usize = 100;

pub fn run(text: String) -> Result<()> {
    let attrium = attrium_binary()?;
    let mut client = open(&attrium, &text)?;
    // This copy follows the edits, to say where things are.
    let mut db = Database::new();
    let module = db.add_module("edited.ll", text)?;
    let functions = db.functions(module)?;
    let position = |db: &Database, offset| {
        let at = db.line_column(module, offset, ColumnUnit::Utf16)?;
        anyhow::Ok(json!({ "line": at.line, "character": at.column }))
    };
    let name = |db: &Database, function| position(db, db.function_name_range(function)?.start + 1);
    let names =
        |db: &Database| functions.iter().map(|&it| name(db, it)).collect::<Result<Vec<_>>>();
    hovers(&mut client, &names(&db)?)?;

    let (mut seconds, mut changed) = (Vec::new(), 0);
    for subject in edits::subjects(&db, &functions)?.iter().take(EDITS) {
        let offset = db.instruction_range(db.instructions(subject.function)?[0])?.start;
        let (name, at, store) =
            (name(&db, subject.function)?, position(&db, offset)?, subject.store());
        let before = client.hover(&name)?;
        let start = Instant::now();
        client.change(json!({ "range": { "start": at, "end": at }, "text": store }))?;
        let after = client.hover(&name)?;
        seconds.push(start.elapsed().as_secs_f64());
        changed += usize::from(after != before);
        db.edit(module, offset..offset, &store)?;
    }

    let (names, mut fresh) = (names(&db)?, open(&attrium, &db.text(module)?)?);
    ensure!(
        hovers(&mut client, &names)? == hovers(&mut fresh, &names)?,
        "a fresh server disagrees after the edits"
    );
    println!("{}", Latency::new("new store", seconds, changed));
    Ok(())
}

fn open(attrium: &Path, text: &str) -> Result<Client> {
    Client::open(&mut Command::new(attrium), "untitled:edited.ll".into(), "llvm", text)
}

fn hovers(client: &mut Client, positions: &[Value]) -> Result<Vec<String>> {
    positions.iter().map(|position| client.hover(position)).collect()
}
