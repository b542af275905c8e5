//! Rust: Cargo's packages, single files, and the standard library.

mod artifacts;
mod cargo;
mod file;
mod ledger;
mod mirror;
mod standard;
mod toolchain;
mod workspace;

pub(crate) use cargo::build_cargo;
pub(crate) use file::build_file;
