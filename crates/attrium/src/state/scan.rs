//! What the call graph needs to know of a symbol's text, found without parsing it.

use attrium_ir::SymbolId;
use attrium_syntax::{ItemKind, Lexer, Mention, TokenKind, may_call_indirectly, mentions};
use memchr::memmem;

use super::document::Item;

/// Each flag may be set needlessly, which costs an edge, but is never missing.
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
        match item.kind {
            ItemKind::Define | ItemKind::Declare => {
                for found in memmem::find_iter(text.as_bytes(), "!call") {
                    scan.has_callees_metadata |= text[found..].starts_with("!callees");
                    scan.is_broker |= text[found..].starts_with("!callback");
                }
                scan.calls_indirectly = item.kind == ItemKind::Define && may_call_indirectly(text);
            }
            ItemKind::Global => {
                let words =
                    Lexer::starting_at(text, 0).filter(|token| token.kind == TokenKind::Word);
                let keyword = words
                    .map(|word| word.text(text))
                    .find(|word| matches!(*word, "global" | "constant" | "alias" | "ifunc"));
                scan.is_mutable = keyword == Some("global");
            }
            _ => {}
        }
        (scan, mentions(text).filter(|mention| Some(mention.range) != item.name_range()).collect())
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
