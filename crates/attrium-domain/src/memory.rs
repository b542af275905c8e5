//! The lattice behind `memory(...)`. Union loses information.

use std::fmt;
use std::ops::{BitAnd, BitOr, BitOrAssign};

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Access: u8 {
        const READ = 0b01;
        const WRITE = 0b10;
    }
}

impl fmt::Display for Access {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["none", "read", "write", "readwrite"][usize::from(self.bits())])
    }
}

/// The kinds of memory that LLVM 22 and 23 tell apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Location {
    Argument,
    Inaccessible,
    Errno,
    Other,
    Target0,
    Target1,
}

impl Location {
    pub const ALL: [Self; 6] = [
        Self::Argument,
        Self::Inaccessible,
        Self::Errno,
        Self::Other,
        Self::Target0,
        Self::Target1,
    ];

    /// `Other` has no keyword: it takes the attribute's default access.
    pub fn keyword(self) -> Option<&'static str> {
        match self {
            Self::Argument => Some("argmem"),
            Self::Inaccessible => Some("inaccessiblemem"),
            Self::Errno => Some("errnomem"),
            Self::Other => None,
            Self::Target0 => Some("target_mem0"),
            Self::Target1 => Some("target_mem1"),
        }
    }

    const fn shift(self) -> u16 {
        self as u16 * 2
    }
}

/// An [`Access`] for each [`Location`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MemoryEffects(u16);

impl MemoryEffects {
    pub const NONE: Self = Self(0);
    pub const ALL: Self = Self::everywhere(Access::all());

    pub const fn everywhere(access: Access) -> Self {
        Self(access.bits() as u16 * 0b0101_0101_0101)
    }

    pub const fn only(location: Location, access: Access) -> Self {
        Self::NONE.with(location, access)
    }

    #[must_use]
    pub const fn with(self, location: Location, access: Access) -> Self {
        Self(self.0 & !(0b11 << location.shift()) | (access.bits() as u16) << location.shift())
    }

    #[must_use]
    pub const fn without(self, location: Location) -> Self {
        self.with(location, Access::empty())
    }

    /// Sets all of the target's locations, as `target_mem:` does.
    #[must_use]
    pub const fn with_target(self, access: Access) -> Self {
        self.with(Location::Target0, access).with(Location::Target1, access)
    }

    pub const fn get(self, location: Location) -> Access {
        Access::from_bits_truncate((self.0 >> location.shift()) as u8)
    }

    /// The union of the accesses to all locations.
    pub fn any(self) -> Access {
        Location::ALL.into_iter().fold(Access::empty(), |all, location| all | self.get(location))
    }

    pub fn contains(self, other: Self) -> bool {
        self | other == self
    }
}

impl BitOr for MemoryEffects {
    type Output = Self;

    fn bitor(self, rhs: Self) -> Self {
        Self(self.0 | rhs.0)
    }
}

impl BitOrAssign for MemoryEffects {
    fn bitor_assign(&mut self, rhs: Self) {
        *self = *self | rhs;
    }
}

impl BitAnd for MemoryEffects {
    type Output = Self;

    fn bitand(self, rhs: Self) -> Self {
        Self(self.0 & rhs.0)
    }
}

/// As LLVM 22 prints it. The alternate form, `{:#}`, is LLVM 23's, which has `target_mem:` for all of the target's
/// locations.
impl fmt::Display for MemoryEffects {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let default = self.get(Location::Other);
        let mut separator = "";
        f.write_str("memory(")?;
        if !default.is_empty() || *self == Self::NONE {
            write!(f, "{default}")?;
            separator = ", ";
        }
        let joins_target =
            f.alternate() && self.get(Location::Target0) == self.get(Location::Target1);
        for location in Location::ALL {
            let keyword = match location {
                Location::Target0 if joins_target => Some("target_mem"),
                Location::Target1 if joins_target => None,
                _ => location.keyword(),
            };
            if let Some(keyword) = keyword
                && self.get(location) != default
            {
                write!(f, "{separator}{keyword}: {}", self.get(location))?;
                separator = ", ";
            }
        }
        f.write_str(")")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prints_as_llvm_does() {
        let reads = MemoryEffects::everywhere(Access::READ);
        let writes_arguments = MemoryEffects::only(Location::Argument, Access::WRITE);
        assert_eq!(MemoryEffects::NONE.to_string(), "memory(none)");
        assert_eq!(MemoryEffects::ALL.to_string(), "memory(readwrite)");
        assert_eq!(writes_arguments.to_string(), "memory(argmem: write)");
        assert_eq!((reads | writes_arguments).to_string(), "memory(read, argmem: readwrite)");
    }

    #[test]
    fn llvm_23_joins_the_locations_of_the_target() {
        let both = MemoryEffects::everywhere(Access::READ).with_target(Access::empty());
        assert_eq!(format!("{both}"), "memory(read, target_mem0: none, target_mem1: none)");
        assert_eq!(format!("{both:#}"), "memory(read, target_mem: none)");
        let one = both.with(Location::Target0, Access::READ);
        assert_eq!(format!("{one:#}"), "memory(read, target_mem1: none)");
    }
}
