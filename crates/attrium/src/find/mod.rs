//! Finding functions by the names that their authors know.

mod path;
mod pattern;
mod search;

pub use self::search::FunctionSearch;
pub(crate) use path::tokens;
pub(crate) use pattern::{Fit, family};
