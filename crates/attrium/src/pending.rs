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

pub mod analysis {
    use attrium_ir::*;
    use std::sync::Arc;
    #[derive(PartialEq)]
    pub struct ModuleTraits {
        pub semantic_interposition: bool,
        pub as_written: bool,
        pub triple: smol_str::SmolStr,
        pub pointer_bits: u32,
    }
    #[derive(PartialEq)]
    pub struct SymbolFacts;
    impl SymbolFacts {
        pub fn new(
            _: &str,
            _: Option<&SymbolHeader>,
            _: &ModuleTraits,
            _: Option<SymbolId>,
        ) -> Self {
            Self
        }
    }
    pub trait Symbols {
        fn facts(&self, symbol: SymbolId) -> &SymbolFacts;
        fn initializer(&self, symbol: SymbolId) -> Option<&Initializer>;
        fn data_layout(&self) -> &DataLayout;
    }
    #[derive(PartialEq)]
    pub struct Prepared {
        pub body: Arc<Body>,
    }
    impl Prepared {
        pub fn callees(&self) -> &[SymbolId] {
            &[]
        }
    }
    pub fn prepare(body: &Arc<Body>, _: &dyn Symbols, _: bool) -> Prepared {
        Prepared { body: body.clone() }
    }
    #[derive(Clone, PartialEq)]
    pub struct Summary;
    impl Summary {
        pub fn optimistic(_: &FunctionHeader) -> Self {
            Self
        }
        pub fn weaken(&mut self, _: &Self) -> bool {
            false
        }
    }
    pub trait Summaries {
        fn summary(&self, callee: SymbolId) -> Option<&Summary>;
        fn is_in_cycle(&self, callee: SymbolId) -> bool;
    }
    pub fn summarize(_: &Prepared, _: &dyn Summaries) -> Summary {
        Summary
    }
}
