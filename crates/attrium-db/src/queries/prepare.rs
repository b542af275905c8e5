//! The form of a body that the analyses read.

use attrium_analysis::Prepared;
use attrium_ir::SymbolId;

use super::bodies::{body, if_valid, limit_written_bodies};
use super::symbol_facts::facts;
use super::symbols::ModuleSymbols;
use crate::engine::{Db, Symbol};

#[salsa::tracked(returns(as_ref), lru = 0)]
pub fn prepared(db: &dyn Db, function: Symbol) -> Option<Prepared> {
    let body = body(db, function)?;
    let symbols = ModuleSymbols::around(db, function);
    Some(attrium_analysis::prepare(&body.verified, &symbols, body.follows_addresses))
}

/// The definitions that an exact one calls, whether or not the linker may replace them.
#[salsa::tracked(returns(deref))]
pub fn called_definitions(db: &dyn Db, function: Symbol) -> Box<[SymbolId]> {
    let body = is_exact(db, function).then(|| if_valid(db, function, prepared)).flatten();
    let targets = body.into_iter().flat_map(Prepared::targets);
    targets.filter(|it| it.function.is_definition).map(|it| it.symbol).collect()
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

/// While they are limited, salsa's eviction drops the bodies that have been used since, written and prepared.
pub(crate) fn limit_bodies(db: &mut dyn Db, is_limited: bool) {
    // To salsa, zero is no limit.
    let capacity = usize::from(is_limited);
    limit_written_bodies(db, capacity);
    prepared::set_lru_capacity(db, capacity);
}
