//! The rows of `diff`.

use std::sync::Arc;

use serde::Serialize;

use super::fields::{Compared, file, position_name};
use crate::diff::{FactChange, FunctionChange};
use crate::{Effect, EffectChange, Function, Name, Position, Result, Snapshot};

/// A line of `diff --json`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct ChangeRow {
    #[serde(skip_serializing_if = "Option::is_none")]
    attribute: Option<Compared>,
    change: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    changed_callees: Option<Arc<[Name]>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    demangled: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    effect: Option<Effect>,
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<Arc<str>>,
    function: Name,
    #[serde(skip_serializing_if = "Option::is_none")]
    index: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    now: Option<Compared>,
    #[serde(skip_serializing_if = "Option::is_none")]
    old_function: Option<Name>,
    #[serde(skip_serializing_if = "Option::is_none")]
    parameter: Option<Name>,
    #[serde(skip_serializing_if = "Option::is_none")]
    position: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    was: Option<Compared>,
}

impl ChangeRow {
    fn new(
        db: &Snapshot,
        function: Function,
        alias: &Option<Name>,
        change: &'static str,
    ) -> Result<Self> {
        let name = name(db, function, alias)?;
        Ok(Self {
            attribute: None,
            change,
            changed_callees: None,
            demangled: name.demangled(),
            effect: None,
            file: file(db, function)?,
            function: name,
            index: None,
            now: None,
            old_function: None,
            parameter: None,
            position: None,
            was: None,
        })
    }
}

fn name(db: &Snapshot, function: Function, alias: &Option<Name>) -> Result<Name> {
    alias.clone().map_or_else(|| db.function_name(function), Ok)
}

/// A row for each fact of one function in the [comparison](crate::diff::compare) of `old` and `new`, or one row if it
/// was added or removed.
pub fn changes(old: &Snapshot, new: &Snapshot, change: &FunctionChange) -> Result<Vec<ChangeRow>> {
    let (before, after) = match (change.old, change.new) {
        (Some(before), Some(after)) => (before, after),
        (Some(before), None) => {
            return Ok(vec![ChangeRow::new(old, before, &change.old_alias, "removed")?]);
        }
        (None, Some(after)) => {
            return Ok(vec![ChangeRow::new(new, after, &change.new_alias, "added")?]);
        }
        (None, None) => return Ok(Vec::new()),
    };
    let mut common = ChangeRow::new(new, after, &change.new_alias, "gained")?;
    common.old_function = Some(name(old, before, &change.old_alias)?)
        .filter(|old| old.as_str() != common.function.as_str());
    let callees = change.changed_callees.iter().map(|&callee| new.function_name(callee));
    common.changed_callees = Some(callees.collect::<Result<_>>()?);

    let parameters = new.parameter_names(after)?;
    let row = |fact: &FactChange| {
        let mut row = common.clone();
        (row.attribute, row.position) =
            (Some(fact.attribute.into()), Some(position_name(fact.position)));
        match fact.is_lost {
            true => (row.change, row.now) = ("lost", fact.counterpart.map(Into::into)),
            false => row.was = fact.counterpart.map(Into::into),
        }
        if let Position::Parameter(_, index) = fact.position {
            (row.index, row.parameter) = (Some(index), parameters.get(index).cloned());
        }
        row
    };
    let of_effect = |it: &EffectChange| {
        let mut row =
            ChangeRow { effect: Some(it.effect), position: Some("function"), ..common.clone() };
        row.attribute = Some(Compared::never(it.effect));
        match it.is_lost() {
            true => (row.change, row.now) = ("lost", Some(Compared::Verdict(it.now))),
            false => row.was = Some(Compared::Verdict(it.was)),
        }
        row
    };
    Ok(change.facts.iter().map(row).chain(change.effects.iter().map(of_effect)).collect())
}
