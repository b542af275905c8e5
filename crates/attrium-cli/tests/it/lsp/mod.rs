//! `attrium lsp`, over real pipes and in a real editor.

mod cargo;
mod clang;
mod client;
mod features;
mod neovim;
mod project;
mod protocol;
mod workspace;
