//! The rows of `explain`: explanations of attributes, ranges and equivalences, in one form.

use serde::Serialize;

use crate::{ColumnUnit, Explanation, Function, Instruction, Name, Point, Result, Snapshot, Value};

const LONGEST_QUOTE: usize = 160;

/// A line of `explain --json`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ExplanationRow {
    as_written: bool,
    function: Name,
    /// Whether the fact is known.
    pub holds: bool,
    /// What it rests on, or what defeats it.
    pub steps: Vec<StepRow>,
    /// What to write on a declaration to settle it.
    pub suggestion: Option<String>,
    /// An attribute's keyword, `range` or `equivalence`.
    pub topic: &'static str,
    /// The answer, in one line.
    pub verdict: String,
}

/// One step of an [`ExplanationRow`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct StepRow {
    /// The instruction, or the first line of the header. A long one is cut short.
    pub code: String,
    /// The function that it is in. Its name is what is serialised.
    #[serde(skip)]
    pub function: Function,
    #[serde(rename = "function")]
    name: Name,
    /// Counted from 1.
    pub line: u32,
    /// What happens there.
    pub message: String,
    /// The place in the source, if there is debug information.
    pub source: Option<String>,
}

impl ExplanationRow {
    fn new(
        db: &Snapshot,
        function: Function,
        topic: &'static str,
        (holds, verdict): (bool, String),
        steps: impl IntoIterator<Item = (Function, Option<Instruction>, String)>,
    ) -> Result<Self> {
        let step = |(function, instruction, message)| step(db, function, instruction, message);
        Ok(Self {
            as_written: db.is_as_written(),
            function: db.function_name(function)?,
            holds,
            steps: steps.into_iter().map(step).collect::<Result<_>>()?,
            suggestion: None,
            topic,
            verdict,
        })
    }
}

pub(super) fn step(
    db: &Snapshot,
    function: Function,
    instruction: Option<Instruction>,
    message: String,
) -> Result<StepRow> {
    let (range, most_lines, source) = match instruction {
        Some(it) => (db.instruction_range(it)?, usize::MAX, db.source_location(it)?),
        None => (db.function_range(function)?, 1, None),
    };
    let line = db.line_column(function.module(), range.start, ColumnUnit::Utf8)?.line + 1;
    let text = db.text_in(function.module(), range)?;
    let mut code = text.lines().take(most_lines).map(str::trim).collect::<Vec<_>>().join(" ");
    if code.len() > LONGEST_QUOTE {
        code.replace_range(code.floor_char_boundary(LONGEST_QUOTE).., " ...");
    }
    let (name, source) = (db.function_name(function)?, source.map(|source| source.to_string()));
    Ok(StepRow { code, function, name, line, message, source })
}

/// An [explanation](Snapshot::explain) of an attribute.
pub fn attribute_explanation(db: &Snapshot, found: &Explanation) -> Result<ExplanationRow> {
    let steps = found.steps.iter().map(|it| (it.function, it.instruction, it.message.clone()));
    let (function, answer) = (found.position.function(), (found.holds, db.verdict(found)?));
    let row = ExplanationRow::new(db, function, found.attribute.keyword(), answer, steps)?;
    Ok(ExplanationRow { suggestion: found.suggestion.clone(), ..row })
}

/// What `value` can be at `point`, and [why](Snapshot::explain_constraint).
pub fn range_explanation(db: &Snapshot, value: Value, point: Point) -> Result<ExplanationRow> {
    let (constraint, name) = (db.constraint(value, point)?, db.value_name(value)?);
    let answer = match constraint.is_unknown() {
        true => (false, format!("{name} may be any value")),
        false => (true, constraint.about(name)),
    };
    let reasons = db.explain_constraint(value, point)?.into_iter();
    let steps = reasons.map(|reason| (value.function(), reason.instruction, reason.message));
    ExplanationRow::new(db, value.function(), "range", answer, steps)
}

/// What `value` equals, and [why](Snapshot::explain_equivalence).
pub fn equivalence_explanation(db: &Snapshot, value: Value) -> Result<ExplanationRow> {
    let (name, function, mut steps) = (db.value_name(value)?, value.function(), Vec::new());
    for link in db.explain_equivalence(value)? {
        let message = format!("equals {}: {}", db.leader_text(&link.leader)?, link.reason);
        steps.push((function, link.value.instruction(), message));
        for (instruction, message) in [
            (link.write, "this wrote what is loaded"),
            (link.condition, "the outcome of this is known there"),
        ] {
            steps.extend(instruction.map(|_| (function, instruction, message.into())));
        }
    }
    let load = value.instruction().filter(|_| steps.is_empty());
    if let Some(found) = load.map(|load| db.interference(load)).transpose()?.flatten() {
        let why = found
            .answer
            .map_or("it lets in the writes of other threads".into(), |it| it.to_string());
        steps.push((function, Some(found.earlier), "this accessed the same address".into()));
        steps.push((
            function,
            Some(found.write),
            format!("but this may change those bytes: {why}"),
        ));
    }
    let answer = match db.equivalence(value)? {
        Some(found) => {
            let caveat = if found.leader_may_be_poison { ", unless that is poison" } else { "" };
            (true, format!("{name} equals {}{caveat}", db.leader_text(&found.leader)?))
        }
        None => (false, format!("{name} is not known to equal an earlier value")),
    };
    ExplanationRow::new(db, function, "equivalence", answer, steps)
}
