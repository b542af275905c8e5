//! The rows of `attrs`, `ranges`, `explain`, `suggest` and `diff` on a project. Each holds of all instances of its source.

use std::sync::Arc;

use serde::Serialize;

use super::fields::{Compared, is_false};
use crate::source::{
    Definition, Location, Program, SourceChange, SourceExplanation, Subject, Suggestion,
};
use crate::{Attribute, AttributeSet, Effect, Function, Name, Result, Snapshot, Verdict};

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub(super) struct Source {
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<String>,
    file: Arc<str>,
    line: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    column: Option<u32>,
}

impl Source {
    pub(super) fn at(location: &Location) -> Self {
        let (file, line) = (Arc::clone(&location.file), location.line);
        Self { name: None, file, line, column: Some(location.column) }
    }

    pub(super) fn named(name: &str, location: &Location) -> Self {
        Self { name: Some(name.to_owned()), ..Self::at(location) }
    }

    pub(super) fn of(definition: &Definition) -> Self {
        Self { name: Some(definition.name.clone()), column: None, ..Self::at(&definition.location) }
    }
}

/// What every row about a whole function starts with.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub(super) struct Heading {
    function: Option<Name>,
    source: Source,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    instances: Vec<Name>,
    #[serde(skip_serializing_if = "is_false")]
    as_written: bool,
}

impl Heading {
    pub(super) fn new(
        db: &Snapshot,
        definition: &Definition,
        shown: Option<Function>,
    ) -> Result<Self> {
        let several = definition.instances.iter().filter(|_| definition.instances.len() > 1);
        let function = shown.or(definition.instances.first().copied());
        Ok(Self {
            function: function.map(|it| db.function_name(it)).transpose()?,
            source: Source::of(definition),
            instances: several.map(|&it| db.function_name(it)).collect::<Result<_>>()?,
            as_written: db.is_as_written(),
        })
    }
}

/// A line of `attrs --json`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct AttributesRow {
    #[serde(flatten)]
    heading: Heading,
    analysed: bool,
    attributes: AttributeSet,
    result: AttributeSet,
    parameters: Vec<Parameter>,
    facts: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
struct Parameter {
    name: String,
    attributes: AttributeSet,
}

/// The [attributes](Program::attributes) of a source function.
pub fn attributes(
    db: &Snapshot,
    program: &Program,
    definition: &Definition,
) -> Result<AttributesRow> {
    let (known, heading) =
        (program.attributes(db, definition)?, Heading::new(db, definition, None)?);
    let facts = known.iter().flat_map(|it| it.facts()).map(|it| it.words).collect();
    let (attributes, result, parameters) = Default::default();
    let mut row =
        AttributesRow { heading, analysed: known.is_some(), attributes, result, parameters, facts };
    for it in known.into_iter().flat_map(|it| it.subjects) {
        match it.subject {
            Subject::Function => row.attributes = it.attributes,
            Subject::Result => row.result = it.attributes,
            Subject::Variable(name) => {
                row.parameters.push(Parameter { name, attributes: it.attributes })
            }
        }
    }
    Ok(row)
}

/// A line of `suggest --json`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct SuggestionRow {
    #[serde(flatten)]
    heading: Heading,
    suggest: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    parameter: Option<String>,
}

/// One of the [suggestions](Program::suggestions) for a source function.
pub fn suggestion(
    db: &Snapshot,
    definition: &Definition,
    suggestion: &Suggestion,
) -> Result<SuggestionRow> {
    let (suggest, parameter) = (suggestion.kind.keyword(), suggestion.parameter.clone());
    Ok(SuggestionRow { heading: Heading::new(db, definition, None)?, suggest, parameter })
}

/// A line of `ranges --json`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct RangeRow {
    function: Name,
    variable: String,
    source: Source,
    #[serde(flatten)]
    bounds: Bounds,
    #[serde(skip_serializing_if = "Option::is_none")]
    except: Option<Bounds>,
    #[serde(skip_serializing_if = "is_false")]
    as_written: bool,
}

/// Strings, since many readers of JSON round large numbers.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
struct Bounds {
    min: String,
    max: String,
}

/// The [reads](Program::reads) of a source function that can run, and about which something is known.
pub fn ranges(db: &Snapshot, program: &Program, definition: &Definition) -> Result<Vec<RangeRow>> {
    let spelled = |(min, max): (crate::Integer, crate::Integer)| Bounds {
        min: min.to_string(),
        max: max.to_string(),
    };
    let mut rows = Vec::new();
    for read in program.reads(db, definition)?.into_iter().filter(|it| !it.range.is_unknown()) {
        let Some(bounds) = read.range.bounds() else { continue };
        rows.push(RangeRow {
            function: db.function_name(read.function)?,
            variable: read.variable,
            source: Source::at(&read.location),
            bounds: spelled(bounds),
            except: read.range.excluded().map(spelled),
            as_written: db.is_as_written(),
        });
    }
    Ok(rows)
}

