//! Carries states forwards through the blocks of a function.

use std::rc::Rc;
use std::sync::Arc;

use attrium_domain::{Int, WrappedRange};
use attrium_ir::{BlockId, CallId, Index, Lists, Loops, Op, SymbolId, Type, ValueAttrs};
use la_arena::ArenaMap;
use rustc_hash::FxHashMap;

use super::plan::{Plan, Tasks};
use super::solution::{Edge, Point, Ranges, Returned, tracked_bits};
use super::state::{Cause, FactId, Mark, State};
use crate::calls::Calls;
use crate::globals::PrivateGlobals;
use crate::ids::{Body, InstId, Value};
use crate::prepare::prepared::Prepared;
use crate::symbols::Symbols;
use crate::tables::Run;

/// What the solver needs from outside the function.
pub trait RangeSources {
    /// What a call to the exact definition `callee` returns; `None` if that is unknown.
    fn returned(&self, callee: SymbolId) -> Option<Arc<Returned>>;
    fn symbols(&self) -> &dyn Symbols;
}

#[derive(Clone, Copy)]
pub struct Premises<'a> {
    pub function: &'a Prepared,
    pub calls: &'a Calls,
    pub sources: &'a dyn RangeSources,
    /// What is known of each parameter. It may be empty.
    pub arguments: &'a [Option<WrappedRange>],
    pub globals: &'a PrivateGlobals,
}

pub(super) struct Solver<'a> {
    pub globals: &'a PrivateGlobals,
    /// The last answer for each call of a small function, with the arguments that it was for.
    pub small_calls: FxHashMap<InstId, (Vec<Option<WrappedRange>>, Option<WrappedRange>)>,
    pub function: &'a Prepared,
    pub body: &'a Body,
    pub sources: &'a dyn RangeSources,
    pub ranges: Ranges,
    pub calls: &'a Calls,
    pub callee_results: ArenaMap<CallId, WrappedRange>,
    /// For each local, the instructions to work out again when more is learned about it.
    pub dependents: Lists<InstId>,
    pub plan: Plan,
    pub loops: Rc<Loops>,
    /// What the store holds before any block is visited.
    pub first_mark: Mark,
    /// The hull of each run of table entries that has been read.
    pub table_hulls: FxHashMap<(SymbolId, Run, &'a Type), Option<WrappedRange>>,
    /// How many more table entries may be read.
    pub table_budget: u64,
    /// A shared fact that says nothing, for each of the widths 1, 2, 4, ..., 64.
    pub unknown: [FactId; 7],
    /// A shared fact for `true`, and so for a pointer that is not null.
    pub known_true: FactId,
    /// `longjmp` can return to a point after the values that were tested there have changed.
    pub may_resume_stale: bool,
    /// Where, and why, facts are being learned.
    pub point: Point,
    pub cause: Cause,
    /// The steps left for the current condition.
    pub fuel: u32,
}

