//! What the fuzz targets share.

/// The questions that the tests of edits ask, so that a new query is fuzzed as soon as it is tested.
#[path = "../../attrium/tests/it/support/mod.rs"]
pub mod support;
