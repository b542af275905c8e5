//! Hands clang an editor's text in place of a file's.

use std::ffi::OsString;
use std::io::Write;

use tempfile::{NamedTempFile, TempDir};

use crate::context::Context;
use crate::{Error, Result};

/// Copies of the unsaved texts that only the user can read, and that last as long as the build.
#[derive(Default)]
pub(super) struct Copies {
    /// Messages, debug information and the list of inputs still have the files' own names.
    pub flags: Vec<OsString>,
    files: Vec<NamedTempFile>,
    _folder: Option<TempDir>,
}

impl Copies {
    pub fn write(context: &Context) -> Result<Self> {
        if context.unsaved.is_empty() {
            return Ok(Self::default());
        }
        let (folder, mut copies) = (context.cache.scratch()?, Self::default());
        for unsaved in context.unsaved.files() {
            // Clang runs in the root, and takes the name up to the first semicolon.
            let path = unsaved.path.strip_prefix(context.root).unwrap_or(&unsaved.path);
            if path.to_string_lossy().contains(';') {
                let path = path.display();
                return Err(Error::Invalid(format!(
                    "{path} must be saved: clang cannot take other text for a name with `;`"
                )));
            }
            let write =
                |mut copy: NamedTempFile| copy.write_all(unsaved.text.as_bytes()).map(|()| copy);
            let copy = NamedTempFile::new_in(&folder)
                .and_then(write)
                .map_err(|it| context.cache.error(it))?;
            // A name that starts with `@` or `-` would mean something else.
            let from = std::path::Path::new(".").join(path);
            let pair = [from.as_os_str(), copy.path().as_os_str()].join(";".as_ref());
            copies.flags.extend(
                ["-Xclang", "-remap-file", "-Xclang"].map(OsString::from).into_iter().chain([pair]),
            );
            copies.files.push(copy);
        }
        Ok(Self { _folder: Some(folder), ..copies })
    }
}
