//! `attrium equivalences`

use std::fmt::Write;

use attrium::{Equivalence, Function, Snapshot, rows};
use attrium_io::printable;
use clap::Args;

use super::listing::Listing;
use crate::failure::{Failure, Outcome};
use crate::output::{self, FACT, FAINT, styled};
use crate::session::{analysing, heading};
use crate::{json, report};

const EXAMPLES: &str = "\
Examples:
  attrium equivalences module.ll
  attrium equivalences module.ll --function main --json
  attrium equivalences module.ll --ignore-tbaa";

/// Show the values that are redundant, and what they equal
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Equivalences {
    #[command(flatten)]
    listing: Listing,
    /// Also show a value whose leader may be poison where the value is not, as `add nsw` for `add`
    #[arg(long)]
    unless_poison: bool,
    /// Do not trust `!tbaa`, for code that breaks its language's aliasing rules
    #[arg(long)]
    ignore_tbaa: bool,
}

impl Equivalences {
    pub fn run(self) -> Result<Outcome, Failure> {
        let Listing { inputs, selection, json } = self.listing;
        let mut session = inputs.open()?;
        session.db.set_ignores_tbaa(self.ignore_tbaa);
        let functions = session.select(&selection)?;
        let render = if json { json_rows } else { listing };
        let rows = |db: &Snapshot, function| {
            let mut found = db.equivalences(function)?;
            found.retain(|found| self.unless_poison || !found.leader_may_be_poison);
            if found.is_empty() { Ok(String::new()) } else { render(db, function, found) }
        };
        let pieces =
            analysing(&functions, || session.db.map_functions_for_ranges(&functions, rows))?;
        let outcome = session.check_selection(&selection)?;
        if !json && pieces.iter().all(String::is_empty) {
            report::note("no value is known to be redundant");
        }
        output::print_rows(pieces, json)?;
        Ok(outcome)
    }
}

fn listing(
    db: &Snapshot,
    function: Function,
    equivalences: Vec<Equivalence>,
) -> attrium::Result<String> {
    let mut text = heading(db, function)?;
    if db.is_as_written() {
        let _ = write!(text, "  {}", styled(FAINT, "(as written)"));
    }
    text.push('\n');
    for found in equivalences {
        let (value, leader) =
            (db.value_name(found.value)?.to_string(), db.leader_text(&found.leader)?);
        let caveat = if found.leader_may_be_poison { ", unless that is poison" } else { "" };
        let _ = writeln!(
            text,
            "  {} = {}{caveat}  {}",
            printable(&value),
            styled(FACT, printable(&leader)),
            styled(FAINT, format_args!("({})", found.reason.keyword())),
        );
    }
    Ok(text)
}

fn json_rows(db: &Snapshot, _: Function, found: Vec<Equivalence>) -> attrium::Result<String> {
    let rows = found.iter().map(|found| rows::equivalence(db, found));
    Ok(json::lines(&rows.collect::<attrium::Result<Vec<_>>>()?))
}
