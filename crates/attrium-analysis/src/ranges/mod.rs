//! Value ranges: what each integer can be, and whether each pointer can be null, at every point.
//!
//! One forward pass over a function keeps a state for each instruction and edge, and goes round each
//! loop until its phis settle. Nothing depends on which question is asked first. A range holds unless
//! the value is poison, and covers every choice for `undef`.
//!
//! ```text
//! numbering -> lemmas -> solver -> ranges -> guards -> bits, cases, relations
//!                ^-----------------------------------------/             at most twice, in `refine`
//! ```

mod arguments;
mod bits;
mod calls;
mod cases;
mod counters;
mod defined;
mod equal;
mod executed;
mod explain;
mod guards;
mod intrinsics;
mod inverse;
mod learn;
mod lemmas;
mod loops;
mod plan;
mod planning;
mod refine;
mod relations;
mod relevance;
mod report;
mod returned;
mod setup;
mod solution;
mod solver;
mod state;
mod steps;
mod stored;
mod tables;
mod transfer;

pub use self::arguments::{PassedRanges, argument_ranges};
pub use self::explain::{Reason, Source};
pub(crate) use self::intrinsics::intrinsic_range;
pub use self::lemmas::{Premise, Relation};
pub use self::refine::{solve, solve_for_callers, solve_roughly};
pub use self::report::Row;
pub use self::returned::has_ranges;
pub use self::solution::{
    MAX_BITS, Point, Ranges, Returned, definition_point, is_available, tracked_bits,
};
pub use self::solver::{Premises, RangeSources};
pub use self::stored::{Stored, global_range};
