//! C, C++ and Rust documents, and the projects that they belong to.
//!
//! Each project has a database of its own. Compilers run on other threads, and requests are answered at once from the
//! last build that was applied, with a note if that is stale.

mod check;
mod contracts;
mod discover;
mod document;
mod inputs;
mod ir_files;
mod jobs;
mod project;
mod publish;
mod sources;
mod view;

pub use self::discover::is_source;
pub use self::jobs::SourceEvent;
pub use self::sources::{Sources, WATCHED};
pub use self::view::{Places, View};
