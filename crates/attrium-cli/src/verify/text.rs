//! Violations in rustc's style.

use annotate_snippets::Level;
use attrium::contracts::Place;
use attrium::source::{Fault, Location, Violation};

use super::Findings;
use super::findings::{NOT_BUILT, UNUSED};
use crate::report::{self, Excerpt, counted};
use crate::source::effects::way_inside;

/// How many sites are shown for one effect of one function. JSON and SARIF have them all.
const MOST_SITES: usize = 3;

pub fn print(findings: &Findings) {
    let found = &findings.verification;
    let is_alike = |a: &Violation, b: &Violation| {
        (&a.definition, a.fault.rule(), a.place) == (&b.definition, b.fault.rule(), b.place)
    };
    for alike in found.violations.chunk_by(is_alike) {
        for (index, it) in alike.iter().take(MOST_SITES).enumerate() {
            let hidden = if index + 1 == MOST_SITES { alike.len() - MOST_SITES } else { 0 };
            print_violation(findings, it, hidden);
        }
    }
    for &place in &found.unused {
        report::with_excerpts(
            Level::WARNING,
            UNUSED,
            &[in_contracts(findings, place, "")],
            Vec::new(),
        );
    }
}

fn in_contracts(findings: &Findings, place: Place, label: &str) -> Excerpt {
    let (name, text) = (findings.file.path.display().to_string(), &findings.file.text);
    Excerpt::new(&name, text, place.line as usize, place.start..place.end).labelled(label)
}

/// With no column, it marks the whole line.
fn in_source(findings: &Findings, location: &Location, length: u32, label: &str) -> Excerpt {
    let line = findings.program.line(location).unwrap_or_default();
    let span = match location.column.checked_sub(1) {
        Some(start) => start as usize..start as usize + length as usize,
        None => line.len() - line.trim_start().len()..line.trim_end().len(),
    };
    let span =
        line.floor_char_boundary(span.start)..line.ceil_char_boundary(span.end.max(span.start));
    let path = findings.root.join(&*location.file);
    let here = std::env::current_dir().and_then(|it| it.canonicalize()).unwrap_or_default();
    let name = path.strip_prefix(here).unwrap_or(&path).display().to_string();
    Excerpt::new(&name, &line, location.line as usize, span).labelled(label)
}

fn print_violation(findings: &Findings, violation: &Violation, hidden: usize) {
    let (mut excerpts, mut notes) = (Vec::new(), Vec::new());
    match &violation.fault {
        Fault::Effect(found) => {
            if let Some(site) = &found.site {
                let reason = site.reason.as_ref().map(|it| format!(": {it}")).unwrap_or_default();
                let label = format!("{}{reason}", site.message);
                excerpts.push(in_source(findings, &site.location, site.length, &label));
            }
            let calls = found.calls.iter().rev().filter_map(|it| Some((it.location.as_ref()?, it)));
            excerpts.extend(calls.map(|(at, it)| {
                in_source(findings, at, 1, &format!("`{}` {}", it.function, it.message))
            }));
            notes.extend(way_inside(found).map(|it| (Level::NOTE, it)));
            notes.extend(found.help.clone().map(|it| (Level::HELP, it)));
        }
        Fault::Attribute(keyword) => {
            let name = violation.definition.as_ref().map_or("", |it| &it.name);
            let topic = if keyword.starts_with("read") || keyword.starts_with("arg") {
                "memory"
            } else {
                keyword
            };
            notes.push((
                Level::HELP,
                format!("`attrium explain` with `{name}` and `{topic}` says why"),
            ));
        }
        Fault::NotAnalysed if violation.definition.is_some() => {
            notes.push((
                Level::HELP,
                "use it from a function that is compiled, or list it under `except`".into(),
            ));
        }
        Fault::NoMatch(near) if !near.is_empty() => {
            notes.push((
                Level::HELP,
                format!("did you mean `{}`?", near[..near.len().min(3)].join("` or `")),
            ));
        }
        _ => {}
    }
    if let Some(definition) = violation.definition.as_ref().filter(|_| excerpts.is_empty()) {
        excerpts.push(in_source(findings, &definition.location, 1, ""));
    }
    let label = if violation.definition.is_some() { "required here" } else { "" };
    excerpts.push(in_contracts(findings, violation.place, label));
    if hidden > 0 {
        notes.push((
            Level::NOTE,
            format!("and {}, which `--json` lists", counted(hidden, "more site")),
        ));
    }
    report::with_excerpts(Level::ERROR, &violation.message, &excerpts, notes);
}

pub fn print_summary(findings: &Findings) {
    let found = &findings.verification;
    let mut assumed = Vec::from_iter(found.assumed.iter().map(|it| it.0.as_str()));
    assumed.dedup();
    if !assumed.is_empty() {
        report::note(&format!("the proofs rest on what is assumed of `{}`", assumed.join("`, `")));
    }
    for (site, reason) in &found.allowed {
        report::note(&format!(
            "allowed at {} ({}: {}): {reason}",
            site.location, site.effect, site.kind
        ));
    }
    if !findings.is_built {
        report::error(NOT_BUILT);
    }
    let checked = counted(found.functions.len(), "function");
    match found.violations.len() {
        0 if findings.is_built => report::note(&format!("all contracts hold for {checked}")),
        0 => {}
        count => report::error(&format!("{} in {checked} checked", counted(count, "violation"))),
    }
}
