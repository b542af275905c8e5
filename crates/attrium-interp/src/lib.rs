//! Tries to refute Attrium's claims, by running programs and watching what they do.
//!
//! It shares the parser with Attrium and nothing else: of the lattices it uses only the types, and
//! its arithmetic is its own. The tests turn the answers of the public API into [`claims`].

pub mod claims;
pub mod generate;
mod machine;
mod program;
mod search;
mod shrink;
mod stop;

pub use machine::{Ending, Run, run, run_closed};
pub use program::{Program, Symbol};
pub use search::{Refutation, Tally, refute};
pub use shrink::shrink;
