//! `attrium attrs`

use std::fmt::{Display, Write};

use attrium::rows::{self, CountRow};
use attrium::{AttributeSet, Function, FunctionAttributes, Snapshot};
use attrium_io::printable;
use clap::Args;

use super::listing::Listing;
use crate::failure::{Failure, Outcome};
use crate::output::{self, FACT, FAINT, HEADING, styled};
use crate::session::{analysing, heading};
use crate::source::{self, View};
use crate::{blockers, json, report};

const EXAMPLES: &str = "\
Examples:
  attrium attrs .
  attrium attrs module.ll
  attrium attrs module.ll --function main --json
  attrium attrs --link a.ll b.ll --stats
  attrium attrs module.ll --blockers";

/// Show the attributes of every definition, written or deduced
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Attrs {
    #[command(flatten)]
    listing: Listing,
    /// Count each attribute instead of listing functions
    #[arg(long)]
    stats: bool,
    /// Rank what keeps facts from being proved, instead of listing functions
    #[arg(long, conflicts_with = "stats")]
    blockers: bool,
}

impl Attrs {
    pub fn run(self) -> Result<Outcome, Failure> {
        let Listing { inputs, selection, json } = self.listing;
        let mut session = inputs.open()?;
        let in_ir =
            if session.project.is_none() { session.select(&selection)? } else { Vec::new() };
        // The other answers look inside the bodies again.
        if !in_ir.is_empty() && !self.blockers && selection.functions.is_empty() {
            analysing(&in_ir, || session.db.summarise_in_bounded_memory(&in_ir))?;
        }
        let files = session.files();
        let view = files.as_ref().map(|files| View::new(&session, files)).transpose()?;
        let functions = match &view {
            Some(view) if self.blockers || self.stats => {
                source::instances(&view.select(&selection.functions)?)
            }
            Some(view) => {
                source::attrs::print(view, &selection.functions, json)?;
                return session.check();
            }
            None => in_ir,
        };
        let program = view.as_ref().map(|view| &view.program);
        let pieces = if self.blockers {
            vec![analysing(&functions, || {
                blockers::render(&session.db, program, &functions, json)
            })?]
        } else if self.stats {
            let counts = analysing(&functions, || rows::attribute_counts(&session.db, &functions))?;
            vec![match json {
                true => json::lines(&counts),
                false => table(&counts, functions.len(), inputs.mode.as_written),
            }]
        } else if json {
            session.map_functions(&functions, |db, function| {
                Ok(json::lines(&[rows::attributes(db, function)?]))
            })?
        } else {
            session.map_functions(&functions, listing)?
        };
        let outcome = session.check_selection(&selection)?;
        output::print_rows(pieces, json)?;
        if !json && !self.blockers {
            blockers::note_replaceable_bodies(&session.db, &functions)?;
        }
        Ok(outcome)
    }
}

fn positions(attrs: &FunctionAttributes) -> impl Iterator<Item = &AttributeSet> {
    [attrs.function(), attrs.result()].into_iter().chain(attrs.parameters())
}

fn listing(db: &Snapshot, function: Function) -> attrium::Result<String> {
    let known = db.deduce_attrs(function)?;
    let new = known.beyond(&db.written_attrs(function)?);
    let mut text = heading(db, function)?;
    for (applies, remark) in
        [(db.is_broken(function)?, "has errors"), (known.is_as_written(), "as written")]
    {
        if applies {
            let _ = write!(text, "  {}", styled(FAINT, format_args!("({remark})")));
        }
    }
    text.push('\n');
    if known.is_empty() {
        let _ = writeln!(text, "  {}", styled(FAINT, "nothing known"));
    }
    let parameters = db
        .parameter_names(function)?
        .into_iter()
        .map(|name| printable(&name.to_string()).into_owned());
    let labels: Vec<_> =
        ["function".into(), "result".into()].into_iter().chain(parameters).collect();
    let width = output::column_width(&labels);
    for ((label, known), new) in labels.iter().zip(positions(&known)).zip(positions(&new)) {
        if !known.is_empty() {
            let _ = write!(text, "  {label:width$} ");
            for attribute in known.iter() {
                let style =
                    if new.get(attribute.kind()).is_some() { FACT } else { anstyle::Style::new() };
                let _ = write!(text, " {}", styled(style, attribute));
            }
            text.push('\n');
        }
    }
    Ok(text)
}

fn table(counts: &[CountRow], definitions: usize, is_as_written: bool) -> String {
    let line = |columns: [&dyn Display; 4]| {
        format!("{:<11}{:<30}{:>8}{:>9}", columns[0], columns[1], columns[2], columns[3])
    };
    let mut text = format!(
        "{}{}\n{}\n",
        report::counted(definitions, "definition"),
        if is_as_written { ", as written" } else { "" },
        styled(HEADING, line([&"position", &"attribute", &"count", &"deduced"]))
    );
    for row in counts {
        let _ =
            writeln!(text, "{}", line([&row.position, &row.attribute, &row.count, &row.deduced]));
    }
    text
}
