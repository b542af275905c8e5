//! From the range of a result that is not poison, to ranges for its operands.

use attrium_domain::{Checked, Int, NoWrap, Predicate, WrappedRange};
use attrium_ir::{CastOp, InstFlags, Op};
use smallvec::SmallVec;

use super::solver::{Solver, truth};
use super::state::State;
use crate::ids::{InstId, Value};
use crate::symbols::intrinsics::Intrinsic;

type Range = WrappedRange;

impl Solver<'_> {
    /// `narrowed` is the part of `allowed` that the result can take. It is not empty.
    pub fn operand_bounds(
        &self,
        inst: InstId,
        state: State,
        allowed: &Range,
        narrowed: &Range,
    ) -> SmallVec<[(Value, Range); 2]> {
        let (data, mut operands) = (&self.body.insts[inst], self.body.operands(inst));
        let mut intrinsic = self.function.arithmetic(inst);
        if data.op == Op::ExtractValue
            && let Some((call, is_overflow_bit)) = self.checked_call(operands)
        {
            if is_overflow_bit {
                return [(Value::Inst(call), narrowed.clone())].into_iter().collect();
            }
            operands = self.body.operands(call);
            intrinsic = self.function.arithmetic(call);
        }
        let operand = |index: usize| {
            self.ranges.lookup(state, *operands.get(index)?).filter(|range| !range.is_empty())
        };
        let both = |bound: &dyn Fn(&Range) -> Option<Range>| {
            [operand(1).and_then(bound), operand(0).and_then(bound)]
        };
        let bounds = match (data.op, intrinsic.and_then(Intrinsic::checked)) {
            (Op::Binary(op), _) if let Some((left, right)) = operand(0).zip(operand(1)) => {
                op.operand_ranges(data.flags, [left, right], allowed, narrowed)
            }
            (Op::Cast(op), _) => {
                [operand(0).and_then(|source| self.cast_operand(inst, op, source, allowed)), None]
            }
            (Op::ExtractValue, Some((Checked::Add, _))) => {
                both(&|other| Some(allowed.sub(other, NoWrap::NONE)))
            }
            (Op::Call(_), Some((operation, signed))) => {
                let overflowed = *narrowed == truth(true);
                let [left, right] =
                    both(&|other| checked_operand(operation, signed, other, overflowed));
                [left, right.filter(|_| operation != Checked::Sub)]
            }
            (Op::Call(_), None)
                if let Some(operation) = intrinsic
                    && operand(0).is_some_and(|first| first.bits() == narrowed.bits()) =>
            {
                intrinsic_operands(operation, narrowed)
            }
            _ => [None, None],
        };
        operands
            .iter()
            .zip(bounds)
            .filter_map(|(&operand, bound)| Some((operand, bound?)))
            .collect()
    }

    fn cast_operand(
        &self,
        cast: InstId,
        op: CastOp,
        source: &Range,
        allowed: &Range,
    ) -> Option<Range> {
        let (bits, flags) = (source.bits(), self.body.insts[cast].flags);
        match op {
            CastOp::ZExt if flags.contains(InstFlags::NNEG) => {
                Some(allowed.trunc(bits, NoWrap::BOTH))
            }
            CastOp::ZExt => Some(allowed.trunc(bits, NoWrap::UNSIGNED)),
            CastOp::SExt => Some(allowed.trunc(bits, NoWrap::SIGNED)),
            // No two members of so short a range have the same low bits.
            CastOp::Trunc
                if flags.is_empty() && source.extent().active_bits() <= allowed.bits() =>
            {
                let distances = allowed.offset(&source.first().trunc(allowed.bits()).neg());
                Some(distances.zext(bits).offset(source.first()))
            }
            CastOp::Trunc => Some(allowed.before_trunc(bits, flags.no_wrap())),
            CastOp::PtrToInt | CastOp::IntToPtr => self.zeroness_across(cast, allowed, bits),
            _ => None,
        }
    }
}

/// The left operand of a checked operation, given the right one and the overflow bit.
fn checked_operand(
    operation: Checked,
    signed: bool,
    right: &Range,
    overflowed: bool,
) -> Option<Range> {
    match (right.as_constant(), overflowed) {
        (Some(right), true) => Some(Range::safe_for(operation, signed, right).complement()),
        (Some(right), false) => Some(Range::safe_for(operation, signed, right)),
        (None, false) if !signed => Some(Range::safe_for(operation, signed, &right.unsigned_min())),
        (None, _) => None,
    }
}

fn intrinsic_operands(operation: Intrinsic, result: &Range) -> [Option<Range>; 2] {
    let bits = result.bits();
    let both = |predicate| [(); 2].map(|()| Some(Range::allowed_by(predicate, result)));
    let count = |value: Int| value.to_shift_amount().unwrap_or(bits);
    match operation {
        Intrinsic::UMin => both(Predicate::Uge),
        Intrinsic::UMax | Intrinsic::UAddSat => both(Predicate::Ule),
        Intrinsic::SMin => both(Predicate::Sge),
        Intrinsic::SMax => both(Predicate::Sle),
        Intrinsic::USubSat => [Some(Range::allowed_by(Predicate::Uge, result)), None],
        Intrinsic::Abs => [Some(result.union(&result.neg())), None],
        Intrinsic::Ctpop => {
            let (least, most) = (count(result.unsigned_min()), count(result.unsigned_max()));
            [
                Some(Range::inclusive(
                    Int::low_ones(bits, least),
                    Int::low_ones(bits, bits - most).not(),
                )),
                None,
            ]
        }
        Intrinsic::Ctlz => {
            let (least, most) = (count(result.unsigned_min()), count(result.unsigned_max()));
            [
                Some(Range::inclusive(
                    Int::signed_min(bits).lshr(most),
                    Int::all_ones(bits).lshr(least),
                )),
                None,
            ]
        }
        Intrinsic::Bswap | Intrinsic::BitReverse => [result.zeroness(), None],
        _ => [None, None],
    }
}
