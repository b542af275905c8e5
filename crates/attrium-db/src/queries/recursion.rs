//! Which of a function's calls stay inside its cycle. An edit that changes a large cycle leaves this equal for most
//! members, so they are not analysed again.

use attrium_ir::SymbolId;

use super::bodies::if_valid;
use super::prepare::prepared;
use crate::engine::{Db, Symbol};

/// Each callee in ascending order, with whether it is in the cycle. `None` if the function is on none.
#[salsa::tracked(returns(as_deref))]
pub(super) fn recursive_callees(db: &dyn Db, function: Symbol) -> Option<Vec<(SymbolId, bool)>> {
    function.cycle(db)?;
    let callees = if_valid(db, function, prepared).into_iter().flat_map(|it| it.callees());
    Some(callees.map(|&callee| (callee, function.is_in_cycle_with(db, callee))).collect())
}

/// One function's cycle, as its analyses ask about it.
#[derive(Clone, Copy)]
pub(super) struct Recursion<'db> {
    db: &'db dyn Db,
    caller: Symbol,
    callees: Option<&'db [(SymbolId, bool)]>,
}

impl<'db> Recursion<'db> {
    pub fn of(db: &'db dyn Db, caller: Symbol) -> Self {
        Self { db, caller, callees: recursive_callees(db, caller) }
    }

    pub fn includes(self, callee: SymbolId) -> bool {
        self.callees.is_some_and(|callees| match callees.binary_search_by_key(&callee, |it| it.0) {
            Ok(place) => callees[place].1,
            Err(_) => self.caller.is_in_cycle_with(self.db, callee),
        })
    }
}
