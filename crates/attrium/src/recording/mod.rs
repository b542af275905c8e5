//! Recordings of editing sessions: text, edits, questions, expected answers and expected reruns.
//!
//! A [`Recorder`] writes one, and [`Recording`] reads and replays one. The format is described in
//! `docs/recordings.md`.
//!
//! ```
//! let recording = attrium::recording::Recording::parse(
//!     r#"attrium-recording 1
//!     open a.ll
//!     | define void @leaf(ptr %p) {
//!     |   ret void
//!     | }
//!     attrs @leaf
//!     + memory(none)
//!
//!     replace "ret void" with "store i8 0, ptr %p\nret void"
//!     attrs @leaf
//!     + memory(argmem: write)
//!     reran @leaf"#,
//! )?;
//! recording.check()?;
//! # Ok::<(), attrium::recording::RecordingError>(())
//! ```

mod answers;
mod compare;
mod parse;
mod recorder;
mod replay;

use std::fmt;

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

/// A recording that has been read.
#[derive(Clone, Debug)]
pub struct Recording {
    lines: Vec<parse::Line>,
}

impl Recording {
    /// Reads a recording.
    pub fn parse(text: &str) -> Result<Self, RecordingError> {
        parse::parse(text)
    }

    /// Replays it on a new database, and hands each step to `report`. If `verify`, the answers after
    /// every step are also compared with those of a database that has seen no edit.
    ///
    /// Only a command that cannot be carried out is an error. Wrong answers are [`Step::failures`].
    pub fn replay(
        &self,
        verify: bool,
        mut report: impl FnMut(&Step),
    ) -> Result<(), RecordingError> {
        replay::replay(&self.lines, verify, &mut report)
    }

    /// Replays and verifies it, and returns the first failure of any kind. This is the form for tests.
    pub fn check(&self) -> Result<(), RecordingError> {
        let mut first = None;
        let outcome =
            self.replay(true, |step| first = first.take().or(step.failures.first().cloned()));
        first.map_or(outcome, Err)
    }
}

/// One change, and all that happened until the next.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Step {
    /// The change's line in the recording, counted from one.
    pub line: usize,
    /// The change, abridged.
    pub command: String,
    /// The answers to the questions that follow the change.
    pub answers: Vec<Answer>,
    /// The lines that left the diagnostics, the attributes, or the answer to an earlier question.
    pub removed: Vec<String>,
    /// The lines that entered them.
    pub added: Vec<String>,
    /// The `@name` of each function that was analysed, in order of name.
    pub reran: Vec<String>,
    /// Expectations that were not met, and disagreements with a fresh database.
    pub failures: Vec<RecordingError>,
}

/// The answer to one of a recording's questions.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Answer {
    /// The question as written.
    pub question: String,
    /// A line for each position, value or problem.
    pub lines: Vec<String>,
}

/// A line of a recording that cannot be read or carried out, or that expects what did not happen.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RecordingError {
    /// Counted from one.
    pub line: usize,
    /// What is wrong.
    pub message: String,
}

impl fmt::Display for RecordingError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}: {}", self.line, self.message)
    }
}

impl std::error::Error for RecordingError {}
