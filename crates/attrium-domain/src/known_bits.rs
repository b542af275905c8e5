//! The bits of an integer that are the same on every execution.

use crate::{Int, WrappedRange};

/// A bit that is in both masks belongs to a value that cannot occur.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KnownBits {
    pub zeros: Int,
    pub ones: Int,
}

impl KnownBits {
    pub fn unknown(bits: u32) -> Self {
        Self { zeros: Int::zero(bits), ones: Int::zero(bits) }
    }

    pub fn exactly(value: &Int) -> Self {
        Self { zeros: value.not(), ones: value.clone() }
    }

    /// The bits under `mask` are those of `value`.
    pub fn under(mask: &Int, value: &Int) -> Self {
        Self { zeros: value.not().and(mask), ones: value.and(mask) }
    }

    /// The high bits that all members share.
    pub fn of_range(range: &WrappedRange) -> Self {
        if range.is_empty() || range.wraps_unsigned() {
            return Self::unknown(range.bits());
        }
        let varying = range.first().xor(range.last()).active_bits();
        Self::under(&Int::low_ones(range.bits(), varying).not(), range.first())
    }

    /// `range` without the values that lie beyond these bits, or that have other low bits at its ends.
    pub fn narrow(&self, range: &WrappedRange) -> WrappedRange {
        let sign = Int::signed_min(self.bits()).and(&self.known().not());
        let bounds = WrappedRange::inclusive(self.ones.or(&sign), self.max().xor(&sign));
        let range = range.intersect(&WrappedRange::inclusive(self.ones.clone(), self.max()));
        let range = range.intersect(&bounds);
        if range.is_empty() {
            return range;
        }
        let low = self.low_mask();
        let (up, down) =
            (self.ones.sub(range.first()).and(&low), range.last().sub(&self.ones).and(&low));
        match up.ule(&range.extent()) {
            true => WrappedRange::inclusive(range.first().add(&up), range.last().sub(&down)),
            false => WrappedRange::empty(self.bits()),
        }
    }

    pub fn bits(&self) -> u32 {
        self.ones.bits()
    }

    fn known(&self) -> Int {
        self.zeros.or(&self.ones)
    }

    /// The bits below the lowest unknown one.
    fn low_mask(&self) -> Int {
        Int::low_ones(self.bits(), self.known().not().trailing_zeros())
    }

    pub fn is_unknown(&self) -> bool {
        self.zeros.is_zero() && self.ones.is_zero()
    }

    /// The largest unsigned value.
    pub fn max(&self) -> Int {
        self.zeros.not()
    }

    pub fn trailing_zeros(&self) -> u32 {
        self.max().trailing_zeros()
    }

    /// The value, if all of its bits are known.
    pub fn value(&self) -> Option<&Int> {
        self.known().is_all_ones().then_some(&self.ones)
    }

    /// Whether some bit is set in one and clear in the other.
    pub fn differs_from(&self, other: &Self) -> bool {
        !self.ones.and(&other.zeros).or(&self.zeros.and(&other.ones)).is_zero()
    }

    /// Whether every bit that may be set here is set in `other`.
    pub fn is_within(&self, other: &Self) -> bool {
        self.max().and(&other.ones.not()).is_zero()
    }

    /// What holds of a value that is one of the two.
    pub fn join(&self, other: &Self) -> Self {
        Self { zeros: self.zeros.and(&other.zeros), ones: self.ones.and(&other.ones) }
    }

    /// What holds of a value that is both.
    pub fn meet(&self, other: &Self) -> Self {
        Self { zeros: self.zeros.or(&other.zeros), ones: self.ones.or(&other.ones) }
    }

    /// Only what is known of the lowest `count` bits.
    pub fn lowest(&self, count: u32) -> Self {
        Self::under(&Int::low_ones(self.bits(), count).and(&self.known()), &self.ones)
    }

    /// At most `limit`, with the lowest `trailing_zeros` bits clear.
    fn bounded(limit: &Int, trailing_zeros: u32) -> Self {
        let low = |count: u32| Int::low_ones(limit.bits(), count.min(limit.bits()));
        Self { zeros: low(limit.active_bits()).not().or(&low(trailing_zeros)), ones: low(0) }
    }

    pub fn trunc(&self, bits: u32) -> Self {
        Self { zeros: self.zeros.trunc(bits), ones: self.ones.trunc(bits) }
    }

    pub fn zext(&self, bits: u32) -> Self {
        Self { zeros: self.max().zext(bits).not(), ones: self.ones.zext(bits) }
    }

    pub fn sext(&self, bits: u32) -> Self {
        Self { zeros: self.zeros.sext(bits), ones: self.ones.sext(bits) }
    }

    pub fn and(&self, other: &Self) -> Self {
        Self { zeros: self.zeros.or(&other.zeros), ones: self.ones.and(&other.ones) }
    }

    pub fn or(&self, other: &Self) -> Self {
        Self { zeros: self.zeros.and(&other.zeros), ones: self.ones.or(&other.ones) }
    }

    pub fn xor(&self, other: &Self) -> Self {
        Self::under(&self.known().and(&other.known()), &self.ones.xor(&other.ones))
    }

    pub fn add(&self, other: &Self) -> Self {
        self.sum(other, &Int::zero(self.bits()))
    }

    pub fn sub(&self, other: &Self) -> Self {
        self.sum(
            &Self { zeros: other.ones.clone(), ones: other.zeros.clone() },
            &Int::one(self.bits()),
        )
    }

    /// A carry is known where the smallest and the largest sum agree on it.
    fn sum(&self, other: &Self, carry: &Int) -> Self {
        let carries = |a: &Int, b: &Int| a.add(b).add(carry).xor(a).xor(b);
        let (least, most) = (carries(&self.ones, &other.ones), carries(&self.max(), &other.max()));
        let known = self.known().and(&other.known()).and(&least.xor(&most).not());
        Self::under(&known, &self.ones.xor(&other.ones).xor(&least))
    }

    pub fn mul(&self, other: &Self) -> Self {
        let low = Self::under(&self.low_mask().and(&other.low_mask()), &self.ones.mul(&other.ones));
        let limit = self.max().umul_sat(&other.max());
        Self::bounded(&limit, self.trailing_zeros() + other.trailing_zeros()).meet(&low)
    }

    pub fn udiv(&self, other: &Self) -> Self {
        Self::bounded(&self.max().udiv(&other.ones).unwrap_or_else(|| self.max()), 0)
    }

    /// What is taken away is a multiple of the divisor.
    pub fn urem(&self, other: &Self) -> Self {
        let limit = self.max().umin(&other.max().predecessor());
        Self::bounded(&limit, 0).meet(&self.lowest(other.trailing_zeros()))
    }

    pub fn shl(&self, amount: &Self) -> Self {
        match amount.value().and_then(Int::to_shift_amount) {
            Some(n) => Self { zeros: self.max().shl(n).not(), ones: self.ones.shl(n) },
            None => Self::bounded(&Int::all_ones(self.bits()), self.trailing_zeros()),
        }
    }

    pub fn lshr(&self, amount: &Self) -> Self {
        match amount.value().and_then(Int::to_shift_amount) {
            Some(n) => Self { zeros: self.max().lshr(n).not(), ones: self.ones.lshr(n) },
            None => Self::bounded(&self.max(), 0),
        }
    }

    pub fn ashr(&self, amount: &Self) -> Self {
        match amount.value().and_then(Int::to_shift_amount) {
            Some(n) => Self { zeros: self.zeros.ashr(n), ones: self.ones.ashr(n) },
            None => Self::unknown(self.bits()),
        }
    }
}
