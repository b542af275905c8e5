//! The operations on integers, as operations on ranges. All ignore results that are poison.

use attrium_domain::{Int, NoWrap, Predicate, WrappedRange as Range};

use crate::{BinaryOp, CastOp, InstFlags};

impl BinaryOp {
    /// `None` unless the operation is on integers.
    pub fn range(self, flags: InstFlags, left: &Range, right: &Range) -> Option<Range> {
        let (wrap, exact) = (flags.no_wrap(), flags.contains(InstFlags::EXACT));
        Some(match self {
            Self::Add => left.add(right, wrap),
            Self::Sub => left.sub(right, wrap),
            Self::Mul => left.mul(right, wrap),
            Self::UDiv => left.udiv(right, exact),
            Self::SDiv => left.sdiv(right, exact),
            Self::URem => left.urem(right),
            Self::SRem => left.srem(right),
            Self::Shl => left.shl(right, wrap),
            Self::LShr => left.lshr(right, exact),
            Self::AShr => left.ashr(right, exact),
            Self::And => left.and(right),
            Self::Or => left.or(right, flags.contains(InstFlags::DISJOINT)),
            Self::Xor => left.xor(right),
            Self::FAdd | Self::FSub | Self::FMul | Self::FDiv | Self::FRem => return None,
        })
    }

    /// Bounds on both operands, given that the result is in `allowed`. `narrowed` is the part of `allowed` that the
    /// result can take. No range is empty.
    pub fn operand_ranges(
        self,
        flags: InstFlags,
        [left, right]: [&Range; 2],
        allowed: &Range,
        narrowed: &Range,
    ) -> [Option<Range>; 2] {
        let (bits, wrap) = (left.bits(), flags.no_wrap());
        let amount = right.as_constant().and_then(Int::to_shift_amount);
        let both = |bound: &dyn Fn(&Range) -> Option<Range>| [bound(right), bound(left)];
        match (self, amount) {
            (Self::Add, _) => both(&|other| Some(allowed.sub(other, wrap))),
            (Self::Sub, _) => [Some(allowed.add(right, wrap)), Some(left.sub(allowed, wrap))],
            (Self::Xor, _) => both(&|other| other.as_constant().map(|_| allowed.xor(other))),
            (Self::And, _) => both(&|other| {
                other.as_constant().map_or_else(
                    || Some(Range::allowed_by(Predicate::Uge, narrowed)),
                    |mask| Some(masked(mask, allowed, narrowed)),
                )
            }),
            (Self::Or, _) if flags.contains(InstFlags::DISJOINT) => {
                both(&|other| Some(allowed.sub(other, NoWrap::BOTH)))
            }
            (Self::Or, _) => both(&|_| Some(Range::allowed_by(Predicate::Ule, narrowed))),
            (Self::Mul, _) => {
                both(&|other| match other.as_constant().filter(|factor| !factor.is_zero()) {
                    Some(_) if wrap.unsigned => Some(narrowed.udiv(other, true)),
                    Some(_) if wrap.signed => Some(narrowed.sdiv(other, true)),
                    _ => allowed.zeroness(),
                })
            }
            (Self::Shl, Some(_)) if wrap.unsigned => [Some(narrowed.lshr(right, true)), None],
            (Self::Shl, Some(_)) if wrap.signed => [Some(narrowed.ashr(right, true)), None],
            (Self::LShr | Self::AShr, Some(amount)) if amount > 0 => {
                let fitting = if self == Self::LShr { NoWrap::UNSIGNED } else { NoWrap::SIGNED };
                let top = allowed.trunc(bits - amount, fitting);
                let raised = |bound: &Int| bound.zext(bits).shl(amount);
                [
                    Some(Range::inclusive(
                        raised(top.first()),
                        raised(top.last()).or(&Int::low_ones(bits, amount)),
                    )),
                    None,
                ]
            }
            (Self::UDiv, _) => {
                let low = narrowed.unsigned_min().umul_sat(&right.unsigned_min());
                let high = narrowed
                    .unsigned_max()
                    .umul_sat(&right.unsigned_max())
                    .uadd_sat(&right.unsigned_max().predecessor());
                [low.ule(&high).then(|| Range::inclusive(low, high)), None]
            }
            (Self::URem | Self::LShr, _) => {
                [Some(Range::allowed_by(Predicate::Uge, narrowed)), None]
            }
            (Self::Shl | Self::AShr | Self::SDiv | Self::SRem, _) => [allowed.zeroness(), None],
            _ => [None, None],
        }
    }
}

impl CastOp {
    /// `None` unless the cast is between integers.
    pub fn range(self, flags: InstFlags, source: &Range, bits: u32) -> Option<Range> {
        match self {
            Self::Trunc => Some(source.trunc(bits, flags.no_wrap())),
            Self::ZExt if flags.contains(InstFlags::NNEG) => {
                Some(source.zext(bits).intersect(&Range::non_negative(source.bits()).zext(bits)))
            }
            Self::ZExt => Some(source.zext(bits)),
            Self::SExt => Some(source.sext(bits)),
            _ => None,
        }
    }
}

/// The values whose bits under `mask` can be in `allowed`.
fn masked(mask: &Int, allowed: &Range, narrowed: &Range) -> Range {
    let bounded =
        Range::inclusive(narrowed.unsigned_min(), narrowed.unsigned_max().uadd_sat(&mask.not()));
    match allowed
        .as_excluded()
        .filter(|excluded| excluded.and(mask) == *excluded && !mask.is_zero())
    {
        // The values that differ from the excluded one only below the mask are excluded with it.
        Some(excluded) => {
            let last = excluded.or(&Int::low_ones(mask.bits(), mask.trailing_zeros()));
            bounded.intersect(&Range::inclusive(excluded, last).complement())
        }
        None => bounded,
    }
}
