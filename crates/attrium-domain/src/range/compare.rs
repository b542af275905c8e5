//! Comparisons and overflow tests on ranges, and what their outcomes say about the operands.

use super::pieces::Cut;
use crate::{Int, NoWrap, Predicate, WrappedRange};

/// An operation of the `llvm.*.with.overflow` family.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Checked {
    Add,
    Sub,
    Mul,
}

impl WrappedRange {
    /// The result of `llvm.ucmp` or `llvm.scmp`, whose order is `less`.
    #[must_use]
    pub fn three_way(&self, less: Predicate, right: &Self, bits: u32) -> Self {
        let outcomes = [(less, -1), (Predicate::Eq, 0), (less.swapped(), 1)].into_iter();
        let possible =
            outcomes.filter(|&(predicate, _)| self.compare(predicate, right) != Some(false));
        Self::hull(bits, possible.map(|(_, result)| Self::constant(Int::from_i128(bits, result))))
    }

    /// All but zero, if this has no zero: what is left of it on the other side of an operation that maps zero to zero.
    pub fn zeroness(&self) -> Option<Self> {
        (!self.unsigned_min().is_zero()).then(|| Self::non_zero(self.bits()))
    }

    /// The values `x` for which `x predicate y` holds for some member `y` of `other`.
    pub fn allowed_by(predicate: Predicate, other: &Self) -> Self {
        let bits = other.bits();
        match predicate {
            _ if other.empty => other.clone(),
            Predicate::Eq => other.clone(),
            Predicate::Ne => other.as_constant().map_or_else(|| Self::full(bits), Self::excluding),
            Predicate::Ule => Self::inclusive(Int::zero(bits), other.unsigned_max()),
            Predicate::Uge => Self::inclusive(other.unsigned_min(), Int::all_ones(bits)),
            Predicate::Sle => Self::inclusive(Int::signed_min(bits), other.signed_max()),
            Predicate::Sge => Self::inclusive(other.signed_min(), Int::signed_max(bits)),
            Predicate::Ult => {
                Self::inclusive(other.unsigned_max(), Int::all_ones(bits)).complement()
            }
            Predicate::Ugt => Self::inclusive(Int::zero(bits), other.unsigned_min()).complement(),
            Predicate::Slt => {
                Self::inclusive(other.signed_max(), Int::signed_max(bits)).complement()
            }
            Predicate::Sgt => {
                Self::inclusive(Int::signed_min(bits), other.signed_min()).complement()
            }
        }
    }

    /// The outcome of the comparison, if it is the same for all members and there are some.
    pub fn compare(&self, predicate: Predicate, other: &Self) -> Option<bool> {
        let is_possible = |predicate| !self.is_disjoint(&Self::allowed_by(predicate, other));
        let may_hold = is_possible(predicate);
        (may_hold != is_possible(predicate.inverse())).then_some(may_hold)
    }

    pub fn checked(&self, operation: Checked, other: &Self, flags: NoWrap) -> Self {
        match operation {
            Checked::Add => self.add(other, flags),
            Checked::Sub => self.sub(other, flags),
            Checked::Mul => self.mul(other, flags),
        }
    }

    /// Whether the operation overflows, if that is the same for all members and there are some.
    pub fn overflows(&self, operation: Checked, signed: bool, other: &Self) -> Option<bool> {
        if self.empty || other.empty {
            return None;
        }
        let (flags, cut) =
            if signed { (NoWrap::SIGNED, Cut::Signed) } else { (NoWrap::UNSIGNED, Cut::Unsigned) };
        if self.checked(operation, other, flags).empty {
            return Some(true);
        }
        // For a fixed left operand the safe right ones form an interval, so its ends decide.
        let is_safe = |right| Self::safe_for(operation, signed, right).contains_range(self);
        other.pieces(cut).iter().all(|(low, high)| is_safe(low) && is_safe(high)).then_some(false)
    }

    /// Exactly the left operands for which the operation does not overflow.
    pub fn safe_for(operation: Checked, signed: bool, right: &Int) -> Self {
        let bits = right.bits();
        let (min, max) = if signed {
            (Int::signed_min(bits), Int::signed_max(bits))
        } else {
            (Int::zero(bits), Int::all_ones(bits))
        };
        let negative = signed && right.is_negative();
        let bounds = match operation {
            Checked::Add if negative => Some((min.sub(right), max)),
            Checked::Add => Some((min, max.sub(right))),
            Checked::Sub if negative => Some((min, max.add(right))),
            Checked::Sub => Some((min.add(right), max)),
            Checked::Mul if !signed => max.udiv(right).map(|high| (min, high)),
            Checked::Mul if right.is_all_ones() => Some((max.neg(), max)),
            Checked::Mul if negative => max.sdiv(right).zip(min.sdiv(right)),
            Checked::Mul => min.sdiv(right).zip(max.sdiv(right)),
        };
        bounds.map_or_else(|| Self::full(bits), |(low, high)| Self::inclusive(low, high))
    }

    /// A range that holds both, in which each bound that `next` has passed moves on to the next
    /// end of the signed or unsigned order. A bound can move only a few times, so loops settle.
    #[must_use]
    pub fn widen(&self, next: &Self) -> Self {
        let joined = self.union(next);
        if self.empty || joined == *self || joined.is_full() {
            return joined;
        }
        let bits = self.bits();
        let below = match (joined.first == self.first, joined.first.is_negative()) {
            (true, _) => joined.first.clone(),
            (false, true) => Int::signed_min(bits),
            (false, false) => Int::zero(bits),
        };
        let above = match (joined.last == self.last, joined.last.is_negative()) {
            (true, _) => joined.last.clone(),
            (false, true) => Int::all_ones(bits),
            (false, false) => Int::signed_max(bits),
        };
        let widened = Self::inclusive(below, above);
        if widened.contains_range(&joined) { widened } else { Self::full(bits) }
    }
}
