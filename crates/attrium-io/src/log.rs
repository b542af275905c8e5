//! A file that grows by whole entries, and that never takes the place of an earlier one.

use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Write};
use std::path::Path;

use crate::destination::Destination;

/// How much of an existing file is searched for the marker.
const MARKER_WITHIN: u64 = 1 << 16;

pub struct Log {
    file: File,
    /// That of its whole entries; `None` for a stream, which is not ours to cut.
    length: Option<u64>,
}

impl Log {
    /// An earlier log at `path` moves to the first free one of `path.1`, `path.2` and so on. A file
    /// that does not open with `marker` and a version is something else, and is refused.
    pub fn create(path: &Path, marker: &str) -> io::Result<Self> {
        let file = match Destination::open(path)? {
            Destination::Stream(file) => return Ok(Self { file, length: None }),
            Destination::Missing(path) => File::create_new(path)?,
            Destination::Existing(path, file) => {
                let is_in_use = matches!(file.try_lock(), Err(TryLockError::WouldBlock));
                let mut start = Vec::new();
                File::open(&path)?.take(MARKER_WITHIN).read_to_end(&mut start)?;
                if start.is_empty() && !is_in_use {
                    return Ok(Self { file, length: Some(0) });
                }
                if !start.is_empty() && !opens_with(&String::from_utf8_lossy(&start), marker) {
                    return Err(io::Error::other(format!("it exists, and is no `{marker}` file")));
                }
                move_to_numbered_backup(&path)?;
                let new = File::create_new(path)?;
                new.set_permissions(file.metadata()?.permissions())?;
                new
            }
        };
        // The lock only tells another process that this file is in use although it is still empty.
        let _ = file.try_lock();
        Ok(Self { file, length: Some(0) })
    }

    pub fn file(&self) -> &File {
        &self.file
    }

    /// After a failure the log ends with the entry before, and must not be appended to again.
    pub fn append(&mut self, entry: &str) -> io::Result<()> {
        let written = self.file.write_all(entry.as_bytes());
        match (&written, &mut self.length) {
            (Ok(()), Some(length)) => *length += entry.len() as u64,
            (Err(_), Some(length)) => self.file.set_len(*length)?,
            (_, None) => {}
        }
        written
    }
}

/// Tests the first line that is neither blank nor a comment.
fn opens_with(text: &str, marker: &str) -> bool {
    let mut lines = text.trim_start_matches('\u{FEFF}').split(['\n', '\r']).map(str::trim);
    let first = lines.find(|line| !line.is_empty() && !line.starts_with('#')).unwrap_or_default();
    let words: Vec<_> = first.split_whitespace().collect();
    matches!(words[..], [word, version] if word == marker && version.parse::<u32>().is_ok())
}

fn move_to_numbered_backup(path: &Path) -> io::Result<()> {
    let mut number = 1u64;
    loop {
        let backup = path.with_added_extension(number.to_string());
        // Creating it claims the name, which a rename alone would take from its owner.
        match File::create_new(&backup) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => number += 1,
            Err(error) => return Err(error),
            Ok(_) => {
                return fs::rename(path, &backup).inspect_err(|_| _ = fs::remove_file(&backup));
            }
        }
    }
}
