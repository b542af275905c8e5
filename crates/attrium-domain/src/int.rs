//! Two's-complement integers of any width, as LLVM's `iN` types have them.

use std::cmp::Ordering;
use std::fmt;

use num_bigint::BigUint;

/// An integer of a fixed width. It has no sign: operations say how they read it.
///
/// Arithmetic wraps, and both operands of an operation must have the same width.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Int(Repr);

/// The width alone picks the variant, and bits above the width are zero.
#[derive(Eq, Hash)]
#[expect(clippy::derived_hash_with_manual_eq, reason = "its equality is the derived one")]
enum Repr {
    Narrow(u32, u64),
    Wide(u32, Box<BigUint>),
}

/// This and equality are written out to keep the wide case out of line.
impl Clone for Repr {
    #[inline]
    fn clone(&self) -> Self {
        #[cold]
        #[inline(never)]
        fn copy(value: &BigUint) -> Box<BigUint> {
            Box::new(value.clone())
        }
        match self {
            &Self::Narrow(bits, value) => Self::Narrow(bits, value),
            Self::Wide(bits, value) => Self::Wide(*bits, copy(value)),
        }
    }
}

impl PartialEq for Repr {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        #[cold]
        #[inline(never)]
        fn are_equal(left: &BigUint, right: &BigUint) -> bool {
            left == right
        }
        match (self, other) {
            (Self::Narrow(bits, left), Self::Narrow(others, right)) => {
                (bits, left) == (others, right)
            }
            (Self::Wide(bits, left), Self::Wide(others, right)) => {
                bits == others && are_equal(left, right)
            }
            _ => false,
        }
    }
}

#[inline]
fn narrow_mask(bits: u32) -> u64 {
    u64::MAX.checked_shr(64 - bits).unwrap_or(0)
}

fn wide_mask(bits: u32) -> BigUint {
    (BigUint::from(1u8) << bits) - 1u8
}

impl Int {
    /// The low `bits` bits of `value`.
    #[inline]
    pub fn new(bits: u32, value: u128) -> Self {
        if bits > 64 { Self::widened(bits, value) } else { Self::from_narrow(bits, value as u64) }
    }

    #[cold]
    #[inline(never)]
    fn widened(bits: u32, value: u128) -> Self {
        Self::from_wide(bits, value.into())
    }

    #[inline]
    fn from_narrow(bits: u32, value: u64) -> Self {
        Self(Repr::Narrow(bits, value & narrow_mask(bits)))
    }

    /// `value`, truncated or sign-extended.
    #[inline]
    pub fn from_i128(bits: u32, value: i128) -> Self {
        if bits > 128 {
            Self::new(128, value as u128).sext(bits)
        } else {
            Self::new(bits, value as u128)
        }
    }

    #[inline]
    pub fn from_bool(value: bool) -> Self {
        Self::new(1, value.into())
    }

    /// The low `bits` bits of the number with these bytes, least significant first.
    pub fn from_le_bytes(bits: u32, bytes: &[u8]) -> Self {
        if bytes.len() > 16 {
            return Self::from_wide(bits, BigUint::from_bytes_le(bytes));
        }
        Self::new(bits, bytes.iter().rev().fold(0, |value, &byte| value << 8 | u128::from(byte)))
    }

    #[cold]
    fn from_wide(bits: u32, mut value: BigUint) -> Self {
        if value.bits() > u64::from(bits) {
            value &= wide_mask(bits);
        }
        match u64::try_from(&value) {
            Ok(value) if bits <= 64 => Self::from_narrow(bits, value),
            _ => Self(Repr::Wide(bits, Box::new(value))),
        }
    }

    /// Decimal digits after an optional minus sign. A number that does not fit wraps.
    pub fn parse_decimal(bits: u32, text: &str) -> Option<Self> {
        match text.strip_prefix('-') {
            Some(digits) => Self::parse_digits(bits, digits, 10).map(|value| value.neg()),
            None => Self::parse_digits(bits, text, 10),
        }
    }

