//! The `attrium` binary, run as a user would.

mod blockers;
mod commands;
mod diff;
mod effects;
mod equivalences;
mod explain;
mod files;
mod lsp;
mod projects;
mod ranges;
mod replay;
mod run;
mod source;
mod writing;
