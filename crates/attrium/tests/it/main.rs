//! The public API, from IR to text.

mod equivalences;
mod ranges;
