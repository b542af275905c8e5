//! The parser. Each entry point reads the text of one top-level item, measures offsets from its start, and learns
//! about the rest of the module from a [`Resolver`].

mod attributes;
mod body;
mod calling_convention;
mod const_pool;
mod constants;
mod cursor;
mod gep;
mod header;
mod items;
mod locals;
mod metadata;
mod named_types;
mod opcode;
mod printed_metadata;
mod types;
mod typing;

use attrium_syntax::{ItemKind, TokenKind};
use smol_str::{SmolStr, ToSmolStr};
use text_size::{TextRange, TextSize};

pub use self::attributes::old_memory_keyword;
use self::cursor::Parser;
pub use self::header::{AttrListSyntax, HeaderSyntax};
use self::named_types::Isolated;
pub use self::named_types::{contained_types, resolve_named_type};
use crate::limits::MAX_INITIALIZER_BYTES;
use crate::{
    Body, DataLayout, Diagnostic, FunctionAttrs, FunctionFlags, Initializer, InstId, MetadataNode,
    Resolver, SourceMap, SymbolHeader, SymbolId,
};

/// An item's own problems, and the names that it needs the module to define.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Checked {
    pub diagnostics: Vec<Diagnostic>,
    /// Each symbol with its first mention. Intrinsics that are only called need no declaration, and are left out.
    pub symbols: Vec<(SymbolId, TextRange)>,
    /// Each `!N` with its offset.
    pub metadata_references: Vec<(u32, TextSize)>,
    /// The canonical name of the item's comdat.
    pub comdat: Option<(SmolStr, TextRange)>,
}

/// A `define`, parsed and verified.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Lowered {
    /// `None` if the function has an error.
    pub body: Option<Body>,
    pub checked: Checked,
    /// The `N` of each `!tbaa !N`, in the order of the instructions.
    pub tbaa: Vec<(InstId, u32)>,
    pub spellings: crate::Spellings,
}

/// Reads a `define`. Whether the symbols and metadata that it mentions exist is left to the caller.
pub fn lower_function(text: &str, resolver: &dyn Resolver) -> Lowered {
    body::lower(text, resolver)
}

/// The names and places in a `define`. Ids agree with [`lower_function`]; a broken body gets what could be read.
pub fn source_map(text: &str, resolver: &dyn Resolver) -> SourceMap {
    body::source_map(text, resolver)
}

/// Checks an item of any kind, and keeps none of its contents.
pub fn check_item(kind: ItemKind, text: &str, resolver: &dyn Resolver) -> Checked {
    match kind {
        ItemKind::Define => lower_function(text, resolver).checked,
        ItemKind::Metadata
            if let Some(metadata_references) = printed_metadata::references(text) =>
        {
            Checked { metadata_references, ..Checked::default() }
        }
        _ => check_with_parser(kind, text, resolver),
    }
}

fn check_with_parser(kind: ItemKind, text: &str, resolver: &dyn Resolver) -> Checked {
    let mut parser = Parser::new(text, resolver);
    parser.keeps_values = false;
    let _ = parser.item(kind).and_then(|()| parser.finish_item());
    parser.checked
}

/// Reads a function, variable, alias or ifunc, and stops before any body or initializer.
pub fn parse_symbol_header(text: &str, resolver: &dyn Resolver) -> Option<SymbolHeader> {
    let mut parser = Parser::new(text, resolver);
    if parser.at(TokenKind::Global) {
        return parser.global_header().ok().map(|(header, _)| header);
    }
    let header = parser.function_header().ok()?.symbol;
    // What did not parse could have been an attribute that takes facts away.
    let is_whole = if header.is_definition {
        parser.at(TokenKind::LeftBrace)
    } else {
        parser.starts_line() || parser.finish_item().is_ok()
    };
    is_whole.then_some(header)
}

/// Where the attributes of a `define` or a `declare` are written.
pub fn header_syntax(text: &str, resolver: &dyn Resolver) -> Option<HeaderSyntax> {
    let mut parser = Parser::new(text, resolver);
    parser.attribute_ranges = Some(Vec::new());
    Some(parser.function_header().ok()?.syntax)
}

/// The parameters of a `define` or a `declare`, spelled as in a [`SourceMap`]. Empty if the header has an error.
pub fn parameter_names(text: &str, resolver: &dyn Resolver) -> Vec<SmolStr> {
    let mut parser = Parser::new(text, resolver);
    let tokens = parser.function_header().map(|start| start.param_names).unwrap_or_default();
    let mut next_number = 0_u32;
    let spell = |token: Option<_>| {
        let name = token
            .map_or_else(|| next_number.to_smolstr(), |token| parser.local_spelling(token).into());
        next_number = name.parse().map_or(next_number, |number: u32| number.saturating_add(1));
        name
    };
    tokens.into_iter().map(spell).collect()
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

/// Reads `target datalayout = "..."`. Under a layout that has an error, no type has a size.
pub fn parse_data_layout(text: &str) -> DataLayout {
    Parser::new(text, &Isolated::default()).data_layout().unwrap_or_else(|_| DataLayout::unknown())
}

/// Reads `target triple = "..."`.
pub fn parse_target_triple(text: &str) -> Option<String> {
    Parser::new(text, &Isolated::default()).setting(2).ok().map(str::to_owned)
}
