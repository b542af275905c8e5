//! Resident memory over long sessions. It should follow the text, and not its history.

use anyhow::{Context, Result, ensure};
use attrium::{Database, Module};
use attrium_benches::graphs::{STORE, Shape, edit_offset};

use crate::stress::expect_write;

/// Enough for one body, and for one module, to show in the resident size.
const STORES: usize = 5_000;
const FUNCTIONS: usize = 1_000;

pub fn run(edits: usize) -> Result<()> {
    println!("{:<24}{:>8}{:>16}", "after", "count", "resident (MB)");
    undone_edits(edits)?;
    // One database for the rest, so that dropping it frees nothing for them.
    let mut db = Database::new();
    renames(&mut db, edits / 20)?;
    regenerations(&mut db, edits / 1000)?;
    closings(&mut db, edits / 1000)
}

fn report(what: &str, count: usize) -> Result<()> {
    let resident = memory_stats::memory_stats().context("cannot read the resident size")?;
    println!("{what:<24}{count:>8}{:>16.2}", resident.physical_mem as f64 / 1e6);
    Ok(())
}

/// Reports after the first tenth of the rounds, half of them, and all.
fn rounds(what: &str, count: usize, mut round: impl FnMut(usize) -> Result<()>) -> Result<()> {
    for done in 1..=count {
        round(done)?;
        if [count / 10, count / 2, count].contains(&done) {
            report(what, done)?;
        }
    }
    Ok(())
}

fn analyse(db: &Database, module: Module, writes: bool) -> Result<()> {
    ensure!(db.diagnostics(module)?.is_empty(), "the module is not valid");
    for function in db.functions(module)? {
        expect_write(db, function, writes)?;
        db.value_ranges(function)?;
    }
    Ok(())
}

/// Types a new name for a large function with each edit.
fn renames(db: &mut Database, count: usize) -> Result<()> {
    let text = format!("define void @f0(ptr %p) {{\n{}  ret void\n}}\n", STORE.repeat(STORES));
    let module = db.add_module("renamed.ll", text)?;
    rounds("renames", count, |round| {
        let name = db.function_name_range(db.functions(module)?[0])?;
        db.edit(module, name, &format!("@f{round}"))?;
        analyse(db, module, true)
    })?;
    Ok(db.remove_module(module)?)
}

fn with_new_names(round: usize) -> String {
    Shape::Chain.module(FUNCTIONS).replace("@f", &format!("@f{round}."))
}

/// Replaces a module with one in which every function has another name, as a compiler's hashes do.
fn regenerations(db: &mut Database, count: usize) -> Result<()> {
    let module = db.add_module("regenerated.ll", "")?;
    rounds("regenerations", count, |round| {
        db.set_text(module, with_new_names(round))?;
        analyse(db, module, false)
    })?;
    Ok(db.remove_module(module)?)
}

/// Opens and closes modules while another stays open, and then closes that too.
fn closings(db: &mut Database, count: usize) -> Result<()> {
    let kept = db.add_module("kept.ll", with_new_names(0))?;
    rounds("modules closed", count, |round| {
        let module = db.add_module(format!("{round}.ll"), with_new_names(round))?;
        analyse(db, module, false)?;
        db.remove_module(module)?;
        analyse(db, kept, false)
    })?;
    db.remove_module(kept)?;
    report("everything closed", count + 1)
}

/// Each round makes and undoes edits of every kind, and asks after each of them.
fn undone_edits(edits: usize) -> Result<()> {
    let text = Shape::Chain.module(24);
    let at = edit_offset(&text);
    let mut db = Database::new();
    db.set_linked(true);
    let module = db.add_module("cycled.ll", &text)?;
    let first = db.function(module, "f0")?.context("no @f0")?;
    let insertions = [
        (at, STORE),
        (at, "call void @f20(ptr %p, i1 %go)\n"),
        (at, "call void @f0(ptr %p, i1 %go)\n"),
        (at, "call void @undefined(\"{\n"),
        (0, "define void @new() #0 { ret void, !note !0 }\nattributes #0 = { cold }\n!0 = !{}\n"),
    ];
    let mut done = 0;
    let mut reported = 0;
    while done < edits {
        for (at, inserted) in insertions {
            db.edit(module, at..at, inserted)?;
            db.diagnostics(module)?;
            db.deduce_attrs(first)?;
            db.edit(module, at..at + inserted.len(), "")?;
            expect_write(&db, first, false)?;
        }
        db.set_text(module, text.replace("%go", "%proceed"))?;
        expect_write(&db, first, false)?;
        db.set_text(module, &text)?;
        let other = db.add_module("other.ll", "declare void @f0(ptr, i1)")?;
        db.deduce_attrs(db.declarations(other)?[0])?;
        db.remove_module(other)?;
        done += 2 * insertions.len() + 4;

        if done * 10 / edits > reported {
            reported = done * 10 / edits;
            report("undone edits", done)?;
        }
    }
    Ok(())
}
