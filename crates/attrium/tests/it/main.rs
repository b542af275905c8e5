//! The public API, from IR to text.

mod annotate;
mod attributes;
mod cases;
mod code;
mod cycles;
mod diff;
mod edits;
mod equivalences;
mod explanations;
mod find;
mod linking;
mod memory;
mod random_edits;
mod random_ir;
mod ranges;
mod recordings;
mod reuse;
mod support;
mod typing;
