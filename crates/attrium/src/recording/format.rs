//! The words that the reader and the writer of recordings share.

/// The first line of a recording is this word and a version.
pub(super) const MAGIC: &str = "attrium-recording";
pub(super) const VERSION: &str = "1";

/// What a recording can ask about a function or a module.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Question {
    /// The problems in the text.
    Diagnostics,
    /// The deduced attributes.
    Attrs,
    /// The ranges of integer values.
    Ranges,
    /// The redundant values.
    Equivalences,
}

impl Question {
    pub(super) fn keyword(self) -> &'static str {
        match self {
            Self::Diagnostics => "diagnostics",
            Self::Attrs => "attrs",
            Self::Ranges => "ranges",
            Self::Equivalences => "equivalences",
        }
    }
}
