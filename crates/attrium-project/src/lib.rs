//! Turns a C, C++ or Rust build into modules of an [`attrium::Database`], and keeps them fresh.
//!
//! This crate alone knows real builds. It runs the user's own compiler, caches the IR in the user's cache
//! folder, and writes nothing into the project.
//!
//! ```no_run
//! use attrium_project::{Options, Project};
//!
//! let mut project = Project::open("path/to/project", Options::default())?;
//! let mut db = attrium::Database::new();
//! for problem in project.refresh(&mut db, &())?.problems {
//!     eprintln!("{}\n{}", problem.message, problem.output);
//! }
//! for module in project.own_modules() {
//!     println!("{}: {} functions", db.module_name(module)?, db.functions(module)?.len());
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A `compile_commands.json` is untrusted data, and opening one runs no code of the project. Cargo does run
//! the project's build scripts and macros: see [`Project::runs_project_code`].

#![warn(missing_docs)]

mod build;
mod cache;
mod clang;
mod context;
mod depfile;
mod error;
mod files;
mod layout;
mod limits;
mod observer;
mod open_files;
mod options;
mod ownership;
mod process;
mod project;
mod rust;

pub use build::{Build, Language, Problem, Report};
pub use error::{Error, Result};
pub use files::Files;
pub use observer::{Observer, Progress};
pub use options::{CargoOptions, Form, Options};
pub use project::{Project, Unit};
