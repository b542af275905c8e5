//! Why a project gives no modules at all. What fails for one unit is a [`Problem`](crate::Problem).

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};

/// The result of opening or building a project.
pub type Result<T> = std::result::Result<T, Error>;

/// Why a project cannot be opened or built.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The path is no source file, and no folder with a build description.
    NotAProject(PathBuf),
    /// A compiler cannot be run. The message says how to install it.
    MissingTool(String),
    /// The build description or the options are wrong, or the project is too large. It may span several lines.
    Invalid(String),
    /// A file cannot be read, or the cache cannot be written.
    Io(String),
    /// The [`Observer`](crate::Observer) asked to stop.
    Cancelled,
    /// The database refused a change.
    Database(attrium::Error),
}

impl Error {
    pub(crate) fn cannot_read(path: &Path, reason: impl Display) -> Self {
        Self::Io(format!("cannot read {}: {reason}", path.display()))
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotAProject(path) => write!(
                f,
                "{} has no Cargo.toml, compile_commands.json or build/compile_commands.json; \
                 `cmake -B build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON`, `meson setup build` or `bear -- make` writes one",
                path.display()
            ),
            Self::MissingTool(message) | Self::Invalid(message) | Self::Io(message) => {
                f.write_str(message)
            }
            Self::Cancelled => f.write_str("the build was cancelled"),
            Self::Database(error) => error.fmt(f),
        }
    }
}

impl std::error::Error for Error {}

impl From<attrium::Error> for Error {
    fn from(error: attrium::Error) -> Self {
        Self::Database(error)
    }
}
