//! Who calls a function by name.

use attrium_db::{Db, Symbol, queries};
use attrium_ir::{InstId, SymbolId};
use rustc_hash::FxHashMap;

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
    let (body, mut calls) = (queries::body(db, function)?, FxHashMap::<_, Vec<_>>::default());
    for (inst, _) in body.insts.iter() {
        if let Some(callee) = direct_callee(body, inst) {
            calls.entry(callee).or_default().push(inst);
        }
    }
    Some(calls)
}

impl Snapshot {
    /// The definitions that call `function` by its name: those of its own module, and then, unless it is local,
    /// those of the modules [linked](crate::Database::set_linked) with that. Each module's are in name order.
    ///
    /// Calls in dead code count. Calls through a pointer or an alias do not.
    pub fn callers(&self, function: Function) -> Result<Vec<Caller>> {
        let mut callers = Vec::new();
        for callee in self.symbols_linked_with(function)? {
            let mentions = self.read(|db| queries::mentions(db, Symbol::of(db, callee)))?;
            for user in mentions.functions.iter().filter_map(|&user| self.function_handle(user)) {
                let owner = self.function_version(user)?;
                let calls = match self.read_function(user, direct_calls)? {
                    Some(calls) => calls.get(&callee).map(Vec::as_slice),
                    None => self.seems_to_call(user, callee)?.then_some(&[][..]),
                };
                callers.extend(calls.map(|calls| Caller {
                    function: user,
                    calls: calls.iter().map(|&call| owner.instruction(call)).collect(),
                }));
            }
        }
        Ok(callers)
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
