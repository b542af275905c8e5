//! The program as its author wrote it: functions, parameters, variables and lines.
//!
//! All of it comes from debug information, so it works for any front end that emits some. Without it, the answers are
//! empty. The questions about one function or instruction are methods of [`Snapshot`](crate::Snapshot), such as
//! [`source_function`](crate::Snapshot::source_function). A [`Program`] answers for the user's own code as a whole,
//! over all instances of each function and line.

mod assumptions;
mod attributes;
mod changes;
mod debug_body;
mod effects;
mod explain;
mod findings;
mod frames;
mod function;
mod graphs;
mod inlined;
mod intrinsics;
mod language;
mod lines;
pub(crate) mod location;
mod mentions;
mod names;
mod parameters;
mod program;
mod range;
mod reads;
mod reasons;
mod search;
mod steps;
mod suggestions;
mod types;
mod variables;
mod words;

pub use attributes::{SourceAttributes, Subject, SubjectAttributes};
pub use changes::{ChangedFact, SourceChange, SourceDiff, compare};
pub use effects::{EffectExplanation, Fault, SourceSite, Verification, Violation};
pub use explain::SourceExplanation;
pub use findings::Finding;
pub use frames::Frame;
pub use function::SourceFunction;
pub use language::Language;
pub use lines::Read;
pub use parameters::{Parameter, Passing, Piece, Signature};
pub use program::{Definition, Location, Program, SourceFiles};
pub use range::VariableRange;
pub use reads::VariableRead;
pub use search::Search;
pub use steps::SourceStep;
pub use suggestions::{Suggestion, SuggestionKind};
pub use types::{SourceType, TypeKind};
pub use variables::{Variable, VariableRole};
pub use words::Fact;

/// Empties the memo that grows with a body.
pub(crate) fn release(db: &dyn attrium_db::Db, function: attrium_db::Symbol) {
    debug_body::debug_body(db, function);
}
