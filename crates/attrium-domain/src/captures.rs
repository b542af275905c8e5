//! The lattice behind `captures(...)`. Union loses information.

use std::fmt;
use std::ops::{BitAnd, BitOr, BitOrAssign};

bitflags::bitflags! {
    /// The components of a pointer that may outlive a call. A component includes its subset.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct CaptureParts: u8 {
        const ADDRESS_IS_NULL = 0b0001;
        const ADDRESS = 0b0011;
        const READ_PROVENANCE = 0b0100;
        const PROVENANCE = 0b1100;
    }
}

impl fmt::Display for CaptureParts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let widest = |parts: [(Self, &'static str); 2]| {
            parts.into_iter().find(|(part, _)| self.contains(*part)).map(|(_, name)| name)
        };
        let address =
            widest([(Self::ADDRESS, "address"), (Self::ADDRESS_IS_NULL, "address_is_null")]);
        let provenance =
            widest([(Self::PROVENANCE, "provenance"), (Self::READ_PROVENANCE, "read_provenance")]);
        match (address, provenance) {
            (Some(address), Some(provenance)) => write!(f, "{address}, {provenance}"),
            (address, provenance) => f.write_str(address.or(provenance).unwrap_or("none")),
        }
    }
}

/// What a function may capture of one pointer, and where.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Captures {
    other: CaptureParts,
    /// Includes `other`: whatever went elsewhere can also come back in the result.
    result: CaptureParts,
}

impl Captures {
    pub const NONE: Self = Self::anywhere(CaptureParts::empty());
    pub const ALL: Self = Self::anywhere(CaptureParts::all());

    pub const fn new(other: CaptureParts, result: CaptureParts) -> Self {
        Self { other, result: result.union(other) }
    }

    pub const fn anywhere(parts: CaptureParts) -> Self {
        Self::new(parts, parts)
    }

    pub const fn in_result(parts: CaptureParts) -> Self {
        Self::new(CaptureParts::empty(), parts)
    }

    /// What is captured by any means but the result.
    pub const fn other(self) -> CaptureParts {
        self.other
    }

    /// What the result may hold, which is all that is captured by any means.
    pub const fn result(self) -> CaptureParts {
        self.result
    }

    pub fn is_none(self) -> bool {
        self == Self::NONE
    }
}

impl BitOr for Captures {
    type Output = Self;

    fn bitor(self, rhs: Self) -> Self {
        Self::new(self.other | rhs.other, self.result | rhs.result)
    }
}

impl BitOrAssign for Captures {
    fn bitor_assign(&mut self, rhs: Self) {
        *self = *self | rhs;
    }
}

impl BitAnd for Captures {
    type Output = Self;

    fn bitand(self, rhs: Self) -> Self {
        Self::new(self.other & rhs.other, self.result & rhs.result)
    }
}

impl fmt::Display for Captures {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.other == self.result {
            write!(f, "captures({})", self.other)
        } else if self.other.is_empty() {
            write!(f, "captures(ret: {})", self.result)
        } else {
            write!(f, "captures({}, ret: {})", self.other, self.result)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prints_as_llvm_does() {
        let null_test = Captures::anywhere(CaptureParts::ADDRESS_IS_NULL);
        let returned = Captures::in_result(CaptureParts::all());
        assert_eq!(Captures::NONE.to_string(), "captures(none)");
        assert_eq!(Captures::ALL.to_string(), "captures(address, provenance)");
        assert_eq!(returned.to_string(), "captures(ret: address, provenance)");
        assert_eq!(
            (null_test | returned).to_string(),
            "captures(address_is_null, ret: address, provenance)"
        );
    }
}
