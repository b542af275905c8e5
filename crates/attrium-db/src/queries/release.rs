//! Empties the large memos of a function that has lost its body.

use super::bodies::source_map;
use super::def_use::use_lists;
use super::from_callers::passed_arguments;
use super::inside::deduction;
use super::memory::accesses;
use super::proofs::small_result;
use super::ranges::{outgoing_arguments, ranges_for_any_arguments};
use super::summaries::proofs;
use super::tags::access_tags;
use super::values::{equivalences, value_ranges};
use super::worklist::transfers;
use crate::engine::{Db, Symbol};

/// Runs each query whose value grows with a body, or one that reads it. A query that is missing here costs
/// memory until the next collection, and never a wrong answer.
pub fn release(db: &dyn Db, function: Symbol) {
    source_map(db, function);
    use_lists(db, function);
    transfers(db, function);
    proofs(db, function);
    small_result(db, function);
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
