//! Why an attribute holds, or does not. Nothing here runs until it is asked for.

mod applicable;
mod blockers;
mod callers;
mod cause_graph;
mod chain;
mod contradictions;
mod explainer;
mod explanation;
mod graphs;
mod question;
mod supports;
mod wording;

pub use self::blockers::{Blocker, BlockerKind};
pub use self::contradictions::Contradiction;
pub use self::explanation::{Explanation, Step};
