//! Carries states forwards through the blocks of a function.

use attrium_domain::{Int, WrappedRange};
use attrium_ir::{BlockId, Body, Index, InstFlags, InstId, Lists, Op, Value, ValueFlags};
use rustc_hash::FxHashMap;

use super::RangeSources;
use super::calls::{CallEffect, CallModel};
use super::solution::{Edge, Point, Ranges};
use super::state::{Cause, FactId, State};
use crate::Prepared;

pub(super) struct Solver<'a> {
    pub function: &'a Prepared,
    pub body: &'a Body,
    pub sources: &'a dyn RangeSources,
    pub ranges: Ranges,
    /// One entry for each of `Body::calls`.
    pub calls: Vec<CallModel>,
    /// For each local, the instructions to work out again when more is learned about it.
    pub dependents: Lists<InstId>,
    /// The last answer for each load from a constant table, with the offsets that it was for.
    pub table_loads: FxHashMap<InstId, (WrappedRange, Option<WrappedRange>)>,
    /// How many more table entries may be read.
    pub table_budget: u64,
    /// A shared fact that says nothing, for each of the widths 1, 2, 4, ..., 64.
    pub unknown: [FactId; 7],
    pub influenced_by_undef: Vec<bool>,
    /// `longjmp` can return to a point after the values that were tested there have changed.
    pub may_resume_stale: bool,
    pub null_is_valid: bool,
    /// Where, and why, facts are being learned.
    pub point: Point,
    pub cause: Cause,
    /// The steps left for the current condition.
    pub fuel: u32,
}

