//! A few words for each function.

use std::ops::RangeInclusive;

use attrium::source::{Definition, Location, Program};
use attrium::{AttributeKind as Kind, Effect, Result, Snapshot, Verdict};

use super::effects::phrase;

/// What to show beside a function's name.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    /// The line of its name.
    pub location: Location,
    /// Such as `pure` or `may allocate`.
    pub label: String,
}

/// One for each of `lines` that names a function. Closures, lambdas and derived methods have none. If a macro defines several functions
/// on one line, each label starts with its function's name.
pub fn summaries(
    db: &Snapshot,
    program: &Program,
    file: &str,
    lines: RangeInclusive<u32>,
) -> Result<Vec<Summary>> {
    let is_wanted = |it: &&Definition| {
        *it.location.file == *file
            && lines.contains(&it.location.line)
            && !it.name.contains("{closure")
            && !it.name.contains("(lambda")
            && !program
                .line(&it.location)
                .is_some_and(|line| line.trim_start().starts_with("#[derive"))
    };
    let (all, mut found) =
        (Vec::from_iter(program.definitions().iter().filter(is_wanted)), Vec::new());
    // This analyses them on all threads.
    program.effects_of(db, &Vec::from_iter(all.iter().copied().cloned()))?;
    for on_line in all.chunk_by(|a, b| a.location.line == b.location.line) {
        let mut labels =
            on_line.iter().map(|it| label(db, program, it)).collect::<Result<Vec<_>>>()?;
        let label = match labels.iter().all(|it| *it == labels[0]) {
            true => labels.swap_remove(0),
            false => {
                let named =
                    on_line.iter().zip(labels).map(|(it, label)| format!("{}: {label}", it.name));
                crate::markup::listed(&Vec::from_iter(named), 2)
            }
        };
        found.push(Summary { location: on_line[0].location.clone(), label });
    }
    Ok(found)
}

fn label(db: &Snapshot, program: &Program, definition: &Definition) -> Result<String> {
    let Some(effects) = program.effects(db, definition)? else { return Ok("not analysed".into()) };
    let with = |verdict| {
        Vec::from_iter(Effect::ALL.iter().copied().filter(|&it| effects.get(it) == verdict))
    };
    let (may, unknown) = (with(Verdict::May), with(Verdict::Unknown));
    if !may.is_empty() {
        return Ok(phrase(Verdict::May, &may));
    } else if unknown.len() == Effect::ALL.len() {
        return Ok("effects unknown".into());
    }
    let known =
        program.attributes(db, definition)?.map(|it| it.subjects[0].attributes).unwrap_or_default();
    let is_pure = unknown.is_empty()
        && [Kind::ReadOnly, Kind::WillReturn, Kind::NoUnwind].iter().all(|&it| known.holds(it));
    let label = if is_pure { "pure".into() } else { phrase(Verdict::Never, &with(Verdict::Never)) };
    Ok(label
        + if Effect::ALL.iter().any(|&it| effects.is_assumed(it)) { ", as assumed" } else { "" })
}
