//! `attrium attrs` on a project.

use std::fmt::Write;

use attrium::source::{Definition, Program};
use attrium::{Snapshot, rows};
use attrium_io::printable;

use super::{View, heading, instances, why_not_analysed};
use crate::failure::Failure;
use crate::output::{self, FAINT, styled};
use crate::session::analysing;
use crate::{json, report};

/// LLVM's terms start in this column, unless the words are longer.
const WORDS_WIDTH: usize = 56;

pub fn print(view: &View, names: &[String], is_json: bool) -> Result<(), Failure> {
    let definitions = view.select(names)?;
    let functions = instances(&definitions);
    let pieces = analysing(&functions, || {
        view.db.map_functions(&functions, |db, function| db.deduce_attrs(function).map(drop))?;
        view.map(&definitions, |db, program, definition| match is_json {
            true => Ok(json::lines(&[rows::source::attributes(db, program, definition)?])),
            false => listing(db, program, definition),
        })
    })?;
    output::print_rows(pieces, is_json)?;
    if names.is_empty() && !is_json {
        let count = report::counted(definitions.len(), "function");
        let why = view.why_others_are_missing();
        report::note(&format!("{count}; any other is not analysed, as {why}"));
    }
    Ok(())
}

fn listing(db: &Snapshot, program: &Program, definition: &Definition) -> attrium::Result<String> {
    let mut text = heading(db, definition) + "\n";
    let Some(known) = program.attributes(db, definition)? else {
        return Ok(text + &format!("  not analysed: {}\n", why_not_analysed(definition)));
    };
    let facts = known.facts();
    if facts.is_empty() {
        let _ = writeln!(text, "  {}", styled(FAINT, "nothing known"));
    }
    for fact in facts {
        let terms = Vec::from_iter(fact.attributes.iter().map(ToString::to_string)).join(" ");
        let _ =
            writeln!(text, "  {:WORDS_WIDTH$}  {}", printable(&fact.words), styled(FAINT, terms));
    }
    Ok(text)
}
