//! The `attrium` binary, run as a user would.

mod lsp;
