//! The reasons behind a constraint, in words.

use std::fmt;

use attrium_analysis::ids::{self, InstId};
use attrium_analysis::ranges::{Premise, Reason, Relation, Source};
use attrium_db::queries;
use attrium_ir::{self as ir, BlockId, Op};

use super::solved::SolvedRanges;
use super::{Constraint, Point};
use crate::body::BodyText;
use crate::{Instruction, Name, Result, Snapshot, Value};

/// One step in the explanation of a constraint. It displays as a line, indented by its depth.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RangeReason {
    /// A step is supported by the deeper steps that follow it.
    pub depth: usize,
    /// What is known and why, as plain text. It may quote the module.
    pub message: String,
    /// The branch, assumption or definition that the step is about.
    pub instruction: Option<Instruction>,
}

impl fmt::Display for RangeReason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:indent$}{}", "", self.message, indent = 2 * self.depth)
    }
}

/// Puts names on the values and blocks of a prepared body.
#[derive(Clone, Copy)]
pub(super) struct Wording<'db> {
    pub solved: SolvedRanges<'db>,
    pub text: BodyText<'db>,
}

impl Wording<'_> {
    pub fn block(self, block: BlockId) -> String {
        self.text
            .map
            .blocks
            .get(block)
            .map_or_else(String::new, |name| Name::local(&name.spelling).to_string())
    }

    fn written_name(self, value: ids::Value) -> Option<String> {
        let written = match value {
            ids::Value::Inst(inst) => ir::Value::Inst(self.solved.prepared.original(inst)?),
            ids::Value::Param(index) => ir::Value::Param(index),
            ids::Value::Const(_) => return None,
        };
        Some(Name::local(&self.text.value_name(written)?.spelling).to_string())
    }

    /// A phi that stands for a stack slot has no name, so it goes by that of a load which reads it.
    pub fn value(self, value: ids::Value) -> Option<String> {
        let prepared = self.solved.prepared;
        let loads = prepared
            .uses
            .of(value)
            .iter()
            .filter(|each| prepared.body.insts[each.user].op == Op::Copy);
        let mut candidates =
            [value].into_iter().chain(loads.map(|each| ids::Value::Inst(each.user)));
        candidates.find_map(|candidate| self.written_name(candidate))
    }

    /// An instruction of the body as written, on one line.
    pub fn written_instruction(self, inst: ir::InstId) -> String {
        let text =
            self.text.map.insts.get(inst).map_or("", |&range| &self.text.placed.item.text()[range]);
        text.lines().map(str::trim).collect::<Vec<_>>().join(" ")
    }

    fn quote(self, inst: InstId) -> String {
        const LONGEST: usize = 120;
        let text = self
            .solved
            .prepared
            .original(inst)
            .map(|inst| self.written_instruction(inst))
            .unwrap_or_default();
        let kept = &text[..text.floor_char_boundary(LONGEST)];
        format!("`{kept}{}`", if kept.len() < text.len() { " ..." } else { "" })
    }

    fn condition(self, condition: ids::Value) -> String {
        match condition {
            ids::Value::Inst(inst) if self.solved.prepared.original(inst).is_some() => {
                self.quote(inst)
            }
            _ => self.value(condition).unwrap_or_else(|| "its condition".into()),
        }
    }

    fn edge(self, from: BlockId, to: BlockId) -> String {
        let body = &self.solved.prepared.body;
        let (terminator, route) =
            (body.terminator(from), format!("from {} to {}", self.block(from), self.block(to)));
        match (body.insts[terminator].op, body.operands(terminator)) {
            (Op::Branch, &[condition]) => {
                format!(
                    "the branch {route}, taken when {} is {}",
                    self.condition(condition),
                    body.successors(from)[0] == to
                )
            }
            (Op::Switch, &[value, ..]) => {
                let kind = if body.successors(from)[0] == to { "default" } else { "case" };
                format!("the {kind} {route} of the switch on {}", self.condition(value))
            }
            _ => format!("the edge {route}"),
        }
    }

    /// Whether only the stores to a variable can be what bounds `load`.
    fn reads_variable(self, load: InstId) -> bool {
        let prepared = self.solved.prepared;
        let is_promised = prepared
            .body
            .written_attrs(ids::Value::Inst(load))
            .is_some_and(|it| it.range.is_some() || it.flags.contains(ir::ValueFlags::NONNULL));
        !is_promised
            && prepared
                .body
                .as_symbol(prepared.body.operands(load)[0])
                .is_some_and(|it| !prepared.object(it).is_constant)
    }

    fn operand(self, value: ids::Value) -> String {
        let constant = || self.solved.prepared.body.as_int(value).map(ToString::to_string);
        constant().or_else(|| self.value(value)).unwrap_or_else(|| "the other value".into())
    }

    fn premise(self, premise: Premise) -> (String, Option<InstId>) {
        match premise {
            Premise::Condition(inst, outcome) => {
                (format!("{} is {outcome} there", self.quote(inst)), Some(inst))
            }
            Premise::Invariant(Relation { subject, predicate, other }) => (
                format!(
                    "`{predicate}` holds of {} and {} in every round of the loop",
                    self.operand(subject),
                    self.operand(other)
                ),
                None,
            ),
        }
    }

    fn undecided(self, comparison: InstId, is_down_to_undef: bool) -> String {
        let why = match *self.solved.prepared.body.operands(comparison) {
            _ if is_down_to_undef => {
                "both sides come from one value that may be `undef`, which differs at each use"
                    .into()
            }
            [ids::Value::Const(_), _] | [_, ids::Value::Const(_)] => {
                "what is known of its operand allows both".into()
            }
            [left, right] => format!(
                "nothing relates {} to {} closely enough",
                self.operand(left),
                self.operand(right)
            ),
            _ => String::new(),
        };
        format!("{} can go either way: {why}", self.quote(comparison))
    }

    fn definition(self, value: ids::Value, is_passed: &dyn Fn(u32) -> bool) -> String {
        let SolvedRanges { prepared, .. } = self.solved;
        let inst = match value {
            ids::Value::Inst(inst) => inst,
            ids::Value::Param(index) if is_passed(index) => {
                return "at every call of this local function".into();
            }
            _ => return "by its attributes".into(),
        };
        let (data, has_promise) =
            (&prepared.body.insts[inst], prepared.body.written_attrs(value).is_some());
        let is_loop = || {
            prepared
                .body
                .incoming(inst)
                .any(|(from, _)| prepared.dominators.dominates(data.block, from))
        };
        let detail = match data.op {
            Op::Phi if prepared.original(inst).is_none() => {
                return format!(
                    "by the stores to its stack slot that reach {}",
                    self.block(data.block)
                );
            }
            Op::Phi if is_loop() => ", on every iteration",
            Op::Copy => ", which reads what was stored in the slot",
            Op::Load { .. } if has_promise && !self.reads_variable(inst) => " and its metadata",
            Op::Load { .. } if self.reads_variable(inst) => {
                " and all that is ever stored to that private global"
            }
            Op::Load { .. } => ", which reads a constant table",
            Op::Call(_) | Op::Invoke(_) if prepared.intrinsic(inst).is_none() => {
                " and what the callee returns"
            }
            _ => "",
        };
        format!("by {}{detail}", self.quote(inst))
    }

    fn reason(self, reason: Reason, is_passed: &dyn Fn(u32) -> bool) -> RangeReason {
        let body = &self.solved.prepared.body;
        let value = reason.fact.as_ref().map(|(value, _)| *value);
        let defined = if let Some(ids::Value::Inst(inst)) = value { Some(inst) } else { None };
        let by = |detail: &str| {
            (
                format!("by {}{detail}", defined.map(|it| self.quote(it)).unwrap_or_default()),
                defined,
            )
        };
        let (why, inst) = match (reason.source, value) {
            (Source::Equals(Some(leader)), _) => {
                by(&format!(", which equals {}", self.operand(leader)))
            }
            (Source::Equals(None), _) => by(" and its equivalence"),
            (Source::KnownBits, _) => by(" and the bits that are known"),
            (Source::Cases, _) => by(", on each path that the tests before it leave open"),
            (Source::Relations, _) => by(" and how its operands are related"),
            (Source::Premise(premise), _) => self.premise(premise),
            (Source::Undecided(inst, is_down_to_undef), _) => {
                (self.undecided(inst, is_down_to_undef), Some(inst))
            }
            (Source::Unknown(side), _) => (
                format!("nothing is known of {}", self.operand(side)),
                if let ids::Value::Inst(inst) = side { Some(inst) } else { None },
            ),
            (Source::Definition, Some(value @ ids::Value::Inst(inst))) => {
                (self.definition(value, is_passed), Some(inst))
            }
            (Source::Definition, value) => {
                (value.map(|value| self.definition(value, is_passed)).unwrap_or_default(), None)
            }
            (Source::Edge(from, to), _) => {
                (format!("after {}", self.edge(from, to)), Some(body.terminator(from)))
            }
            (Source::Executed(inst), _) => {
                (format!("for execution to get past {}", self.quote(inst)), Some(inst))
            }
            (Source::Merge, _) => ("on every path that leads here".into(), None),
            (Source::DeadEdge(from, to), _) => (
                format!("control never follows {}", self.edge(from, to)),
                Some(body.terminator(from)),
            ),
            (Source::DeadEnd(inst), _) => {
                (format!("control never gets past {}", self.quote(inst)), Some(inst))
            }
            (Source::NoPath(block), _) => {
                (format!("no path from the entry leads to {}", self.block(block)), None)
            }
        };
        let message = match reason.fact {
            Some((value, range)) => {
                let name = self.value(value).unwrap_or_else(|| "the stored value".into());
                let (name, ty) = match body.type_of(value) {
                    ir::Type::Struct(_) => {
                        (format!("the overflow bit of {name}"), &ir::Type::Int(1))
                    }
                    ty => (name, ty),
                };
                format!("{} {why}", Constraint::new(Some(range), ty).about(name))
            }
            None => why,
        };
        let instruction = inst
            .and_then(|inst| self.solved.prepared.original(inst))
            .map(|inst| self.solved.owner.instruction(inst));
        RangeReason { depth: reason.depth, message, instruction }
    }
}

