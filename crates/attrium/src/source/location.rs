//! Places in the source program.

use std::fmt;
use std::path::{Path, PathBuf};

use attrium_ir::debug::Node;

/// A place in the program that the IR was compiled from. It displays as `file:line:column`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct SourceLocation {
    /// The path as the compiler was given it.
    pub file: String,
    /// The directory that a relative `file` is relative to. It may be empty.
    pub directory: String,
    /// Counts from one.
    pub line: u32,
    /// Counts from one; zero if it is not known.
    pub column: u32,
}

impl SourceLocation {
    /// `file` within `directory`. Two units may spell one file differently.
    pub fn path(&self) -> PathBuf {
        Path::new(&self.directory).join(&self.file)
    }

    /// Of a location, or of anything else that has a line and is in a scope or a file.
    pub(super) fn of(node: &Node) -> Option<Self> {
        let file = node.clone().chain("scope").find_map(|scope| scope.child("file"))?;
        Some(Self {
            file: file.string("filename")?,
            directory: file.string("directory").unwrap_or_default(),
            line: node.number("line").unwrap_or(0),
            column: node.number("column").unwrap_or(0),
        })
    }
}

impl fmt::Display for SourceLocation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)?;
        if self.column == 0 { Ok(()) } else { write!(f, ":{}", self.column) }
    }
}
