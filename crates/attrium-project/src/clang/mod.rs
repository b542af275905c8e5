//! C and C++.
//!
//! A `compile_commands.json` comes with the repository, so it is untrusted. The clang that runs is the user's, and it
//! gets only flags that `flags.rs` has put together itself.

mod commands;
mod compile;
mod driver;
mod flags;
mod includes;
mod memory;
mod program;
mod units;
mod unsaved;

pub(crate) use memory::Memory;
pub(crate) use units::{build_commands, build_file};
