//! The attributes that functions gained and lost between two versions of a program.
//!
//! Each version is a database with any number of modules, linked or not. `docs/diff.md` says how
//! functions and parameters are matched.
//!
//! ```
//! use attrium::{AttributeKind, Database, diff};
//!
//! let (mut old, mut new) = (Database::new(), Database::new());
//! old.add_module("a.ll", "define void @f() { ret void }")?;
//! new.add_module("a.ll", "declare void @g() define void @f() { call void @g() ret void }")?;
//!
//! let diff = diff::compare(&old, &new)?;
//! assert_eq!(diff.matched, 1);
//! assert!(diff.facts().any(|it| it.is_lost && it.attribute.kind() == AttributeKind::NoUnwind));
//! # Ok::<(), attrium::Error>(())
//! ```

// This module uses only the crate's public API.
mod assignment;
mod changes;
mod definition;
mod facts;
mod fingerprint;
mod functions;
mod parameters;
mod paths;
mod signature;

pub use self::changes::{Diff, FunctionChange, compare};
pub use self::facts::FactChange;
