//! All that is known of one function's values, with what its callers pass and what private globals hold. Nothing
//! here feeds another function.

use attrium_analysis::equivalences::Equivalence;
use attrium_analysis::ranges::{self, Premises, Ranges};

use super::bodies::{body, is_valid};
use super::globals::private_globals;
use super::numbering::numbering;
use super::prepare::prepared;
use super::ranges::{Scope, argument_ranges, incoming_arguments, read_neighbours, solve};
use crate::engine::{Db, Stage, Symbol};

/// The two slow inputs of [`value_ranges`]. Neither reads the other.
pub(crate) const INPUTS_OF_VALUES: [Stage; 2] = [
    |db, function| _ = is_valid(db, function).then(|| numbering(db, function)),
    |db, function| _ = is_valid(db, function).then(|| read_neighbours(db, function)),
];

/// `None` for a declaration or a broken function.
#[salsa::tracked(returns(as_ref), no_eq)]
pub fn value_ranges(db: &dyn Db, function: Symbol) -> Option<Ranges> {
    let (arguments, globals) = (argument_ranges(db, function), private_globals(db, function));
    let (rows, passed) = (numbering(db, function), incoming_arguments(db, function));
    solve(db, function, Scope::AllCallees, |premises| {
        ranges::solve_for_callers(Premises { arguments, globals, ..premises }, rows, passed)
    })
}

/// In the order of the text; empty for a declaration or a broken function.
#[salsa::tracked(returns(deref))]
pub fn equivalences(db: &dyn Db, function: Symbol) -> Box<[Equivalence]> {
    let all = || {
        let (prepared, written) = (prepared(db, function)?, body(db, function)?);
        Some(value_ranges(db, function)?.with_known_values(
            prepared,
            written,
            numbering(db, function),
        ))
    };
    all().unwrap_or_default()
}
