//! Why a value has its range: the conditions and definitions behind it, nearest first.

use attrium_domain::WrappedRange;
use attrium_ir::{BlockId, Index, Op};
use rustc_hash::FxHashSet;

use super::solution::{Point, Ranges, block_of, is_available};
use super::state::{Cause, FactId, State};
use crate::ids::{InstId, Value};
use crate::prepare::prepared::Prepared;

const MAX_REASONS: usize = 40;

/// One step of an explanation. A step is supported by the deeper steps that follow it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reason {
    pub depth: usize,
    /// The value and what this step says of it. `None` if the step is about control alone.
    pub fact: Option<(Value, WrappedRange)>,
    pub source: Source,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// The value's own instruction, or for a parameter its attributes and callers.
    Definition,
    /// Control took this edge.
    Edge(BlockId, BlockId),
    /// Control passed this instruction.
    Executed(InstId),
    /// Paths with different facts met.
    Merge,
    /// This edge is never taken.
    DeadEdge(BlockId, BlockId),
    /// Control never passes this assumption, guard or call.
    DeadEnd(InstId),
    /// No path from the entry leads to this block.
    NoPath(BlockId),
}

struct Explainer<'a> {
    ranges: &'a Ranges,
    function: &'a Prepared,
    reasons: Vec<Reason>,
    seen: FxHashSet<FactId>,
}

impl Ranges {
    /// Empty if nothing is known of `value` at `point`.
    pub fn explain(&self, function: &Prepared, value: Value, point: Point) -> Vec<Reason> {
        let mut explainer =
            Explainer { ranges: self, function, reasons: Vec::new(), seen: FxHashSet::default() };
        let state = self.state(&function.body, point);
        if !state.is_reachable() {
            explainer.unreachable(point);
        } else if is_available(function, value, point) {
            explainer.value(value, state, 0);
        }
        explainer.reasons
    }
}

/// Each level of recursion adds a reason, so [`MAX_REASONS`] bounds its depth.
impl Explainer<'_> {
    fn value(&mut self, value: Value, state: State, depth: usize) {
        let root = self.ranges.root(value);
        match (root, self.ranges.lookup(state, value)) {
            (Value::Const(_), Some(range)) if root != value && !range.is_full() => {
                self.reasons.push(Reason {
                    depth,
                    fact: Some((value, range.clone())),
                    source: Source::Definition,
                });
            }
            (Value::Const(_), _) => {}
            _ => self.fact(root, self.ranges.fact(state, root), depth),
        }
    }

    fn fact(&mut self, value: Value, mut id: FactId, depth: usize) {
        while id != FactId::NONE && self.reasons.len() < MAX_REASONS && self.seen.insert(id) {
            let fact = self.ranges.store.fact(id);
            if fact.range.is_full() {
                return;
            }
            let source = match fact.cause {
                Cause::Definition => Source::Definition,
                Cause::Edge(from, to) => Source::Edge(from, to),
                Cause::Executed(inst) => Source::Executed(inst),
                Cause::Merge(_) => Source::Merge,
            };
            self.reasons.push(Reason { depth, fact: Some((value, fact.range.clone())), source });
            match (fact.cause, value) {
                (Cause::Merge(other), _) => {
                    self.fact(value, fact.previous, depth + 1);
                    return self.fact(value, other, depth + 1);
                }
                (Cause::Definition, Value::Inst(inst)) => self.operands(inst, depth + 1),
                (Cause::Edge(from, _), _) => self.other_side(value, from, depth + 1),
                _ => {}
            }
            id = fact.previous;
        }
    }

    fn operands(&mut self, inst: InstId, depth: usize) {
        let (ranges, body) = (self.ranges, &self.function.body);
        match body.insts[inst].op {
            Op::Phi => {
                for (_, input, state) in
                    ranges.phi_inputs(body, inst).filter(|(.., state)| state.is_reachable())
                {
                    self.value(input, state, depth);
                }
            }
            Op::Load { .. } => {}
            Op::Call(_) | Op::Invoke(_) | Op::CallBr(_)
                if self.function.intrinsic(inst).is_none() => {}
            _ => body
                .operands(inst)
                .iter()
                .for_each(|&operand| self.value(operand, ranges.before[inst], depth)),
        }
    }

    /// When a branch compared `value` with a variable, that variable's range is part of the reason.
    fn other_side(&mut self, value: Value, block: BlockId, depth: usize) {
        let body = &self.function.body;
        let branch = body.terminator(block);
        let condition =
            body.operands(branch).first().and_then(|&condition| body.definition(condition));
        if let Some((Op::ICmp(_), &[left, right])) = condition
            && (left == value) != (right == value)
        {
            self.value(if left == value { right } else { left }, self.ranges.before[branch], depth);
        }
    }

    /// Walks back from `point` to where control is last alive.
    fn unreachable(&mut self, point: Point) {
        let (ranges, body) = (self.ranges, &*self.function.body);
        let block = block_of(body, point);
        if !self.function.cfg.is_reachable(block) {
            return self.reasons.push(Reason {
                depth: 0,
                fact: None,
                source: Source::NoPath(block),
            });
        }
        let mut pending = vec![(block, if let Point::Edge(_, to) = point { to } else { block })];
        let mut visited = FxHashSet::default();
        while let Some((from, to)) = pending.pop().filter(|_| self.reasons.len() < MAX_REASONS) {
            let alive =
                body.block_insts(from).take_while(|inst| ranges.before[*inst].is_reachable());
            if let Some(last) = alive.last() {
                let source = if last == body.terminator(from) {
                    Source::DeadEdge(from, to)
                } else {
                    Source::DeadEnd(last)
                };
                self.reasons.push(Reason { depth: 0, fact: None, source });
                if let Some(&condition) = body.operands(last).first() {
                    self.value(condition, ranges.before[last], 1);
                }
            } else if visited.insert(from) {
                pending.extend(
                    ranges.incoming.get(from.index()).iter().rev().map(|edge| (edge.from, from)),
                );
            }
        }
    }
}
