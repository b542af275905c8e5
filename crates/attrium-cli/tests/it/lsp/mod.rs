//! `attrium lsp`, over real pipes and in a real editor.

mod client;
mod features;
mod neovim;
mod protocol;
mod workspace;
