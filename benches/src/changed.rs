//! The time to list the changed functions after an edit that changes no summary, beside that of the edited
//! function's attributes.

use std::time::Instant;

use anyhow::{Result, ensure};
use attrium::{Database, Revision};

use crate::tools::median;

const EDITS: usize = 200;
const DEAD_CODE: &str = "%attrium.unused = add i32 1, 2\n";

fn timed<T>(run: impl FnOnce() -> attrium::Result<T>) -> Result<(T, f64)> {
    let start = Instant::now();
    Ok((run()?, start.elapsed().as_secs_f64()))
}

/// Each question has a database of its own, so that neither finds work that the other has done.
pub fn run(text: &str) -> Result<()> {
    let (mut asked, mut watched) = (Database::new(), Database::new());
    let modules = [asked.add_module("edited.ll", text)?, watched.add_module("edited.ll", text)?];
    let (functions, twins) = (asked.functions(modules[0])?, watched.functions(modules[1])?);
    asked.map_functions(&functions, |db, function| db.deduce_attrs(function))?;
    let (mut changed, first) = timed(|| watched.changed_functions(Revision::default()))?;
    println!("the first list, of {} functions: {:.0} ms", changed.functions.len(), first * 1e3);

    let mut subjects: Vec<_> = functions.iter().copied().zip(twins).collect();
    subjects.retain(|&(function, _)| asked.is_broken(function) == Ok(false));
    ensure!(!subjects.is_empty(), "there is no valid function to edit");
    fastrand::Rng::with_seed(1).shuffle(&mut subjects);
    let (mut seconds, mut listed) = (Vec::new(), 0);
    for (function, twin) in subjects.into_iter().take(EDITS) {
        let at = asked.instruction_range(asked.instructions(function)?[0])?.start;
        let before = asked.deduce_attrs(function)?;
        asked.edit(modules[0], at..at, DEAD_CODE)?;
        let (after, attributes) = timed(|| asked.deduce_attrs(function))?;
        watched.edit(modules[1], at..at, DEAD_CODE)?;
        let (now, list) = timed(|| watched.changed_functions(changed.revision))?;
        let (name, count) = (asked.function_name(function)?, now.functions.len());
        ensure!(after == before, "dead code changed the attributes of {name}");
        ensure!(now.functions.contains(&twin), "{name} is not listed after an edit to it");
        listed += count;
        seconds.push((attributes, list));
        changed = now;
    }

    println!("{} edits listed {listed} functions", seconds.len());
    let (attributes, lists) = (seconds.iter().map(|it| it.0), seconds.iter().map(|it| it.1));
    let totals: [f64; 2] = [attributes.clone().sum(), lists.clone().sum()];
    let medians = [median(attributes), median(lists)];
    for (label, [attributes, list]) in [("median", medians), ("total", totals)] {
        let (ratio, attributes, list) = (list / attributes, attributes * 1e3, list * 1e3);
        println!(
            "{label:<6} deduce_attrs {attributes:.3} ms, changed_functions {list:.3} ms: {ratio:.2} times"
        );
    }
    let ratios = seconds.iter().map(|(attributes, list)| list / attributes);
    let (within, count) = (ratios.clone().filter(|&ratio| ratio <= 2.0).count(), seconds.len());
    println!("edit by edit: median {:.2} times, {within} of {count} at most twice", median(ratios));
    Ok(())
}
