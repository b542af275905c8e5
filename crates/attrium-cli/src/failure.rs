//! How a command ends.

use std::fmt::Display;
use std::io;
use std::path::Path;
use std::process::ExitCode;

use crate::report;

/// A command that ran to its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    Success,
    /// The input has errors, or failed the check that was asked for.
    Faulty,
}

/// A command that could not go on.
#[derive(Debug)]
pub enum Failure {
    /// A usage or I/O error.
    Message(String),
    /// A usage error, and what the user may have meant.
    Choice(String, Vec<String>),
    /// The input has a mistake, which has been printed.
    Reported,
    /// Whoever reads the output has had enough, which is no error.
    ClosedPipe,
}

impl Failure {
    pub fn new(message: impl Display) -> Self {
        Self::Message(message.to_string())
    }

    pub fn cannot_write(path: &Path, reason: impl Display) -> Self {
        Self::new(format_args!("cannot write {}: {reason}", path.display()))
    }

    pub fn report(self) -> ExitCode {
        match self {
            Self::Message(message) => report::error(&message),
            Self::Choice(message, candidates) => {
                report::error(&message);
                report::list(&candidates);
            }
            Self::Reported => return ExitCode::FAILURE,
            Self::ClosedPipe => return ExitCode::SUCCESS,
        }
        ExitCode::from(2)
    }
}

/// A bare I/O error comes from standard output. Errors about files carry their path in a message.
impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::ClosedPipe,
            _ => Self::new(format_args!("cannot write the output: {error}")),
        }
    }
}

impl From<attrium::Error> for Failure {
    fn from(error: attrium::Error) -> Self {
        Self::new(error)
    }
}
