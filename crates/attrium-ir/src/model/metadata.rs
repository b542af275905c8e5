//! Metadata nodes, parsed one at a time and only when asked for.

use std::sync::Arc;

use attrium_domain::Int;

use crate::SymbolId;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MetadataNode {
    /// `DILocation` for `!DILocation(...)`; empty for a tuple.
    pub kind: Box<str>,
    pub is_distinct: bool,
    /// Each with its field name, which is empty in a tuple.
    pub operands: Box<[(Box<str>, MetadataOperand)]>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum MetadataOperand {
    Reference(u32),
    Inline(Arc<MetadataNode>),
    /// With its escapes decoded.
    String(Box<str>),
    /// A typed integer, or a field's plain number at 64 bits.
    Int(Int),
    Symbol(SymbolId),
    Other,
}

/// A `!tbaa` attachment by structure, so that renumbering leaves it equal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AccessTag {
    pub base: Arc<TbaaType>,
    pub access: Arc<TbaaType>,
    pub offset: u64,
    /// The accessed memory never changes.
    pub is_constant: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TbaaType {
    pub name: Box<str>,
    /// A struct's fields by offset; a scalar's parent at offset 0; nothing for a root.
    pub fields: Box<[(u64, Arc<TbaaType>)]>,
}
