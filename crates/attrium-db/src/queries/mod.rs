//! The memoised calls to the parser and the analyses.
//!
//! ```text
//! opening -> lowered -> body -> prepared -> summary <-> summary of the same cycle
//!        \-> facts ------------/               \-> settled -> summary of a caller
//! ```

pub(crate) mod assumptions;
mod bodies;
mod def_use;
mod from_callers;
mod inside;
mod items;
mod link;
mod numbering;
mod prepare;
mod ranges;
mod release;
pub(crate) mod stamps;
mod summaries;
mod symbols;
mod worklist;

pub use assumptions::is_assumed;
pub(crate) use bodies::undefined_symbols;
pub use bodies::{body, lowered, mentions, source_map};
pub use def_use::{use_lists, uses};
pub use from_callers::CallGraph;
pub use inside::{contradictions, deduction};
pub use items::{ModuleResolver, header, opening};
pub use link::{Link, link};
pub(crate) use link::{is_strong_definition, other_strong_definition};
pub use numbering::{alias, equivalences, touches};
pub use prepare::prepared;
pub use ranges::{ResultRanges, argument_ranges, value_ranges};
pub use release::release;
pub use summaries::{CalleeSummaries, FunctionSummaries, deduced_summary};
pub use symbols::facts;
