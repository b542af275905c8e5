//! Inputs for the benchmarks.

pub mod graphs;
pub mod scale;
