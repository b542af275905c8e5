//! The edits that annotating makes.

use std::ops::Range;

/// A change to a module's text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TextEdit {
    /// The bytes to replace, in the text as it was before any edit of the same list.
    pub range: Range<usize>,
    /// What takes their place.
    pub text: String,
}
