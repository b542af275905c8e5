//! The public API, from IR to text.

mod cases;
mod cycles;
mod edits;
mod equivalences;
mod linking;
mod random_edits;
mod random_ir;
mod ranges;
mod recordings;
mod reuse;
mod support;
