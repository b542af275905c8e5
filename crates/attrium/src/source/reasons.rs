//! Why a variable has its range, on the user's own lines.

use attrium_analysis::Prepared;
use attrium_analysis::ids::{InstId, Value};
use attrium_analysis::ranges::{Point, Premise, Reason, Source, definition_point};
use attrium_db::{Db, Symbol, queries};
use attrium_domain::WrappedRange;
use attrium_ir::debug::Bound;
use attrium_ir::{BlockId, Op};
use rustc_hash::FxHashMap;

use super::explain::SourceExplanation;
use super::lines::Read;
use super::program::Program;
use super::range::VariableRange;
use super::reads::reads;
use super::steps::SourceStep;
use super::types::SourceType;
use super::variables::Described;
use crate::{Constraint, Result, Snapshot};

/// The variable that each value of a prepared body is first given to.
pub(super) struct Names<'db>(FxHashMap<Value, (&'db str, &'db SourceType)>);

impl<'db> Names<'db> {
    pub fn new(db: &'db dyn Db, function: Symbol) -> Self {
        let mut names = FxHashMap::default();
        let Some((described, prepared)) =
            Described::unoptimised(db, function).zip(queries::prepared(db, function))
        else {
            return Self(names);
        };
        let root = |value| match prepared.promoted_value(value) {
            Value::Inst(inst) => prepared.forwarded(inst),
            other => other,
        };
        let mut assigned = Vec::new();
        for variable in described.debug.variables.values().filter(|it| !it.name.is_empty()) {
            let assignments = described.storage(variable).assignments.into_iter();
            assigned.extend(assignments.map(|(after, bound)| (after, bound, variable)));
        }
        assigned.sort_by_key(|it| it.0);
        for (_, bound, variable) in assigned {
            if let Bound::Local(value) = bound {
                names.entry(root(value)).or_insert((&*variable.name, &variable.ty));
            }
        }
        for read in reads(db, described) {
            names.entry(root(read.value)).or_insert((read.name, read.ty));
        }
        names.retain(|value, _| !matches!(value, Value::Const(_)));
        Self(names)
    }

    /// Such as "`x` in 0..=3", if the value is an integer variable's and the range says anything of it.
    pub fn about(&self, value: Value, range: WrappedRange, quote: &str) -> Option<String> {
        let (name, ty) = self.0.get(&value)?;
        let range = VariableRange::new(ty, Some(range)).filter(|range| !range.is_unknown())?;
        Some(range.about(format_args!("{quote}{name}{quote}")))
    }
}

/// What decides which way control leaves `from`, and the words for its going to `to`.
fn branch(prepared: &Prepared, from: BlockId, to: BlockId) -> (InstId, &'static str) {
    let (body, terminator) = (&prepared.body, prepared.body.terminator(from));
    match (body.insts[terminator].op, body.operands(terminator)) {
        // A compiler may turn a test round, so which way is "true" is not told.
        (Op::Branch, &[Value::Inst(condition)]) if prepared.original(condition).is_some() => {
            (condition, "this test")
        }
        (Op::Switch, _) if body.successors(from)[0] == to => {
            (terminator, "the default case of this")
        }
        (Op::Switch, _) => (terminator, "a case of this"),
        _ => (terminator, "this test"),
    }
}

