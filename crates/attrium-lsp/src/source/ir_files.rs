//! The IR that the user has asked to see, as files that any editor can open.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::{fs, io};

use tempfile::TempDir;

/// They are in a temporary folder that only the user can read, and go when the server does.
#[derive(Default)]
pub struct IrFiles(Mutex<Option<TempDir>>);

impl IrFiles {
    /// Each text has a file of its own, so that none changes under the editor.
    pub fn write(&self, unit: &str, text: &str) -> io::Result<PathBuf> {
        let mut slot = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let folder = match &mut *slot {
            Some(folder) => folder,
            None => {
                let mut builder = tempfile::Builder::new();
                #[cfg(unix)]
                builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
                slot.insert(builder.prefix("attrium-").tempdir()?)
            }
        };
        let mut hasher = DefaultHasher::new();
        text.hash(&mut hasher);
        let folder = folder.path().join(format!("{:x}", hasher.finish()));
        let path = folder
            .join(Path::new(unit).file_name().unwrap_or("unit".as_ref()))
            .with_added_extension("ll");
        if !path.exists() {
            fs::create_dir_all(folder)?;
            let mut copy = tempfile::NamedTempFile::new_in(path.with_file_name(""))?;
            io::Write::write_all(&mut copy, text.as_bytes())?;
            // Nobody should save work in a file that is about to go.
            let mut permissions = copy.as_file().metadata()?.permissions();
            permissions.set_readonly(true);
            copy.persist(&path)?.set_permissions(permissions)?;
        }
        Ok(path)
    }

    pub fn remove(&self) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).take();
    }
}
