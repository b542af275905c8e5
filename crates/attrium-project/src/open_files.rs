//! The files that an editor has open, as one build sees them.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use same_file::Handle;

pub(crate) type Texts = BTreeMap<PathBuf, Arc<str>>;

/// The texts that the compiler must read in place of what is on the disk.
#[derive(Default)]
pub(crate) struct Unsaved(Vec<UnsavedFile>);

pub(crate) struct UnsavedFile {
    pub path: PathBuf,
    pub text: Arc<str>,
    /// Clang goes by the file and not by its name, so every link to it gets the text too.
    handle: Handle,
}

impl Unsaved {
    /// A file that is not on the disk is no part of the build.
    pub fn among(open: &Texts) -> Self {
        let unsaved = |(path, text): (&PathBuf, &Arc<str>)| {
            let handle =
                handle(path).filter(|_| !fs::read(path).is_ok_and(|it| shows(text, &it)))?;
            Some(UnsavedFile { path: path.clone(), text: Arc::clone(text), handle })
        };
        Self(open.iter().filter_map(unsaved).collect())
    }

    pub fn files(&self) -> &[UnsavedFile] {
        &self.0
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn text_of(&self, file: &Path) -> Option<&str> {
        let handle = (!self.is_empty()).then(|| handle(file))??;
        self.0.iter().find(|it| it.handle == handle).map(|it| &*it.text)
    }

    /// What the compiler gets. `None` unless it is a regular file that can be read.
    pub fn read(&self, file: &Path) -> Option<Vec<u8>> {
        match self.text_of(file) {
            Some(text) => Some(text.into()),
            None => file.is_file().then(|| fs::read(file).ok())?,
        }
    }
}

/// Opening a pipe would wait for its other end.
fn handle(path: &Path) -> Option<Handle> {
    path.is_file().then(|| Handle::from_path(path).ok())?
}

/// An editor converts a file in another encoding, and the compiler must still get the bytes that the build gets.
fn shows(text: &str, saved: &[u8]) -> bool {
    let ascii = |bytes: &[u8]| Vec::from_iter(bytes.iter().copied().filter(u8::is_ascii));
    text.as_bytes() == saved
        || str::from_utf8(saved).is_err() && ascii(text.as_bytes()) == ascii(saved)
}
