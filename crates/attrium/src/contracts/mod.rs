//! The contracts of an `attrium.toml`: what functions must be proved to do, what is assumed of external ones, and
//! which sites are allowed. [`Program::verify`](crate::source::Program::verify) checks them.
//!
//! ```
//! use attrium::contracts::Contracts;
//!
//! let error = Contracts::parse("version = 1\n[[require]]\nfunctions = [\"f\"]\nnevr = []").unwrap_err();
//! assert_eq!(error.to_string(), "4:1: unknown key `nevr`; did you mean `never`?");
//! ```

mod model;
mod parse;
mod pattern;
mod place;

pub use model::Contracts;
pub(crate) use model::{Allowance, Promise, Requirement};
pub(crate) use pattern::{Pattern, is_closure};
pub use place::{ContractError, Place};
