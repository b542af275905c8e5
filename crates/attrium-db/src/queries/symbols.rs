//! The view through which the analyses read the rest of a module.

use attrium_analysis::supplies::{Held, Pointers};
use attrium_analysis::{SymbolFacts, Symbols};
use attrium_ir::{DataLayout, Initializer, SymbolId};

use super::items::ModuleResolver;
use super::supplies::{held, never_calls_back, passed_pointers};
use super::symbol_facts::{facts, initializer};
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

    fn stop_if_cancelled(&self) {
        self.0.db.unwind_if_revision_cancelled();
    }
}
