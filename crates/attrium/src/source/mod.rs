//! The program as its author wrote it: functions, parameters, variables and lines.
//!
//! All of it comes from debug information, so it works for any front end that emits some. Without it, the answers are
//! empty. The questions about one function or instruction are methods of [`Snapshot`](crate::Snapshot), such as
//! [`source_function`](crate::Snapshot::source_function).

mod debug_body;
mod function;
pub(crate) mod location;
mod names;
mod parameters;
mod range;
mod reads;
mod types;
mod variables;

pub use function::{Frame, Language, SourceFunction};
pub use parameters::{Parameter, Passing, Piece, Signature};
pub use range::VariableRange;
pub use reads::VariableRead;
pub use types::{SourceType, TypeKind};
pub use variables::Variable;

/// Empties the memo that grows with a body.
pub(crate) fn release(db: &dyn attrium_db::Db, function: attrium_db::Symbol) {
    debug_body::debug_body(db, function);
}