    /// Hexadecimal digits with no prefix. A number that does not fit wraps.
    pub fn parse_hex(bits: u32, digits: &str) -> Option<Self> {
        Self::parse_digits(bits, digits, 16)
    }

    fn parse_digits(bits: u32, digits: &str, radix: u32) -> Option<Self> {
        if digits.is_empty() {
            return None;
        }
        let mut low = 0u128;
        for digit in digits.bytes() {
            let digit = char::from(digit).to_digit(radix)?;
            low = low.wrapping_mul(radix.into()).wrapping_add(digit.into());
        }
        if bits <= 128 {
            return Some(Self::new(bits, low));
        }
        BigUint::parse_bytes(digits.as_bytes(), radix).map(|value| Self::from_wide(bits, value))
    }

    #[inline]
    pub fn zero(bits: u32) -> Self {
        Self::new(bits, 0)
    }

    #[inline]
    pub fn one(bits: u32) -> Self {
        Self::new(bits, 1)
    }

    #[inline]
    pub fn all_ones(bits: u32) -> Self {
        Self::low_ones(bits, bits)
    }

    /// The number whose lowest `count` bits are set.
    #[inline]
    pub fn low_ones(bits: u32, count: u32) -> Self {
        let count = count.min(bits);
        if bits > 64 {
            Self::wide_low_ones(bits, count)
        } else {
            Self(Repr::Narrow(bits, narrow_mask(count)))
        }
    }

    #[cold]
    #[inline(never)]
    fn wide_low_ones(bits: u32, count: u32) -> Self {
        Self::from_wide(bits, wide_mask(count))
    }

    #[inline]
    pub fn signed_min(bits: u32) -> Self {
        Self::one(bits).shl(bits.saturating_sub(1))
    }

    #[inline]
    pub fn signed_max(bits: u32) -> Self {
        Self::low_ones(bits, bits.saturating_sub(1))
    }

    #[inline]
    pub fn bits(&self) -> u32 {
        match self.0 {
            Repr::Narrow(bits, _) | Repr::Wide(bits, _) => bits,
        }
    }

    #[inline]
    fn narrow(&self) -> Option<u64> {
        match self.0 {
            Repr::Narrow(_, value) => Some(value),
            Repr::Wide(..) => None,
        }
    }

    #[cold]
    fn wide(&self) -> BigUint {
        match &self.0 {
            &Repr::Narrow(_, value) => value.into(),
            Repr::Wide(_, value) => (**value).clone(),
        }
    }

    /// The unsigned value, if it fits.
    #[inline]
    pub fn to_u128(&self) -> Option<u128> {
        match &self.0 {
            &Repr::Narrow(_, value) => Some(value.into()),
            Repr::Wide(_, value) => u128::try_from(&**value).ok(),
        }
    }

    /// The signed value, if it fits.
    #[inline]
    pub fn to_i128(&self) -> Option<i128> {
        if let Repr::Narrow(bits @ 1.., value) = self.0 {
            Some(((value << (64 - bits)) as i64 >> (64 - bits)).into())
        } else if self.is_negative() {
            Some(!i128::try_from(self.not().to_u128()?).ok()?)
        } else {
            self.to_u128()?.try_into().ok()
        }
    }

    /// The unsigned value, if it fits.
    #[inline]
    pub fn to_u64(&self) -> Option<u64> {
        self.to_u128()?.try_into().ok()
    }

    /// The signed value, if it fits.
    pub fn to_i64(&self) -> Option<i64> {
        self.to_i128()?.try_into().ok()
    }

    /// The value as a shift amount, if it is less than the width.
    pub fn to_shift_amount(&self) -> Option<u32> {
        u32::try_from(self.to_u128()?).ok().filter(|&amount| amount < self.bits())
    }

    #[inline]
    pub fn is_zero(&self) -> bool {
        self.to_u128() == Some(0)
    }

    #[inline]
    pub fn is_one(&self) -> bool {
        self.to_u128() == Some(1)
    }

    #[inline]
    pub fn is_all_ones(&self) -> bool {
        match self.narrow() {
            Some(value) => value == narrow_mask(self.bits()),
            None => self.count_ones() == self.bits(),
        }
    }

