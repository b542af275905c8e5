//! `attrium ranges`

use std::fmt::Write;

use attrium::{Function, Snapshot, rows};
use attrium_io::printable;
use clap::Args;

use super::listing::Listing;
use crate::failure::{Failure, Outcome};
use crate::json;
use crate::output::{self, FACT, FAINT, styled};
use crate::session::{analysing, heading};
use crate::source::{self, View};

const EXAMPLES: &str = "\
Examples:
  attrium ranges . --function main
  attrium ranges module.ll --function main
  attrium ranges module.ll --json
  attrium ranges module.ll --findings";

/// Show what each integer can be, where it is defined and where it is used
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Ranges {
    #[command(flatten)]
    listing: Listing,
    /// List the comparisons whose outcome is known and the unreachable blocks instead
    #[arg(long)]
    findings: bool,
}

impl Ranges {
    pub fn run(self) -> Result<Outcome, Failure> {
        let Listing { inputs, selection, json } = self.listing;
        let session = inputs.open()?;
        if let Some(files) = session.files() {
            if inputs.mode.build.optimized {
                return Err(Failure::new(
                    "optimised code has no variables; leave out `--optimized`",
                ));
            }
            let view = View::new(&session, &files)?;
            source::ranges::print(&view, &selection.functions, self.findings, json)?;
            return session.check();
        }
        let functions = session.select(&selection)?;
        let render = |db: &Snapshot, function| match (self.findings, json) {
            (true, true) => Ok(json::lines(&rows::findings(db, function)?)),
            (true, false) => findings(db, function),
            (false, true) => Ok(json::lines(&rows::ranges(db, function)?)),
            (false, false) => listing(db, function),
        };
        let rows =
            analysing(&functions, || session.db.map_functions_for_ranges(&functions, render))?;
        let outcome = session.check_selection(&selection)?;
        output::print_rows(rows, json)?;
        Ok(outcome)
    }
}

fn listing(db: &Snapshot, function: Function) -> attrium::Result<String> {
    let mut text = heading(db, function)?;
    let (rows, result) = (db.value_ranges(function)?, db.result_constraint(function)?);
    if db.is_broken(function)? {
        let _ = write!(text, "  {}", styled(FAINT, "(has errors)"));
    }
    text.push('\n');
    if !result.is_unknown() {
        let _ = writeln!(text, "  result  {}", styled(FACT, &result));
    } else if rows.is_empty() {
        let _ = writeln!(text, "  {}", styled(FAINT, "nothing known"));
    }
    for rows in rows.chunk_by(|a, b| a.block == b.block) {
        let block = printable(&db.block_name(rows[0].block)?.to_string()).into_owned();
        if !db.is_reachable(rows[0].block)? {
            let _ = writeln!(text, "  {block}: {}", styled(FACT, "unreachable"));
            continue;
        }
        let _ = writeln!(text, "  {block}:");
        let names = rows
            .iter()
            .map(|row| Ok(printable(&db.value_name(row.value)?.to_string()).into_owned()));
        let names = names.collect::<attrium::Result<Vec<String>>>()?;
        let width = output::column_width(&names);
        for (name, row) in names.iter().zip(rows) {
            let _ = writeln!(text, "    {name:width$}  {}", styled(FACT, &row.constraint));
        }
    }
    Ok(text)
}

fn findings(db: &Snapshot, function: Function) -> attrium::Result<String> {
    let (file, function_name) = (db.module_name(function.module())?, db.function_name(function)?);
    let mut text = String::new();
    for row in rows::findings(db, function)? {
        let Some(name) = row.value.or(row.block) else { continue };
        let line = format!(
            "{file}:{}: {name} in {} is {}",
            row.line,
            function_name.readable(),
            row.finding
        );
        let _ = writeln!(text, "{}", printable(&line));
    }
    Ok(text)
}
