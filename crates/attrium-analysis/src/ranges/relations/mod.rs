//! Relations between values, proven by contradiction from linear inequalities.
//!
//! ```text
//! invariants   guesses relations of loop phis, and keeps those that prove themselves by induction
//! search       brings in guards and invariants, and splits cases, until the inequalities have no solution
//! rules        which of the inequalities that have a condition apply
//! definitions  the inequalities that an operation gives
//! forms        a value as a variable
//! problem      the state of one proof
//! ```
//!
//! Only values that are known to be no poison become variables, so their flags can be trusted: those that are compared,
//! those in a guard, and the operands whose poison would spread to one of these.

mod definitions;
mod forms;
mod invariants;
mod problem;
mod rules;
mod search;

pub(super) use self::problem::Prover;
