//! Single attributes, and their kinds.

use std::fmt;

use super::{Captures, FloatClasses, InitializedBytes, IntegerRange, MemoryEffects};

/// One attribute. It displays in LLVM 22's spelling.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Attribute {
    /// `captures(...)`, when it says anything.
    Captures(Captures),
    /// `memory(...)`, when it says anything.
    Memory(MemoryEffects),
    /// `dereferenceable(N)`, in bytes.
    Dereferenceable(u64),
    /// An attribute that is its keyword and nothing more.
    Keyword(AttributeKind),
    /// `align N`, in bytes, when that is more than one.
    Align(u64),
    /// `dereferenceable_or_null(N)`, when it says more than `dereferenceable` does.
    DereferenceableOrNull(u64),
    /// `range(...)`.
    Range(IntegerRange),
    /// `nofpclass(...)`.
    NoFpClass(FloatClasses),
    /// `initializes(...)`.
    Initializes(InitializedBytes),
}

/// An attribute without its arguments. It displays as LLVM's keyword.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum AttributeKind {
    /// The result is fresh memory that nothing else points to. On a parameter, the call reaches no memory both
    /// through it and in another way, unless that memory stays as it is.
    NoAlias,
    /// Nothing that existed before the call is freed; on a pointer, it is not freed.
    NoFree,
    /// The function is never on a cycle of calls.
    NoRecurse,
    /// The function never returns normally.
    NoReturn,
    /// The function does not synchronise with another thread.
    NoSync,
    /// The function never throws.
    NoUnwind,
    /// The function comes back, by returning or by throwing.
    WillReturn,
    /// The pointer is not null.
    NonNull,
    /// Nothing is read or written through the pointer.
    ReadNone,
    /// Nothing is written through the pointer.
    ReadOnly,
    /// Nothing is read through the pointer.
    WriteOnly,
    /// The function returns this argument.
    Returned,
    /// What is kept or revealed of the pointer.
    Captures,
    /// So many bytes can be read behind the pointer.
    Dereferenceable,
    /// What is done to each kind of memory.
    Memory,
    /// The value is neither `undef` nor poison, in any bit.
    NoUndef,
    /// The address is a multiple of so many bytes.
    Align,
    /// The pointer is null, or so many bytes can be read behind it.
    DereferenceableOrNull,
    /// The integer lies between two bounds.
    Range,
    /// The floating-point value is in none of some classes.
    NoFpClass,
    /// Some bytes behind the pointer are written before they are read, and before the function returns.
    Initializes,
}

impl AttributeKind {
    /// Every kind, in the order in which attributes are printed.
    pub const ALL: &[Self] = &[
        Self::NoAlias,
        Self::NoFree,
        Self::NoRecurse,
        Self::NoReturn,
        Self::NoSync,
        Self::NoUnwind,
        Self::WillReturn,
        Self::NoUndef,
        Self::NonNull,
        Self::ReadNone,
        Self::ReadOnly,
        Self::WriteOnly,
        Self::Returned,
        Self::Align,
        Self::Captures,
        Self::Dereferenceable,
        Self::DereferenceableOrNull,
        Self::NoFpClass,
        Self::Range,
        Self::Initializes,
        Self::Memory,
    ];

    /// LLVM 22's keyword.
    pub fn keyword(self) -> &'static str {
        match self {
            Self::NoAlias => "noalias",
            Self::NoFree => "nofree",
            Self::NoRecurse => "norecurse",
            Self::NoReturn => "noreturn",
            Self::NoSync => "nosync",
            Self::NoUnwind => "nounwind",
            Self::WillReturn => "willreturn",
            Self::NonNull => "nonnull",
            Self::ReadNone => "readnone",
            Self::ReadOnly => "readonly",
            Self::WriteOnly => "writeonly",
            Self::Returned => "returned",
            Self::Captures => "captures",
            Self::Dereferenceable => "dereferenceable",
            Self::Memory => "memory",
            Self::NoUndef => "noundef",
            Self::Align => "align",
            Self::DereferenceableOrNull => "dereferenceable_or_null",
            Self::Range => "range",
            Self::NoFpClass => "nofpclass",
            Self::Initializes => "initializes",
        }
    }

    /// The kind that a keyword of LLVM 14 to 22 names.
    pub fn from_keyword(keyword: &str) -> Option<Self> {
        match keyword {
            "nocapture" => Some(Self::Captures),
            "argmemonly" | "inaccessiblememonly" | "inaccessiblemem_or_argmemonly" => {
                Some(Self::Memory)
            }
            _ => Self::ALL.iter().copied().find(|kind| kind.keyword() == keyword),
        }
    }
}

impl Attribute {
    /// The attribute without its arguments.
    pub fn kind(self) -> AttributeKind {
        match self {
            Self::Captures(_) => AttributeKind::Captures,
            Self::Memory(_) => AttributeKind::Memory,
            Self::Dereferenceable(_) => AttributeKind::Dereferenceable,
            Self::Keyword(kind) => kind,
            Self::Align(_) => AttributeKind::Align,
            Self::DereferenceableOrNull(_) => AttributeKind::DereferenceableOrNull,
            Self::Range(_) => AttributeKind::Range,
            Self::NoFpClass(_) => AttributeKind::NoFpClass,
            Self::Initializes(_) => AttributeKind::Initializes,
        }
    }
}

impl fmt::Display for AttributeKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.keyword())
    }
}

impl fmt::Display for Attribute {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Captures(captures) => captures.fmt(f),
            Self::Memory(memory) => memory.fmt(f),
            Self::Dereferenceable(bytes) => write!(f, "dereferenceable({bytes})"),
            Self::Keyword(kind) => kind.fmt(f),
            Self::Align(bytes) => write!(f, "align {bytes}"),
            Self::DereferenceableOrNull(bytes) => write!(f, "dereferenceable_or_null({bytes})"),
            Self::Range(range) => range.fmt(f),
            Self::NoFpClass(classes) => classes.fmt(f),
            Self::Initializes(bytes) => bytes.fmt(f),
        }
    }
}
