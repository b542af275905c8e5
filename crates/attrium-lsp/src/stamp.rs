//! Tells that a file has changed without reading it.

use std::fs;
use std::path::Path;
use std::time::SystemTime;

#[derive(Clone, Copy, PartialEq)]
pub struct Stamp {
    modified: Option<SystemTime>,
    length: u64,
}

impl Stamp {
    /// `None` unless it is a regular file.
    pub fn of(path: &Path) -> Option<Self> {
        let metadata = fs::metadata(path).ok().filter(fs::Metadata::is_file)?;
        Some(Self { modified: metadata.modified().ok(), length: metadata.len() })
    }

    /// Whether it was written between `start` and now. A time in the future is a wrong clock's.
    pub fn is_since(self, start: SystemTime) -> bool {
        self.modified.is_some_and(|time| (start..SystemTime::now()).contains(&time))
    }
}
