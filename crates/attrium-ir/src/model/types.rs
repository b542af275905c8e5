//! Types, by structure. Names and the pointees of typed pointers are dropped.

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

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Void,
    Int(u32),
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
    /// An opaque struct, a target's own type, or a type that did not parse. It has no known size.
    Opaque,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct SequenceType {
    pub element: Type,
    pub length: u64,
    /// The length is multiplied by `vscale`.
    pub scalable: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct StructType {
    pub fields: Box<[Type]>,
    pub packed: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FunctionType {
    pub result: Type,
    pub params: Box<[Type]>,
    pub variadic: bool,
}

impl Type {
    pub fn is_pointer(&self) -> bool {
        matches!(self, Self::Ptr(_))
    }

    pub fn int_bits(&self) -> Option<u32> {
        match self {
            Self::Int(bits) => Some(*bits),
            _ => None,
        }
    }
}