impl Program<'_> {
    /// The conditions and assignments behind the range of a read, nearest first. Where the read has several
    /// instances, they are those of the one that says the least.
    pub fn explain_read(&self, db: &Snapshot, read: &Read) -> Result<SourceExplanation> {
        let widest = read.parts.iter().reduce(|best, part| match best.0.join(&part.0) == part.0 {
            true => part,
            false => best,
        });
        let (range, value, point) = widest.expect("a read has a part");
        let (holds, name) = (!read.range.is_unknown(), format!("`{}`", read.variable));
        let mut steps = if holds { self.reasons(db, *value, *point)? } else { Vec::new() };
        let mut here = SourceStep {
            function: self.name_of(db, value.function())?,
            location: Some(read.location.clone()),
            folded: Vec::new(),
            message: format!("{name} is read here"),
        };
        if holds && *range != read.range {
            here.message += &format!(", in several instances; in one, {}", range.about(&name));
        }
        steps.insert(0, here);
        let verdict = match read.range.bounds() {
            _ if !holds => format!("{name} may be any value"),
            None => format!("this read of {name} never runs"),
            Some(_) => read.range.about(name),
        };
        Ok(SourceExplanation {
            holds,
            verdict,
            attribute: None,
            instance: value.function(),
            steps,
            suggestion: None,
        })
    }

    fn reasons(
        &self,
        db: &Snapshot,
        value: crate::Value,
        point: crate::Point,
    ) -> Result<Vec<SourceStep>> {
        let worded = db.read_body(value.owner, |db, function| {
            let (prepared, ranges) =
                (queries::prepared(db, function)?, queries::value_ranges(db, function)?);
            let (value, names) = (prepared.promoted_value(value.id), Names::new(db, function));
            let point = match point {
                crate::Point::Instruction(it) => Point::Before(prepared.promoted(it.id)),
                _ => definition_point(&prepared.body, value),
            };
            let word = |reason| {
                let (message, inst) = word(prepared, &names, reason)?;
                Some((message, inst.and_then(|inst| prepared.original(inst))))
            };
            Some(Vec::from_iter(
                ranges.explain(prepared, value, point).into_iter().filter_map(word),
            ))
        })?;
        let mut steps = Vec::new();
        for (message, inst) in worded.unwrap_or_default() {
            let place =
                self.place(db, value.function(), inst.map(|it| value.owner.instruction(it)))?;
            let step = SourceStep {
                message,
                location: place.location.filter(|_| inst.is_some()),
                ..place
            };
            steps.extend((!steps.contains(&step)).then_some(step));
        }
        Ok(steps)
    }
}

/// `None` for a step about a temporary that the source does not show.
fn word(prepared: &Prepared, names: &Names, reason: Reason) -> Option<(String, Option<InstId>)> {
    let body = &prepared.body;
    let value = reason.fact.as_ref().map(|fact| fact.0);
    let defined = if let Some(Value::Inst(inst)) = value { Some(inst) } else { None };
    let named = reason.fact.clone().and_then(|(value, range)| names.about(value, range, "`"));
    let fact = named.clone().or_else(|| {
        let (value, range) = reason.fact.clone().filter(|fact| fact.1.bits() > 1)?;
        let is_shown = !matches!(
            body.definition(value)?.0,
            Op::Cast(_) | Op::Copy | Op::Phi | Op::ExtractValue
        );
        is_shown.then(|| Constraint::new(Some(range), body.type_of(value)).about("a value"))
    });
    Some(match reason.source {
        Source::Definition => {
            let Some(inst) = defined else {
                return Some((format!("{} at every call", named?), None));
            };
            let how = match body.insts[inst].op {
                Op::Copy => return None,
                Op::Phi => "by every assignment that gets here",
                Op::Call(_) | Op::Invoke(_) => "as this call returns it",
                Op::Load { .. } => "by its type, or by all that this memory can hold",
                _ => "as it is computed here",
            };
            (format!("{}, {how}", fact?), defined)
        }
        Source::Edge(from, to) => {
            let (inst, test) = branch(prepared, from, to);
            (format!("{} after {test}", named.or(fact)?), Some(inst))
        }
        Source::Executed(inst) => {
            (format!("{}, or execution would not get past this", fact?), Some(inst))
        }
        Source::Merge => (format!("{} on every path that leads here", named?), None),
        Source::KnownBits => (format!("{}, by the bits that are known", fact?), defined),
        Source::Relations => (format!("{}, by how the operands are related", fact?), defined),
        Source::Equals(_) => (format!("{}, as it equals an earlier value", fact?), defined),
        Source::Premise(Premise::Condition(inst, _)) => {
            ("the outcome of this test is known there".into(), Some(inst))
        }
        Source::DeadEdge(from, to) => {
            let (inst, test) = branch(prepared, from, to);
            (format!("{test} never leads there"), Some(inst))
        }
        Source::DeadEnd(inst) => ("execution never gets past this".into(), Some(inst)),
        _ => return None,
    })
}
