//! The arguments of `range`, `nofpclass` and `initializes`.

use std::fmt;
use std::ops::Range;

use attrium_domain::{self as domain, Int, WrappedRange};

use crate::Integer;

/// The integers that `range(...)` allows, for a type of up to 128 bits. It is neither empty nor full, and displays as
/// the attribute: `range(i32 0, 16)`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct IntegerRange {
    bits: u8,
    /// As bytes, so that a set needs no padding.
    lower: [u8; 16],
    upper: [u8; 16],
}

impl IntegerRange {
    pub(crate) fn new(range: &WrappedRange) -> Option<Self> {
        let bytes = |int: &Int| int.to_u128().map(u128::to_le_bytes);
        if range.is_empty() || range.is_full() || range.bits() > 128 {
            return None;
        }
        Some(Self {
            bits: range.bits() as u8,
            lower: bytes(range.first())?,
            upper: bytes(&range.upper())?,
        })
    }

    pub(crate) fn wrapped(self) -> WrappedRange {
        WrappedRange::half_open(self.int(self.lower), self.int(self.upper))
    }

    fn int(self, bytes: [u8; 16]) -> Int {
        Int::new(self.bits.into(), u128::from_le_bytes(bytes))
    }

    /// The first integer that is allowed.
    pub fn lower(self) -> Integer {
        Integer(self.int(self.lower))
    }

    /// The first that is not, counting up from [`lower`](Self::lower) and wrapping at the width.
    pub fn upper(self) -> Integer {
        Integer(self.int(self.upper))
    }

    /// Whether it allows `value`, cut to the width.
    pub fn contains(self, value: i128) -> bool {
        self.wrapped().contains(&Int::from_i128(self.bits.into(), value))
    }
}

impl fmt::Display for IntegerRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (lower, upper) = (self.int(self.lower), self.int(self.upper));
        write!(f, "range(i{} {}, {})", self.bits, lower.signed(), upper.signed())
    }
}

impl fmt::Debug for IntegerRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// The classes of floating-point values that `nofpclass(...)` rules out. It displays as the attribute:
/// `nofpclass(nan inf)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FloatClasses(pub(crate) domain::FloatClasses);

impl FloatClasses {
    /// The classes as the test mask of `llvm.is.fpclass`.
    pub fn mask(self) -> u32 {
        self.0.bits().into()
    }

    /// Whether every NaN is ruled out.
    pub fn excludes_nan(self) -> bool {
        self.0.contains(domain::FloatClasses::NAN)
    }

    /// Whether both infinities are ruled out.
    pub fn excludes_infinity(self) -> bool {
        self.0.contains(domain::FloatClasses::INF)
    }
}

impl fmt::Display for FloatClasses {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "nofpclass({})", self.0)
    }
}

/// The bytes that `initializes(...)` names: the first eight runs within 2 GiB of the pointer. It displays as the
/// attribute: `initializes((0, 4), (8, 12))`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct InitializedBytes(pub(crate) domain::ByteRanges);

impl InitializedBytes {
    /// The runs, as offsets from the pointer, in ascending order. No two touch.
    pub fn iter(self) -> impl Iterator<Item = Range<i64>> + use<> {
        self.0.iter()
    }
}

impl fmt::Display for InitializedBytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "initializes({})", self.0)
    }
}
