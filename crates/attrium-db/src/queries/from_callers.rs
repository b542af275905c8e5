//! The call graph as the facts from callers read it. No summary reads any of this.

use attrium_analysis::{Callers, FunctionFacts, PassedArguments};
use attrium_ir::SymbolId;

use super::bodies::{if_valid, mentions};
use super::prepare::prepared;
use super::symbol_facts::facts;
use crate::engine::{Db, Symbol};

pub struct CallGraph<'db>(pub &'db dyn Db);

impl CallGraph<'_> {
    pub fn callers(&self) -> &dyn Callers {
        self
    }
}

impl Callers for CallGraph<'_> {
    fn function(&self, symbol: SymbolId) -> Option<&FunctionFacts> {
        facts(self.0, Symbol::of(self.0, symbol)).function.as_deref()
    }

    fn direct_callers(&self, function: SymbolId) -> Option<&[SymbolId]> {
        let mentions = mentions(self.0, Symbol::of(self.0, function));
        (!mentions.is_address_taken).then_some(&mentions.functions)
    }

    fn passed_by(&self, caller: SymbolId) -> Option<&PassedArguments> {
        if_valid(self.0, Symbol::of(self.0, caller), passed_arguments)
    }

    fn is_on_cycle(&self, function: SymbolId) -> bool {
        Symbol::of(self.0, function).cycle(self.0).is_some()
    }
}

#[salsa::tracked(returns(as_ref))]
pub(super) fn passed_arguments(db: &dyn Db, caller: Symbol) -> Option<PassedArguments> {
    PassedArguments::new(prepared(db, caller)?)
}
