//! LLVM IR as immutable data, and the recovering parser that reads it one top-level item at a time.
//!
//! What the analyses read holds no offsets, local names, `#N` or `!N` numbers, so text that differs
//! only in those lowers to equal values. Names and spans live in the source map.

pub mod debug;
mod diagnostic;
pub mod limits;
mod model;
mod module;
mod parse;
mod resolve;
mod scopes;
mod tbaa;
mod verify;

pub use attrium_domain as domain;
pub use diagnostic::{Diagnostic, Quoted, Severity};
pub use model::*;
pub use module::{Module, ModuleSymbol};
pub use parse::*;
pub use resolve::Resolver;
pub use scopes::{AliasScopes, alias_scopes};
pub use tbaa::{access_tag, tbaa_type};
