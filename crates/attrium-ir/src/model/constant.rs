//! Constants.

use attrium_domain::Int;
use la_arena::{Arena, Idx};

use crate::{SymbolId, Type};

/// Within one body, equal integers, nulls and addresses have equal ids.
pub type ConstId = Idx<(Type, Const)>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Const {
    Int(Int),
    /// The literal as written, which is equal for equal text and nothing more.
    Float(Box<str>),
    /// A null pointer whose bits are all zero.
    Null,
    /// `zeroinitializer` of any type but an integer or a pointer.
    Zero,
    Undef,
    Poison,
    /// A symbol's address plus bytes, seen through `bitcast` and constant `getelementptr`.
    Address {
        symbol: SymbolId,
        offset: i64,
        /// Every step was `inbounds`.
        inbounds: bool,
    },
    /// A symbol's address plus bytes under `inrange`, as an object's pointer into its vtable is. Loads through it give
    /// what is there, or are undefined. In all else it is as `Opaque`.
    Confined {
        symbol: SymbolId,
        offset: i64,
    },
    /// `inttoptr` of an integer.
    FromInt(Int),
    /// The elements of a struct, array or vector.
    Aggregate(Box<[ConstId]>),
    /// `c"..."`.
    Bytes(Box<[u8]>),
    /// `splat (...)`.
    Splat(ConstId),
    /// Any other constant expression, a block address, `none`, metadata, a label, a byte value, or a null
    /// pointer that the data layout gives other bits than zero. It may be poison, and two of them are never known
    /// to be equal.
    Opaque,
    /// The callee of an inline assembly call.
    InlineAsm {
        has_side_effects: bool,
        may_unwind: bool,
        /// Its text is `""`.
        is_empty: bool,
    },
}

impl Const {
    /// The symbol whose address this is exactly.
    pub fn as_symbol(&self) -> Option<SymbolId> {
        match self {
            Self::Address { symbol, offset: 0, .. } => Some(*symbol),
            _ => None,
        }
    }
}

/// A global variable's first contents.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Initializer {
    pub consts: Arena<(Type, Const)>,
    pub root: ConstId,
}
