//! The powers of two that divide an address.

use std::fmt;

/// A power of two, of bytes. A greater one says more. It displays as the number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Alignment(u8);

impl Alignment {
    /// Every address has it.
    pub const ONE: Self = Self(0);
    /// That of null, which is beyond any that IR can spell.
    pub const ANY: Self = Self(33);
    const LARGEST: Self = Self(32);

    /// `bytes` is a power of two.
    #[inline]
    pub fn of_bytes(bytes: u64) -> Self {
        Self(bytes.trailing_zeros() as u8).min(Self::LARGEST)
    }

    /// The most that adding a multiple of `offset` to an address keeps.
    #[inline]
    pub fn of_offset(offset: i64) -> Self {
        if offset == 0 { Self::ANY } else { Self::of_bytes(offset as u64) }
    }

    pub fn bytes(self) -> u64 {
        1 << self.0
    }
}

impl fmt::Display for Alignment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.bytes().fmt(f)
    }
}
