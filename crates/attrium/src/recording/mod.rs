//! Recordings of editing sessions: text, edits, questions, expected answers and expected reruns.
//!
//! A [`Recorder`] writes one, and [`Recording`] reads and replays one. The format is described in
//! `docs/recordings.md`.

mod recorder;

pub use recorder::Recorder;

/// The first line of a recording is this word and a version.
const MAGIC: &str = "attrium-recording";
const VERSION: &str = "1";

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
    fn keyword(self) -> &'static str {
        match self {
            Self::Diagnostics => "diagnostics",
            Self::Attrs => "attrs",
            Self::Ranges => "ranges",
            Self::Equivalences => "equivalences",
        }
    }
}
