//! The analyses, as pure functions of one body. What they need of other functions arrives through
//! the [`Symbols`] and [`Summaries`] traits, so nothing here knows how results are memoised.

mod attrs;
mod calls;
pub mod equivalences;
mod liveness;
mod prepare;
pub mod ranges;
mod summary;
mod symbols;
mod usage;

pub use attrs::*;
pub use calls::{CallFacts, Calls};
pub use liveness::Liveness;
pub use prepare::{Address, Callback, Prepared, ResolvedCall, TableEntry, Target, prepare};
pub use summary::{
    Behavior, Origins, ParamFacts, ParamSet, ResultFacts, Summaries, Summary, WrittenOnly,
    is_written_nonnull,
};
pub use symbols::{FunctionFacts, Intrinsic, ModuleTraits, ObjectFacts, SymbolFacts, Symbols};
pub use usage::{Contents, PointerUsage, Span, Usage};
