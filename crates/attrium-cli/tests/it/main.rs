//! The `attrium` binary, run as a user would.

mod commands;
mod files;
mod lsp;
mod run;
