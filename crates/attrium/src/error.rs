//! Why a request to the database failed. Problems in the IR are not errors but diagnostics.

use std::fmt;
use std::ops::Range;

use attrium_db::Refusal;

use crate::Name;

/// The result of a request to the database.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a request to the database failed. A failed edit changes nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// An edit is waiting. Drop this [`Snapshot`](crate::Snapshot) and ask a new one.
    Cancelled,
    /// The module was removed, or belongs to another database.
    ModuleRemoved,
    /// The module no longer has the function of this name. The name is empty if thousands of others
    /// have gone since, because the database forgets them.
    FunctionRemoved(String),
    /// A value, instruction or block was looked up before the function of this name was last edited.
    FunctionEdited(String),
    /// The range is reversed, passes the end of the text, or cuts a character in two.
    InvalidRange(Range<usize>),
    /// The text was to be exactly one named `define` or `declare`.
    NotOneFunction,
    /// The module already declares or defines this name.
    NameTaken(String),
    /// The module would be larger than 2 GiB.
    TooLarge,
    /// Facts from as-written mode were to be written into the text.
    AsWritten,
    /// The text of a function or of an assumption cannot be used.
    #[non_exhaustive]
    InvalidText {
        /// Where the problem is, in bytes from the start of that text.
        offset: usize,
        /// The line and column, counted from one, and what is wrong there.
        message: String,
    },
    /// The editing thread was the last to read a [`Snapshot`](crate::Snapshot) that is still alive, so the edit
    /// would wait for ever. Drop the snapshot first.
    SnapshotHeld,
}

impl Error {
    pub(crate) fn cancelled(_: attrium_db::Cancelled) -> Self {
        Self::Cancelled
    }

    /// `text` is what was refused.
    pub(crate) fn refused(refusal: Refusal, text: &str) -> Self {
        match refusal {
            Refusal::NameTaken(name) => Self::NameTaken(name),
            Refusal::TooLarge => Self::TooLarge,
            Refusal::Invalid { offset, message } => {
                let lines = text[..offset].split('\n');
                let column = lines.clone().next_back().map_or(0, |line| line.chars().count()) + 1;
                Self::InvalidText {
                    offset,
                    message: format!("{}:{column}: {message}", lines.count()),
                }
            }
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cancelled => write!(f, "cancelled by an edit"),
            Self::ModuleRemoved => write!(f, "the module is not in this database"),
            Self::FunctionRemoved(name) if name.is_empty() => {
                write!(f, "the function has been removed")
            }
            Self::FunctionRemoved(name) => {
                write!(f, "function {} has been removed", Name::global(name).in_message())
            }
            Self::FunctionEdited(name) => {
                write!(
                    f,
                    "function {} has been edited since this part of it was looked up",
                    Name::global(name).in_message()
                )
            }
            Self::InvalidRange(range) => {
                write!(f, "bytes {range:?} are not a range of whole characters in the module")
            }
            Self::NotOneFunction => write!(f, "expected exactly one named `define` or `declare`"),
            Self::NameTaken(name) => {
                write!(f, "the module already has {}", Name::global(name).in_message())
            }
            Self::AsWritten => write!(f, "facts about code as written must not be written into it"),
            Self::InvalidText { message, .. } => f.write_str(message),
            Self::SnapshotHeld => {
                write!(
                    f,
                    "this thread holds a snapshot, which the edit would wait for: drop it first"
                )
            }
            Self::TooLarge => write!(f, "a module can be at most 2 GiB long"),
        }
    }
}

impl std::error::Error for Error {}
