//! The parser. Each entry point reads the text of one top-level item, measures offsets from its start, and learns
//! about the rest of the module from a [`Resolver`].

mod attributes;
mod body;
mod calling_convention;
mod const_pool;
mod constants;
mod cursor;
mod floats;
mod function_attributes;
mod gep;
mod header;
mod items;
mod locals;
mod metadata;
mod named_types;
mod opcode;
mod opening;
mod printed;
mod printed_metadata;
mod report;
mod results;
mod scope;
mod types;
mod typing;
mod unknown;
mod value_keywords;

use std::sync::Arc;

use attrium_syntax::ItemKind;
use text_size::TextRange;

use self::cursor::Parser;
pub use self::function_attributes::old_memory_keyword;
pub use self::header::{AttrListSyntax, HeaderSyntax};
use self::named_types::Isolated;
pub use self::named_types::NamedTypes;
pub use self::opening::Opening;
pub use self::printed_metadata::is_valid_as_printed;
pub use self::results::{Checked, Lowered, ScopeList};
use crate::limits::MAX_INITIALIZER_BYTES;
use crate::{
    DataLayout, FunctionAttrs, FunctionFlags, Initializer, MetadataNode, Resolver, SourceMap,
};

/// Reads the `define` that starts with `opening`. Whether the symbols and metadata that it mentions exist is left to
/// the caller.
pub fn lower_function(text: &str, opening: &Opening, resolver: &dyn Resolver) -> Lowered {
    body::lower(text, opening, resolver, None)
}

/// The same, with the [`source_map`] from the same reading of the text.
pub fn lower_with_source_map(text: &str, opening: &Opening, resolver: &dyn Resolver) -> Lowered {
    body::lower(text, opening, resolver, Some(SourceMap::for_text(text)))
}

/// The names and places in a `define`. Ids agree with [`lower_function`]; a broken body gets what could be read.
pub fn source_map(text: &str, resolver: &dyn Resolver) -> SourceMap {
    body::source_map(text, resolver)
}

/// Checks an item of any kind, and keeps none of its contents.
pub fn check_item(kind: ItemKind, text: &str, resolver: &dyn Resolver) -> Checked {
    if kind == ItemKind::Define {
        let lowered = lower_function(text, &Opening::read(text, resolver), resolver);
        return Arc::unwrap_or_clone(lowered.checked);
    }
    let mut parser = Parser::new(text, resolver);
    parser.keeps_values = false;
    let _ = parser.item(kind).and_then(|()| parser.finish_item());
    parser.checked
}

/// Where the attributes of a `define` or a `declare` are written.
pub fn header_syntax(text: &str, resolver: &dyn Resolver) -> Option<HeaderSyntax> {
    let mut parser = Parser::new(text, resolver);
    parser.attribute_ranges = Some(Vec::new());
    Some(*parser.function_header().ok()?.syntax?)
}

/// A global variable's contents. `None` if it has none, has an error, or is longer than [`MAX_INITIALIZER_BYTES`].
pub fn parse_initializer(text: &str, resolver: &dyn Resolver) -> Option<Initializer> {
    if text.len() > MAX_INITIALIZER_BYTES {
        return None;
    }
    let mut parser = Parser::new(text, resolver);
    let (ty, constant) = parser.global().ok()??;
    if !parser.starts_line() {
        parser.finish_item().ok()?;
    }
    let root = parser.consts.intern(&ty, constant);
    Some(Initializer { consts: parser.consts.arena, root })
}

/// Reads `attributes #N = { ... }`. A group with an error is [`FunctionFlags::UNKNOWN`] and nothing else.
pub fn parse_attribute_group(text: &str) -> FunctionAttrs {
    let unknown = FunctionAttrs { flags: FunctionFlags::UNKNOWN, ..FunctionAttrs::default() };
    Parser::new(text, &Isolated::default()).attribute_group_definition().unwrap_or(unknown)
}

/// The range of each attribute in `attributes #N = { ... }`.
pub fn attribute_group_syntax(text: &str) -> Option<Vec<TextRange>> {
    let resolver = Isolated::default();
    let mut parser = Parser::new(text, &resolver);
    parser.attribute_ranges = Some(Vec::new());
    parser.attribute_group_definition().ok()?;
    parser.attribute_ranges
}

/// Reads `!N = ...` or `!name = ...`.
pub fn parse_metadata(text: &str, resolver: &dyn Resolver) -> Option<MetadataNode> {
    Parser::new(text, resolver).metadata_definition().ok()
}

/// The layout of a module with this `target datalayout = "..."` and this triple, which is empty if it has none.
/// Under a layout that has an error, no type has a size. As in LLVM, an empty one is none.
pub fn parse_data_layout(text: Option<&str>, triple: &str) -> DataLayout {
    let resolver = Isolated::default();
    let layout = match text.map(|text| Parser::new(text, &resolver).setting(2)) {
        None | Some(Ok("")) => Some(DataLayout::of_triple(triple)),
        Some(string) => string.ok().and_then(|string| DataLayout::parse(string).ok()),
    };
    layout.unwrap_or_else(DataLayout::unknown).on_target(triple)
}

/// Reads `target triple = "..."`.
pub fn parse_target_triple(text: &str) -> Option<String> {
    Parser::new(text, &Isolated::default()).setting(2).ok().map(str::to_owned)
}
