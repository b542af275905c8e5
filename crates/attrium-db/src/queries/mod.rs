//! The memoised calls to the parser and the analyses.
//!
//! ```text
//! opening -> lowered -> body -> prepared -> summary <-> summary of the same cycle
//!        \-> facts ------------/               \-> settled -> summary of a caller
//! ```

pub(crate) mod assumptions;
mod bodies;
mod calls;
mod def_use;
pub mod effects;
mod from_callers;
mod globals;
mod inside;
mod items;
mod likely_targets;
mod link;
mod memory;
mod numbering;
mod prepare;
mod proofs;
mod ranges;
mod recursion;
mod release;
pub(crate) mod stamps;
mod summaries;
mod supplies;
mod symbol_facts;
mod symbols;
mod tags;
mod values;
mod worklist;

pub use assumptions::is_assumed;
pub use bodies::{body, if_valid, is_valid, lowered, mentions, source_map};
pub(crate) use bodies::{checked, undefined_symbols};
pub use def_use::{use_lists, uses};
pub use from_callers::CallGraph;
pub use globals::{global_uses, private_global};
pub use inside::{contradictions, deduction, global_accesses};
pub use items::{ModuleResolver, header, opening};
pub use likely_targets::likely_targets;
pub use link::{Link, link};
pub(crate) use link::{is_strong_definition, other_strong_definition};
pub use memory::{alias, interference, touches};
pub(crate) use prepare::limit_bodies;
pub use prepare::{called_definitions, prepared};
pub use ranges::{ResultRanges, argument_ranges};
pub(crate) use release::distil;
pub use release::release;
pub use summaries::{CalleeSummaries, FunctionSummaries, deduced_summary};
pub use symbol_facts::facts;
pub(crate) use values::INPUTS_OF_VALUES;
pub use values::{equivalences, value_ranges};
