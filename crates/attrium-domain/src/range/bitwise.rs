//! Bitwise operations, shifts, bit counts and casts of ranges.

use super::pieces::{Cut, Interval};
use crate::{Int, NoWrap, WrappedRange};

/// All the bits up to the highest set bit of `value`.
fn smear(value: &Int) -> Int {
    Int::low_ones(value.bits(), value.active_bits())
}

/// The bits that differ somewhere among the members of an unsigned interval.
fn varying((low, high): &Interval) -> Int {
    smear(&low.xor(high))
}

fn inverted((low, high): &Interval) -> Interval {
    (high.not(), low.not())
}

/// The exact bounds of `x | y`.
fn or_bounds(left: &Interval, right: &Interval) -> Interval {
    let ((a, b), (c, d)) = (left, right);
    // Raising one operand to a bit that the other has anyway clears all its lower bits for free.
    let left_gain = smear(&a.not().and(c).and(&varying(left)));
    let right_gain = smear(&c.not().and(a).and(&varying(right)));
    let low = if right_gain.ule(&left_gain) {
        a.and(&left_gain.not()).or(c)
    } else {
        c.and(&right_gain.not()).or(a)
    };
    // Where both maxima have a bit, one of them can trade it for all the lower bits.
    let spare = b.and(d).and(&varying(left).or(&varying(right)));
    (low, b.or(d).or(&smear(&spare)))
}

fn and_bounds(left: &Interval, right: &Interval) -> Interval {
    inverted(&or_bounds(&inverted(left), &inverted(right)))
}

fn xor_bounds(left: &Interval, right: &Interval) -> Interval {
    let (only_left, only_right) =
        (and_bounds(left, &inverted(right)), and_bounds(&inverted(left), right));
    let zero = Int::zero(left.0.bits());
    (
        only_left.0.or(&only_right.0),
        or_bounds(&(zero.clone(), only_left.1), &(zero, only_right.1)).1,
    )
}

impl WrappedRange {
    fn bitwise(&self, other: &Self, bounds: fn(&Interval, &Interval) -> Interval) -> Self {
        if self.is_full() && other.is_full() {
            return self.clone();
        }
        self.map_pairs(other, Cut::Both, |left, right| {
            let (low, high) = bounds(left, right);
            Some(Self::inclusive(low, high))
        })
    }

    #[must_use]
    pub fn and(&self, other: &Self) -> Self {
        match other.as_constant() {
            // By far the commonest case: a test of flags.
            Some(mask) if self.is_full() && !mask.is_negative() => {
                Self::inclusive(Int::zero(self.bits()), mask.clone())
            }
            _ => self.bitwise(other, and_bounds),
        }
    }

    /// Operands that share no bit add up without any carry.
    #[must_use]
    pub fn or(&self, other: &Self, disjoint: bool) -> Self {
        let any = self.bitwise(other, or_bounds);
        if disjoint { any.intersect(&self.add(other, NoWrap::BOTH)) } else { any }
    }

    #[must_use]
    pub fn xor(&self, other: &Self) -> Self {
        self.bitwise(other, xor_bounds)
    }

    /// The hull of `shift` over each piece and each run of amounts below the width.
    fn shifted(&self, amounts: &Self, shift: impl Fn(&Interval, u32, u32) -> Option<Self>) -> Self {
        self.map_pairs(amounts, Cut::Both, |piece, (least, most)| {
            shift(
                piece,
                least.to_shift_amount()?,
                most.to_shift_amount().unwrap_or(self.bits() - 1),
            )
        })
    }

    #[must_use]
    pub fn shl(&self, amounts: &Self, flags: NoWrap) -> Self {
        let bits = self.bits();
        self.shifted(amounts, |(a, b), least, mut most| {
            let negative = a.is_negative();
            let (near, far) = if negative { (b, a) } else { (a, b) };
            // The member nearest to zero tolerates the longest shift.
            if flags.unsigned {
                most = most.min(a.leading_zeros());
            }
            if flags.signed {
                most = most.min(near.sign_bits() - 1);
            }
            if most < least {
                return None;
            }
            let aligned = |value: Int| value.lshr(least).shl(least);
            Some(if flags.signed && negative {
                Self::inclusive(far.sshl_sat(most), near.shl(least))
            } else if flags.signed {
                Self::inclusive(a.shl(least), aligned(b.sshl_sat(most)))
            } else if flags.unsigned || most <= b.leading_zeros() {
                Self::inclusive(a.shl(least), aligned(b.ushl_sat(most)))
            } else if least == most && least <= b.sub(a).leading_zeros() {
                Self::inclusive(a.shl(least), b.shl(least))
            } else if negative && most <= a.leading_ones() {
                Self::inclusive(a.shl(most), b.shl(least))
            } else if a == b && a.is_power_of_two() {
                Self::inclusive(Int::zero(bits), Int::signed_min(bits))
            } else {
                let zeros = least + if a == b { a.trailing_zeros() } else { 0 };
                Self::inclusive(Int::zero(bits), Int::all_ones(bits).shl(zeros))
            })
        })
    }

    /// An exact shift drops no set bit, so it rounds nothing down and leaves no new zero.
    fn shifted_right(&self, amounts: &Self, exact: bool, shift: fn(&Int, u32) -> Int) -> Self {
        self.shifted(amounts, |(a, b), least, most| {
            let lowest = |amount| {
                let low = shift(a, amount);
                let rounded = exact && a.trailing_zeros() < amount;
                if rounded { (low != shift(b, amount)).then(|| low.successor()) } else { Some(low) }
            };
            let (nearest, farthest) = (lowest(least)?, shift(b, most));
            Some(if shift(a, 1).is_negative() {
                Self::inclusive(nearest, farthest)
            } else {
                let floor = Int::new(a.bits(), (exact && !a.is_zero()).into());
                Self::inclusive(
                    lowest(most).unwrap_or(shift(a, most).umax(&floor)),
                    shift(b, least),
                )
            })
        })
    }

