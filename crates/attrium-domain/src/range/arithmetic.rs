//! Addition, subtraction, multiplication and division of ranges.

use super::pieces::{Cut, Interval};
use crate::{Int, WrappedRange};

/// The `nuw` and `nsw` flags: which kinds of overflow give poison.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct NoWrap {
    pub unsigned: bool,
    pub signed: bool,
}

impl NoWrap {
    pub const NONE: Self = Self { unsigned: false, signed: false };
    pub const UNSIGNED: Self = Self { unsigned: true, signed: false };
    pub const SIGNED: Self = Self { unsigned: false, signed: true };
    pub const BOTH: Self = Self { unsigned: true, signed: true };
}

/// The least and greatest magnitude in a piece whose members share their sign.
fn magnitudes((low, high): &Interval) -> Interval {
    if low.is_negative() { (high.neg(), low.neg()) } else { (low.clone(), high.clone()) }
}

/// The low halves of the products of two pieces whose members share their sign.
fn wrapping_products((a, b): &Interval, (c, d): &Interval) -> WrappedRange {
    let bits = a.bits();
    if let (..=64, [Some(a), Some(b), Some(c), Some(d)]) = (bits, [a, b, c, d].map(Int::to_i128)) {
        let (least, most) =
            ((a * c).min(a * d).min(b * c).min(b * d), (a * c).max(a * d).max(b * c).max(b * d));
        return match most.abs_diff(least) >> bits {
            0 => WrappedRange::inclusive(Int::from_i128(bits, least), Int::from_i128(bits, most)),
            _ => WrappedRange::full(bits),
        };
    }
    let widen = |value: &Int| value.sext(bits * 2);
    WrappedRange::signed_corners(&(widen(a), widen(b)), &(widen(c), widen(d)), Int::mul)
        .trunc(bits, NoWrap::NONE)
}

/// Bounds of the unsigned quotients. An exact quotient cannot have been rounded down.
fn quotients((a, b): &Interval, (c, d): &Interval, exact: bool) -> Option<Interval> {
    let (mut low, high) = (a.udiv(d)?, b.udiv(c)?);
    if exact && !a.urem(d)?.is_zero() {
        low = low.successor();
    }
    low.ule(&high).then_some((low, high))
}

fn remainders((a, b): &Interval, (c, d): &Interval) -> Option<WrappedRange> {
    let quotient = a.udiv(d)?;
    let below_divisor = d.predecessor();
    Some(if quotient == b.udiv(c)? {
        // With one quotient for all, the remainder is linear in both operands.
        WrappedRange::inclusive(a.sub(&quotient.mul(d)), b.sub(&quotient.mul(c)))
    } else {
        WrappedRange::inclusive(Int::zero(a.bits()), b.umin(&below_divisor))
    })
}

impl WrappedRange {
    /// Applies `unsigned` and `signed` as `flags` ask. Each bounds the results that do not overflow.
    pub(super) fn without_overflow(
        &self,
        other: &Self,
        flags: NoWrap,
        unsigned: impl Fn(&Interval, &Interval) -> Option<Self>,
        signed: impl Fn(&Interval, &Interval) -> Option<Self>,
    ) -> Self {
        match (flags.unsigned, flags.signed) {
            (true, true) => self.map_pairs(other, Cut::Both, |a, b| {
                Some(unsigned(a, b)?.intersect(&signed(a, b)?))
            }),
            (true, false) => self.map_pairs(other, Cut::Unsigned, unsigned),
            (false, _) => self.map_pairs(other, Cut::Signed, signed),
        }
    }

    /// Adds `offset` to every member.
    #[must_use]
    pub fn offset(&self, offset: &Int) -> Self {
        if self.empty || self.is_full() {
            return self.clone();
        }
        Self { first: self.first.add(offset), last: self.last.add(offset), empty: false }
    }

    #[must_use]
    pub fn neg(&self) -> Self {
        if self.empty { self.clone() } else { Self::inclusive(self.last.neg(), self.first.neg()) }
    }

    #[must_use]
    pub fn add(&self, other: &Self, flags: NoWrap) -> Self {
        if flags != NoWrap::NONE {
            return self.without_overflow(
                other,
                flags,
                |(a, b), (c, d)| {
                    (!a.uadd_overflows(c)).then(|| Self::inclusive(a.add(c), b.uadd_sat(d)))
                },
                |(a, b), (c, d)| {
                    let always = a.sadd_overflows(c) && !a.is_negative()
                        || b.sadd_overflows(d) && b.is_negative();
                    (!always).then(|| Self::inclusive(a.sadd_sat(c), b.sadd_sat(d)))
                },
            );
        }
        if self.empty || other.empty {
            Self::empty(self.bits())
        } else if self.extent().uadd_overflows(&other.extent()) {
            Self::full(self.bits())
        } else {
            Self::inclusive(self.first.add(&other.first), self.last.add(&other.last))
        }
    }

