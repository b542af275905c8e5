//! `attrium attrs --blockers`, and the note about bodies that the linker may replace.

use std::fmt::Write;

use attrium::rows::{self, BlockerRow};
use attrium::source::Program;
use attrium::{Blocker, Function, Snapshot};
use attrium_io::printable;

use crate::output::{FAINT, HEADING, styled};
use crate::{json, report};

/// The text shows this many blockers, and this many likely targets of each.
const MOST_BLOCKERS: usize = 20;
const MOST_TARGETS: usize = 4;

/// The ranking, as text or as JSON.
pub fn render(
    db: &Snapshot,
    program: Option<&Program>,
    functions: &[Function],
    is_json: bool,
) -> attrium::Result<String> {
    let blockers = db.blockers(functions)?;
    if is_json {
        let rows = blockers.iter().map(|blocker| rows::blocker(db, blocker));
        return Ok(json::lines(&rows.collect::<attrium::Result<Vec<_>>>()?));
    }
    let mut text = format!(
        "{} in {}{}\n",
        report::counted(blockers.len(), "blocker"),
        report::counted(functions.len(), "definition"),
        if db.is_as_written() { ", as written" } else { "" },
    );
    if !blockers.is_empty() {
        let _ = writeln!(text, "{}", styled(HEADING, "  facts  alone  cause"));
    }
    for blocker in blockers.iter().take(MOST_BLOCKERS) {
        text += &entry(db, program, blocker, &rows::blocker(db, blocker)?)?;
    }
    if let more @ 1.. = blockers.len().saturating_sub(MOST_BLOCKERS) {
        let _ = writeln!(
            text,
            "{}",
            styled(FAINT, format_args!("and {more} more; `--json` lists them all"))
        );
    }
    Ok(text)
}

fn entry(
    db: &Snapshot,
    program: Option<&Program>,
    blocker: &Blocker,
    row: &BlockerRow,
) -> attrium::Result<String> {
    let (name, place) = (db.function_name(blocker.function)?.readable(), &row.place);
    let module = db.module_name(blocker.function.module())?;
    let (at, code) = match program {
        Some(program) => source_place(db, program, blocker)?,
        None => {
            let at = place.source.clone().unwrap_or_else(|| format!("{module}:{}", place.line));
            (at, blocker.instruction.map(|_| place.code.clone()))
        }
    };
    let at = if at.is_empty() { at } else { format!("  {}", styled(FAINT, printable(&at))) };
    let mut text = format!(
        "{:>7}{:>7}  {}: {}{at}\n",
        blocker.facts,
        blocker.sole_facts,
        styled(HEADING, printable(&name)),
        place.message,
    );
    let mut detail = |label: &str, words: &str| {
        let _ = writeln!(
            text,
            "{:18}{} {}",
            "",
            styled(FAINT, format_args!("{label}:")),
            printable(words)
        );
    };
    if let Some(code) = code.filter(|code| !code.trim().is_empty()) {
        detail("at", code.trim());
    }
    if !row.likely_targets.is_empty() {
        let mut names: Vec<_> =
            row.likely_targets.iter().take(MOST_TARGETS).map(|it| it.readable()).collect();
        let more = row.likely_targets.len() - names.len();
        names.extend((more > 0).then(|| format!("and {more} more")));
        detail("likely", &names.join(", "));
    }
    match &blocker.assumption {
        Some(declaration) => detail("if true", declaration),
        None => detail("help", blocker.kind.remedy()),
    }
    Ok(text)
}

/// Where a blocker is in a project, and the line if it is the user's. A line of the IR would pass for one of the source.
fn source_place(
    db: &Snapshot,
    program: &Program,
    blocker: &Blocker,
) -> attrium::Result<(String, Option<String>)> {
    let Some(instruction) = blocker.instruction else {
        let definition = program.definition_of(blocker.function);
        return Ok((definition.map(|it| it.location.to_string()).unwrap_or_default(), None));
    };
    Ok(match program.location(db, instruction)? {
        Some(own) => (own.to_string(), program.line(&own)),
        None => {
            (db.source_location(instruction)?.map(|it| it.to_string()).unwrap_or_default(), None)
        }
    })
}

/// Says, once for a whole command, that there is more to be had of `functions`.
pub fn note_replaceable_bodies(db: &Snapshot, functions: &[Function]) -> attrium::Result<()> {
    if db.reaches_replaceable_body(functions)? {
        report::note(
            "the linker may replace weak and ODR bodies, so they prove nothing; `--as-written` would look inside",
        );
    }
    Ok(())
}
