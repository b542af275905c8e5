//! Types, by structure. Names and the pointees of typed pointers are dropped.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::mem::discriminant;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FloatKind {
    Half,
    BFloat,
    Float,
    Double,
    X86Fp80,
    Fp128,
    PpcFp128,
}

#[expect(clippy::derived_hash_with_manual_eq, reason = "its equality is the derived one")]
#[derive(Clone, Debug, Eq, Hash)]
pub enum Type {
    Void,
    Int(u32),
    /// `bN`: raw memory. Each bit is that of an integer, or part of a pointer with its provenance, or poison.
    Byte(u32),
    /// A pointer into this address space.
    Ptr(u32),
    Float(FloatKind),
    Vector(Arc<SequenceType>),
    Array(Arc<SequenceType>),
    Struct(Arc<StructType>),
    Function(Arc<FunctionType>),
    Label,
    Metadata,
    Token,
    /// An opaque struct, a target's own type, or one that is unknown or did not parse. It has no known size.
    Opaque,
}

/// Written out so that the scalar cases, which every operand meets, can be inlined.
impl PartialEq for Type {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Int(ours), Self::Int(theirs)) | (Self::Ptr(ours), Self::Ptr(theirs)) => {
                ours == theirs
            }
            _ => discriminant(self) == discriminant(other) && self.has_parts_of(other),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct SequenceType {
    pub element: Type,
    pub length: u64,
    /// The length is multiplied by `vscale`.
    pub scalable: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StructType {
    pub fields: Box<[Type]>,
    pub packed: bool,
    /// Under its module's data layout; `None` if it has no fixed size.
    pub layout: Option<StructLayout>,
    extent: Extent,
}

impl StructType {
    pub(crate) fn new(fields: Box<[Type]>, packed: bool, layout: Option<StructLayout>) -> Self {
        let extent = fields.iter().map(Type::extent).fold(Extent::LEAF, |all, field| Extent {
            depth: all.depth.max(field.depth + 1),
            parts: all.parts.saturating_add(field.parts),
        });
        Self { layout, fields, packed, extent }
    }
}

/// Shallow, so that hashing a large type is cheap.
impl Hash for StructType {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.fields.len(), self.extent.parts, self.layout.as_ref().map(|layout| layout.size))
            .hash(state);
    }
}

/// How large a type is with every name in it written out. It bounds the cost of any walk over the type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Extent {
    pub(crate) depth: u32,
    pub(crate) parts: u32,
}

impl Extent {
    const LEAF: Self = Self { depth: 0, parts: 1 };
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FunctionType {
    pub result: Type,
    pub params: Box<[Type]>,
    pub variadic: bool,
}

impl Type {
    /// For two types of one variant.
    #[inline(never)]
    fn has_parts_of(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Byte(ours), Self::Byte(theirs)) => ours == theirs,
            (Self::Float(ours), Self::Float(theirs)) => ours == theirs,
            (Self::Vector(ours), Self::Vector(theirs))
            | (Self::Array(ours), Self::Array(theirs)) => ours == theirs,
            (Self::Struct(ours), Self::Struct(theirs)) => ours == theirs,
            (Self::Function(ours), Self::Function(theirs)) => ours == theirs,
            (ours, _) => matches!(
                ours,
                Self::Void | Self::Label | Self::Metadata | Self::Token | Self::Opaque
            ),
        }
    }

    pub fn is_pointer(&self) -> bool {
        matches!(self, Self::Ptr(_))
    }

    /// Whether a value of this type may be a pointer, or have one or a part of one in it.
    pub fn may_hold_pointer(&self) -> bool {
        matches!(
            self.scalar(),
            Self::Ptr(_) | Self::Byte(_) | Self::Struct(_) | Self::Array(_) | Self::Opaque
        )
    }

    pub fn int_bits(&self) -> Option<u32> {
        match self {
            Self::Int(bits) => Some(*bits),
            _ => None,
        }
    }

    /// A vector's element type, or else the type itself.
    pub fn scalar(&self) -> &Type {
        match self {
            Self::Vector(vector) => &vector.element,
            _ => self,
        }
    }

    /// A vector's length, and whether that is scaled by `vscale`.
    pub fn lanes(&self) -> Option<(u64, bool)> {
        match self {
            Self::Vector(vector) => Some((vector.length, vector.scalable)),
            _ => None,
        }
    }

    /// `element`, or a vector of it if this is a vector.
    pub fn with_scalar(&self, element: Type) -> Type {
        match self.lanes() {
            Some((length, scalable)) => {
                Self::Vector(Arc::new(SequenceType { element, length, scalable }))
            }
            None => element,
        }
    }

    /// The type of one element of a struct or an array.
    pub fn member(&self, index: u64) -> Option<&Type> {
        match self {
            Self::Struct(structure) => structure.fields.get(usize::try_from(index).ok()?),
            Self::Array(array) => (index < array.length).then_some(&array.element),
            _ => None,
        }
    }

    pub(crate) fn extent(&self) -> Extent {
        match self {
            Self::Struct(structure) => structure.extent,
            Self::Array(sequence) | Self::Vector(sequence) => {
                let element = sequence.element.extent();
                Extent { depth: element.depth + 1, parts: element.parts.saturating_add(1) }
            }
            _ => Extent::LEAF,
        }
    }
}

