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

impl AccessTag {
    /// Whether accesses with the two tags may touch the same bytes.
    pub fn may_alias(&self, second: &Self) -> bool {
        let first = self;
        // Types under different roots come from type systems that know nothing of each other.
        let shared = |ty: &&TbaaType| ancestors(&second.access).any(|other| other == *ty);
        let Some(common) = ancestors(&first.access).find(shared) else { return true };
        (reaches(first, second, common).or_else(|| reaches(second, first, common))).unwrap_or(false)
    }
}

fn ancestors(scalar: &TbaaType) -> impl Iterator<Item = &TbaaType> {
    std::iter::successors(Some(scalar), |ty| Some(&*ty.fields.first()?.1))
}

/// If the path of `outer` leads through the base type of `inner`, whether they can meet there.
fn reaches(outer: &AccessTag, inner: &AccessTag, common: &TbaaType) -> Option<bool> {
    if outer.base == outer.access && *outer.access == *common {
        return Some(true);
    }
    let (mut ty, mut offset) = (&outer.base, outer.offset);
    while *ty != inner.base {
        let (start, field) = ty.fields.iter().rfind(|(start, _)| *start <= offset)?;
        (ty, offset) = (field, offset - start);
    }
    Some(offset == inner.offset || *ty == outer.access || inner.base == inner.access)
}
