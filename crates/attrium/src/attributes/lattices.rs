//! The attributes that take arguments: `captures(...)` and `memory(...)`.

use std::fmt;

use attrium_domain::{self as domain, CaptureParts};

/// What a function may keep or reveal of a pointer. It displays as LLVM 22's `captures(...)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Captures(pub(crate) domain::Captures);

/// A part of a pointer that can be captured.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum CapturePart {
    /// Whether the address is null. Capturing the address captures this too.
    AddressIsNull,
    /// Any other information about the address.
    Address,
    /// The right to read through the pointer after the call.
    ReadProvenance,
    /// The right to read and write through the pointer after the call.
    Provenance,
}

impl CapturePart {
    fn parts(self) -> CaptureParts {
        match self {
            Self::AddressIsNull => CaptureParts::ADDRESS_IS_NULL,
            Self::Address => CaptureParts::ADDRESS,
            Self::ReadProvenance => CaptureParts::READ_PROVENANCE,
            Self::Provenance => CaptureParts::PROVENANCE,
        }
    }
}

impl Captures {
    /// Nothing is captured: `captures(none)`, which was `nocapture` before LLVM 21.
    pub fn is_nocapture(self) -> bool {
        self.0.is_none()
    }

    /// Whatever is captured is captured by the result alone.
    pub fn is_result_only(self) -> bool {
        self.0.other().is_empty()
    }

    /// Whether `part` may be captured by any means.
    pub fn may_capture(self, part: CapturePart) -> bool {
        self.0.result().contains(part.parts())
    }

    /// Whether `part` may be captured by other means than the result.
    pub fn may_capture_outside_result(self, part: CapturePart) -> bool {
        self.0.other().contains(part.parts())
    }
}

impl fmt::Display for Captures {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// What may be done to some memory. It displays as inside `memory(...)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Access(pub(crate) domain::Access);

impl Access {
    /// Whether the memory may be read.
    pub fn may_read(self) -> bool {
        self.0.contains(domain::Access::READ)
    }

    /// Whether the memory may be written.
    pub fn may_write(self) -> bool {
        self.0.contains(domain::Access::WRITE)
    }
}

impl fmt::Display for Access {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A kind of memory that `memory(...)` tells apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum MemoryLocation {
    /// `argmem`: what is reached through the pointer arguments themselves.
    Argument,
    /// `inaccessiblemem`: what the module has no way to name.
    Inaccessible,
    /// `errnomem`.
    Errno,
    /// Globals, and what is reached through loaded or returned pointers.
    Other,
}

/// What a function or a call may do to memory that its caller can observe. It displays as LLVM 22's
/// `memory(...)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MemoryEffects(pub(crate) domain::MemoryEffects);

impl MemoryEffects {
    /// The access to one kind of memory.
    pub fn access_to(self, location: MemoryLocation) -> Access {
        Access(self.0.get(match location {
            MemoryLocation::Argument => domain::Location::Argument,
            MemoryLocation::Inaccessible => domain::Location::Inaccessible,
            MemoryLocation::Errno => domain::Location::Errno,
            MemoryLocation::Other => domain::Location::Other,
        }))
    }

    /// The access to all kinds of memory together.
    pub fn access(self) -> Access {
        Access(self.0.any())
    }

    /// Only argument memory is accessed.
    pub fn is_argmemonly(self) -> bool {
        self.0.without(domain::Location::Argument).any().is_empty()
    }

    /// Only inaccessible memory is accessed.
    pub fn is_inaccessiblememonly(self) -> bool {
        self.0.without(domain::Location::Inaccessible).any().is_empty()
    }

    /// Only argument memory and inaccessible memory are accessed.
    pub fn is_inaccessiblemem_or_argmemonly(self) -> bool {
        Self(self.0.without(domain::Location::Inaccessible)).is_argmemonly()
    }
}

impl fmt::Display for MemoryEffects {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