impl FloatKind {
    pub const ALL: [Self; 7] = [
        Self::Half,
        Self::BFloat,
        Self::Float,
        Self::Double,
        Self::X86Fp80,
        Self::Fp128,
        Self::PpcFp128,
    ];

    pub fn keyword(self) -> &'static str {
        ["half", "bfloat", "float", "double", "x86_fp80", "fp128", "ppc_fp128"][self as usize]
    }

    pub fn bits(self) -> u32 {
        [16, 16, 32, 64, 80, 128, 128][self as usize]
    }
}

/// As IR spells it, with pointers opaque and structs written out.
impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let list = |f: &mut fmt::Formatter<'_>, types: &[Type]| {
            types
                .iter()
                .enumerate()
                .try_for_each(|(index, ty)| write!(f, "{}{ty}", if index == 0 { "" } else { ", " }))
        };
        match self {
            Self::Void => f.write_str("void"),
            Self::Int(bits) => write!(f, "i{bits}"),
            Self::Byte(bits) => write!(f, "b{bits}"),
            Self::Ptr(0) => f.write_str("ptr"),
            Self::Ptr(space) => write!(f, "ptr addrspace({space})"),
            Self::Float(kind) => f.write_str(kind.keyword()),
            Self::Vector(vector) => {
                let scale = if vector.scalable { "vscale x " } else { "" };
                write!(f, "<{scale}{} x {}>", vector.length, vector.element)
            }
            Self::Array(array) => write!(f, "[{} x {}]", array.length, array.element),
            Self::Struct(structure) => {
                let padding = if structure.fields.is_empty() { "" } else { " " };
                write!(f, "{}{{{padding}", if structure.packed { "<" } else { "" })?;
                list(f, &structure.fields)?;
                write!(f, "{padding}}}{}", if structure.packed { ">" } else { "" })
            }
            Self::Function(function) => {
                write!(f, "{} (", function.result)?;
                list(f, &function.params)?;
                f.write_str(match (function.variadic, function.params.is_empty()) {
                    (false, _) => ")",
                    (true, true) => "...)",
                    (true, false) => ", ...)",
                })
            }
            Self::Label => f.write_str("label"),
            Self::Metadata => f.write_str("metadata"),
            Self::Token => f.write_str("token"),
            Self::Opaque => f.write_str("opaque"),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StructLayout {
    /// Tail padding included.
    pub size: u64,
    pub(super) alignments: [u64; 2],
    pub offsets: Box<[u64]>,
}
