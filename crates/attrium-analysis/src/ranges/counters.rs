//! Loop phis that step by a constant: where widening should stop, and which values they skip.

use attrium_domain::{Int, Predicate, WrappedRange};
use attrium_ir::{BinaryOp, Op};

use super::solver::Solver;
use super::transfer::MAX_DEPENDENTS;
use crate::ids::{InstId, Value};

/// How many inputs of a phi are looked at.
const MAX_INPUTS: usize = 4;

impl Solver<'_> {
    /// The first few values that come to `phi` along back edges.
    fn back_values(&self, phi: InstId) -> impl Iterator<Item = Value> {
        let header = self.body.insts[phi].block;
        let inputs = self
            .body
            .incoming(phi)
            .filter(move |&(from, _)| self.function.dominators.dominates(header, from));
        inputs.take(MAX_INPUTS).map(|(_, value)| self.ranges.root(value))
    }

    /// The instruction that `value` is, and its constant, if it adds that to `phi` or subtracts it.
    fn as_step(&self, phi: InstId, value: Value) -> Option<(InstId, &Int)> {
        let Value::Inst(inst) = self.ranges.root(value) else { return None };
        match (self.body.insts[inst].op, self.body.operands(inst)) {
            (Op::Binary(BinaryOp::Add | BinaryOp::Sub), &[counter, step])
                if self.ranges.root(counter) == Value::Inst(phi) =>
            {
                Some((inst, self.body.as_int(step)?))
            }
            _ => None,
        }
    }

    fn is_addition(&self, inst: InstId) -> bool {
        self.body.insts[inst].op == Op::Binary(BinaryOp::Add)
    }

    /// If `phi` is a counter, where one step takes it from `range`.
    pub fn stepped(&self, phi: InstId, range: &WrappedRange) -> Option<WrappedRange> {
        let (inst, step) = self.back_values(phi).find_map(|value| self.as_step(phi, value))?;
        let (step, flags) =
            (WrappedRange::constant(step.clone()), self.body.insts[inst].flags.no_wrap());
        Some(if self.is_addition(inst) { range.add(&step, flags) } else { range.sub(&step, flags) })
    }

    /// The start and the step of a phi whose every input is one constant, or the phi plus another.
    fn progression(&self, phi: InstId) -> Option<(&Int, Int)> {
        let (mut start, mut step) = (None, None);
        for &input in Some(self.body.operands(phi)).filter(|inputs| inputs.len() <= MAX_INPUTS)? {
            let agrees = match self.body.as_int(input) {
                Some(value) => *start.get_or_insert(value) == value,
                None => {
                    let (inst, amount) = self.as_step(phi, input)?;
                    let amount = if self.is_addition(inst) { amount.clone() } else { amount.neg() };
                    *step.get_or_insert_with(|| amount.clone()) == amount
                }
            };
            agrees.then_some(())?;
        }
        start.zip(step)
    }

    /// Cuts the far end of `range`, which bounds the next values of `phi`, back to a whole number of
    /// steps from its start. That is sound by induction while no step from `assumed`, which bounds its
    /// present values, can go right round the circle.
    pub fn whole_steps(
        &self,
        phi: InstId,
        assumed: &WrappedRange,
        range: WrappedRange,
    ) -> WrappedRange {
        let cut = || {
            let (start, step) = self.progression(phi)?;
            let is_falling = step.is_negative();
            let starts_there = |range: &WrappedRange| {
                !range.is_empty() && start == if is_falling { range.last() } else { range.first() }
            };
            if !starts_there(assumed)
                || !starts_there(&range)
                || assumed.extent().uadd_overflows(&step.abs())
            {
                return None;
            }
            let distance = range.extent().sub(&range.extent().urem(&step.abs())?);
            Some(if is_falling {
                WrappedRange::inclusive(start.sub(&distance), start.clone())
            } else {
                WrappedRange::inclusive(start.clone(), start.add(&distance))
            })
        };
        cut().unwrap_or(range)
    }

    /// Widens, but at first only as far as a test of the loop would let `phi` go. Narrowing cannot find
    /// that bound later when the test is `!=`, or when the widened counter wraps.
    pub fn widen_to_test(
        &self,
        phi: InstId,
        old: &WrappedRange,
        new: &WrappedRange,
    ) -> WrappedRange {
        let (joined, widened) = (old.union(new), old.widen(new));
        if old.is_empty() || joined.is_full() {
            return widened;
        }
        let is_rising = joined.first() == old.first();
        let tested =
            self.back_values(phi).map(|value| (value, false)).chain([(Value::Inst(phi), true)]);
        let mut candidates = Vec::new();
        for (value, steps_after_test) in tested {
            for (predicate, limit) in self.tests_of(value) {
                let fallback = || {
                    farthest_limit(predicate, old.bits(), is_rising).filter(|_| !steps_after_test)
                };
                let Some(mut end) = limit.cloned().or_else(fallback) else { continue };
                let back = if is_rising { Int::predecessor } else { Int::successor };
                if !passes_at_limit(predicate, is_rising) {
                    end = back(&end);
                }
                let reached = match (is_rising, steps_after_test) {
                    (true, false) => WrappedRange::inclusive(joined.first().clone(), end),
                    (true, true) => {
                        WrappedRange::inclusive(joined.first().clone(), end.successor())
                    }
                    (false, false) => WrappedRange::inclusive(end, joined.last().clone()),
                    (false, true) => {
                        WrappedRange::inclusive(end.predecessor(), joined.last().clone())
                    }
                };
                candidates.push((limit.is_some(), self.whole_steps(phi, old, reached)));
            }
        }
        candidates.retain(|(_, reached)| {
            reached.contains_range(&joined) && widened.contains_range(reached)
        });
        // Tests inside the body would each cost a round, so only the farthest constant is tried.
        let best = candidates
            .into_iter()
            .max_by(|a, b| a.0.cmp(&b.0).then_with(|| a.1.extent().unsigned_cmp(&b.1.extent())));
        best.map_or(widened, |(_, reached)| reached)
    }

    /// The first few comparisons of `value`, each with its other operand if that is a constant.
    fn tests_of(&self, value: Value) -> impl Iterator<Item = (Predicate, Option<&Int>)> {
        let users = self.ranges.key(value).map_or(&[][..], |key| self.dependents.get(key));
        users.iter().take(MAX_DEPENDENTS).filter_map(move |&user| {
            let (Op::ICmp(predicate), &[left, right]) =
                (self.body.insts[user].op, self.body.operands(user))
            else {
                return None;
            };
            match [left, right].map(|it| self.ranges.root(it) == value) {
                [true, _] => Some((predicate, self.body.as_int(right))),
                [_, is_right] => is_right.then(|| (predicate.swapped(), self.body.as_int(left))),
            }
        })
    }
}

/// The farthest that a variable can be, in the order that `predicate` compares in.
fn farthest_limit(predicate: Predicate, bits: u32, is_rising: bool) -> Option<Int> {
    let highest = if predicate.is_signed() { Int::signed_max(bits) } else { Int::all_ones(bits) };
    (!predicate.is_equality()).then(|| if is_rising { highest } else { highest.not() })
}

/// Whether the test has the same outcome at its limit as on the side that the counter comes from.
fn passes_at_limit(predicate: Predicate, is_rising: bool) -> bool {
    use Predicate::{Sgt, Sle, Ugt, Ule};
    !predicate.is_equality() && matches!(predicate, Sle | Sgt | Ule | Ugt) == is_rising
}