impl Snapshot {
    /// The conditions and definitions behind a [constraint](Self::constraint), nearest first. If it is unknown
    /// there are none, except that a comparison gets what is known of each side. A long explanation is cut short.
    ///
    /// ```
    /// let mut db = attrium::Database::new();
    /// let module = db.add_module("a.ll", "define i8 @f(i8 %x) { %low = and i8 %x, 7 ret i8 %low }")?;
    /// let low = db.value(db.function(module, "f")?.unwrap(), "low")?.unwrap();
    /// let reasons = db.explain_constraint(low, attrium::Point::Definition)?;
    /// assert_eq!(reasons[0].message, "%low in 0..=7 by `%low = and i8 %x, 7`");
    /// # Ok::<(), attrium::Error>(())
    /// ```
    pub fn explain_constraint(&self, value: Value, point: Point) -> Result<Vec<RangeReason>> {
        let Some((solved, promoted, point)) = self.solved_at(value, point)? else {
            return Ok(Vec::new());
        };
        let wording = Wording { solved, text: self.current_body_text(value.owner)? };
        let arguments = self.read_body(value.owner, queries::argument_ranges)?;
        let is_passed = |index: u32| arguments.get(index as usize).is_some_and(Option::is_some);
        let reasons = solved.ranges.explain(solved.prepared, promoted, point);
        Ok(reasons.into_iter().map(|reason| wording.reason(reason, &is_passed)).collect())
    }
}
