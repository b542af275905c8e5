//! What a replay reports.

use std::fmt;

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