    #[must_use]
    pub fn sub(&self, other: &Self, flags: NoWrap) -> Self {
        if flags == NoWrap::NONE {
            return self.add(&other.neg(), flags);
        }
        self.without_overflow(
            other,
            flags,
            |(a, b), (c, d)| c.ule(b).then(|| Self::inclusive(a.usub_sat(d), b.sub(c))),
            |(a, b), (c, d)| {
                let always = a.ssub_overflows(d) && !a.is_negative()
                    || b.ssub_overflows(c) && b.is_negative();
                (!always).then(|| Self::inclusive(a.ssub_sat(d), b.ssub_sat(c)))
            },
        )
    }

    #[must_use]
    pub fn mul(&self, other: &Self, flags: NoWrap) -> Self {
        if flags == NoWrap::NONE && self.is_full() && other.is_full() {
            return self.clone();
        }
        self.map_pairs(other, Cut::Both, |left, right| {
            let ((a, b), (c, d)) = (left, right);
            let mut products = wrapping_products(left, right);
            if flags.unsigned {
                if a.umul_overflows(c) {
                    return None;
                }
                products = Self::inclusive(a.mul(c), b.umul_sat(d)).intersect(&products);
            }
            if flags.signed {
                let nearest_zero = |(low, high): &Interval| {
                    if low.is_negative() { high.clone() } else { low.clone() }
                };
                if nearest_zero(left).smul_overflows(&nearest_zero(right)) {
                    return None;
                }
                products = Self::signed_corners(left, right, Int::smul_sat).intersect(&products);
            }
            Some(products)
        })
    }

    /// The pieces of a divisor, which is never zero.
    fn divisor((low, high): &Interval) -> Option<Interval> {
        (!high.is_zero()).then(|| (low.umax(&Int::one(low.bits())), high.clone()))
    }

    #[must_use]
    pub fn udiv(&self, other: &Self, exact: bool) -> Self {
        self.map_pairs(other, Cut::Unsigned, |left, right| {
            let (low, high) = quotients(left, &Self::divisor(right)?, exact)?;
            Some(Self::inclusive(low, high))
        })
    }

    #[must_use]
    pub fn sdiv(&self, other: &Self, exact: bool) -> Self {
        self.map_pairs(other, Cut::Both, |left, right| {
            let (low, high) =
                quotients(&magnitudes(left), &Self::divisor(&magnitudes(right))?, exact)?;
            if left.0.is_negative() != right.0.is_negative() {
                return Some(Self::inclusive(high.neg(), low.neg()));
            }
            // Only the minimum over -1 has a quotient above the maximum, and that is undefined.
            (!low.is_negative())
                .then(|| Self::inclusive(low, high.umin(&Int::signed_max(self.bits()))))
        })
    }

    #[must_use]
    pub fn urem(&self, other: &Self) -> Self {
        self.map_pairs(other, Cut::Unsigned, |left, right| remainders(left, &Self::divisor(right)?))
    }

    #[must_use]
    pub fn srem(&self, other: &Self) -> Self {
        self.map_pairs(other, Cut::Both, |left, right| {
            let rests = remainders(&magnitudes(left), &Self::divisor(&magnitudes(right))?)?;
            Some(if left.0.is_negative() { rests.neg() } else { rests })
        })
    }

    /// `llvm.abs`.
    #[must_use]
    pub fn abs(&self, minimum_is_poison: bool) -> Self {
        self.map_pieces(Cut::Both, self.bits(), |piece| {
            let (low, high) = magnitudes(piece);
            let all = Self::inclusive(low, high);
            if minimum_is_poison { all.intersect(&Self::non_negative(self.bits())) } else { all }
        })
    }

    /// Applies an operation that rises with both operands in the order of `cut`.
    fn rising(&self, other: &Self, cut: Cut, operation: impl Fn(&Int, &Int) -> Int) -> Self {
        self.map_pairs(other, cut, |(a, b), (c, d)| {
            Some(Self::inclusive(operation(a, c), operation(b, d)))
        })
    }

    #[must_use]
    pub fn umin(&self, other: &Self) -> Self {
        self.rising(other, Cut::Unsigned, Int::umin)
    }

    #[must_use]
    pub fn umax(&self, other: &Self) -> Self {
        self.rising(other, Cut::Unsigned, Int::umax)
    }

    #[must_use]
    pub fn smin(&self, other: &Self) -> Self {
        self.rising(other, Cut::Signed, Int::smin)
    }

    #[must_use]
    pub fn smax(&self, other: &Self) -> Self {
        self.rising(other, Cut::Signed, Int::smax)
    }

    #[must_use]
    pub fn uadd_sat(&self, other: &Self) -> Self {
        self.rising(other, Cut::Unsigned, Int::uadd_sat)
    }

    #[must_use]
    pub fn sadd_sat(&self, other: &Self) -> Self {
        self.rising(other, Cut::Signed, Int::sadd_sat)
    }

    #[must_use]
    pub fn usub_sat(&self, other: &Self) -> Self {
        self.map_pairs(other, Cut::Unsigned, |(a, b), (c, d)| {
            Some(Self::inclusive(a.usub_sat(d), b.usub_sat(c)))
        })
    }

    #[must_use]
    pub fn ssub_sat(&self, other: &Self) -> Self {
        self.map_pairs(other, Cut::Signed, |(a, b), (c, d)| {
            Some(Self::inclusive(a.ssub_sat(d), b.ssub_sat(c)))
        })
    }
}
