//! The outline of a module, and the search for a name in all of them.

use std::ops::Range;

use attrium::syntax::{Item, ItemKind, Role, TokenKind};
use attrium::{Module, Result, Snapshot};

use crate::fuzzy::closeness;
use crate::location::Location;

/// What a [`Symbol`] names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SymbolKind {
    /// A top-level item.
    Item(ItemKind),
    /// A block of a function.
    Block,
}

/// An entry of an outline.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Symbol {
    /// The Rust or C++ name that it encodes, or else its spelling.
    pub name: String,
    /// Its name as the IR has it, with the sigil.
    pub spelling: String,
    /// What it is.
    pub kind: SymbolKind,
    /// Its whole text.
    pub location: Location,
    /// Its name, inside the location.
    pub name_range: Range<usize>,
    /// The labelled blocks of a function, in a document's outline.
    pub children: Vec<Symbol>,
}

impl Symbol {
    pub(crate) fn of_item(module: Module, item: Item) -> Option<Self> {
        let (name, name_range) = item.name?;
        Some(Self {
            name: name.readable(),
            spelling: name.to_string(),
            kind: SymbolKind::Item(item.kind),
            location: Location { module, range: item.range },
            name_range,
            children: Vec::new(),
        })
    }
}

/// The module's named items in the order of the text, apart from numbered metadata.
pub fn document_symbols(db: &Snapshot, module: Module) -> Result<Vec<Symbol>> {
    let mut symbols = top_level_symbols(db, module)?;
    for symbol in &mut symbols {
        if symbol.kind == SymbolKind::Item(ItemKind::Definition) {
            symbol.children = blocks(db, module, symbol.location.range.clone())?;
        }
    }
    Ok(symbols)
}

/// Up to `limit` items of any module whose name or spelling holds the letters of `query` in order,
/// in either case. Closer matches come first, and definitions before declarations.
pub fn workspace_symbols(db: &Snapshot, query: &str, limit: usize) -> Result<Vec<Symbol>> {
    let query = query.to_lowercase();
    let mut found = Vec::new();
    for module in db.modules() {
        for symbol in top_level_symbols(db, module)? {
            let matches = [&symbol.name, &symbol.spelling].map(|name| closeness(&query, name));
            if let Some(best) = matches.into_iter().flatten().min() {
                found.push((best, symbol));
            }
        }
    }
    let is_declaration = |symbol: &Symbol| symbol.kind == SymbolKind::Item(ItemKind::Declaration);
    found.sort_by_key(|(closeness, symbol)| (*closeness, is_declaration(symbol)));
    Ok(found.into_iter().take(limit).map(|(_, symbol)| symbol).collect())
}

fn top_level_symbols(db: &Snapshot, module: Module) -> Result<Vec<Symbol>> {
    let mut symbols = Vec::new();
    for item in db.items(module, |kind| kind != ItemKind::Metadata)? {
        db.check_cancelled()?;
        symbols.extend(Symbol::of_item(module, item));
    }
    Ok(symbols)
}

/// The labelled blocks of the function at `function`. Each runs up to the next label.
pub(crate) fn blocks(db: &Snapshot, module: Module, function: Range<usize>) -> Result<Vec<Symbol>> {
    let mut tokens = db.tokens(module, function)?;
    tokens.pop_if(|last| last.text == "}");
    let mut blocks: Vec<Symbol> = Vec::new();
    for token in tokens.into_iter().filter(|token| token.kind != TokenKind::Comment) {
        if token.kind == TokenKind::Block && token.role == Role::Definition {
            let spelling = format!("%{}", token.text);
            blocks.push(Symbol {
                name: spelling.clone(),
                spelling,
                kind: SymbolKind::Block,
                location: Location { module, range: token.range.clone() },
                name_range: token.range,
                children: Vec::new(),
            });
        } else if let Some(block) = blocks.last_mut() {
            block.location.range.end = token.range.end;
        }
    }
    Ok(blocks)
}
