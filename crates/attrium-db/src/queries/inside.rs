//! One body under its callees' final summaries. Every question about its inside shares these.

use std::sync::Arc;

use attrium_analysis::{self as analysis, Calls, Contradiction, Deduction};

use super::prepare::prepared;
use super::summaries::CalleeSummaries;
use crate::engine::{Db, Symbol};

#[salsa::tracked(returns(as_ref))]
pub(super) fn calls(db: &dyn Db, function: Symbol) -> Option<Arc<Calls>> {
    Some(Arc::new(Calls::new(prepared(db, function)?, &CalleeSummaries::new(db, function))))
}

/// `None` for a declaration or a broken function.
#[salsa::tracked(returns(as_ref))]
pub fn deduction(db: &dyn Db, function: Symbol) -> Option<Deduction> {
    Some(Deduction::new(prepared(db, function)?, Arc::clone(calls(db, function)?)))
}

/// Written attributes that the body plainly breaks.
#[salsa::tracked]
pub fn contradictions(db: &dyn Db, function: Symbol) -> Vec<Contradiction> {
    let Some(prepared) = prepared(db, function) else { return Vec::new() };
    let deduced = || deduction(db, function).expect("a prepared body has a deduction");
    analysis::contradictions(prepared, function.id(db), deduced)
}
