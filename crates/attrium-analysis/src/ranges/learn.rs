//! What follows once a value is known to be in a range: backwards for its operands, and forwards for
//! what was computed from them.
//!
//! The value is known not to be poison, since it decided a branch or the like, and then neither are
//! the operands that it needed. Nor can `undef` have influenced it, for a branch on `undef` is undefined
//! behaviour: so what is learned holds for every choice that an `undef` operand allows.

use attrium_domain::{Int, Predicate, WrappedRange};
use attrium_ir::{BinaryOp, Index, InstFlags, Op};

use super::lemmas::Relation;
use super::solution::{Point, is_available};
use super::solver::{Solver, truth};
use super::state::{Fact, State};
use super::transfer::MAX_DEPENDENTS;
use crate::ids::{InstId, Value};
use crate::poison::is_never_undef_or_poison;

/// How many values one condition may look at, which also bounds the depth of the recursion.
const FUEL: u32 = 64;
/// The same once a function has taken far more steps than its size calls for, as when each of its conditions
/// narrows a long chain of values.
const LOW_FUEL: u32 = 6;
/// The same once its states take much memory: a comparison and its two operands.
const LEAST_FUEL: u32 = 3;
const USUAL_STEPS_PER_INST: u64 = 16;
const USUAL_STEPS: u64 = 50_000;
/// How many instructions deep a new fact is carried forwards.
const FORWARD_DEPTH: u32 = 5;
const MAX_PHI_INPUTS: usize = 8;

