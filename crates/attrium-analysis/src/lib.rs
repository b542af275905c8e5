//! The analyses, as pure functions of one body. What they need of other functions arrives through
//! the [`Symbols`], [`Summaries`] and [`Callers`] traits, so nothing here knows how results are memoised.

mod attrs;
mod behavior;
mod calls;
mod effect;
pub mod effects;
pub mod equivalences;
pub mod globals;
pub mod ids;
mod initialized;
mod liveness;
mod memory;
mod nan;
mod nullness;
mod pointers;
mod poison;
mod prepare;
mod proofs;
pub mod ranges;
mod stored_behind;
mod summary;
mod symbols;
mod tables;
#[cfg(test)]
mod tests;
mod value_facts;
mod variadic;

pub use attrs::allocations::Allocation;
pub use attrs::call_sites::{Passed, PassedArguments};
pub use attrs::callers::Callers;
pub use attrs::contradictions::{Contradiction, Subject, contradictions};
pub use attrs::doubts::Doubts;
pub use attrs::exclusions::{could_promise, exclusions};
pub use attrs::explain::defect::{Cause, Defect, Next, Obstacle, Support};
pub use attrs::explain::values::doubtful_call;
pub use attrs::global_accesses::GlobalAccesses;
pub use attrs::inside::InstFacts;
pub use attrs::received::Received;
pub use attrs::stages::Deduction;
pub use attrs::summarize::summarize;
pub use calls::{CallRoles, Calls};
pub use initialized::Initialized;
pub use memory::{AccessTags, Alias, Inputs};
pub use pointers::flows;
pub use prepare::prepared::Prepared;
pub use prepare::{prepare, supplies};
pub use proofs::Proofs;
pub use summary::{Behavior, ParamFacts, ResultFacts, Summaries, Summary};
pub use symbols::{FunctionFacts, ModuleTraits, ObjectFacts, SymbolFacts, Symbols};
pub use value_facts::{Quality, ValueFacts};
