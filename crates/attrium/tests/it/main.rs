//! The public API, from IR to text.

mod annotate;
mod assumptions;
mod attributes;
mod cases;
mod changed;
mod code;
mod cycles;
mod diff;
mod edits;
mod equivalences;
mod explanations;
mod find;
mod held_snapshots;
mod hooks;
mod linking;
mod memory;
mod random_edits;
mod random_ir;
mod ranges;
mod recordings;
mod reuse;
mod set_function;
mod source;
mod support;
mod typing;
mod value_attributes;
