//! Generated worst cases: very large call graphs.

use std::time::Instant;

use anyhow::{Context, Result, anyhow, ensure};
use attrium::{Database, Function};
use attrium_benches::graphs::{STORE, Shape, edit_offset};

const STACK_BYTES: usize = 2 << 20;

pub fn graphs() -> Result<()> {
    let columns = ["functions", "cold", "edit", "undo", "new edge"];
    println!(
        "microseconds a function\n{:<18}{}",
        "",
        columns.map(|name| format!("{name:>11}")).concat()
    );
    let shapes = [
        (Shape::Chain, 100_000),
        (Shape::Ring, 20_000),
        (Shape::DoublyLinkedChain, 20_000),
        (Shape::Tangle, 10_000),
    ];
    for (shape, largest) in shapes {
        for count in [largest / 10, largest] {
            let thread = std::thread::Builder::new()
                .stack_size(STACK_BYTES)
                .spawn(move || graph(shape, count))?;
            let seconds = thread.join().map_err(|_| anyhow!("the benchmark panicked"))??;
            let costs = seconds.map(|seconds| format!("{:>11.1}", seconds * 1e6 / count as f64));
            println!("{:<18}{count:>11}{}", format!("{shape:?}"), costs.concat());
        }
    }
    Ok(())
}

/// Edits the last function, and asks about the first, which every other one stands between.
fn graph(shape: Shape, count: usize) -> Result<[f64; 4]> {
    let text = shape.module(count);
    let at = edit_offset(&text);
    let mut start = Instant::now();
    let mut db = Database::new();
    let module = db.add_module("graph.ll", text)?;
    let first = db.function(module, "f0")?.context("no @f0")?;
    let back_edge = format!("{STORE}  call void @f1(ptr %p, i1 %go)\n");
    let mut seconds = [0.0; 4];
    for (step, (removed, inserted)) in
        [(0, ""), (0, STORE), (STORE.len(), ""), (0, &back_edge)].into_iter().enumerate()
    {
        db.edit(module, at..at + removed, inserted)?;
        expect_write(&db, first, !inserted.is_empty())?;
        seconds[step] = std::mem::replace(&mut start, Instant::now()).elapsed().as_secs_f64();
    }
    for function in db.functions(module)? {
        expect_write(&db, function, true)?;
    }
    Ok(seconds)
}

pub fn expect_write(db: &Database, function: Function, writes: bool) -> Result<()> {
    let attrs = db.deduce_attrs(function)?.to_string();
    let expected = if writes { "memory(argmem: write)" } else { "memory(none)" };
    ensure!(attrs.contains(expected), "expected {expected}, found {attrs}");
    Ok(())
}
