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
mod code;
mod compare;
mod format;
mod parse;
mod recorder;
mod replay;
mod step;

pub use self::format::Question;
pub use self::recorder::Recorder;
pub use self::step::{Answer, RecordingError, Step};

/// A recording that has been read.
#[derive(Clone, Debug)]
pub struct Recording {
    lines: Vec<parse::Line>,
}

impl Recording {
    /// Reads a recording.
    pub fn parse(text: &str) -> Result<Self, RecordingError> {
        parse::parse(text).map(|lines| Self { lines })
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
