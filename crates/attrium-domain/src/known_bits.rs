//! The bits of an integer that are the same on every execution, for widths of up to 64.
//!
//! An operation may leave anything in the bits above its width, which [`KnownBits::truncated`] clears.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct KnownBits {
    pub zeros: u64,
    pub ones: u64,
}

/// The lowest `count` bits.
fn low_bits(count: u32) -> u64 {
    u64::MAX.checked_shl(count).map_or(u64::MAX, |high| !high)
}

impl KnownBits {
    pub const NONE: Self = Self { zeros: 0, ones: 0 };

    pub fn exactly(value: u64) -> Self {
        Self { zeros: !value, ones: value }
    }

    /// At most `limit`, with the lowest `trailing_zeros` bits clear.
    fn bounded(limit: u64, trailing_zeros: u32) -> Self {
        let zeros = !low_bits(u64::BITS - limit.leading_zeros()) | low_bits(trailing_zeros);
        Self { zeros, ones: 0 }
    }

    /// The largest unsigned value at this width.
    pub fn max(self, bits: u32) -> u64 {
        !self.zeros & low_bits(bits)
    }

    pub fn trailing_zeros(self) -> u32 {
        self.zeros.trailing_ones()
    }

    /// The value, if all of its bits are known.
    pub fn value(self, bits: u32) -> Option<u64> {
        (bits <= 64 && self.zeros | self.ones == low_bits(bits)).then_some(self.ones)
    }

    /// Leaves the bits above the width in neither mask.
    pub fn truncated(self, bits: u32) -> Self {
        Self { zeros: self.zeros & low_bits(bits), ones: self.ones & low_bits(bits) }
    }

    /// What holds of both.
    pub fn join(self, other: Self) -> Self {
        Self { zeros: self.zeros & other.zeros, ones: self.ones & other.ones }
    }

    pub fn zext(self, from: u32) -> Self {
        Self { zeros: self.zeros | !low_bits(from), ..self }
    }

    pub fn sext(self, from: u32) -> Self {
        self.ashr(Self::exactly(0).truncated(from), from)
    }

    pub fn and(self, other: Self, _bits: u32) -> Self {
        Self { zeros: self.zeros | other.zeros, ones: self.ones & other.ones }
    }

    pub fn or(self, other: Self, _bits: u32) -> Self {
        Self { zeros: self.zeros & other.zeros, ones: self.ones | other.ones }
    }

    pub fn xor(self, other: Self, _bits: u32) -> Self {
        Self {
            zeros: self.zeros & other.zeros | self.ones & other.ones,
            ones: self.zeros & other.ones | self.ones & other.zeros,
        }
    }

    pub fn add(self, other: Self, _bits: u32) -> Self {
        self.sum(other, 0)
    }

    pub fn sub(self, other: Self, _bits: u32) -> Self {
        self.sum(Self { zeros: other.ones, ones: other.zeros }, 1)
    }

    /// A carry is known where the smallest and the largest sum agree on it.
    fn sum(self, other: Self, carry: u64) -> Self {
        let carries = |a: u64, b: u64| a.wrapping_add(b).wrapping_add(carry) ^ a ^ b;
        let (least, most) = (carries(self.ones, other.ones), carries(!self.zeros, !other.zeros));
        let known = (self.zeros | self.ones) & (other.zeros | other.ones) & !(least ^ most);
        let sum = self.ones ^ other.ones ^ least;
        Self { zeros: !sum & known, ones: sum & known }
    }

    pub fn mul(self, other: Self, bits: u32) -> Self {
        let limit = self.max(bits).saturating_mul(other.max(bits));
        Self::bounded(limit, self.trailing_zeros() + other.trailing_zeros())
    }

    pub fn udiv(self, other: Self, bits: u32) -> Self {
        Self::bounded(self.max(bits) / other.ones.max(1), 0)
    }

    pub fn urem(self, other: Self, bits: u32) -> Self {
        Self::bounded(self.max(bits).min(other.max(bits).wrapping_sub(1)), 0)
    }

    fn as_shift_amount(self, bits: u32) -> Option<u32> {
        self.value(bits).filter(|&amount| amount < bits.into()).map(|amount| amount as u32)
    }

    pub fn shl(self, amount: Self, bits: u32) -> Self {
        match amount.as_shift_amount(bits) {
            Some(n) => Self { zeros: self.zeros << n | low_bits(n), ones: self.ones << n },
            None => Self::bounded(u64::MAX, self.trailing_zeros()),
        }
    }

    pub fn lshr(self, amount: Self, bits: u32) -> Self {
        match amount.as_shift_amount(bits) {
            Some(n) => Self { zeros: !(self.max(bits) >> n), ones: self.ones >> n },
            None => Self::bounded(self.max(bits), 0),
        }
    }

    pub fn ashr(self, amount: Self, bits: u32) -> Self {
        amount.as_shift_amount(bits).map_or(Self::NONE, |n| {
            let shift = |mask: u64| ((mask << (64 - bits)) as i64 >> (64 - bits) >> n) as u64;
            Self { zeros: shift(self.zeros), ones: shift(self.ones) }
        })
    }
}