impl Solver<'_> {
    pub fn define(&mut self, value: Value, mut range: WrappedRange) {
        if let Value::Inst(inst) = value
            && let Some(bound) = self.ranges.lemmas.bounds.get(&inst)
        {
            range = range.intersect(&bound.range);
        }
        let bits = range.bits();
        let fact = match self.unknown.get(bits.trailing_zeros() as usize) {
            Some(&unknown) if bits.is_power_of_two() && range.is_full() => unknown,
            _ if bits == 1 && range.first().is_one() => self.known_true,
            _ => self.ranges.store.add_definition(range),
        };
        match value {
            Value::Const(constant) => self.ranges.constants[constant] = fact,
            Value::Param(index) => self.ranges.defined[index as usize] = fact,
            Value::Inst(inst) => self.ranges.defined[self.ranges.param_count + inst.index()] = fact,
        }
    }

    /// Whether the edge closes a cycle that is not solved by iteration, so that nothing is known on it.
    pub fn is_opaque_edge(&self, from: BlockId, to: BlockId) -> bool {
        self.function.cfg.is_reachable(from)
            && self.function.cfg.is_retreating(from, to)
            && (self.ranges.exceeded_budget || !self.function.dominators.dominates(to, from))
    }

    /// The state on entry to `block`. Back edges add nothing: the values that a state speaks of here
    /// are defined outside the loop, so they are the same on every iteration.
    pub fn merge_incoming(&mut self, block: BlockId) -> State {
        let Some(dominator) = self.function.dominators.parent(block) else { return State::INITIAL };
        let dominating = self.ranges.before[self.body.terminator(dominator)];
        let count = self.ranges.incoming.get(block.index()).len();
        let (mut merged, mut covered) = (State::UNREACHABLE, State::UNREACHABLE);
        for index in 0..count {
            let Edge { from, slot } = self.ranges.incoming.get(block.index())[index];
            if self.function.cfg.is_retreating(from, block) {
                if self.function.dominators.dominates(block, from) {
                    continue;
                }
                return dominating;
            }
            let next = self.ranges.edges[slot as usize];
            if !next.is_reachable() {
                continue;
            }
            if self.ranges.exceeded_budget && merged.is_reachable() {
                return dominating;
            }
            merged = self.ranges.store.merge(merged, covered, next, &self.ranges.defined);
            covered = next;
        }
        self.ranges.store.work += count as u64;
        merged
    }

    /// The hull of what flows into `phi`, over all edges or over the forward ones.
    pub fn phi_range(&self, phi: InstId, bits: u32, with_back_edges: bool) -> WrappedRange {
        let block = self.body.insts[phi].block;
        let inputs = self.ranges.phi_inputs(self.body, phi).filter_map(|(from, value, state)| {
            if self.is_opaque_edge(from, block) {
                let constant = self
                    .body
                    .as_const(value)
                    .and_then(|_| self.ranges.lookup(State::INITIAL, value));
                return Some(constant.map_or_else(|| WrappedRange::full(bits), Clone::clone));
            }
            let counts = state.is_reachable()
                && (with_back_edges || !self.function.cfg.is_retreating(from, block));
            counts.then(|| {
                self.ranges
                    .lookup(state, value)
                    .map_or_else(|| WrappedRange::full(bits), Clone::clone)
            })
        });
        WrappedRange::hull(bits, inputs)
    }

    /// Solves the instructions and outgoing edges of `block`, whose phis are already defined.
    pub fn visit_block(&mut self, block: BlockId, mut state: State) {
        let insts = self.body.block_insts(block);
        // Control certainly passes from here to the current instruction.
        let mut certain_from = insts.start().index();
        self.ranges.store.work += (insts.len() + self.body.successors(block).len()) as u64;
        for inst in insts {
            self.ranges.before[inst] = state;
            let (tasks, demands) = self.plan.steps[inst];
            let demands = demands.indices();
            if tasks.is_empty() && demands.is_empty() || !state.is_reachable() {
                continue;
            }
            self.point = Point::Before(inst);
            self.cause = Cause::Executed(inst);
            if tasks.contains(Tasks::DEFINE)
                && let Some(range) = self.definition_range(inst, state)
            {
                self.define(Value::Inst(inst), range);
            }
            if tasks.contains(Tasks::CONSTRAIN) {
                state = self.after_executing(inst, state);
            }
            for place in demands {
                state = self.learn_if_possible(state, self.plan.nonnull[place], &truth(true));
            }
            if tasks.contains(Tasks::ASSUME) && state.is_reachable() {
                const MAX_REACH: usize = 64;
                // An execution that breaks the assumption is already doomed at these instructions.
                let first = certain_from.max(inst.index().saturating_sub(MAX_REACH));
                (first..=inst.index()).for_each(|it| self.ranges.before[InstId::at(it)] = state);
            } else if tasks.contains(Tasks::MAY_STOP) {
                certain_from = inst.index() + 1;
            }
        }
        self.visit_edges(block, state);
    }

    fn visit_edges(&mut self, block: BlockId, state: State) {
        let terminator = self.body.terminator(block);
        self.point = Point::Before(terminator);
        let slots = self.body.insts[terminator].targets.indices();
        let (operands, targets) = (self.body.operands(terminator), self.body.targets(terminator));
        self.ranges.edges[slots.clone()].fill(state);
        if let Op::Invoke(call) = self.body.insts[terminator].op {
            let edges = slots.zip(self.calls.facts(call).invoke_edges(self.function));
            return edges
                .filter(|edge| !edge.1)
                .for_each(|(slot, _)| self.ranges.edges[slot] = State::UNREACHABLE);
        }
        // A branch on `undef` or poison itself is read as going either way.
        let decides =
            |value| self.ranges.lookup(state, value).is_some_and(|range| !range.is_empty());
        if !state.is_reachable() || !operands.first().copied().is_some_and(decides) {
            return;
        }
        match self.body.insts[terminator].op {
            Op::Branch if targets[0] != targets[1] => {
                for (slot, outcome) in slots.zip([true, false]) {
                    self.take_edge(block, slot, state, operands[0], &truth(outcome));
                }
            }
            Op::Switch => {
                for (slot, range) in self.switch_ranges(terminator, state) {
                    self.take_edge(block, slot, state, operands[0], &range);
                }
            }
            _ => {}
        }
    }

    fn take_edge(
        &mut self,
        block: BlockId,
        slot: usize,
        state: State,
        value: Value,
        range: &WrappedRange,
    ) {
        self.cause = Cause::Edge(block, self.body.targets[slot]);
        self.ranges.edges[slot] = match value {
            Value::Inst(inst) if self.plan.tasks(inst).contains(Tasks::MUTE) => {
                let is_ruled_out = self
                    .ranges
                    .lookup(state, value)
                    .is_some_and(|current| current.is_disjoint(range));
                if is_ruled_out { State::UNREACHABLE } else { state }
            }
            _ => self.learn(state, value, range),
        };
    }

    /// For the slot of each distinct target, the hull of the values that lead there.
    fn switch_ranges(&self, switch: InstId, state: State) -> Vec<(usize, WrappedRange)> {
        let operands = self.body.operands(switch);
        let Some(current) = self.ranges.lookup(state, operands[0]) else { return Vec::new() };
        let slots = &self.ranges.slots[self.body.insts[switch].targets.indices()];
        let cases = operands[1..].iter().zip(&slots[1..]);
        let cases = cases.map(|(&case, &slot)| Some((self.body.as_int(case)?, slot)));
        let Some(mut cases) = cases.collect::<Option<Vec<_>>>() else { return Vec::new() };
        cases.retain(|&(_, slot)| slot != slots[0]);
        cases.sort_by(|a, b| a.0.unsigned_cmp(b.0));
        let following = cases.iter().cycle().skip(1);
        let gaps =
            cases.iter().zip(following).filter(|((case, _), (next, _))| case.successor() != **next);
        let gaps = gaps.map(|((case, _), (next, _))| {
            WrappedRange::half_open(case.successor(), (*next).clone()).intersect(current)
        });
        let mut ranges = Vec::new();
        if let [(only, _)] = cases[..] {
            ranges.push((slots[0] as usize, WrappedRange::excluding(only)));
        } else if !cases.is_empty() {
            ranges.push((slots[0] as usize, WrappedRange::hull(current.bits(), gaps)));
        }
        cases.sort_by_key(|&(_, slot)| slot);
        for group in cases.chunk_by(|a, b| a.1 == b.1) {
            let possible = group.iter().filter(|(case, _)| current.contains(case));
            let values = possible.map(|&(case, _)| WrappedRange::constant(case.clone()));
            ranges.push((group[0].1 as usize, WrappedRange::hull(current.bits(), values)));
        }
        ranges
    }
}

pub(super) fn truth(outcome: bool) -> WrappedRange {
    WrappedRange::constant(Int::from_bool(outcome))
}

/// The range outside which `attrs` make a value of this type poison.
pub(super) fn written_range<'a>(attrs: &'a ValueAttrs, ty: &Type) -> Option<&'a WrappedRange> {
    attrs
        .range
        .as_deref()
        .filter(|range| !ty.is_pointer() && Some(range.bits()) == tracked_bits(ty))
}
