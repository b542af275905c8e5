//! The public API, from IR to text.

mod ranges;
