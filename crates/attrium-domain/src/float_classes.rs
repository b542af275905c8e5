//! The classes of floating-point values that `nofpclass` tells apart.

use std::fmt;

bitflags::bitflags! {
    /// With LLVM's bits. It displays as the words inside `nofpclass(...)`.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct FloatClasses: u16 {
        const SNAN = 1 << 0;
        const QNAN = 1 << 1;
        const NINF = 1 << 2;
        const NNORM = 1 << 3;
        const NSUB = 1 << 4;
        const NZERO = 1 << 5;
        const PZERO = 1 << 6;
        const PSUB = 1 << 7;
        const PNORM = 1 << 8;
        const PINF = 1 << 9;
    }
}

/// A name for several classes comes before those of its parts.
const NAMES: [(&str, FloatClasses); 16] = [
    ("all", FloatClasses::all()),
    ("nan", FloatClasses::NAN),
    ("snan", FloatClasses::SNAN),
    ("qnan", FloatClasses::QNAN),
    ("inf", FloatClasses::INF),
    ("ninf", FloatClasses::NINF),
    ("pinf", FloatClasses::PINF),
    ("zero", FloatClasses::PZERO.union(FloatClasses::NZERO)),
    ("nzero", FloatClasses::NZERO),
    ("pzero", FloatClasses::PZERO),
    ("sub", FloatClasses::PSUB.union(FloatClasses::NSUB)),
    ("nsub", FloatClasses::NSUB),
    ("psub", FloatClasses::PSUB),
    ("norm", FloatClasses::PNORM.union(FloatClasses::NNORM)),
    ("nnorm", FloatClasses::NNORM),
    ("pnorm", FloatClasses::PNORM),
];

impl FloatClasses {
    pub const NAN: Self = Self::SNAN.union(Self::QNAN);
    pub const INF: Self = Self::PINF.union(Self::NINF);
    pub const POSITIVE: Self = Self::PZERO.union(Self::PSUB).union(Self::PNORM).union(Self::PINF);

    pub fn from_keyword(word: &str) -> Option<Self> {
        NAMES.iter().find(|(name, _)| *name == word).map(|(_, classes)| *classes)
    }

    /// The classes of the same values with the other sign.
    #[must_use]
    pub fn negated(self) -> Self {
        let numbers = (self.bits() >> 2) as u8;
        self & Self::NAN | Self::from_bits_retain(u16::from(numbers.reverse_bits()) << 2)
    }

    /// The classes of the same values without a sign.
    #[must_use]
    pub fn magnitudes(self) -> Self {
        (self | self.negated()) & (Self::NAN | Self::POSITIVE)
    }
}

impl fmt::Display for FloatClasses {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut rest = *self;
        for (name, classes) in NAMES {
            if rest.contains(classes) {
                write!(f, "{}{name}", if rest == *self { "" } else { " " })?;
                rest -= classes;
            }
        }
        Ok(())
    }
}
