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
    /// The edges and the dominator of each block, and the operation of each instruction.
    Code,
    /// Where each value is used.
    Uses,
    /// The calls to a function, from all linked modules.
    Callers,
    /// Whether each pair of memory accesses may alias.
    Aliases,
    /// Whether each call may read or write what each memory access does.
    Accesses,
    /// The assumptions that each attribute of a header needs.
    Assumptions,
    /// The functions that have changed since this was last asked about the module.
    Changed,
}

impl Question {
    pub(super) fn keyword(self) -> &'static str {
        match self {
            Self::Diagnostics => "diagnostics",
            Self::Attrs => "attrs",
            Self::Ranges => "ranges",
            Self::Equivalences => "equivalences",
            Self::Code => "code",
            Self::Uses => "uses",
            Self::Callers => "callers",
            Self::Aliases => "aliases",
            Self::Accesses => "accesses",
            Self::Assumptions => "assumptions",
            Self::Changed => "changed",
        }
    }
}
