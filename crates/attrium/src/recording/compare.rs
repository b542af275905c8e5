//! Compares the lines of an answer with those that were expected, or with an earlier answer.

use std::collections::BTreeSet;

use super::parse::Expected;

pub(super) fn unmet(expected: &Expected, answer: &[String]) -> Vec<String> {
    let has = |text: &str| answer.iter().any(|line| line.contains(text));
    let wrong = expected.exactly.iter().filter(|lines| *lines != answer);
    let missing = expected.present.iter().filter(|text| !has(text));
    let unwanted = expected.absent.iter().filter(|text| has(text));
    (wrong.map(|lines| format!("expected {lines:?}, found {answer:?}")))
        .chain(missing.map(|text| format!("expected {text:?} in {answer:?}")))
        .chain(unwanted.map(|text| format!("expected no {text:?} in {answer:?}")))
        .collect()
}

/// The lines of `a` that `b` lacks.
pub(super) fn lacking<'a>(a: &'a [String], b: &'a [String]) -> impl Iterator<Item = &'a String> {
    let b = BTreeSet::from_iter(b);
    a.iter().filter(move |line| !b.contains(line))
}

/// A function can be watched both alone and as part of its module.
pub(super) fn without_repeats(mut lines: Vec<String>) -> Vec<String> {
    let mut seen = BTreeSet::new();
    lines.retain(|line| seen.insert(line.clone()));
    lines
}
