//! Decides a comparison once for each way in which control can have come to it.
//!
//! A merge forgets which facts belong together, such as an error code and a null pointer. A later test of one then
//! rules out some of the edges, and the rest may agree about the other.
//!
//! Only forward merges that dominate the question are split. A value that two states on one path both speak of is then
//! the same in both: to compute it again, control would have to pass the merge again.

use std::iter::successors;

use attrium_domain::{Int, Predicate, WrappedRange};
use attrium_ir::{BlockId, Op};
use smallvec::{SmallVec, smallvec};

use super::lemmas::Equal;
use super::solution::{Edge, Ranges, compare, tracked_bits};
use super::solver::truth;
use super::state::{Cause, FactId, State};
use crate::ids::{Body, InstId, Value};
use crate::prepare::prepared::Prepared;

/// How many merges one path may cross, and how many edges one question may try.
const MAX_MERGES: usize = 5;
const MAX_EDGES: usize = 48;
/// How many dominators are looked through for a merge, and how many definitions under an operand.
const MAX_DOMINATORS: usize = 16;
const MAX_DEPTH: u32 = 7;
/// How many of the latest facts about a value are looked through for a switch.
const MAX_FACTS: usize = 6;
/// How many operations an operand is followed through.
const MAX_OPERATIONS: u32 = 3;

/// One way to a comparison, from there upwards.
struct Path<'a> {
    function: &'a Prepared,
    body: &'a Body,
    ranges: &'a Ranges,
    comparison: InstId,
    predicate: Predicate,
    /// Each merge on it, with the edge that control came by.
    edges: SmallVec<[(BlockId, Edge); MAX_MERGES]>,
    fuel: usize,
    /// What the ways so far have agreed on.
    outcome: Option<bool>,
}

/// The outcome of a reachable `icmp`, unless it is poison.
pub(super) fn decide(function: &Prepared, ranges: &Ranges, comparison: InstId) -> Option<bool> {
    let body = &*function.body;
    let Op::ICmp(predicate) = body.insts[comparison].op else { return None };
    let (edges, fuel) = (SmallVec::new(), MAX_EDGES);
    let mut path =
        Path { function, body, ranges, comparison, predicate, edges, fuel, outcome: None };
    path.agrees()?;
    path.outcome
}

