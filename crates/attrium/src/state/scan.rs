//! What the call graph needs to know of a symbol's text, found without parsing it.

use attrium_ir::SymbolId;
use attrium_syntax::{
    ItemKind, Lexer, Mention, TokenKind, has_token, may_call_indirectly, mentions,
};
use memchr::memmem;

use super::document::Item;

/// Any doubt is settled in favour of more edges.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Scan {
    /// The kind of its item, or of one of them; `None` if nothing declares the symbol.
    pub kind: Option<ItemKind>,
    /// Sorted, each once.
    pub called: Vec<SymbolId>,
    /// Mentioned other than as a direct callee. Sorted, each once.
    pub addressed: Vec<SymbolId>,
    pub calls_indirectly: bool,
    pub has_callees_metadata: bool,
    /// It is a definition that another module may link to.
    pub may_export: bool,
    /// It has `!callback` metadata.
    pub is_broker: bool,
    /// It is a global variable that is not `constant`, so no analysis trusts its initializer.
    pub is_mutable: bool,
}

impl Scan {
    /// The flags of `item`, and its mentions apart from its own name.
    pub(super) fn of(item: &Item) -> (Scan, Vec<Mention>) {
        let text = item.text();
        let mut scan = Scan { kind: Some(item.kind), ..Scan::default() };
        if matches!(item.kind, ItemKind::Define | ItemKind::Declare) {
            // One search rules out both in nearly every function.
            let has_either = memmem::find(text.as_bytes(), b"!call").is_some();
            scan.has_callees_metadata = has_either && has_token(text, "!callees");
            scan.is_broker = has_either && has_token(text, "!callback");
        }
        let tokens = Lexer::starting_at(text, 0).filter(|token| token.kind == TokenKind::Word);
        let mut words = tokens.map(|word| word.text(text)).peekable();
        let is_hidden =
            |linkage: &str| matches!(linkage, "internal" | "private" | "available_externally");
        match item.kind {
            ItemKind::Define => {
                scan.calls_indirectly = may_call_indirectly(text);
                scan.may_export = !words.nth(1).is_some_and(is_hidden);
            }
            ItemKind::Global => {
                let linkage = words.peek().copied().unwrap_or_default();
                let keyword =
                    words.find(|word| matches!(*word, "global" | "constant" | "alias" | "ifunc"));
                let is_variable = matches!(keyword, Some("global" | "constant"));
                let is_declaration = is_variable && matches!(linkage, "external" | "extern_weak");
                scan.may_export = !is_hidden(linkage) && !is_declaration;
                scan.is_mutable = keyword == Some("global");
            }
            _ => {}
        }
        // A number is not a name: it means nothing outside its module.
        scan.may_export &=
            !item.spelling().is_none_or(|name| name.starts_with(|c: char| c.is_ascii_digit()));
        // In `call void no_cfi @f()` the callee is a constant that no analysis sees through, so the
        // call must not pass for one of the known calls of `@f`.
        let hides_calls = scan.calls_indirectly
            && (has_token(text, "no_cfi") || has_token(text, "dso_local_equivalent"));
        let others = mentions(text).filter(|mention| Some(mention.range) != item.name_range());
        (scan, others.map(|it| Mention { is_called: it.is_called && !hides_calls, ..it }).collect())
    }

    /// Every symbol that the text mentions. Sorted, each once.
    pub fn mentioned(&self) -> Vec<SymbolId> {
        sorted_set([self.called.as_slice(), &self.addressed].concat())
    }
}

pub(super) fn sorted_set(mut symbols: Vec<SymbolId>) -> Vec<SymbolId> {
    symbols.sort_unstable();
    symbols.dedup();
    symbols
}