    #[inline]
    pub fn is_negative(&self) -> bool {
        self.bit(self.bits().wrapping_sub(1))
    }

    pub fn is_signed_min(&self) -> bool {
        self.is_negative() && self.is_power_of_two()
    }

    pub fn is_signed_max(&self) -> bool {
        !self.is_negative() && self.count_ones() + 1 == self.bits()
    }

    pub fn is_power_of_two(&self) -> bool {
        self.count_ones() == 1
    }

    #[inline]
    pub fn bit(&self, index: u32) -> bool {
        match &self.0 {
            Repr::Narrow(_, value) => value.checked_shr(index).is_some_and(|rest| rest & 1 == 1),
            Repr::Wide(_, value) => value.bit(index.into()),
        }
    }

    pub fn count_ones(&self) -> u32 {
        match &self.0 {
            Repr::Narrow(_, value) => value.count_ones(),
            Repr::Wide(_, value) => value.count_ones() as u32,
        }
    }

    /// The number of bits that the unsigned value needs.
    #[inline]
    pub fn active_bits(&self) -> u32 {
        self.narrow().map_or_else(|| self.wide().bits() as u32, |value| 64 - value.leading_zeros())
    }

    #[inline]
    pub fn leading_zeros(&self) -> u32 {
        self.bits() - self.active_bits()
    }

    pub fn leading_ones(&self) -> u32 {
        self.not().leading_zeros()
    }

    /// How many of the top bits equal the sign bit, itself included.
    pub fn sign_bits(&self) -> u32 {
        if self.is_negative() { self.leading_ones() } else { self.leading_zeros() }
    }

    pub fn trailing_zeros(&self) -> u32 {
        match self.narrow() {
            Some(value) => value.trailing_zeros().min(self.bits()),
            None => self.wide().trailing_zeros().map_or(self.bits(), |count| count as u32),
        }
    }

    #[inline]
    pub fn unsigned_cmp(&self, other: &Self) -> Ordering {
        match (self.narrow(), other.narrow()) {
            (Some(left), Some(right)) => left.cmp(&right),
            _ => self.wide_cmp(other),
        }
    }

    #[cold]
    #[inline(never)]
    fn wide_cmp(&self, other: &Self) -> Ordering {
        self.wide().cmp(&other.wide())
    }

    /// Whether counting up from here, and wrapping, meets `first` no later than `second`.
    #[inline]
    pub(crate) fn meets_in_order(&self, first: &Self, second: &Self) -> bool {
        match (self.narrow(), first.narrow(), second.narrow()) {
            // A number below this one wraps, at 64 bits as at its own width, to beyond every other.
            (Some(start), Some(first), Some(second)) => {
                first.wrapping_sub(start) <= second.wrapping_sub(start)
            }
            _ => self.meets_wide_in_order(first, second),
        }
    }

    #[cold]
    fn meets_wide_in_order(&self, first: &Self, second: &Self) -> bool {
        first.sub(self).ule(&second.sub(self))
    }

    #[inline]
    pub fn signed_cmp(&self, other: &Self) -> Ordering {
        other.is_negative().cmp(&self.is_negative()).then_with(|| self.unsigned_cmp(other))
    }

    #[inline]
    pub fn ult(&self, other: &Self) -> bool {
        self.unsigned_cmp(other).is_lt()
    }

    #[inline]
    pub fn ule(&self, other: &Self) -> bool {
        self.unsigned_cmp(other).is_le()
    }

    #[inline]
    pub fn slt(&self, other: &Self) -> bool {
        self.signed_cmp(other).is_lt()
    }

    #[inline]
    pub fn sle(&self, other: &Self) -> bool {
        self.signed_cmp(other).is_le()
    }

    #[inline]
    fn combine(
        &self,
        other: &Self,
        narrow: impl FnOnce(u64, u64) -> u64,
        wide: impl FnOnce(BigUint, BigUint) -> BigUint,
    ) -> Self {
        match (self.narrow(), other.narrow()) {
            (Some(left), Some(right)) => Self::from_narrow(self.bits(), narrow(left, right)),
            _ => self.combine_wide(other, wide),
        }
    }