impl Path<'_> {
    /// `Some` if every way that ends like this one has the outcome of the others.
    fn agrees(&mut self) -> Option<()> {
        let &[subject, other] = self.body.operands(self.comparison) else { return None };
        let (left, right) = (self.range(subject)?, self.range(other)?);
        if left.is_empty() || right.is_empty() {
            return Some(());
        }
        if let Some(outcome) = self.outcome(self.predicate, subject, [&left, &right]) {
            return (*self.outcome.get_or_insert(outcome) == outcome).then_some(());
        }
        // Two ranges that say nothing yet seldom come apart.
        let is_hopeful = !left.is_full() || !right.is_full();
        let merge = (is_hopeful && self.edges.len() < MAX_MERGES).then(|| self.next_merge())??;
        let tested = self.tested_since(merge);
        for (edge, _) in self.ranges.live_edges(merge) {
            self.fuel = self.fuel.checked_sub(1)?;
            self.edges.push((merge, edge));
            if !tested.iter().any(|&value| self.range(value).is_some_and(|it| it.is_empty())) {
                self.agrees()?;
            }
            self.edges.pop();
        }
        Some(())
    }

    fn outcome(
        &self,
        predicate: Predicate,
        subject: Value,
        [left, right]: [&WrappedRange; 2],
    ) -> Option<bool> {
        compare(self.body.type_of(subject).is_pointer(), predicate, left, right).or_else(|| {
            let constant = right.as_constant().filter(|_| predicate.is_equality())?;
            self.is_other_case(subject, constant).then_some(predicate == Predicate::Ne)
        })
    }

    /// Whether a switch on `value` would have sent `constant` elsewhere. A range has room for only one such hole.
    fn is_other_case(&self, value: Value, constant: &Int) -> bool {
        let (body, store) = (self.body, &self.ranges.store);
        let is_excluded = |value| {
            let earlier = |&fact: &FactId| store.fact(fact).older();
            let facts = self.states().flat_map(|state| {
                successors(Some(self.ranges.fact(state, value)), earlier).take(MAX_FACTS)
            });
            facts.into_iter().any(|fact| {
                let Cause::Edge(from, to) = store.fact(fact).cause else { return false };
                let switch = body.terminator(from);
                body.insts[switch].op == Op::Switch
                    && self.ranges.root(body.operands(switch)[0]) == value
                    && body.operands(switch)[1..].iter().all(|&case| body.as_int(case).is_some())
                    && body.successor_for(switch, constant) != to
            })
        };
        let source = |&value: &Value| {
            let Value::Inst(inst) = value else { return None };
            Some(self.ranges.root(self.chosen(inst)?.ok()?))
        };
        successors(Some(self.ranges.root(value)), source).take(MAX_MERGES).any(is_excluded)
    }

    fn states(&self) -> impl Iterator<Item = State> {
        let on_edges = self.edges.iter().map(|(_, edge)| self.ranges.edges[edge.slot as usize]);
        [self.ranges.before[self.comparison]].into_iter().chain(on_edges)
    }

    /// The values that the way below `merge` has narrowed, and has shown to be no poison.
    fn tested_since(&self, merge: BlockId) -> Vec<Value> {
        let (store, base) = (&self.ranges.store, self.ranges.entry_state(self.body, merge));
        let facts = self.states().flat_map(|state| store.difference(state, base));
        let tested = facts.filter(|&(_, fact)| store.fact(fact).is_no_poison);
        tested.map(|(key, _)| self.ranges.roots[key]).collect()
    }

    /// What `value` can be on this path, unless it is poison.
    fn range(&self, value: Value) -> Option<WrappedRange> {
        self.range_within(value, MAX_DEPTH, MAX_OPERATIONS)
    }

    fn range_within(&self, value: Value, depth: u32, operations: u32) -> Option<WrappedRange> {
        let mut known = self.states().map(|state| self.ranges.lookup(state, value));
        let first = known.next()??.clone();
        let known = known.try_fold(first, |all, range| Some(all.intersect(range?)))?;
        let computed = || {
            let (Value::Inst(inst), depth) = (self.ranges.root(value), depth.checked_sub(1)?)
            else {
                return None;
            };
            let (data, operands) = (&self.body.insts[inst], self.body.operands(inst));
            let operand =
                |index| self.range_within(operands[index], depth, operations.checked_sub(1)?);
            match (self.chosen(inst), data.op) {
                (Some(Ok(source)), _) => self.range_within(source, depth, operations),
                (Some(Err(range)), _) => Some(range.clone()),
                _ if self.edges.is_empty() || data.ty.int_bits().is_none() => None,
                (_, Op::Binary(op)) => op.range(data.flags, &operand(0)?, &operand(1)?),
                (_, Op::ICmp(predicate)) => {
                    self.outcome(predicate, operands[0], [&operand(0)?, &operand(1)?]).map(truth)
                }
                (_, Op::Cast(op)) if self.body.type_of(operands[0]).int_bits().is_some() => {
                    op.range(data.flags, &operand(0)?, tracked_bits(&data.ty)?)
                }
                _ => None,
            }
        };
        Some(computed().map_or_else(|| known.clone(), |it| known.intersect(&it)))
    }

    /// The value that `inst` equals on this path, or a range for it.
    fn chosen(&self, inst: InstId) -> Option<Result<Value, &WrappedRange>> {
        let (data, operands) = (&self.body.insts[inst], self.body.operands(inst));
        let source = |merge| self.edges.iter().find(|it| it.0 == merge).map(|it| it.1.from);
        match data.op {
            Op::Phi => {
                let from = source(data.block)?;
                self.body.incoming(inst).find(|input| input.0 == from).map(|input| Ok(input.1))
            }
            Op::Select => {
                let condition = self.range_within(operands[0], 2, 0)?;
                Some(Ok(operands[2 - usize::from(condition.as_constant()?.is_one())]))
            }
            Op::Freeze => None,
            _ => match self.ranges.lemmas.equal.get(&inst)? {
                Equal::Value(leader) => Some(Ok(*leader)),
                Equal::Merge(block, inputs) => {
                    let from = source(*block)?;
                    inputs
                        .iter()
                        .find(|input| input.0 == from)
                        .map(|input| input.1.as_ref().copied())
                }
            },
        }
    }

    /// The values that the operands come from on this path.
    fn sources(&self) -> SmallVec<[Value; 8]> {
        let operands = self.body.operands(self.comparison).iter();
        let mut pending: SmallVec<[_; 8]> = operands.map(|&it| (it, MAX_OPERATIONS)).collect();
        let mut sources = smallvec![];
        while let Some((value, operations)) = pending.pop().filter(|_| sources.len() < 12) {
            let value = self.ranges.root(value);
            if matches!(value, Value::Const(_)) {
                continue;
            }
            sources.push(value);
            let Value::Inst(inst) = value else { continue };
            let operands = self.body.operands(inst);
            match (self.chosen(inst), self.body.insts[inst].op) {
                (Some(source), _) => pending.extend(source.map(|it| (it, operations))),
                (_, Op::Select) => pending.push((operands[0], 0)),
                (_, Op::Binary(_) | Op::Cast(_) | Op::ICmp(_)) if operations > 0 => {
                    pending.extend(operands.iter().map(|&it| (it, operations - 1)));
                }
                _ => {}
            }
        }
        sources
    }

    /// The nearest merge above this path whose edges differ in what they say of the operands.
    fn next_merge(&self) -> Option<BlockId> {
        let (function, body, ranges) = (self.function, self.body, self.ranges);
        let (sources, dominators) = (self.sources(), &function.dominators);
        let last = self.edges.last().map_or(body.insts[self.comparison].block, |it| it.1.from);
        let home =
            |value| if let Value::Inst(it) = value { body.insts[it].block } else { body.entry() };
        let merges_at = |value| match value {
            Value::Inst(inst) if body.insts[inst].op == Op::Phi => Some(home(value)),
            Value::Inst(inst) => match ranges.lemmas.equal.get(&inst)? {
                Equal::Merge(block, _) => Some(*block),
                Equal::Value(_) => None,
            },
            _ => None,
        };
        let can_split = |&block: &BlockId| {
            dominators.dominates(block, last) && ranges.is_forward_merge(function, block)
        };
        let lower = |a, b| if dominators.dominates(a, b) { b } else { a };
        let of_phi = sources.iter().filter_map(|&it| merges_at(it)).filter(can_split).reduce(lower);
        let above = successors(Some(last), |&block| dominators.parent(block));
        let is_older =
            |value, block| home(value) != block && dominators.dominates(home(value), block);
        let differs = |block, value| {
            let merged = ranges.fact(ranges.entry_state(body, block), value);
            ranges.live_edges(block).any(|(_, state)| ranges.fact(state, value) != merged)
        };
        above
            .take(MAX_DOMINATORS)
            .take_while(|&block| {
                Some(block) != of_phi && sources.iter().any(|&it| is_older(it, block))
            })
            .filter(can_split)
            .find(|&block| sources.iter().any(|&it| is_older(it, block) && differs(block, it)))
            .or(of_phi)
    }
}
