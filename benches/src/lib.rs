//! Inputs for the benchmarks.

pub mod graphs;
pub mod scale;
pub mod shapes;
