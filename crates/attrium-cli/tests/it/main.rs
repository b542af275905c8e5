//! The `attrium` binary, run as a user would.

mod commands;
mod diff;
mod files;
mod lsp;
mod replay;
mod run;
