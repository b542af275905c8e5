//! How a client of aliasing names addresses. Equal names must be equal pointers.

use attrium_ir::SymbolId;
use attrium_ir::order::Position;

use crate::ids::Value;

/// What a pointer without offsets and indices is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Root {
    Null,
    Symbol(SymbolId),
    /// The latest value of a parameter or an instruction.
    Value(Value),
    Other,
}

pub trait Addresses {
    type Address: Copy + Eq;
    const UNKNOWN: Self::Address;

    /// A base and a constant number of bytes.
    fn split_offset(&self, address: Self::Address) -> (Self::Address, i64);
    /// The pointer that a base adds a variable index to, and the index's scale.
    fn split_index(&self, base: Self::Address) -> Option<(Self::Address, i64)>;
    /// The pointer without its offsets and indices.
    fn root(&self, address: Self::Address) -> Self::Address;
    fn describe(&self, root: Self::Address) -> Root;
    /// Where a root was loaded or returned, if that is known.
    fn obtained_at(&self, root: Self::Address) -> Option<Position>;
    fn address_space(&self, address: Self::Address) -> Option<u32>;
}
