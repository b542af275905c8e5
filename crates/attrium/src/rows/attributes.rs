//! The rows of `attrs`.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Serialize;

use super::fields::{file, is_false};
use crate::{
    Attribute, AttributeKind, AttributeSet, Function, FunctionAttributes, Name, Result, Snapshot,
};

/// A line of `attrs --json`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct AttributesRow {
    function: Name,
    #[serde(skip_serializing_if = "Option::is_none")]
    demangled: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<Arc<str>>,
    #[serde(skip_serializing_if = "is_false")]
    broken: bool,
    #[serde(skip_serializing_if = "is_false")]
    as_written: bool,
    attributes: AttributeSet,
    result: AttributeSet,
    parameters: Vec<Parameter>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
struct Parameter {
    name: Name,
    attributes: AttributeSet,
}

/// The function's [attributes](Snapshot::deduce_attrs).
pub fn attributes(db: &Snapshot, function: Function) -> Result<AttributesRow> {
    let (attrs, name) = (db.deduce_attrs(function)?, db.function_name(function)?);
    let parameters = db.parameter_names(function)?.into_iter().zip(attrs.parameters());
    Ok(AttributesRow {
        demangled: name.demangled(),
        function: name,
        file: file(db, function)?,
        broken: db.is_broken(function)?,
        as_written: attrs.is_as_written(),
        attributes: *attrs.function(),
        result: *attrs.result(),
        parameters: parameters.map(|(name, &attributes)| Parameter { name, attributes }).collect(),
    })
}

/// A line of `attrs --stats --json`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct CountRow {
    /// A keyword, or a form such as `captures(none)` or `captures(...)`.
    pub attribute: String,
    /// How often it holds.
    pub count: usize,
    /// How many of those the text does not say.
    pub deduced: usize,
    /// `function`, `result` or `parameter`.
    pub position: &'static str,
}

/// How often each attribute holds among `functions`. The work runs on the threads of the current rayon pool.
pub fn attribute_counts(db: &Snapshot, functions: &[Function]) -> Result<Vec<CountRow>> {
    let found = db.map_functions(functions, |db, function| {
        let known = db.deduce_attrs(function)?;
        Ok((known.beyond(&db.written_attrs(function)?), known))
    })?;
    let mut counts = BTreeMap::<_, (usize, usize)>::new();
    for ((position, known), (_, new)) in
        found.iter().flat_map(|(new, known)| positions(known).zip(positions(new)))
    {
        for attribute in known.iter() {
            let (count, deduced) =
                counts.entry((position, counted_as(attribute, known))).or_default();
            *count += 1;
            *deduced += usize::from(new.get(attribute.kind()).is_some());
        }
    }
    let row = |((position, attribute), (count, deduced))| CountRow {
        attribute,
        count,
        deduced,
        position,
    };
    Ok(counts.into_iter().map(row).collect())
}

fn positions(attrs: &FunctionAttributes) -> impl Iterator<Item = (&'static str, &AttributeSet)> {
    let parameters = attrs.parameters().iter().map(|set| ("parameter", set));
    [("function", attrs.function()), ("result", attrs.result())].into_iter().chain(parameters)
}

/// The forms that say the most are counted apart.
fn counted_as(attribute: Attribute, set: &AttributeSet) -> String {
    match attribute.kind() {
        kind @ (AttributeKind::Captures | AttributeKind::Memory) if set.holds(kind) => {
            format!("{kind}(none)")
        }
        AttributeKind::Align => "align N".to_owned(),
        kind if matches!(attribute, Attribute::Keyword(_)) => kind.to_string(),
        kind => format!("{kind}(...)"),
    }
}
