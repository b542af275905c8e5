//! What is assumed of external functions, and which facts rest on that.

use attrium_db::Symbol;
use attrium_ir::SymbolId;

use crate::attributes::{Place, position_attributes};
use crate::{AttributeKind, AttributeSet, Error, Function, Module, Position, Result, Snapshot};

impl Snapshot {
    /// The declarations that have been [assumed](crate::Database::assume) in a module, in name order, whether or
    /// not they are in force.
    pub fn assumptions(&self, module: Module) -> Result<Vec<&str>> {
        Ok(self.module_data(module)?.assumptions.values().map(String::as_str).collect())
    }

    /// The declarations whose assumptions the analyses of `function` can read, through callees and callers, in name
    /// order. No fact about it rests on any other. [`explain`](Self::explain) says which an attribute needs.
    pub fn assumptions_behind(&self, function: Function) -> Result<Vec<Function>> {
        let symbols = self.assumed_symbols(function)?;
        Ok(symbols.into_iter().filter_map(|symbol| self.function_handle(symbol)).collect())
    }

    fn assumed_symbols(&self, function: Function) -> Result<Vec<SymbolId>> {
        self.db.assumptions_behind(self.function_symbol(function)?).map_err(Error::cancelled)
    }

    /// Assumptions that are enough for what is known of `attribute`, and of which none can be left out. They are
    /// found by trying, because one can matter in ways that no explanation shows, as by making code dead.
    pub(crate) fn assumptions_needed(
        &self,
        position: Position,
        attribute: AttributeKind,
    ) -> Result<Vec<Function>> {
        let (function, state) = (position.function(), self.db.state());
        let fact = |set: AttributeSet| (set.holds(attribute), set.get(attribute));
        let known = fact(self.attributes(position)?);
        if known == fact(AttributeSet::default()) {
            return Ok(Vec::new());
        }
        let (mut needed, place) = (self.assumed_symbols(function)?, Place::of(position));
        if needed.is_empty() {
            return Ok(Vec::new());
        }
        let name = &state.node(self.function_symbol(function)?).name;
        self.db.without_assumptions(function.module().id, |copy| {
            let module = copy.module(&self.db, function.module().id);
            let holds = |copy: &attrium_db::Unassumed| {
                let symbol =
                    copy.db.state().module(module).symbol(name).expect("the text is the same");
                let found =
                    copy.db.read(|db| position_attributes(db, Symbol::of(db, symbol), place));
                found.map(fact) == Ok(known)
            };
            let set = |copy: &mut attrium_db::Unassumed, symbol, is_assumed: bool| {
                let node = state.node(symbol);
                let text =
                    is_assumed.then(|| state.module(node.module).assumptions[&node.name].clone());
                copy.db.set_assumption(copy.module(&self.db, node.module), &node.name, text);
            };
            if holds(copy) {
                return needed.clear();
            }
            needed.iter().for_each(|&symbol| set(copy, symbol, true));
            needed.retain(|&symbol| {
                set(copy, symbol, false);
                let is_needed = self.check_cancelled().is_err() || !holds(copy);
                if is_needed {
                    set(copy, symbol, true);
                }
                is_needed
            });
            needed.iter().for_each(|&symbol| set(copy, symbol, false));
        });
        self.check_cancelled()?;
        Ok(needed.into_iter().filter_map(|symbol| self.function_handle(symbol)).collect())
    }

    /// Asks about the same text as it is without any assumption.
    pub(crate) fn without_assumptions<T>(
        &self,
        module: Module,
        ask: impl FnOnce(&Snapshot, Module) -> Result<T>,
    ) -> Result<T> {
        self.module_data(module)?;
        self.db.without_assumptions(module.id, |copy| {
            let (reader, id) = (Snapshot { db: copy.db.clone() }, copy.module(&self.db, module.id));
            ask(&reader, reader.module_handle(id).ok_or(Error::ModuleRemoved)?)
        })
    }
}
