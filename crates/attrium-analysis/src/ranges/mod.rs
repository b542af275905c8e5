//! Value ranges: what each integer can be, and whether each pointer can be null, at every point.
//!
//! One forward pass over a function keeps a state for each instruction and edge, and goes round each
//! loop until its phis settle. Nothing depends on which question is asked first. A range holds unless
//! the value is poison, and covers every choice for `undef`.

mod calls;
mod counters;
mod explain;
mod intrinsics;
mod inverse;
mod learn;
mod loops;
mod report;
mod setup;
mod solution;
mod solver;
mod state;
mod summary;
mod tables;
mod transfer;

use attrium_domain::WrappedRange;

pub use self::explain::{Reason, Source};
pub use self::report::Row;
pub use self::solution::{MAX_BITS, Point, Ranges, definition_point, is_available, tracked_bits};
pub use self::solver::RangeSources;
pub use self::summary::{PassedRanges, argument_ranges};
use crate::calls::Calls;
use crate::prepare::prepared::Prepared;

/// Solves `function`. `arguments` holds what is known of each parameter, and may be empty.
pub fn solve(
    function: &Prepared,
    calls: &Calls,
    sources: &dyn RangeSources,
    arguments: &[Option<WrappedRange>],
) -> Ranges {
    let mut solver = solver::Solver::new(function, calls, sources, arguments);
    solver.run();
    solver.ranges
}