    #[cold]
    #[inline(never)]
    fn combine_wide(&self, other: &Self, wide: impl FnOnce(BigUint, BigUint) -> BigUint) -> Self {
        Self::from_wide(self.bits(), wide(self.wide(), other.wide()))
    }

    #[inline]
    pub fn add(&self, other: &Self) -> Self {
        self.combine(other, u64::wrapping_add, |left, right| left + right)
    }

    #[inline]
    pub fn sub(&self, other: &Self) -> Self {
        let modulus = || BigUint::from(1u8) << self.bits().max(other.bits());
        self.combine(other, u64::wrapping_sub, |left, right| left + modulus() - right)
    }

    #[inline]
    pub fn mul(&self, other: &Self) -> Self {
        self.combine(other, u64::wrapping_mul, |left, right| left * right)
    }

    #[inline]
    pub fn and(&self, other: &Self) -> Self {
        self.combine(other, |left, right| left & right, |left, right| left & right)
    }

    #[inline]
    pub fn or(&self, other: &Self) -> Self {
        self.combine(other, |left, right| left | right, |left, right| left | right)
    }

    #[inline]
    pub fn xor(&self, other: &Self) -> Self {
        self.combine(other, |left, right| left ^ right, |left, right| left ^ right)
    }

    /// `None` for a zero divisor.
    pub fn udiv(&self, other: &Self) -> Option<Self> {
        (!other.is_zero()).then(|| self.combine(other, |a, b| a / b, |a, b| a / b))
    }

    /// `None` for a zero divisor.
    pub fn urem(&self, other: &Self) -> Option<Self> {
        (!other.is_zero()).then(|| self.combine(other, |a, b| a % b, |a, b| a % b))
    }

    /// Shifting by the width or more gives zero.
    #[inline]
    pub fn shl(&self, amount: u32) -> Self {
        match self.narrow() {
            Some(value) => Self::from_narrow(self.bits(), value.checked_shl(amount).unwrap_or(0)),
            None => Self::from_wide(self.bits(), self.wide() << amount.min(self.bits())),
        }
    }

    /// Shifting by the width or more gives zero.
    #[inline]
    pub fn lshr(&self, amount: u32) -> Self {
        match self.narrow() {
            Some(value) => Self::from_narrow(self.bits(), value.checked_shr(amount).unwrap_or(0)),
            None => Self::from_wide(self.bits(), self.wide() >> amount),
        }
    }

    /// Zero-extends or truncates to `bits`.
    #[inline]
    pub fn zext(&self, bits: u32) -> Self {
        match self.narrow() {
            Some(value) => Self::new(bits, value.into()),
            None => Self::from_wide(bits, self.wide()),
        }
    }

    /// Prints the value as an unsigned decimal number.
    pub fn unsigned(&self) -> impl fmt::Display {
        fmt::from_fn(move |f| match &self.0 {
            Repr::Narrow(_, value) => fmt::Display::fmt(value, f),
            Repr::Wide(_, value) => fmt::Display::fmt(value, f),
        })
    }

    /// Prints the value as a signed decimal number.
    pub fn signed(&self) -> impl fmt::Display {
        fmt::from_fn(move |f| {
            write!(f, "{}{}", if self.is_negative() { "-" } else { "" }, self.abs().unsigned())
        })
    }

    /// The bytes of the value, least significant first, padded with zero bits to a whole byte.
    pub fn to_le_bytes(&self) -> Vec<u8> {
        let mut bytes = match self.narrow() {
            Some(value) => value.to_le_bytes().to_vec(),
            None => self.wide().to_bytes_le(),
        };
        bytes.resize(self.bits().div_ceil(8) as usize, 0);
        bytes
    }
}

/// As IR spells the constant: `true`, `false` or a signed decimal number.
impl fmt::Display for Int {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.bits() == 1 { self.is_one().fmt(f) } else { self.signed().fmt(f) }
    }
}

impl fmt::Debug for Int {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "i{} {self}", self.bits())
    }
}
