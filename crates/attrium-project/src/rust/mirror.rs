//! A second view of a workspace, in which Cargo may write a lock file.
//!
//! Stable Cargo always puts `Cargo.lock` beside the workspace's manifest. The mirror has a real folder for the
//! workspace and for each folder above it, so that `../other` still leads somewhere, and links for all else.

use std::path::{Component, Path, PathBuf};
use std::{fs, io};

pub(super) const LOCK_FILE: &str = "Cargo.lock";

pub(super) struct Mirror {
    /// What stands for the root of the file system.
    base: PathBuf,
}

impl Mirror {
    /// The lock file starts as the user's, and is kept for as long as that stays the same.
    pub fn update(build_folder: &Path, workspace: &Path) -> io::Result<Self> {
        let mirror = Self { base: build_folder.join("mirror") };
        fs::create_dir_all(mirror.path_of(workspace))?;
        for folder in workspace.ancestors() {
            mirror.link_entries(folder, folder == workspace)?;
        }
        let (lock, origin) =
            (mirror.path_of(workspace).join(LOCK_FILE), build_folder.join("origin.lock"));
        let theirs = fs::read(workspace.join(LOCK_FILE)).unwrap_or_default();
        if fs::read(&origin).ok().as_ref() != Some(&theirs) {
            fs::write(lock, &theirs)?;
            fs::write(origin, &theirs)?;
        }
        Ok(mirror)
    }

    fn link_entries(&self, folder: &Path, is_workspace: bool) -> io::Result<()> {
        let copy = self.path_of(folder);
        for entry in fs::read_dir(&copy)?.flatten().filter(|entry| !entry.path().exists()) {
            fs::remove_file(entry.path())?;
        }
        // A folder above may be closed to listing.
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            let (name, link) = (entry.file_name(), copy.join(entry.file_name()));
            let is_left_out = is_workspace && (name == LOCK_FILE || name == "target");
            if !is_left_out && !link.exists() && entry.path().exists() {
                link_to(&entry.path(), &link)?;
            }
        }
        Ok(())
    }

    pub fn path_of(&self, real: &Path) -> PathBuf {
        let parts = real.components().filter(|part| matches!(part, Component::Normal(_)));
        self.base.join(parts.collect::<PathBuf>())
    }

    pub fn real_path_of(&self, path: &Path, workspace: &Path) -> PathBuf {
        path.strip_prefix(&self.base).map_or(path.into(), |rest| top(workspace).join(rest))
    }

    /// The flag that makes rustc record the real paths.
    pub fn remapping(&self, workspace: &Path) -> String {
        format!("--remap-path-prefix={}={}", self.base.display(), top(workspace).display())
    }
}

fn top(path: &Path) -> &Path {
    path.ancestors().last().unwrap_or(path)
}

#[cfg(unix)]
fn link_to(target: &Path, link: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, link)
}

#[cfg(not(unix))]
fn link_to(_: &Path, _: &Path) -> io::Result<()> {
    Err(io::Error::other("Cargo.lock is missing or out of date; run `cargo update --workspace`"))
}
