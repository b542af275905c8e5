//! `attrium ranges`

use std::fmt::Write;

use attrium::{ColumnUnit, Function, RangeFinding, Snapshot};
use attrium_io::printable;
use clap::Args;

use super::listing::Listing;
use crate::failure::{Failure, Outcome};
use crate::json::{quoted, row_start};
use crate::output::{self, FACT, FAINT, styled};
use crate::session::heading;
use crate::{progress, report};

const EXAMPLES: &str = "\
Examples:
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
        let functions = session.select(&selection)?;
        let render = |db: &Snapshot, function| match (self.findings, json) {
            (true, _) => findings(db, function, json),
            (false, true) => json_rows(db, function),
            (false, false) => listing(db, function),
        };
        let message = format!("Analysing {}", report::counted(functions.len(), "function"));
        let rows =
            progress::show(&message, || session.db.map_functions_for_ranges(&functions, render))?;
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

fn json_rows(db: &Snapshot, function: Function) -> attrium::Result<String> {
    const USUAL_ROW_LENGTH: usize = 72;
    let (prefix, rows) = (row_start(db, function)?, db.value_ranges(function)?);
    let mut text = String::with_capacity(rows.len() * (prefix.len() + USUAL_ROW_LENGTH));
    for rows in rows.chunk_by(|a, b| a.block == b.block) {
        let block = quoted(db.block_name(rows[0].block)?.as_str()).to_string();
        for row in rows {
            let name = db.value_name(row.value)?;
            let value = quoted(name.as_str());
            let _ =
                write!(text, r#"{prefix},"value":{value},"block":{block},"bits":{},"#, row.bits);
            let _ = match row.constraint.half_open_bounds() {
                Some((lower, upper)) => writeln!(
                    text,
                    r#""lower":"{}","upper":"{}"}}"#,
                    lower.unsigned(),
                    upper.unsigned()
                ),
                None => writeln!(text, r#""empty":true}}"#),
            };
        }
    }
    Ok(text)
}

fn findings(db: &Snapshot, function: Function, is_json: bool) -> attrium::Result<String> {
    let mut found = Vec::new();
    for finding in db.range_findings(function)? {
        found.push(match finding {
            RangeFinding::ConstantComparison(comparison, outcome) => {
                let Some(value) = db.instruction_result(comparison)? else { continue };
                (
                    db.instruction_range(comparison)?.start,
                    "value",
                    db.value_name(value)?,
                    format!("always {outcome}"),
                )
            }
            RangeFinding::UnreachableBlock(block) => {
                let Some(range) = db.block_range(block)? else { continue };
                (range.start, "block", db.block_name(block)?, "unreachable".into())
            }
            _ => continue,
        });
    }
    found.sort();
    let (mut text, prefix) = (String::new(), row_start(db, function)?);
    let (file, function_name) = (db.module_name(function.module())?, db.function_name(function)?);
    for (offset, kind, name, finding) in found {
        let line = db.line_column(function.module(), offset, ColumnUnit::Char)?.line + 1;
        let _ = if is_json {
            writeln!(
                text,
                r#"{prefix},"{kind}":{},"line":{line},"finding":"{finding}"}}"#,
                quoted(name.as_str())
            )
        } else {
            writeln!(
                text,
                "{}",
                printable(&format!("{file}:{line}: {name} in {function_name} is {finding}"))
            )
        };
    }
    Ok(text)
}
