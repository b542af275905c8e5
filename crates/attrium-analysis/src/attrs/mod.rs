//! Attribute deduction: a module for each kind of fact.

pub mod allocations;
mod argument;
pub mod call_sites;
pub mod callers;
mod certain;
pub mod contradictions;
mod control;
mod copies;
pub mod doubts;
mod effects;
pub mod exclusions;
mod exclusive;
pub mod explain;
pub mod global_accesses;
pub mod guards;
mod initializes;
pub mod inside;
mod permanent;
mod protected;
pub mod received;
mod results;
pub mod stages;
pub mod summarize;
mod termination;
mod va_lists;
pub mod values;
