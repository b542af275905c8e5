//! `attrium diff`

use std::collections::{BTreeMap, HashMap};
use std::fmt::Write;
use std::path::{Path, PathBuf};

use anstyle::AnsiColor;
use attrium::{Attribute, AttributeSet, Function, FunctionAttributes, Name, Snapshot};
use clap::{Args, ValueHint};
use serde_json::json;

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

struct Definition {
    function: Function,
    name: Name,
    parameters: Vec<Name>,
    attrs: FunctionAttributes,
}

#[derive(Clone, Copy)]
enum Position<'a> {
    Function,
    Result,
    Parameter(usize, &'a Name),
}

struct Fact<'a> {
    position: Position<'a>,
    is_lost: bool,
    attribute: Attribute,
    /// The attribute of the same kind in the other version.
    counterpart: Option<Attribute>,
}

enum Change<'a> {
    Added,
    Removed,
    Facts(Vec<Fact<'a>>),
}

struct Entry<'a> {
    db: &'a Snapshot,
    definition: &'a Definition,
    change: Change<'a>,
    /// The functions that it mentions whose facts changed too, which are the likely cause.
    changed_callees: Vec<&'a Name>,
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

type Version<'a> = (&'a Snapshot, &'a [Definition]);

/// The functions that differ, in the order of the new text, and then those that are gone.
fn compare<'a>(
    (old_db, old): Version<'a>,
    (db, new): Version<'a>,
) -> attrium::Result<Vec<Entry<'a>>> {
    let entry =
        |db, definition, change| Entry { db, definition, change, changed_callees: Vec::new() };
    let mut unmatched: BTreeMap<String, &Definition> =
        old.iter().map(|old| (key(&old.name), old)).collect();
    let mut entries = Vec::new();
    for definition in new {
        match unmatched.remove(&key(&definition.name)).map(|old| changed_facts(old, definition)) {
            None => entries.push(entry(db, definition, Change::Added)),
            Some(facts) if facts.is_empty() => {}
            Some(facts) => entries.push(entry(db, definition, Change::Facts(facts))),
        }
    }

    let places: HashMap<Function, usize> =
        entries.iter().map(|entry| entry.definition.function).zip(0..).collect();
    for callee in 0..entries.len() {
        let definition = entries[callee].definition;
        for user in db.users(definition.function)? {
            if let Some(&caller) = places.get(&user).filter(|&&caller| caller != callee) {
                entries[caller].changed_callees.push(&definition.name);
            }
        }
    }
    entries.extend(unmatched.into_values().map(|old| entry(old_db, old, Change::Removed)));
    Ok(entries)
}

/// Needless quotes do not make another name, but `@"1"` is not `@1`.
fn key(name: &Name) -> String {
    let is_number = name.as_str().bytes().all(|byte| byte.is_ascii_digit());
    if is_number { name.to_string() } else { name.as_str().to_owned() }
}

fn changed_facts<'a>(old: &'a Definition, new: &'a Definition) -> Vec<Fact<'a>> {
    let (before, after) = (&old.attrs, &new.attrs);
    let mut pairs = vec![
        (Position::Function, *before.function(), *after.function()),
        (Position::Result, *before.result(), *after.result()),
    ];
    // Parameters go by place, unless some have been added or removed.
    let is_same_count = old.parameters.len() == new.parameters.len();
    for (index, (name, set)) in new.parameters.iter().zip(after.parameters()).enumerate() {
        let earlier = if is_same_count {
            Some(index)
        } else {
            old.parameters.iter().position(|old| old == name)
        };
        let earlier = earlier.and_then(|index| before.parameters().get(index));
        pairs.push((Position::Parameter(index, name), earlier.copied().unwrap_or_default(), *set));
    }
    let only_in = |position, is_lost, set: AttributeSet, other: AttributeSet| {
        let fact = move |attribute: Attribute| Fact {
            position,
            is_lost,
            attribute,
            counterpart: other.get(attribute.kind()),
        };
        set.beyond(&other).iter().map(fact)
    };
    let both_ways = |(position, old, new)| {
        only_in(position, true, old, new).chain(only_in(position, false, new, old))
    };
    pairs.into_iter().flat_map(both_ways).collect()
}

impl<'a> Entry<'a> {
    fn facts(&self) -> &[Fact<'a>] {
        match &self.change {
            Change::Facts(facts) => facts,
            Change::Added | Change::Removed => &[],
        }
    }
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
