//! The forms in which `attrium verify` gives its result.

mod findings;
pub mod json;
pub mod sarif;
pub mod text;

pub use findings::Findings;
