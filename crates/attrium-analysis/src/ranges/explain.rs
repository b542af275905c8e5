//! Why a value has its range: the conditions and definitions behind it, nearest first.

use attrium_domain::WrappedRange;
use attrium_ir::{BlockId, Index, Op};
use rustc_hash::FxHashSet;

use super::lemmas::{Basis, Equal, Premise, Relation};
use super::solution::{Point, Ranges, block_of, compare, is_available};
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
    /// The value equals this one, or with `None` a constant or what each edge into a merge brings.
    Equals(Option<Value>),
    KnownBits,
    /// It is the same on each way that control can have come by.
    Cases,
    Relations,
    Premise(Premise),
    /// This comparison can go either way. If it is `true`, only an `undef` could make it.
    Undecided(InstId, bool),
    /// Nothing is known of this operand.
    Unknown(Value),
}

struct Explainer<'a> {
    ranges: &'a Ranges,
    function: &'a Prepared,
    reasons: Vec<Reason>,
    seen: FxHashSet<(Value, FactId)>,
}

impl Ranges {
    /// Empty if nothing is known of `value` at `point`, unless it is a comparison.
    pub fn explain(&self, function: &Prepared, value: Value, point: Point) -> Vec<Reason> {
        let mut explainer =
            Explainer { ranges: self, function, reasons: Vec::new(), seen: FxHashSet::default() };
        let state = self.state(&function.body, point);
        if !state.is_reachable() {
            explainer.unreachable(point);
        } else if is_available(function, value, point) {
            explainer.value(value, state, 0);
            if let (Value::Inst(inst), []) = (value, &explainer.reasons[..]) {
                explainer.undecided(inst);
            }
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
        while id != FactId::NONE
            && self.reasons.len() < MAX_REASONS
            && self.seen.insert((value, id))
        {
            let fact = self.ranges.store.fact(id);
            if fact.range.is_full() {
                return;
            }
            let source = match fact.cause {
                Cause::Definition => self.origin(value, &fact.range),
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
                (Cause::Definition, Value::Inst(inst)) => self.definition(inst, source, depth + 1),
                (Cause::Edge(from, _), _) => self.other_side(value, from, depth + 1),
                _ => {}
            }
            id = fact.previous;
        }
    }

    /// Where the range of a definition comes from.
    fn origin(&self, value: Value, range: &WrappedRange) -> Source {
        let (Value::Inst(inst), lemmas) = (value, &self.ranges.lemmas) else {
            return Source::Definition;
        };
        let op = self.function.body.insts[inst].op;
        let is_leaf = matches!(op, Op::Load { .. })
            || op.call().is_some() && self.function.intrinsic(inst).is_none();
        match (
            lemmas.bounds.get(&inst).filter(|it| it.range == *range).map(|it| &it.basis),
            lemmas.equal.get(&inst),
        ) {
            (Some(Basis::Bits(_)), _) => Source::KnownBits,
            (Some(Basis::Cases), _) => Source::Cases,
            (Some(Basis::Relations(_)), _) => Source::Relations,
            (Some(Basis::Equivalence), _) if !self.follows_from_operands(inst) => {
                Source::Equals(None)
            }
            (_, Some(Equal::Value(leader)))
                if is_leaf
                    && self.ranges.lookup(self.ranges.before[inst], *leader) == Some(range) =>
            {
                Source::Equals(Some(*leader))
            }
            (_, Some(Equal::Merge(..))) if is_leaf => Source::Equals(None),
            _ => Source::Definition,
        }
    }

    /// Whether the ranges of its operands are enough to explain a constant.
    fn follows_from_operands(&self, inst: InstId) -> bool {
        let body = &self.function.body;
        let range = |index: usize| {
            self.ranges.lookup(self.ranges.before[inst], *body.operands(inst).get(index)?)
        };
        match (body.insts[inst].op, range(0).zip(range(1))) {
            (Op::ICmp(predicate), Some((left, right))) => {
                compare(body.type_of(body.operands(inst)[0]).is_pointer(), predicate, left, right)
                    .is_some()
            }
            (Op::Binary(op), Some((left, right))) => op
                .range(body.insts[inst].flags, left, right)
                .is_some_and(|it| it.as_constant().is_some()),
            (Op::Load { .. }, _) => self.function.constant_load(inst).is_some(),
            _ => true,
        }
    }

    fn definition(&mut self, inst: InstId, source: Source, depth: usize) {
        let lemmas = &self.ranges.lemmas;
        let premises = match (source, lemmas.bounds.get(&inst).map(|it| &it.basis)) {
            (Source::Equals(leader), _) => {
                return leader
                    .into_iter()
                    .for_each(|it| self.value(it, self.ranges.before[inst], depth));
            }
            (
                Source::KnownBits | Source::Relations,
                Some(Basis::Bits(all) | Basis::Relations(all)),
            ) => all.clone(),
            _ => lemmas
                .invariants
                .about(Value::Inst(inst))
                .iter()
                .filter(|_| self.function.body.insts[inst].op == Op::Phi)
                .copied()
                .map(Premise::Invariant)
                .collect(),
        };
        for premise in premises {
            let reason = Reason { depth, fact: None, source: Source::Premise(premise) };
            self.reasons.extend((!self.reasons.contains(&reason)).then_some(reason));
        }
        self.operands(inst, depth);
    }

    /// What is known of each side of a comparison that can go either way.
    fn undecided(&mut self, inst: InstId) {
        let (ranges, body) = (self.ranges, &*self.function.body);
        let (Op::ICmp(predicate), &[subject, other]) = (body.insts[inst].op, body.operands(inst))
        else {
            return;
        };
        let is_down_to_undef = ranges.with_prover(self.function, |prover| {
            let (place, relation) =
                (prover.guards.before(body, ranges, inst), Relation { subject, predicate, other });
            let is_open = prover.decide(place, relation).is_none();
            prover.ignores_undef.set(true);
            is_open && prover.decide(place, relation).is_some()
        });
        self.reasons.push(Reason {
            depth: 0,
            fact: None,
            source: Source::Undecided(inst, is_down_to_undef),
        });
        for side in [subject, other].into_iter().filter(|it| !matches!(it, Value::Const(_))) {
            match ranges.lookup(ranges.before[inst], side).is_none_or(WrappedRange::is_full) {
                true => self.reasons.push(Reason {
                    depth: 1,
                    fact: None,
                    source: Source::Unknown(side),
                }),
                false => self.value(side, ranges.before[inst], 1),
            }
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