impl Solver<'_> {
    /// `state`, given that `value` is in `allowed` and is not poison.
    pub fn learn(&mut self, state: State, value: Value, allowed: &WrappedRange) -> State {
        let usual_steps = USUAL_STEPS + USUAL_STEPS_PER_INST * self.body.insts.len() as u64;
        let fuel = match self.ranges.store.work > usual_steps {
            _ if self.ranges.store.is_large() => LEAST_FUEL,
            true => LOW_FUEL,
            false => FUEL,
        };
        self.fuel = if self.may_resume_stale { 0 } else { fuel };
        self.constrain(state, value, allowed)
    }

    pub fn constrain(&mut self, state: State, value: Value, allowed: &WrappedRange) -> State {
        if !state.is_reachable() || self.fuel == 0 {
            return state;
        }
        let Some(current) = self.ranges.lookup(state, value) else { return state };
        // A comparison that was decided by other means still has something to tell the ranges.
        let is_told = || matches!(value, Value::Inst(it) if self.ranges.lemmas.bounds.contains_key(&it) && matches!(self.body.insts[it].op, Op::ICmp(_)));
        if allowed.contains_range(current)
            && (current.is_empty() || allowed.is_full() || !is_told())
        {
            return state;
        }
        let narrowed = current.intersect(allowed);
        if narrowed.is_empty() {
            return State::UNREACHABLE;
        }
        let value = self.ranges.root(value);
        let Some(key) = self.ranges.key(value) else { return state };
        self.fuel -= 1;
        let (mut state, is_news) = self.record(state, key, &narrowed, true);
        if let Value::Inst(inst) = value {
            state = self.constrain_operands(state, inst, allowed, &narrowed);
            if let Some(leader) = self.ranges.lemmas.leader(inst) {
                state = self.constrain(state, leader, allowed);
            }
        }
        for index in 0..self.ranges.lemmas.invariants.about(value).len() {
            let Relation { predicate, other, .. } =
                self.ranges.lemmas.invariants.about(value)[index];
            if let Some(key) =
                self.ranges.key(other).filter(|_| !self.body.type_of(other).is_pointer())
                && state.is_reachable()
                && is_available(self.function, other, self.point)
            {
                state = self
                    .record(
                        state,
                        key,
                        &WrappedRange::allowed_by(predicate.swapped(), &narrowed),
                        false,
                    )
                    .0;
            }
        }
        if is_news && state.is_reachable() {
            self.update_dependents(state, key, FORWARD_DEPTH)
        } else {
            state
        }
    }

    /// Intersects the range of a local with `range`, and says whether that narrowed it.
    fn record(
        &mut self,
        state: State,
        key: usize,
        range: &WrappedRange,
        is_no_poison: bool,
    ) -> (State, bool) {
        let previous = self.ranges.fact_by_key(state, key);
        let store = &mut self.ranges.store;
        let narrowed = store.fact(previous).range.intersect(range);
        if narrowed == store.fact(previous).range {
            return (state, false);
        }
        let fact = store.add(Fact {
            range: narrowed,
            cause: self.cause,
            previous,
            is_no_poison: is_no_poison || store.fact(previous).is_no_poison,
        });
        (store.set(state, key, fact), true)
    }

    /// A dependent may be poison, so an empty range here does not make the state unreachable.
    fn update_dependents(&mut self, mut state: State, key: usize, depth: u32) -> State {
        for index in 0..self.dependents.get(key).len().min(MAX_DEPENDENTS) {
            let user = self.dependents.get(key)[index];
            if self.fuel == 0 || !is_available(self.function, Value::Inst(user), self.point) {
                continue;
            }
            let user_key = self.ranges.param_count + user.index();
            if self
                .ranges
                .store
                .fact(self.ranges.fact_by_key(state, user_key))
                .range
                .as_constant()
                .is_some()
            {
                continue;
            }
            self.ranges.store.work += 1;
            let data = &self.body.insts[user];
            // Only the value that was learned about is known not to be poison, and so to survive `freeze`.
            let range = if data.op == Op::Freeze && depth == FORWARD_DEPTH && !data.ty.is_pointer()
            {
                self.ranges.lookup(state, self.body.operands(user)[0]).cloned()
            } else {
                match self
                    .ranges
                    .lemmas
                    .leader(user)
                    .filter(|&it| self.ranges.key(self.ranges.root(it)) == Some(key))
                {
                    Some(leader) => self.ranges.lookup(state, leader).cloned(),
                    None => self.evaluate(user, state),
                }
            };
            let Some(range) = range else { continue };
            let is_news;
            (state, is_news) = self.record(state, user_key, &range, false);
            if is_news && depth > 1 {
                self.fuel -= 1;
                state = self.update_dependents(state, user_key, depth - 1);
            }
        }
        state
    }

    fn either(&mut self, left: State, right: State) -> State {
        self.ranges.store.merge(left, left, right, &self.ranges.defined)
    }

    /// `narrowed` is the part of `allowed` that the result could take before. Both are given because
    /// their intersection may have lost a hole that an operand's range can show.
    fn constrain_operands(
        &mut self,
        state: State,
        inst: InstId,
        allowed: &WrappedRange,
        narrowed: &WrappedRange,
    ) -> State {
        let (data, operands) = (&self.body.insts[inst], self.body.operands(inst));
        let outcome = narrowed.as_constant().filter(|_| narrowed.bits() == 1).map(Int::is_one);
        match (data.op, outcome) {
            (Op::ICmp(predicate), Some(holds)) => {
                let predicate = if holds { predicate } else { predicate.inverse() };
                self.constrain_comparison(state, predicate, data.flags, [operands[0], operands[1]])
            }
            (Op::Binary(BinaryOp::And), Some(outcome @ false))
            | (Op::Binary(BinaryOp::Or), Some(outcome @ true)) => {
                let first = self.constrain(state, operands[0], &truth(outcome));
                let second = self.constrain(state, operands[1], &truth(outcome));
                self.either(first, second)
            }
            (Op::Select, _) => {
                let [first, second] =
                    [(true, operands[1]), (false, operands[2])].map(|(outcome, arm)| {
                        if self
                            .ranges
                            .lookup(state, arm)
                            .is_some_and(|range| range.is_disjoint(allowed))
                        {
                            return State::UNREACHABLE;
                        }
                        let chosen = self.constrain(state, operands[0], &truth(outcome));
                        self.constrain(chosen, arm, allowed)
                    });
                self.either(first, second)
            }
            (Op::Phi, _) => self.constrain_phi(state, inst, allowed),
            (Op::Copy, _) => self.constrain(state, operands[0], allowed),
            (Op::Freeze, _) if is_never_undef_or_poison(self.function, operands[0]) => {
                self.constrain(state, operands[0], allowed)
            }
            _ => {
                let bounds = self.operand_bounds(inst, state, allowed, narrowed);
                bounds
                    .iter()
                    .fold(state, |state, (operand, range)| self.constrain(state, *operand, range))
            }
        }
    }

    fn constrain_comparison(
        &mut self,
        mut state: State,
        predicate: Predicate,
        flags: InstFlags,
        [left, right]: [Value; 2],
    ) -> State {
        let is_pointer = self.body.type_of(left).is_pointer();
        for (value, predicate, other) in
            [(left, predicate, right), (right, predicate.swapped(), left)]
        {
            let Some(other) =
                state.is_reachable().then(|| self.ranges.lookup(state, other).cloned()).flatten()
            else {
                break;
            };
            if is_pointer {
                state = match predicate {
                    Predicate::Eq => self.constrain(state, value, &other),
                    Predicate::Ugt => self.constrain(state, value, &truth(true)),
                    Predicate::Ne if other == truth(false) => {
                        self.constrain(state, value, &truth(true))
                    }
                    _ => state,
                };
                continue;
            }
            let mut allowed = WrappedRange::allowed_by(predicate, &other);
            if flags.contains(InstFlags::SAMESIGN) {
                let non_negative = WrappedRange::non_negative(other.bits());
                let halves = [non_negative.complement(), non_negative];
                let by_sign = halves.map(|half| {
                    WrappedRange::allowed_by(predicate, &other.intersect(&half)).intersect(&half)
                });
                state = self.constrain(state, value, &allowed);
                allowed = by_sign[0].union(&by_sign[1]);
            }
            state = self.constrain(state, value, &allowed);
        }
        // The order of two variables bounds their difference even when it narrows neither.
        match (self.ranges.key(self.ranges.root(left)), self.ranges.key(right)) {
            (Some(key), Some(_)) if state.is_reachable() => {
                self.update_dependents(state, key, FORWARD_DEPTH)
            }
            _ => state,
        }
    }

    /// Control came along an edge whose input is in `allowed`, so what holds on all such edges holds
    /// here. This is how `a && b` is seen through before it is optimised.
    fn constrain_phi(&mut self, mut state: State, phi: InstId, allowed: &WrappedRange) -> State {
        let block = self.body.insts[phi].block;
        let count = self.body.operands(phi).len();
        if count > MAX_PHI_INPUTS
            || self.ranges.exceeded_budget
            || self.ranges.store.is_large()
            || count > 1 && !self.ranges.is_forward_merge(self.function, block)
        {
            return state;
        }
        let (point, mut merged) = (self.point, State::UNREACHABLE);
        for index in 0..count {
            let Some((from, input, on_edge)) = self.ranges.phi_inputs(self.body, phi).nth(index)
            else {
                break;
            };
            self.point = Point::Edge(from, block);
            let taken = self.constrain(on_edge, input, allowed);
            merged = self.either(merged, taken);
        }
        self.point = point;
        if !merged.is_reachable() {
            return merged;
        }
        for (key, fact) in
            self.ranges.store.difference(merged, self.ranges.entry_state(self.body, block))
        {
            self.ranges.store.work += 1;
            let value = self.ranges.roots[key];
            if is_available(self.function, value, Point::Entry(block)) {
                let Fact { range, is_no_poison, .. } = self.ranges.store.fact(fact);
                (state, _) = self.record(state, key, &range.clone(), *is_no_poison);
            }
        }
        state
    }
}
