//! The form of a body that the analyses read.

use attrium_analysis::Prepared;

use super::bodies::{body, if_valid};
use super::symbols::{ModuleSymbols, facts};
use crate::engine::{Db, Symbol};

#[salsa::tracked(returns(as_ref))]
pub fn prepared(db: &dyn Db, function: Symbol) -> Option<Prepared> {
    let body = body(db, function)?;
    let symbols = ModuleSymbols::around(db, function);
    Some(attrium_analysis::prepare(&body.verified, &symbols, body.follows_addresses))
}

/// The body from which a function's summary comes. No caller may rely on one that the linker can replace, so
/// it is not analysed.
pub(super) fn summarised_body(db: &dyn Db, function: Symbol) -> Option<&Prepared> {
    is_exact(db, function)
        .then(|| if_valid(db, function, prepared))?
        .filter(|prepared| !prepared.is_coroutine)
}

pub(super) fn is_exact(db: &dyn Db, function: Symbol) -> bool {
    facts(db, function).function.as_ref().is_some_and(|facts| facts.is_exact)
}
