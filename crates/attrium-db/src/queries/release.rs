//! Lets go of the large memos about a body.

use super::bodies::{checked, if_valid, source_map};
use super::calls::calls_for_ranges;
use super::def_use::use_lists;
use super::from_callers::passed_arguments;
use super::inside::deduction;
use super::memory::accesses;
use super::prepare::{called_definitions, prepared};
use super::proofs::{has_small_result, small_result};
use super::ranges::{outgoing_arguments, ranges_for_any_arguments};
use super::summaries::proofs;
use super::tags::access_tags;
use super::values::{equivalences, value_ranges};
use super::worklist::transfers;
use crate::engine::{Db, Symbol};

/// For a function that has lost its body. Runs each query whose value grows with a body, or one that reads it. A query
/// that is missing here costs memory until the next collection, and never a wrong answer.
pub fn release(db: &dyn Db, function: Symbol) {
    source_map(db, function);
    checked(db, function);
    use_lists(db, function);
    transfers(db, function);
    proofs(db, function);
    small_result(db, function);
    calls_for_ranges(db, function);
    deduction(db, function);
    passed_arguments(db, function);
    outgoing_arguments(db, function);
    ranges_for_any_arguments(db, function);
    value_ranges(db, function);
    access_tags(db, function);
    accesses(db, function);
    equivalences(db, function);
    super::effects::release(db, function);
}

/// Runs the small queries through which diagnostics and other functions' attributes read a body.
pub(crate) fn distil(db: &dyn Db, function: Symbol) {
    checked(db, function);
    called_definitions(db, function);
    has_small_result(db, function);
    let body = if_valid(db, function, prepared);
    if body.is_some_and(|it| it.targets().any(|target| target.function.has_callers_in_sight)) {
        passed_arguments(db, function);
    }
}