    #[must_use]
    pub fn lshr(&self, amounts: &Self, exact: bool) -> Self {
        self.shifted_right(amounts, exact, Int::lshr)
    }

    #[must_use]
    pub fn ashr(&self, amounts: &Self, exact: bool) -> Self {
        self.shifted_right(amounts, exact, Int::ashr)
    }

    #[must_use]
    pub fn ushl_sat(&self, amounts: &Self) -> Self {
        self.shifted(amounts, |(a, b), least, most| {
            Some(Self::inclusive(a.ushl_sat(least), b.ushl_sat(most)))
        })
    }

    #[must_use]
    pub fn sshl_sat(&self, amounts: &Self) -> Self {
        self.shifted(amounts, |(a, b), least, most| {
            let (for_low, for_high) = if a.is_negative() { (most, least) } else { (least, most) };
            Some(Self::inclusive(a.sshl_sat(for_low), b.sshl_sat(for_high)))
        })
    }

    fn counted(&self, zero_is_poison: bool, count: impl Fn(&Interval) -> (u32, u32)) -> Self {
        let bits = self.bits();
        self.map_pieces(Cut::Unsigned, bits, |(low, high)| {
            if zero_is_poison && high.is_zero() {
                return Self::empty(bits);
            }
            let low = low.umax(&Int::new(bits, zero_is_poison.into()));
            let (least, most) = count(&(low, high.clone()));
            Self::inclusive(Int::new(bits, least.into()), Int::new(bits, most.into()))
        })
    }

    /// `llvm.ctlz`.
    #[must_use]
    pub fn leading_zeros(&self, zero_is_poison: bool) -> Self {
        self.counted(zero_is_poison, |(low, high)| (high.leading_zeros(), low.leading_zeros()))
    }

    /// `llvm.cttz`.
    #[must_use]
    pub fn trailing_zeros(&self, zero_is_poison: bool) -> Self {
        self.counted(zero_is_poison, |(low, high)| match low.xor(high).active_bits() {
            0 => (low.trailing_zeros(), low.trailing_zeros()),
            varying => (0, low.trailing_zeros().max(varying - 1)),
        })
    }

    /// Moving bits about keeps a constant constant, and a set bit set.
    pub fn permuted(&self, permute: fn(&Int) -> Int) -> Option<Self> {
        self.as_constant().map(permute).map(Self::constant).or_else(|| self.zeroness())
    }

    /// A funnel shift by a constant, with `self` as the high half.
    pub fn funnel(&self, low: &Self, amount: &Self, leftwards: bool) -> Option<Self> {
        let bits = self.bits();
        let amount = (amount.as_constant()?.to_u128()? % u128::from(bits)) as u32;
        if amount == 0 {
            return Some(if leftwards { self } else { low }.clone());
        }
        let up = if leftwards { amount } else { bits - amount };
        let by = |amount: u32| Self::constant(Int::new(bits, amount.into()));
        Some(self.shl(&by(up), NoWrap::NONE).or(&low.lshr(&by(bits - up), false), true))
    }

    /// `llvm.ctpop`.
    #[must_use]
    pub fn count_ones(&self) -> Self {
        self.counted(false, |piece @ (low, high)| {
            let tail = varying(piece);
            let fixed = low.and(&tail.not()).count_ones();
            let least = fixed + u32::from(!low.and(&tail).is_zero());
            (least, fixed + tail.count_ones() - u32::from(high.and(&tail) != tail))
        })
    }

    #[must_use]
    pub fn zext(&self, bits: u32) -> Self {
        self.map_pieces(Cut::Unsigned, bits, |(low, high)| {
            Self::inclusive(low.zext(bits), high.zext(bits))
        })
    }

    #[must_use]
    pub fn sext(&self, bits: u32) -> Self {
        self.map_pieces(Cut::Signed, bits, |(low, high)| {
            Self::inclusive(low.sext(bits), high.sext(bits))
        })
    }

    #[must_use]
    pub fn trunc(&self, bits: u32, flags: NoWrap) -> Self {
        if flags != NoWrap::NONE && bits < self.bits() {
            let fitting = Self::full(bits).before_trunc(self.bits(), flags);
            return self.map_pieces(Cut::Both, bits, |(low, high)| {
                Self::inclusive(low.clone(), high.clone())
                    .intersect(&fitting)
                    .trunc(bits, NoWrap::NONE)
            });
        }
        if self.empty {
            Self::empty(bits)
        } else if self.extent().active_bits() > bits {
            Self::full(bits)
        } else {
            Self::inclusive(self.first.trunc(bits), self.last.trunc(bits))
        }
    }

    /// The values of width `bits` that a `trunc` with `flags` may turn into a member.
    #[must_use]
    pub fn before_trunc(&self, bits: u32, flags: NoWrap) -> Self {
        match (flags.unsigned, flags.signed) {
            (true, true) => self.intersect(&Self::non_negative(self.bits())).zext(bits),
            (true, false) => self.zext(bits),
            (false, true) => self.sext(bits),
            (false, false) if self.empty => Self::empty(bits),
            // The dropped bits are free, which leaves only the two ends of the circle.
            (false, false) => {
                let high_bits = Int::low_ones(bits, self.bits()).not();
                Self::inclusive(
                    self.unsigned_min().zext(bits),
                    self.unsigned_max().zext(bits).or(&high_bits),
                )
            }
        }
    }
}
