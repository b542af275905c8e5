//! How the time of each analysis grows when its input grows tenfold.

use std::time::Instant;

use anyhow::{Context, Result, ensure};
use attrium::{AttributeKind, Database, Module, Snapshot};
use attrium_benches::shapes::Shape;
use clap::ValueEnum;

type Analysis = fn(&Snapshot, Module) -> Result<()>;

const ANALYSES: [(&str, Analysis); 4] = [
    ("check", check),
    ("attributes", attributes),
    ("ranges", ranges),
    ("equivalences", equivalences),
];

pub fn run(shapes: &[Shape], factor: f64) -> Result<()> {
    ensure!(factor.is_finite() && factor > 0.0, "--size must be above zero");
    let shapes = if shapes.is_empty() { Shape::value_variants() } else { shapes };
    println!("{:<16}{:>14}{:>14}{:>8}", "", "smaller (ms)", "larger (ms)", "ratio");
    for &shape in shapes {
        let (largest, unit) = shape.largest();
        let size = ((largest as f64 * factor / 10.0).round() as usize).max(1);
        println!("{shape:?}: {size} and {} {unit}", size * 10);
        let (small_text, large_text) = (shape.module(size), shape.module(size * 10));
        for (name, analysis) in ANALYSES {
            let time =
                |text| milliseconds(text, analysis).with_context(|| format!("{name} of {shape:?}"));
            let (small, large) = (time(&small_text)?, time(&large_text)?);
            println!("  {name:<14}{small:>14.1}{large:>14.1}{:>8.1}", large / small);
        }
    }
    Ok(())
}

/// From cold, so that no analysis gains from the one before it.
fn milliseconds(text: &str, analysis: Analysis) -> Result<f64> {
    let (mut db, text) = (Database::new(), text.to_owned());
    let start = Instant::now();
    let module = db.add_module("shape.ll", text)?;
    analysis(&db, module)?;
    Ok(start.elapsed().as_secs_f64() * 1e3)
}

fn check(db: &Snapshot, module: Module) -> Result<()> {
    let diagnostics = db.diagnostics(module)?;
    ensure!(diagnostics.is_empty(), "the module is not valid: {:?}", diagnostics[0]);
    db.map_functions(&db.functions(module)?, |db, function| db.contradicted_attributes(function))?;
    Ok(())
}

fn attributes(db: &Snapshot, module: Module) -> Result<()> {
    let found =
        db.map_functions(&db.functions(module)?, |db, function| db.deduce_attrs(function))?;
    let mut parameters = found.iter().flat_map(|attrs| attrs.parameters());
    ensure!(!parameters.any(|set| set.holds(AttributeKind::ReadOnly)), "a write was missed");
    Ok(())
}

fn ranges(db: &Snapshot, module: Module) -> Result<()> {
    db.map_functions_for_ranges(&db.functions(module)?, |db, function| db.value_ranges(function))?;
    Ok(())
}

fn equivalences(db: &Snapshot, module: Module) -> Result<()> {
    db.map_functions(&db.functions(module)?, |db, function| db.equivalences(function))?;
    Ok(())
}
