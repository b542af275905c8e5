//! Stand-ins for the parser's and the analyses' entry points, until those exist.
#![allow(unused)]

pub mod ir {
    use attrium_ir::*;
    use std::sync::Arc;
    use text_size::{TextRange, TextSize};
    #[derive(Default)]
    pub struct Lowered {
        pub body: Option<Arc<Body>>,
        pub diagnostics: Vec<Diagnostic>,
        pub symbols: Vec<(SymbolId, TextRange)>,
        pub metadata_references: Vec<(u32, TextSize)>,
    }
    pub fn check_item(_: attrium_syntax::ItemKind, _: &str, _: &dyn Resolver) -> Lowered {
        Lowered::default()
    }
    pub fn lower_function(_: &str, _: &dyn Resolver) -> Lowered {
        Lowered::default()
    }
    pub fn source_map(_: &str, _: &dyn Resolver) -> SourceMap {
        SourceMap::default()
    }
    pub fn resolve_named_type<'a>(_: &str, _: &dyn Fn(&str) -> Option<&'a str>) -> Option<Type> {
        None
    }
    pub fn parse_attribute_group(_: &str) -> Option<FunctionAttrs> {
        None
    }
    pub fn parse_metadata(_: &str, _: &dyn Resolver) -> Option<MetadataNode> {
        None
    }
    pub fn parse_data_layout(_: &str) -> Option<DataLayout> {
        None
    }
    pub fn parse_triple(_: &str) -> Option<String> {
        None
    }
    pub fn parse_symbol_header(_: &str, _: &dyn Resolver) -> Option<SymbolHeader> {
        None
    }
    pub fn parse_initializer(_: &str, _: &dyn Resolver) -> Option<Initializer> {
        None
    }
}
