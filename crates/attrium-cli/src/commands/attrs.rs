//! `attrium attrs`

use std::collections::BTreeMap;
use std::fmt::{self, Display, Write};

use attrium::{Attribute, AttributeKind, AttributeSet, Function, FunctionAttributes, Snapshot};
use attrium_io::printable;
use clap::Args;
use serde_json::json;

use super::listing::Listing;
use crate::failure::{Failure, Outcome};
use crate::json::quoted;
use crate::output::{self, FACT, FAINT, HEADING, styled};
use crate::session::{file_label, heading};

const EXAMPLES: &str = "\
Examples:
  attrium attrs module.ll
  attrium attrs module.ll --function main --json
  attrium attrs --link a.ll b.ll --stats";

/// Show the attributes of every definition, written or deduced
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Attrs {
    #[command(flatten)]
    listing: Listing,
    /// Count each attribute instead of listing functions
    #[arg(long)]
    stats: bool,
}

impl Attrs {
    pub fn run(self) -> Result<Outcome, Failure> {
        let Listing { inputs, selection, json } = self.listing;
        let session = inputs.open()?;
        let functions = session.select(&selection)?;
        let pieces = if self.stats {
            let found = session.map_functions(&functions, known_and_new)?;
            stats(&found, json, inputs.mode.as_written)
        } else {
            session.map_functions(&functions, if json { json_row } else { listing })?
        };
        let outcome = session.check_selection(&selection)?;
        output::print_rows(pieces, json)?;
        Ok(outcome)
    }
}

/// All that is known of a function, and the part of that which its text does not say.
fn known_and_new(
    db: &Snapshot,
    function: Function,
) -> attrium::Result<(FunctionAttributes, FunctionAttributes)> {
    let known = db.deduce_attrs(function)?;
    let new = known.beyond(&db.written_attrs(function)?);
    Ok((known, new))
}

/// Each position's attributes, after the kind of the position.
fn positions(attrs: &FunctionAttributes) -> impl Iterator<Item = (&'static str, &AttributeSet)> {
    let parameters = attrs.parameters().iter().map(|set| ("parameter", set));
    [("function", attrs.function()), ("result", attrs.result())].into_iter().chain(parameters)
}

fn listing(db: &Snapshot, function: Function) -> attrium::Result<String> {
    let (known, new) = known_and_new(db, function)?;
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
    for ((label, (_, known)), (_, new)) in labels.iter().zip(positions(&known)).zip(positions(&new))
    {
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

/// An attribute's spelling holds nothing that JSON would escape.
fn json_list(set: &AttributeSet) -> impl Display {
    fmt::from_fn(move |f| {
        let mut separator = "[\"";
        for attribute in set.iter() {
            f.write_str(std::mem::replace(&mut separator, "\",\""))?;
            attribute.fmt(f)?;
        }
        f.write_str(if set.is_empty() { "[]" } else { "\"]" })
    })
}

fn json_row(db: &Snapshot, function: Function) -> attrium::Result<String> {
    const USUAL_ROW_LENGTH: usize = 512;
    let (attrs, name) = (db.deduce_attrs(function)?, db.function_name(function)?);
    let mut row = String::with_capacity(USUAL_ROW_LENGTH);
    let _ = write!(row, r#"{{"function":{}"#, quoted(name.as_str()));
    if let Some(demangled) = name.demangled() {
        let _ = write!(row, r#","demangled":{}"#, quoted(&demangled));
    }
    if let Some(file) = file_label(db, function)? {
        let _ = write!(row, r#","file":{}"#, quoted(file));
    }
    if db.is_broken(function)? {
        row += r#","broken":true"#;
    }
    if attrs.is_as_written() {
        row += r#","as_written":true"#;
    }
    let (own, result) = (json_list(attrs.function()), json_list(attrs.result()));
    let _ = write!(row, r#","attributes":{own},"result":{result},"parameters":["#);
    let mut separator = "";
    for (name, set) in db.parameter_names(function)?.iter().zip(attrs.parameters()) {
        let (name, set) = (quoted(name.as_str()), json_list(set));
        let _ = write!(row, r#"{separator}{{"name":{name},"attributes":{set}}}"#);
        separator = ",";
    }
    Ok(row + "]}\n")
}

/// What an attribute is counted under. The forms that say the most are counted apart.
fn stat_name(attribute: Attribute, set: &AttributeSet) -> String {
    match attribute.kind() {
        kind @ (AttributeKind::Captures | AttributeKind::Memory) if set.holds(kind) => {
            format!("{kind}(none)")
        }
        kind @ (AttributeKind::Captures
        | AttributeKind::Memory
        | AttributeKind::Dereferenceable) => format!("{kind}(...)"),
        kind => kind.to_string(),
    }
}

fn stats(
    found: &[(FunctionAttributes, FunctionAttributes)],
    is_json: bool,
    is_as_written: bool,
) -> Vec<String> {
    let mut counts = BTreeMap::<_, (usize, usize)>::new();
    for ((position, known), (_, new)) in
        found.iter().flat_map(|(known, new)| positions(known).zip(positions(new)))
    {
        for attribute in known.iter() {
            let (count, deduced) =
                counts.entry((position, stat_name(attribute, known))).or_default();
            *count += 1;
            *deduced += usize::from(new.get(attribute.kind()).is_some());
        }
    }
    let line = |columns: [&dyn Display; 4]| {
        format!("{:<11}{:<22}{:>8}{:>9}", columns[0], columns[1], columns[2], columns[3])
    };
    let rows = counts.into_iter().map(|((position, attribute), (count, deduced))| match is_json {
        true => format!("{}\n", json!({"position": position, "attribute": attribute, "count": count, "deduced": deduced})),
        false => line([&position, &attribute, &count, &deduced]) + "\n",
    });
    let definitions = crate::report::counted(found.len(), "definition");
    let mode = if is_as_written { ", as written" } else { "" };
    let title = format!(
        "{definitions}{mode}\n{}\n",
        styled(HEADING, line([&"position", &"attribute", &"count", &"deduced"]))
    );
    (!is_json).then_some(title).into_iter().chain(rows).collect()
}
