//! One body under its callees' final summaries. Every question about its attributes shares this.

use std::sync::Arc;

use attrium_analysis::{self as analysis, Contradiction, Deduction, GlobalAccesses};

use super::bodies::if_valid;
use super::calls::calls;
use super::prepare::prepared;
use super::proofs::or_none;
use super::summaries::proofs;
use crate::engine::{Db, Symbol};

/// `None` for a declaration or a broken function.
#[salsa::tracked(returns(as_ref))]
pub fn deduction(db: &dyn Db, function: Symbol) -> Option<Deduction> {
    Some(Deduction::new(
        prepared(db, function)?,
        Arc::clone(calls(db, function)?),
        or_none(proofs(db, function)),
    ))
}

/// Written attributes that the body plainly breaks.
#[salsa::tracked]
pub fn contradictions(db: &dyn Db, function: Symbol) -> Vec<Contradiction> {
    let Some(prepared) = if_valid(db, function, prepared) else { return Vec::new() };
    let deduced = || deduction(db, function).expect("a prepared body has a deduction");
    analysis::contradictions(prepared, function.id(db), deduced)
}

/// `None` for a declaration or a broken function.
#[salsa::tracked(returns(as_ref))]
pub fn global_accesses(db: &dyn Db, function: Symbol) -> Option<GlobalAccesses> {
    Some(deduction(db, function)?.global_accesses(prepared(db, function)?))
}
