//! Who calls a function by name.

use attrium_db::{Db, Symbol, queries};
use attrium_ir::{InstId, SymbolId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::operation::direct_callee;
use crate::{Function, Instruction, Result, Snapshot};

/// A definition that calls some function directly.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Caller {
    /// The definition.
    pub function: Function,
    /// Its calls to that function, in the order of the text. Empty if it is broken, and only seems to have one.
    pub calls: Vec<Instruction>,
}

/// A body's direct calls, by callee.
#[salsa::tracked(returns(as_ref))]
pub(crate) fn direct_calls(
    db: &dyn Db,
    function: Symbol,
) -> Option<FxHashMap<SymbolId, Vec<InstId>>> {
    let (body, mut calls) =
        (queries::if_valid(db, function, queries::body)?, FxHashMap::<_, Vec<_>>::default());
    for (inst, _) in body.insts.iter() {
        if let Some(callee) = direct_callee(body, inst) {
            calls.entry(callee).or_default().push(inst);
        }
    }
    Some(calls)
}

impl Snapshot {
    /// The definitions that call `function` by its name or an alias's: those of its own module, and then those of
    /// the modules [linked](crate::Database::set_linked) with that. Each module's are in name order.
    ///
    /// Calls in dead code count. Calls through a pointer do not.
    pub fn callers(&self, function: Function) -> Result<Vec<Caller>> {
        let mut found = FxHashMap::<Function, Vec<InstId>>::default();
        for callee in self.names_of(function)? {
            let mentions = self.read(|db| queries::mentions(db, Symbol::of(db, callee)))?;
            for user in mentions.functions.iter().filter_map(|&user| self.function_handle(user)) {
                let calls = match self.read_function(user, direct_calls)? {
                    Some(calls) => calls.get(&callee).map(Vec::as_slice),
                    None => self.seems_to_call(user, callee)?.then_some(&[][..]),
                };
                if let Some(calls) = calls {
                    found.entry(user).or_default().extend(calls);
                }
            }
        }
        let modules: FxHashMap<_, _> = self.modules().into_iter().zip(0..).collect();
        let mut callers = Vec::new();
        for (user, mut calls) in found {
            calls.sort_unstable();
            let (owner, module) = (self.function_version(user)?, user.module());
            let name = &self.db.state().node(self.function_symbol(user)?).name;
            let calls = calls.into_iter().map(|call| owner.instruction(call)).collect();
            let order = (module != function.module(), modules[&module], name);
            callers.push((order, Caller { function: user, calls }));
        }
        callers.sort_by_key(|&(order, _)| order);
        Ok(callers.into_iter().map(|(_, caller)| caller).collect())
    }

    /// Every symbol, in any module, by which a call reaches `function`.
    pub(crate) fn names_of(&self, function: Function) -> Result<FxHashSet<SymbolId>> {
        let function = self.linked_definition(function)?.unwrap_or(function);
        let (symbol, mut names) = (self.function_symbol(function)?, FxHashSet::default());
        for name in self.aliases_of(symbol)?.into_iter().chain([symbol]) {
            names.extend(self.symbols_linked_with(function.module(), name)?);
        }
        Ok(names)
    }

    fn seems_to_call(&self, caller: Function, callee: SymbolId) -> Result<bool> {
        let (item, name) = (self.function_item(caller)?.item, &self.db.state().node(callee).name);
        Ok(attrium_syntax::references(item.text()).mentions.iter().any(|mention| {
            mention.is_called
                && Some(mention.range) != item.name_range()
                && mention.name(item.text()) == name.as_str()
        }))
    }
}
