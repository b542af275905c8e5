//! Known bits, carried forwards over solved ranges. Ranges give high bits, and bits narrow ranges.

use attrium_domain::{KnownBits, WrappedRange};
use attrium_ir::{BinaryOp, Op};
use rustc_hash::FxHashMap;

use super::arguments::PassedRanges;
use super::guards::{Guards, Known, Place};
use super::lemmas::{Basis, Bound, Premise};
use super::solution::{MAX_BITS, Ranges};
use super::solver::truth;
use super::state::State;
use crate::ids::{Body, InstId, Value};
use crate::prepare::prepared::Prepared;

/// How many inputs of a phi are looked at.
const MAX_INPUTS: usize = 16;

struct Pass<'a> {
    function: &'a Prepared,
    body: &'a Body,
    ranges: &'a Ranges,
    guards: &'a Guards,
    passed: &'a PassedRanges,
    /// The bits of each instruction at its definition, where its range does not show them all.
    known: FxHashMap<InstId, KnownBits>,
    /// The guards that the current instruction has used.
    premises: Vec<Premise>,
}

/// The instructions whose bits say much more than their ranges.
pub(super) fn bounds(
    function: &Prepared,
    ranges: &Ranges,
    guards: &Guards,
    passed: &PassedRanges,
) -> Vec<(InstId, Bound)> {
    let body = &*function.body;
    let mut pass = Pass {
        function,
        body,
        ranges,
        guards,
        passed,
        known: FxHashMap::default(),
        premises: Vec::new(),
    };
    let insts = function.cfg.reverse_post_order().iter().flat_map(|&block| body.block_insts(block));
    let narrowed = |inst| {
        let range = pass.narrowed(inst)?;
        Some((inst, Bound { range, basis: Basis::Bits(std::mem::take(&mut pass.premises)) }))
    };
    insts.filter_map(narrowed).collect()
}

impl Pass<'_> {
    fn narrowed(&mut self, inst: InstId) -> Option<WrappedRange> {
        let (data, operands) = (&self.body.insts[inst], self.body.operands(inst));
        let is_of_use = match data.op {
            _ if data.ty.int_bits().is_none_or(|bits| bits > MAX_BITS)
                || !self.ranges.before[inst].is_reachable() =>
            {
                false
            }
            Op::Binary(
                BinaryOp::And | BinaryOp::Or | BinaryOp::Xor | BinaryOp::Mul | BinaryOp::Shl,
            )
            | Op::Phi
            | Op::Select => true,
            Op::Binary(_) | Op::Cast(_) | Op::ICmp(_) => {
                operands.iter().any(|&it| self.has_own_bits(it))
            }
            _ => false,
        };
        let range = is_of_use.then(|| self.ranges.lookup(State::INITIAL, Value::Inst(inst)))??;
        if range.is_empty()
            || range.as_constant().is_some()
            || self.ranges.root(Value::Inst(inst)) != Value::Inst(inst)
        {
            return None;
        }
        self.premises.clear();
        let (place, shown) =
            (self.guards.before(self.body, self.ranges, inst), KnownBits::of_range(range));
        let bits = match data.op {
            Op::Binary(op) => {
                op.on_known_bits()?(&self.at(operands[0], place)?, &self.at(operands[1], place)?)
            }
            Op::Cast(op) => op.on_known_bits(&self.at(operands[0], place)?, range.bits())?,
            Op::Select => self.at(operands[1], place)?.join(&self.at(operands[2], place)?),
            Op::Phi => self.of_phi(inst)?,
            Op::ICmp(predicate) => {
                let (left, right) = (self.at(operands[0], place)?, self.at(operands[1], place)?);
                if predicate.is_equality() && left.differs_from(&right) {
                    return Some(truth(!predicate.holds_when_equal()));
                }
                let narrow = |bits: &KnownBits, value| {
                    Some(bits.narrow(self.ranges.lookup(place.state, value)?))
                };
                return narrow(&left, operands[0])?
                    .compare(predicate, &narrow(&right, operands[1])?)
                    .map(truth);
            }
            _ => return None,
        };
        let bits = Some(bits.meet(&shown)).filter(|bits| *bits != shown)?;
        let narrowed = bits.narrow(range);
        self.known.insert(inst, bits);
        let loses_zero = range.unsigned_min().is_zero() && !narrowed.unsigned_min().is_zero();
        (!narrowed.is_empty()
            && (loses_zero
                || narrowed.extent().ule(&range.extent().lshr(1.min(range.bits() - 1)))
                    && narrowed != *range))
            .then_some(narrowed)
    }

    fn has_own_bits(&self, value: Value) -> bool {
        let value = self.ranges.canonical(self.body, value);
        self.own_bits(value).is_some() || self.guards.has_bits_of(value)
    }

    fn own_bits(&self, value: Value) -> Option<&KnownBits> {
        match value {
            Value::Inst(inst) => self.known.get(&inst),
            Value::Param(index) => self
                .passed
                .bits(index)
                .filter(|it| Some(it.bits()) == self.body.type_of(value).int_bits()),
            Value::Const(_) => None,
        }
    }

    fn at(&mut self, value: Value, place: Place) -> Option<KnownBits> {
        self.body.type_of(value).int_bits()?;
        let (mut bits, value) = (
            KnownBits::of_range(self.ranges.lookup(place.state, value)?),
            self.ranges.canonical(self.body, value),
        );
        if let Some(own) = self.own_bits(value) {
            bits = bits.meet(own);
        }
        for (_, guard) in
            self.guards.along(place.chain).take_while(|_| self.guards.has_bits_of(value))
        {
            if let Known::Bits(subject, tested) = &guard.known
                && *subject == value
            {
                bits = bits.meet(tested);
                self.premises.push(guard.premise);
            }
        }
        Some(bits)
    }

    /// A step round a loop keeps the bits below its own lowest.
    fn of_phi(&mut self, phi: InstId) -> Option<KnownBits> {
        let (body, block) = (self.body, self.body.insts[phi].block);
        let (mut common, mut kept) = (None::<KnownBits>, body.insts[phi].ty.int_bits()?);
        for &edge in
            Some(self.ranges.edges_into(block)).filter(|edges| edges.len() <= MAX_INPUTS)?
        {
            let input = body.incoming(phi).find(|&(from, _)| from == edge.from)?.1;
            let place = self.guards.on(body, self.ranges, edge);
            if self.function.cfg.is_retreating(edge.from, block) {
                let (Op::Binary(BinaryOp::Add | BinaryOp::Sub), &[counter, step]) =
                    body.definition(input)?
                else {
                    return None;
                };
                (counter == Value::Inst(phi)).then_some(())?;
                kept = kept.min(body.as_int(step)?.trailing_zeros());
            } else if place.state.is_reachable() {
                let bits = Some(self.at(input, place)?).filter(|bits| !bits.is_unknown())?;
                common = Some(common.map_or(bits.clone(), |common| common.join(&bits)));
            }
        }
        Some(common?.lowest(kept))
    }
}
