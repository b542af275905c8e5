//! The sites and the chains of effects, as lines of IR.

use std::collections::{BTreeMap, HashMap};
use std::fmt::Write;

use attrium::rows::effects::{self as rows, Line};
use attrium::{Effect, Function, Snapshot, Verdict};
use attrium_io::printable;

use super::table::{label, style, summary_of_sites};
use crate::failure::Failure;
use crate::json;
use crate::output::{self, FAINT, styled};
use crate::session::{analysing, heading};

/// The line with its number, under its function's heading unless that is `current`. `remark` is printable.
fn listing(
    db: &Snapshot,
    current: &mut Option<Function>,
    line: &Line,
    remark: &str,
) -> attrium::Result<String> {
    let mut text = String::new();
    if current.replace(line.function) != Some(line.function) {
        let _ = writeln!(text, "in {}", heading(db, line.function)?);
    }
    let _ = writeln!(
        text,
        "  {} {}",
        styled(FAINT, format!("{:>6} |", line.line)),
        printable(&line.code)
    );
    let source = line.source.as_ref().map(|it| format!(" ({})", printable(it))).unwrap_or_default();
    if !remark.is_empty() || !source.is_empty() {
        let _ = writeln!(
            text,
            "  {}   ; {}",
            styled(FAINT, "       |"),
            format!("{remark}{source}").trim()
        );
    }
    Ok(text)
}

pub fn print_sites(
    db: &Snapshot,
    functions: &[Function],
    wanted: &[Effect],
    is_json: bool,
) -> Result<(), Failure> {
    let modules: HashMap<_, _> = db.modules().into_iter().zip(0_usize..).collect();
    let mut places = BTreeMap::<_, Vec<_>>::new();
    for site in analysing(functions, || db.effect_sites(functions))? {
        let row = rows::site(db, &site)?;
        let place = row.place.as_ref().map(|it| (modules[&it.function.module()], it.line));
        if wanted.contains(&site.effect) {
            places
                .entry((place, site.kind, row.message.clone()))
                .or_default()
                .push((site.effect, row));
        }
    }
    if is_json {
        let rows = Vec::from_iter(places.into_values().flatten().map(|it| it.1));
        return output::print_rows([json::lines(&rows)], true);
    }
    let (mut pieces, mut current) = (Vec::new(), None);
    for ((_, kind, message), rows) in &places {
        let verdict = if kind.hides() { Verdict::Unknown } else { Verdict::May };
        let effects = Vec::from_iter(rows.iter().map(|it| (it.0, verdict)));
        let remark = format!("{}; {}", label(&effects, *kind), printable(message));
        pieces.push(match &rows[0].1.place {
            Some(line) => listing(db, &mut current, line, &remark)?,
            None => remark + "\n",
        });
    }
    pieces.push(summary_of_sites(places.keys().map(|it| it.1)));
    output::print_all(pieces)
}

pub fn print_chains(
    db: &Snapshot,
    functions: &[Function],
    effect: Effect,
    is_json: bool,
) -> Result<(), Failure> {
    let mut pieces = Vec::new();
    for &function in functions {
        let chain = analysing(&[function], || rows::chain(db, function, effect))?;
        if is_json {
            pieces.push(json::lines(&[chain]));
            continue;
        }
        let verdict = styled(style(chain.verdict), chain.verdict.phrase(effect));
        pieces.push(format!("{} {verdict}\n", heading(db, function)?));
        let mut current = Some(function);
        for call in &chain.calls {
            let remark = if call.is_guess {
                "the program stores the next function as a target of this call"
            } else {
                ""
            };
            pieces.push(listing(db, &mut current, call, remark)?);
        }
        if let Some(site) = &chain.site {
            let remark = printable(&site.message);
            pieces.push(match &site.place {
                Some(line) => listing(db, &mut current, line, &remark)?,
                None => format!("  {remark}\n"),
            });
        }
    }
    output::print_rows(pieces, is_json)
}
