//! Attribute deduction: a module for each kind of fact.

pub mod allocations;
pub mod call_sites;
pub mod callers;
mod certain;
pub mod contradictions;
mod control;
pub mod doubts;
mod effects;
pub mod exclusions;
pub mod explain;
pub mod global_accesses;
mod guards;
pub mod inside;
mod permanent;
mod results;
pub mod stages;
pub mod summarize;
mod termination;
