//! `attrium diff`

mod changes;

use std::fmt::Write;
use std::path::{Path, PathBuf};

use anstyle::AnsiColor;
use clap::{Args, ValueHint};
use serde_json::json;

use self::changes::{Change, Definition, Entry, Fact, Position, compare};
use crate::failure::{Failure, Outcome};
use crate::output::{self, FACT, FAINT, printable, styled};
use crate::report::{self, counted};
use crate::session::{Mode, Session, heading};

const EXAMPLES: &str = "\
Examples:
  attrium diff before.ll after.ll
  git show main:lib.ll | attrium diff - lib.ll --fail-on-loss";

/// Show the attributes that each function gained and lost between two versions of a module
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Diff {
    /// The earlier version; `-` is standard input
    #[arg(value_hint = ValueHint::FilePath)]
    old: PathBuf,
    /// The later version
    #[arg(value_hint = ValueHint::FilePath)]
    new: PathBuf,
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
    /// Exit with status 1 if a function that is in both versions lost a fact
    #[arg(long)]
    fail_on_loss: bool,
    /// Trust weak and ODR bodies, which the linker may replace
    #[arg(long)]
    as_written: bool,
}

impl Diff {
    pub fn run(self) -> Result<Outcome, Failure> {
        if self.old == Path::new("-") && self.new == Path::new("-") {
            return Err(Failure::new("only one of the versions can be standard input"));
        }
        let mode = Mode { as_written: self.as_written, ..Mode::default() };
        let (old, new) = (Session::open(&[self.old], mode)?, Session::open(&[self.new], mode)?);
        let outcome = old.check()?.max(new.check()?);
        let (before, after) = (definitions(&old)?, definitions(&new)?);
        let entries = compare((&old.db, &before), (&new.db, &after))?;
        let render = if self.json { json_rows } else { listing };
        output::print_rows(entries.iter().map(render).collect::<Result<Vec<_>, _>>()?, self.json)?;

        let facts = || entries.iter().flat_map(Entry::facts);
        let lost = facts().filter(|fact| fact.is_lost).count();
        report::note(&format!("{} gained, {lost} lost", counted(facts().count() - lost, "fact")));
        Ok(if self.fail_on_loss && lost > 0 { Outcome::Faulty } else { outcome })
    }
}

fn definitions(session: &Session) -> Result<Vec<Definition>, Failure> {
    session.map_functions(&session.db.functions(session.modules[0])?, |db, function| {
        let (name, parameters) = (db.function_name(function)?, db.parameter_names(function)?);
        Ok(Definition { function, name, parameters, attrs: db.deduce_attrs(function)? })
    })
}

fn listing(entry: &Entry) -> attrium::Result<String> {
    let mut text = heading(entry.db, entry.definition.function)?;
    let remark = match (&entry.change, &entry.changed_callees[..]) {
        (Change::Added, _) => Some("added".to_owned()),
        (Change::Removed, _) => Some("removed".to_owned()),
        (_, []) => None,
        (_, [callee]) => Some(format!("uses {callee}")),
        (_, [callee, others @ ..]) => {
            Some(format!("uses {callee} and {}", counted(others.len(), "other")))
        }
    };
    if let Some(remark) = remark {
        let _ = write!(text, "  {}", styled(FAINT, format_args!("({})", printable(&remark))));
    }
    for fact in entry.facts() {
        let position = match fact.position {
            Position::Function => "function".to_owned(),
            Position::Result => "result".to_owned(),
            Position::Parameter(_, name) => printable(&name.to_string()).into_owned(),
        };
        let (style, sign, other) = if fact.is_lost {
            (AnsiColor::Red.on_default(), '-', "now")
        } else {
            (FACT, '+', "was")
        };
        let _ = write!(
            text,
            "\n  {position:<9} {}",
            styled(style, format_args!("{sign} {}", fact.attribute))
        );
        if let Some(counterpart) = fact.counterpart {
            let _ = write!(text, "  {}", styled(FAINT, format_args!("{other} {counterpart}")));
        }
    }
    Ok(text + "\n")
}

fn json_rows(entry: &Entry) -> attrium::Result<String> {
    let function = entry.definition.name.as_str();
    let fact_row = |fact: &Fact| {
        let mut row = json!({
            "function": function,
            "change": if fact.is_lost { "lost" } else { "gained" },
            "attribute": fact.attribute.to_string(),
            "changed_callees": Vec::from_iter(entry.changed_callees.iter().map(|name| name.as_str())),
        });
        row["position"] = match fact.position {
            Position::Function => json!("function"),
            Position::Result => json!("result"),
            Position::Parameter(index, name) => {
                (row["index"], row["parameter"]) = (json!(index), json!(name.as_str()));
                json!("parameter")
            }
        };
        if let Some(counterpart) = fact.counterpart {
            row[if fact.is_lost { "now" } else { "was" }] = json!(counterpart.to_string());
        }
        format!("{row}\n")
    };
    Ok(match &entry.change {
        Change::Added => format!("{}\n", json!({"function": function, "change": "added"})),
        Change::Removed => format!("{}\n", json!({"function": function, "change": "removed"})),
        Change::Facts(facts) => facts.iter().map(fact_row).collect(),
    })
}