/// A line of `ranges --findings --json`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct FindingRow {
    function: Name,
    source: Source,
    finding: &'static str,
}

/// The [findings](Program::findings) of a source function.
pub fn findings(
    db: &Snapshot,
    program: &Program,
    definition: &Definition,
) -> Result<Vec<FindingRow>> {
    let row = |it: crate::source::Finding| {
        let finding =
            it.outcome.map_or("unreachable", |it| if it { "always true" } else { "always false" });
        Ok(FindingRow {
            function: db.function_name(it.function)?,
            source: Source::at(&it.location),
            finding,
        })
    };
    program.findings(db, definition)?.into_iter().map(row).collect()
}

/// A line of `explain --json`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct ExplanationRow {
    #[serde(flatten)]
    heading: Heading,
    topic: &'static str,
    holds: bool,
    verdict: String,
    attribute: Option<Attribute>,
    steps: Vec<StepRow>,
    suggestion: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
struct StepRow {
    source: Option<Source>,
    code: Option<String>,
    folded: Vec<String>,
    message: String,
}

/// An explanation about `definition`. `topic` is an attribute's keyword, or `range`.
pub fn explanation(
    db: &Snapshot,
    program: &Program,
    definition: &Definition,
    topic: &'static str,
    found: &SourceExplanation,
) -> Result<ExplanationRow> {
    let steps = found.steps.iter().map(|step| StepRow {
        source: step.location.as_ref().map(|it| Source::named(&step.function, it)),
        code: step.location.as_ref().and_then(|it| program.line(it)),
        folded: step.folded.clone(),
        message: step.message.clone(),
    });
    Ok(ExplanationRow {
        heading: Heading::new(db, definition, Some(found.instance))?,
        topic,
        holds: found.holds,
        verdict: found.verdict.clone(),
        attribute: found.attribute,
        steps: steps.collect(),
        suggestion: found.suggestion.clone(),
    })
}

/// A line of `diff --json`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct ChangeRow {
    #[serde(flatten)]
    heading: Heading,
    change: &'static str,
    #[serde(flatten)]
    fact: Option<FactFields>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
struct FactFields {
    position: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    parameter: Option<String>,
    attribute: Compared,
    #[serde(skip_serializing_if = "Option::is_none")]
    effect: Option<Effect>,
    words: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    now: Option<Compared>,
    #[serde(skip_serializing_if = "Option::is_none")]
    was: Option<Compared>,
    changed_callees: Vec<Name>,
}

/// A row for each fact of one function in a [comparison](crate::source::compare), or one row if only one version
/// has the function.
pub fn changes(old: &Snapshot, new: &Snapshot, change: &SourceChange) -> Result<Vec<ChangeRow>> {
    let alone = |db, it, change| {
        Ok(vec![ChangeRow { heading: Heading::new(db, it, None)?, change, fact: None }])
    };
    let heading = match (&change.old, &change.new) {
        (Some(_), Some(it)) => Heading::new(new, it, None)?,
        (Some(it), None) => return alone(old, it, "removed"),
        (None, Some(it)) => return alone(new, it, "added"),
        (None, None) => return Ok(Vec::new()),
    };
    let callees = change.changed_callees.iter().filter_map(|it| it.instances.first());
    let callees = callees.map(|&it| new.function_name(it)).collect::<Result<Vec<_>>>()?;
    let rows = change.facts.iter().map(|it| {
        let (position, parameter) = match &it.subject {
            Subject::Function => ("function", None),
            Subject::Result => ("result", None),
            Subject::Variable(name) => ("parameter", Some(name.clone())),
        };
        let fact = FactFields {
            position,
            parameter,
            attribute: it.attribute.into(),
            effect: None,
            words: it.words.clone(),
            now: it.counterpart.filter(|_| it.is_lost).map(Into::into),
            was: it.counterpart.filter(|_| !it.is_lost).map(Into::into),
            changed_callees: callees.clone(),
        };
        (it.is_lost, fact)
    });
    let effects = change.effects.iter().map(|it| {
        let counterpart = Some(Compared::Verdict(it.counterpart()));
        let fact = FactFields {
            position: "function",
            parameter: None,
            attribute: Compared::never(it.effect),
            effect: Some(it.effect),
            words: Verdict::Never.phrase(it.effect),
            now: counterpart.clone().filter(|_| it.is_lost()),
            was: counterpart.filter(|_| !it.is_lost()),
            changed_callees: callees.clone(),
        };
        (it.is_lost(), fact)
    });
    let row = |(is_lost, fact)| ChangeRow {
        heading: heading.clone(),
        change: if is_lost { "lost" } else { "gained" },
        fact: Some(fact),
    };
    Ok(rows.chain(effects).map(row).collect())
}
