//! LLVM IR as immutable data, and the recovering parser that reads it one top-level item at a time.
//!
//! What the analyses read holds no offsets, local names, `#N` or `!N` numbers, so text that differs
//! only in those lowers to equal values. Names and spans live in the source map.

mod diagnostic;
mod model;
mod resolve;

pub use diagnostic::{Diagnostic, Severity};
pub use model::*;
pub use resolve::Resolver;
