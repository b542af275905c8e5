//! The calls of one body under its callees' final summaries. Every question about its inside shares them.

use std::sync::Arc;

use attrium_analysis::Calls;

use super::prepare::prepared;
use super::summaries::CalleeSummaries;
use crate::engine::{Db, Symbol};

#[salsa::tracked(returns(as_ref))]
pub(super) fn calls(db: &dyn Db, function: Symbol) -> Option<Arc<Calls>> {
    Some(Arc::new(Calls::new(prepared(db, function)?, &CalleeSummaries::new(db, function))))
}

/// The little that the ranges read of the callees.
#[salsa::tracked(returns(as_ref))]
pub(super) fn calls_for_ranges(db: &dyn Db, function: Symbol) -> Option<Calls> {
    Some(calls(db, function)?.for_ranges(prepared(db, function)?))
}
