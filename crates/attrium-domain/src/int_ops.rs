//! The operations on [`Int`] that follow from its primitive ones, whatever the representation.

use crate::Int;

impl Int {
    #[inline]
    pub fn not(&self) -> Self {
        self.xor(&Self::all_ones(self.bits()))
    }

    #[inline]
    pub fn neg(&self) -> Self {
        Self::zero(self.bits()).sub(self)
    }

    #[inline]
    pub fn successor(&self) -> Self {
        self.add(&Self::one(self.bits()))
    }

    #[inline]
    pub fn predecessor(&self) -> Self {
        self.sub(&Self::one(self.bits()))
    }

    /// The magnitude, to be read as unsigned: the signed minimum maps to itself.
    pub fn abs(&self) -> Self {
        if self.is_negative() { self.neg() } else { self.clone() }
    }

    /// `None` where `sdiv` is undefined: for a zero divisor, and on overflow.
    pub fn sdiv(&self, other: &Self) -> Option<Self> {
        if self.sdiv_overflows(other) {
            return None;
        }
        let quotient = self.abs().udiv(&other.abs())?;
        Some(if self.is_negative() == other.is_negative() { quotient } else { quotient.neg() })
    }

    /// `None` where `srem` is undefined: for a zero divisor, and when the division overflows.
    pub fn srem(&self, other: &Self) -> Option<Self> {
        if self.sdiv_overflows(other) {
            return None;
        }
        let remainder = self.abs().urem(&other.abs())?;
        Some(if self.is_negative() { remainder.neg() } else { remainder })
    }

    /// Shifting by the width or more leaves copies of the sign.
    pub fn ashr(&self, amount: u32) -> Self {
        if self.is_negative() { self.not().lshr(amount).not() } else { self.lshr(amount) }
    }

    /// Sign-extends or truncates to `bits`.
    #[inline]
    pub fn sext(&self, bits: u32) -> Self {
        if self.is_negative() { self.not().zext(bits).not() } else { self.zext(bits) }
    }

    #[inline]
    pub fn trunc(&self, bits: u32) -> Self {
        self.zext(bits)
    }

    #[inline]
    pub fn umin(&self, other: &Self) -> Self {
        if self.ule(other) { self } else { other }.clone()
    }

    #[inline]
    pub fn umax(&self, other: &Self) -> Self {
        if self.ule(other) { other } else { self }.clone()
    }

    #[inline]
    pub fn smin(&self, other: &Self) -> Self {
        if self.sle(other) { self } else { other }.clone()
    }

    #[inline]
    pub fn smax(&self, other: &Self) -> Self {
        if self.sle(other) { other } else { self }.clone()
    }

    #[inline]
    pub fn uadd_overflows(&self, other: &Self) -> bool {
        self.add(other).ult(self)
    }

    #[inline]
    pub fn sadd_overflows(&self, other: &Self) -> bool {
        self.is_negative() == other.is_negative()
            && self.add(other).is_negative() != self.is_negative()
    }

    #[inline]
    pub fn usub_overflows(&self, other: &Self) -> bool {
        self.ult(other)
    }

    #[inline]
    pub fn ssub_overflows(&self, other: &Self) -> bool {
        self.is_negative() != other.is_negative()
            && self.sub(other).is_negative() != self.is_negative()
    }

    pub fn umul_overflows(&self, other: &Self) -> bool {
        if let (Some(left), Some(right), bits @ ..=64) =
            (self.to_u64(), other.to_u64(), self.bits())
        {
            return (u128::from(left) * u128::from(right)) >> bits != 0;
        }
        let needed = self.active_bits() + other.active_bits();
        needed > self.bits()
            && self.zext(needed).mul(&other.zext(needed)).active_bits() > self.bits()
    }

    pub fn smul_overflows(&self, other: &Self) -> bool {
        let (left, right) = (self.abs(), other.abs());
        let magnitude = left.mul(&right);
        let may_be_minimum = self.is_negative() != other.is_negative();
        left.umul_overflows(&right)
            || magnitude.is_negative() && !(may_be_minimum && magnitude.is_signed_min())
    }

    pub fn sdiv_overflows(&self, other: &Self) -> bool {
        other.is_all_ones() && self.is_signed_min()
    }

    /// Whether `shl nsw` is poison.
    pub fn sshl_overflows(&self, amount: u32) -> bool {
        amount >= self.sign_bits()
    }

    /// The signed minimum if `negative`, else the signed maximum.
    fn signed_limit(&self, negative: bool) -> Self {
        if negative { Self::signed_min(self.bits()) } else { Self::signed_max(self.bits()) }
    }

    pub fn uadd_sat(&self, other: &Self) -> Self {
        if self.uadd_overflows(other) { Self::all_ones(self.bits()) } else { self.add(other) }
    }

    pub fn usub_sat(&self, other: &Self) -> Self {
        if self.usub_overflows(other) { Self::zero(self.bits()) } else { self.sub(other) }
    }

    pub fn umul_sat(&self, other: &Self) -> Self {
        if self.umul_overflows(other) { Self::all_ones(self.bits()) } else { self.mul(other) }
    }

    pub fn ushl_sat(&self, amount: u32) -> Self {
        if amount > self.leading_zeros() { Self::all_ones(self.bits()) } else { self.shl(amount) }
    }

    pub fn sadd_sat(&self, other: &Self) -> Self {
        if self.sadd_overflows(other) {
            self.signed_limit(self.is_negative())
        } else {
            self.add(other)
        }
    }

    pub fn ssub_sat(&self, other: &Self) -> Self {
        if self.ssub_overflows(other) {
            self.signed_limit(self.is_negative())
        } else {
            self.sub(other)
        }
    }

    pub fn smul_sat(&self, other: &Self) -> Self {
        if self.smul_overflows(other) {
            self.signed_limit(self.is_negative() != other.is_negative())
        } else {
            self.mul(other)
        }
    }

    pub fn sshl_sat(&self, amount: u32) -> Self {
        if self.sshl_overflows(amount) {
            self.signed_limit(self.is_negative())
        } else {
            self.shl(amount)
        }
    }

    /// `llvm.bswap`, for a width that is a whole number of bytes.
    pub fn swap_bytes(&self) -> Self {
        let mut bytes = self.to_le_bytes();
        bytes.reverse();
        Self::from_le_bytes(self.bits(), &bytes)
    }

    pub fn reverse_bits(&self) -> Self {
        let bytes: Vec<u8> =
            self.to_le_bytes().iter().rev().map(|byte| byte.reverse_bits()).collect();
        let padded = self.bits().next_multiple_of(8);
        Self::from_le_bytes(padded, &bytes).lshr(padded - self.bits()).trunc(self.bits())
    }
}
