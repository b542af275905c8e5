//! What a global name promises without its body.

use std::sync::Arc;

use attrium_analysis::SymbolFacts;
use attrium_ir::{Initializer, Linkage, SymbolKind};
use attrium_syntax::{ItemKind, Lexer, Token, TokenKind, is_plain_symbol};

use super::assumptions::assumed_header;
use super::items::{ModuleResolver, header};
use super::link::{self, Link, link};
use crate::engine::{Db, Symbol};

#[salsa::tracked]
pub fn facts(db: &dyn Db, symbol: Symbol) -> SymbolFacts {
    let assumed = assumed_header(db, symbol);
    let header = assumed.as_ref().or(header(db, symbol));
    let is_declaration = header.is_some_and(|header| !header.is_definition);
    let link = if is_declaration { link(db, symbol) } else { Link::External };
    let definition = match link {
        Link::Definition(definition) => Some(definition),
        _ => None,
    };
    let traits = ModuleResolver::around(db, symbol).traits();
    let weakened = header.and_then(|header| link::without_nocallback(db, symbol, header));
    let mut facts =
        SymbolFacts::new(symbol.name(db), weakened.as_ref().or(header), traits, definition);
    if header.is_some_and(link::is_replaceable_variable) {
        link::limit_to_definitions(db, symbol, &mut facts.object);
    }
    // A library function's name proves nothing when the program has its own.
    if let Some(function) = facts.function.as_mut().filter(|_| link != Link::External) {
        Arc::get_mut(function).expect("it was just made").builtin = None;
    }
    facts
}

/// Only a constant's. The call graph has no edges through any other.
#[salsa::tracked]
pub(super) fn initializer(db: &dyn Db, symbol: Symbol) -> Option<Initializer> {
    let item = symbol.item(db).filter(|item| item.kind == ItemKind::Global)?;
    if symbol.is_mutable(db) {
        return None;
    }
    attrium_ir::parse_initializer(item.text(), &ModuleResolver::around(db, symbol))
}

/// Whether only its own module's text can get at it. A linker can lead any code to a named section.
#[salsa::tracked(returns(copy))]
pub(super) fn is_local_variable(db: &dyn Db, symbol: Symbol) -> bool {
    let Some((header, item)) = header(db, symbol).zip(symbol.item(db)) else { return false };
    let may_be_placed = |token: Token| match token.kind {
        TokenKind::Word | TokenKind::String => {
            token.text(item.text()).trim_end_matches('"').ends_with("section")
        }
        kind => kind == TokenKind::AttributeGroup,
    };
    matches!(&header.kind, SymbolKind::Variable(it) if !it.is_constant && !it.externally_initialized)
        && header.linkage == Linkage::Local
        && is_plain_symbol(symbol.name(db))
        && !Lexer::new(item.text()).any(may_be_placed)
}
