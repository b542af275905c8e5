//! The numbering of one function, behind queries that keep irrelevant changes from it.

use attrium_analysis::equivalences::{Equivalence, find};
use attrium_analysis::{CallRoles, Inputs};

use super::calls::calls;
use super::globals::private_globals;
use super::prepare::prepared;
use super::symbols::ModuleSymbols;
use super::tags::access_tags;
use crate::engine::{Db, Symbol};

/// The little that the numbering reads of the callees. Most edits to one leave this equal.
#[salsa::tracked(returns(as_ref))]
fn call_roles(db: &dyn Db, function: Symbol) -> Option<CallRoles> {
    Some(CallRoles::new(prepared(db, function)?, calls(db, function)?))
}

pub(super) fn with_inputs<T>(
    db: &dyn Db,
    function: Symbol,
    ask: impl FnOnce(Inputs<'_>) -> T,
) -> Option<T> {
    let (prepared, calls) = (prepared(db, function)?, call_roles(db, function)?);
    let (tags, symbols) = (access_tags(db, function), &ModuleSymbols::around(db, function));
    Some(ask(Inputs { prepared, calls, tags, symbols, globals: private_globals(db, function) }))
}

#[salsa::tracked(returns(deref))]
pub(super) fn numbering(db: &dyn Db, function: Symbol) -> Box<[Equivalence]> {
    with_inputs(db, function, find).unwrap_or_default()
}