impl Solver<'_> {
    pub fn define(&mut self, value: Value, range: WrappedRange) {
        let bits = range.bits();
        let fact = match self.unknown.get(bits.trailing_zeros() as usize) {
            Some(&unknown) if bits.is_power_of_two() && range.is_full() => unknown,
            _ => self.ranges.store.add(range, Cause::Definition, FactId::NONE),
        };
        match value {
            Value::Const(constant) => self.ranges.constants[constant.index()] = fact,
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
        let dominating = self.ranges.before[self.body.terminator(dominator).index()];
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
        for inst in insts {
            self.ranges.before[inst.index()] = state;
            self.ranges.store.work += 1 + u64::from(
                self.body.insts[inst].targets.end - self.body.insts[inst].targets.start,
            );
            if !state.is_reachable() {
                continue;
            }
            self.point = Point::Before(inst);
            self.cause = Cause::Executed(inst);
            if let Some(range) = self.definition_range(inst, state) {
                self.define(Value::Inst(inst), range);
            }
            state = self.after_executing(inst, state);
            if self.is_assumption(inst) && state.is_reachable() {
                const MAX_REACH: usize = 64;
                // An execution that breaks the assumption is already doomed at these instructions.
                let first = certain_from.max(inst.index().saturating_sub(MAX_REACH));
                self.ranges.before[first..=inst.index()].fill(state);
            } else if !self.always_continues(inst) {
                certain_from = inst.index() + 1;
            }
        }
        self.visit_edges(block, state);
    }

    pub fn call_model(&self, inst: InstId) -> Option<&CallModel> {
        self.body.insts[inst].op.call().map(|call| &self.calls[call.index()])
    }

    fn is_assumption(&self, inst: InstId) -> bool {
        self.call_model(inst).is_some_and(|call| call.effect == CallEffect::Assume)
    }

    fn always_continues(&self, inst: InstId) -> bool {
        let data = &self.body.insts[inst];
        !matches!(data.op, Op::Unknown)
            && !data.flags.contains(InstFlags::VOLATILE)
            && self.call_model(inst).is_none_or(|call| call.always_returns)
    }

    /// Adds what must have held for `inst` to have defined behaviour.
    fn after_executing(&mut self, inst: InstId, state: State) -> State {
        use attrium_ir::BinaryOp::{SDiv, SRem, UDiv, URem};
        let (data, operands) = (&self.body.insts[inst], self.body.operands(inst));
        match data.op {
            _ if data.flags.contains(InstFlags::VOLATILE) => state,
            // LLVM deletes a load whose result is not used, and the fault with it.
            Op::Load { .. } if self.function.uses.of(Value::Inst(inst)).is_empty() => state,
            Op::Load { size: Some(1..), .. } | Op::CmpXchg { .. } | Op::AtomicRmw { .. } => {
                self.dereference(state, operands[0])
            }
            Op::Store { size: Some(1..), .. } => self.dereference(state, operands[1]),
            Op::Binary(UDiv | SDiv | URem | SRem) => {
                match data.ty.int_bits().filter(|&bits| bits <= super::MAX_BITS) {
                    Some(bits) => {
                        self.learn_if_possible(state, operands[1], &WrappedRange::non_zero(bits))
                    }
                    None => state,
                }
            }
            Op::Call(_) | Op::Invoke(_) | Op::CallBr(_) => self.after_call(inst, state),
            _ => state,
        }
    }

    fn after_call(&mut self, inst: InstId, mut state: State) -> State {
        let Some(id) = self.body.insts[inst].op.call() else { return state };
        let (call, arguments) = (&self.body.calls[id], self.body.arguments(inst));
        for (&argument, attrs) in arguments.iter().zip(self.body.argument_attrs(call)) {
            // `byval` makes the copy an object, and an empty one can be copied from anywhere.
            let is_binding = attrs.flags.contains(ValueFlags::NOUNDEF)
                && !attrs.flags.contains(ValueFlags::BYVAL);
            if is_binding || attrs.dereferenceable > 0 {
                let promised = self.promised_by(attrs, self.body.type_of(argument));
                state =
                    promised.map_or(state, |range| self.learn_if_possible(state, argument, &range));
            }
        }
        match (self.calls[id.index()].effect, arguments) {
            (CallEffect::Assume | CallEffect::Guard, &[condition, ..]) => {
                let is_assumption = self.is_assumption(inst);
                for bundle in
                    call.bundles.iter().filter(|bundle| is_assumption && &*bundle.tag == "nonnull")
                {
                    if let [pointer] = self.body.operands(inst)[bundle.operands.indices()]
                        && self.body.type_of(pointer).is_pointer()
                    {
                        state = self.learn_if_possible(state, pointer, &truth(true));
                    }
                }
                self.learn(state, condition, &truth(true))
            }
            (
                effect @ (CallEffect::Fill | CallEffect::Transfer),
                &[destination, source, length, volatile],
            ) if self.body.as_int(volatile).is_some_and(Int::is_zero)
                && self.ranges.lookup(state, length).is_some_and(|length| {
                    !length.is_empty() && !length.unsigned_min().is_zero()
                })
                && super::definedness::is_never_undef_or_poison(self.function, length) =>
            {
                state = self.dereference(state, destination);
                if effect == CallEffect::Transfer { self.dereference(state, source) } else { state }
            }
            _ => state,
        }
    }

    fn dereference(&mut self, state: State, pointer: Value) -> State {
        if self.is_null_special(self.body.type_of(pointer)) {
            self.learn_if_possible(state, pointer, &truth(true))
        } else {
            state
        }
    }

    /// Code that crashes on purpose keeps its ranges: the contradiction is not followed up.
    fn learn_if_possible(&mut self, state: State, value: Value, range: &WrappedRange) -> State {
        Some(self.learn(state, value, range)).filter(|state| state.is_reachable()).unwrap_or(state)
    }

    fn visit_edges(&mut self, block: BlockId, state: State) {
        let terminator = self.body.terminator(block);
        let slots = self.body.insts[terminator].targets.indices();
        let (operands, targets) = (self.body.operands(terminator), self.body.targets(terminator));
        self.ranges.edges[slots.clone()].fill(state);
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
            // Branching on `undef` is undefined behaviour, but people write it to mean "either way".
            Value::Inst(inst) if self.influenced_by_undef[inst.index()] => {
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
