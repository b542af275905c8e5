//! What a global name promises without its body, and the view through which the analyses read that.

use std::sync::Arc;

use attrium_analysis::supplies::{Held, Pointers};
use attrium_analysis::{SymbolFacts, Symbols};
use attrium_ir::{DataLayout, Initializer, SymbolId};
use attrium_syntax::ItemKind;

use super::assumptions::assumed_header;
use super::items::{ModuleResolver, header};
use super::link::{self, Link, link};
use super::supplies::{held, never_calls_back, passed_pointers};
use crate::engine::{Db, Symbol};

/// The rest of a module, as the analyses see it.
pub(crate) struct ModuleSymbols<'db>(ModuleResolver<'db>, Symbol);

impl<'db> ModuleSymbols<'db> {
    pub fn around(db: &'db dyn Db, symbol: Symbol) -> Self {
        Self(ModuleResolver::around(db, symbol), symbol)
    }
}

impl Symbols for ModuleSymbols<'_> {
    fn facts(&self, symbol: SymbolId) -> &SymbolFacts {
        facts(self.0.db, Symbol::of(self.0.db, symbol))
    }

    fn initializer(&self, symbol: SymbolId) -> Option<&Initializer> {
        initializer(self.0.db, Symbol::of(self.0.db, symbol)).as_ref()
    }

    fn data_layout(&self) -> &DataLayout {
        self.0.layout()
    }

    fn held(&self, variable: SymbolId) -> Option<&Held> {
        held(self.0.db, Symbol::of(self.0.db, variable))
    }

    fn passed(&self) -> Option<(SymbolId, &[Pointers])> {
        Some((self.1.id(self.0.db), passed_pointers(self.0.db, self.1)?))
    }

    fn never_calls_back(&self, declaration: SymbolId) -> bool {
        never_calls_back(self.0.db, Symbol::of(self.0.db, declaration))
    }
}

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
