//! Features on C, C++ and Rust source, for the user's own code in a [`Program`](attrium::source::Program).
//!
//! Files go by their [own names](attrium::source::SourceFiles::own_name), and lines count from one in the text that
//! was compiled. A [`LineMap`] follows them through later edits. There is no navigation or completion here, since the
//! language's own server has those.

mod chain;
mod cursor;
mod effects;
mod findings;
mod function;
mod hover;
mod lines;
mod summary;
mod variable;

pub use cursor::{Cursor, definition_around, word_at};
pub use findings::{Finding, Spot, marks, violations};
pub use hover::hover;
pub use lines::{LineMap, line_ranges};
pub use summary::{Summary, summaries};
