//! The compilers' output, kept between runs.
//!
//! | Folder | Holds |
//! |---|---|
//! | `units` | A file for each unit: its IR, and what it was made from |
//! | `builds` | A folder for each Cargo build |
//! | `locks` | What keeps two runs out of one build, and a build in use from being evicted |
//! | `scratch` | Files that are not finished |

mod digest;
mod inputs;
mod store;
mod trim;

pub(crate) use digest::Digest;
pub(crate) use inputs::{Inputs, Memo, Survey, has_changed_since, recent_time, settled_time};
pub(crate) use store::Cache;
