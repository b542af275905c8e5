//! How the parser of one item learns about the others.

use std::sync::Arc;

use crate::{DataLayout, FunctionAttrs, MetadataNode, SymbolId, Type};

/// The rest of the module. Each call may become a dependency of the item being parsed, so the parser
/// asks only for what it needs, and for each thing once. Names are canonical and have no sigil.
pub trait Resolver {
    /// Every name that the module's text mentions has an id, whether or not anything defines it.
    fn symbol(&self, name: &str) -> Option<SymbolId>;
    /// Whether `%name` is defined. This is all that a typed pointer needs to know of its pointee.
    fn has_type(&self, name: &str) -> bool;
    fn named_type(&self, name: &str) -> Option<Type>;
    fn attribute_group(&self, number: u32) -> Option<FunctionAttrs>;
    /// Asked only for attachments that have meaning, never for debug information.
    fn metadata(&self, number: u32) -> Option<Arc<MetadataNode>>;
    fn data_layout(&self) -> Arc<DataLayout>;
}
