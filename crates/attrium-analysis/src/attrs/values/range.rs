//! `range`: from constants, attributes and arithmetic, and from comparisons with a constant on the way.

use attrium_domain::WrappedRange;
use attrium_ir::{BinaryOp, BlockId, Const, Op};

use super::{Found, MAX_STEPS, MAX_USES, Placed, Values, Walk};
use crate::ids::{InstId, Value};
use crate::liveness::LiveBody;
use crate::poison::is_never_undef;
use crate::ranges::intrinsic_range;

/// A `range` on a wider integer is not reported.
const MAX_BITS: u32 = 128;
/// How many operations deep one question goes.
const MAX_DEPTH: u32 = 5;

impl Values<'_> {
    /// It is never full.
    pub(super) fn range(&self, values: &[Placed]) -> Found<WrappedRange> {
        self.hull(values, MAX_DEPTH, &mut { MAX_STEPS })
    }

    fn hull(&self, values: &[Placed], depth: u32, steps: &mut usize) -> Found<WrappedRange> {
        let (live, body) = (self.live, self.live.body);
        let bits = body.type_of(values[0].0).int_bits().filter(|&bits| bits <= MAX_BITS);
        let bits = bits.ok_or(values[0])?;
        // Each value comes with the range that it must be in to be chosen.
        let mut walk = Walk::new(values.iter().map(|&placed| (placed, WrappedRange::full(bits))));
        let mut hull = WrappedRange::empty(bits);
        while let Some(item) = walk.pending.pop() {
            let (placed @ (value, at), limit) = &item;
            let found = match (*value, live.constant(*value)) {
                (_, Some(constant)) => WrappedRange::constant(constant.clone()).intersect(limit),
                (Value::Const(_), _) if body.as_const(*value) == Some(&Const::Poison) => continue,
                (Value::Const(_), _) => limit.clone(),
                _ if !walk.is_new(&item, *placed)? => continue,
                _ => {
                    *steps = steps.checked_sub(1).ok_or(*placed)?;
                    let mut known = limit.intersect(&self.tested(*placed, bits));
                    if let Some(given) = self.given(*value).range.filter(|it| it.bits() == bits) {
                        known = known.intersect(&given);
                    }
                    match *value {
                        Value::Inst(inst) if self.choose(inst, *at, &known, &mut walk) => continue,
                        Value::Inst(inst) if depth > 0 => self
                            .computed((inst, *at), bits, depth - 1, steps)
                            .map_or(known.clone(), |it| it.intersect(&known)),
                        _ => known,
                    }
                }
            };
            hull = hull.union(&found);
            if hull.is_full() {
                return Err(*placed);
            }
        }
        Ok(hull)
    }

    /// Adds the values that `inst` picks from. False if it does anything else.
    fn choose(
        &self,
        inst: InstId,
        at: InstId,
        limit: &WrappedRange,
        walk: &mut Walk<(Placed, WrappedRange)>,
    ) -> bool {
        let (live, body) = (self.live, self.live.body);
        let within =
            |allowed: Option<WrappedRange>| allowed.map_or(limit.clone(), |it| it.intersect(limit));
        match body.insts[inst].op {
            Op::Phi => walk.pending.extend(live.incoming(inst).map(|(from, value)| {
                let allowed = self.allowed_on_edge(value, from, body.insts[inst].block);
                ((value, body.terminator(from)), within(allowed))
            })),
            Op::Select => walk.pending.extend(live.arms(inst).map(|(outcome, value)| {
                ((value, at), within(self.allowed_if(value, body.operands(inst)[0], outcome)))
            })),
            Op::Copy => walk.pending.push(((body.operands(inst)[0], at), limit.clone())),
            _ => return false,
        }
        true
    }

    fn computed(
        &self,
        (inst, at): (InstId, InstId),
        bits: u32,
        depth: u32,
        steps: &mut usize,
    ) -> Option<WrappedRange> {
        let LiveBody { prepared, body, .. } = self.live;
        let (data, operands) = (&body.insts[inst], body.operands(inst));
        let mut of = |value: Value| {
            let full =
                WrappedRange::full(body.type_of(value).int_bits().filter(|&it| it <= MAX_BITS)?);
            Some(self.hull(&[(value, at)], depth, steps).unwrap_or(full))
        };
        match data.op {
            Op::Cast(op) => op.range(data.flags, &of(operands[0])?, bits),
            // From any value, a flag only trims the ends of the type, which is of no use to anyone.
            Op::Binary(op @ (BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul | BinaryOp::Shl)) => {
                let mut bounded = |value| of(value).filter(|range| !range.is_full());
                op.range(data.flags, &bounded(operands[0])?, &bounded(operands[1])?)
            }
            Op::Binary(op) => op.range(data.flags, &of(operands[0])?, &of(operands[1])?),
            Op::Call(_) if let Some(operation) = prepared.arithmetic(inst) => {
                let arguments: Vec<_> = body.arguments(inst).iter().map(|&it| of(it)).collect();
                intrinsic_range(operation, bits, |index| arguments.get(index)?.as_ref())
            }
            _ => of(operands[self.live.call(inst)?.result.as_ref()?.returned? as usize]),
        }
    }

    /// What the branches on every path to `at` allow of `value`.
    fn tested(&self, (value, at): Placed, bits: u32) -> WrappedRange {
        let LiveBody { prepared, body, .. } = self.live;
        let users = |value| prepared.uses.of(value).iter().map(|used| used.user);
        let tests =
            users(value).take(MAX_USES).filter(|&it| matches!(body.insts[it].op, Op::ICmp(_)));
        let mut range = WrappedRange::full(bits);
        for branch in tests.flat_map(|test| users(Value::Inst(test)).take(2)) {
            let from = body.insts[branch].block;
            for &to in body.targets(branch).iter().filter(|_| body.insts[branch].op == Op::Branch) {
                if prepared.cfg.predecessors(to) == [from]
                    && prepared.dominators.dominates(to, body.insts[at].block)
                    && let Some(allowed) = self.allowed_on_edge(value, from, to)
                {
                    range = range.intersect(&allowed);
                }
            }
        }
        range
    }

    fn allowed_on_edge(&self, value: Value, from: BlockId, to: BlockId) -> Option<WrappedRange> {
        let (body, branch) = (self.live.body, self.live.body.terminator(from));
        match (body.insts[branch].op, body.targets(branch)) {
            (Op::Branch, &[yes, no]) if yes != no => {
                self.allowed_if(value, body.operands(branch)[0], to == yes)
            }
            _ => None,
        }
    }

    /// `None` unless `condition` compares `value` with a constant.
    fn allowed_if(&self, value: Value, condition: Value, outcome: bool) -> Option<WrappedRange> {
        let LiveBody { prepared, body, .. } = self.live;
        let (predicate, other) = match body.definition(condition)? {
            (Op::ICmp(predicate), &[left, right]) if left == value => (predicate, right),
            (Op::ICmp(predicate), &[left, right]) if right == value => (predicate.swapped(), left),
            _ => return None,
        };
        let predicate = if outcome { predicate } else { predicate.inverse() };
        let bound = WrappedRange::constant(body.as_int(other)?.clone());
        // An undefined value may pass the test and still be anything.
        let is_stable = is_never_undef(prepared, value) || self.given(value).is_defined;
        (is_stable && !prepared.has_hidden_edges)
            .then(|| WrappedRange::allowed_by(predicate, &bound))
    }
}
