//! Places in modules, and edits to them.

use std::ops::Range;

use attrium::Module;

/// Some bytes of a module.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Location {
    /// The module.
    pub module: Module,
    /// The bytes.
    pub range: Range<usize>,
}

/// A replacement of some text. The edits of one answer do not overlap, and all refer to the text as
/// it was before any of them.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TextEdit {
    /// What is replaced.
    pub location: Location,
    /// What takes its place.
    pub text: String,
}

impl TextEdit {
    pub(crate) fn new(module: Module, range: Range<usize>, text: impl Into<String>) -> Self {
        Self { location: Location { module, range }, text: text.into() }
    }
}
