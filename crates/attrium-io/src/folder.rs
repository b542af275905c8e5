//! Finds the IR in a folder.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::{fs, io};

use walkdir::{DirEntry, WalkDir};

/// The `.ll` files at any depth that are not hidden, in the order of their names. Symbolic links are
/// followed, but no folder is read twice.
pub fn ir_files(folder: &Path) -> impl Iterator<Item = io::Result<PathBuf>> + use<> {
    files(folder, &["ll"])
}

/// The same, and the `.bc` files that have no `.ll` file of their name beside them.
pub fn ir_and_bitcode_files(folder: &Path) -> impl Iterator<Item = io::Result<PathBuf>> + use<> {
    let is_twin = |path: &PathBuf| !is_ir_file(path) && path.with_extension("ll").is_file();
    files(folder, &["ll", "bc"]).filter(move |path| !path.as_ref().is_ok_and(is_twin))
}

fn files(
    folder: &Path,
    extensions: &'static [&'static str],
) -> impl Iterator<Item = io::Result<PathBuf>> + use<> {
    let root = fs::canonicalize(folder).unwrap_or_else(|_| folder.into());
    let mut seen = HashSet::new();
    let mut is_new_folder = move |entry: &DirEntry| match fs::canonicalize(entry.path()) {
        Ok(real) => !(entry.path_is_symlink() && leads_back(&real, &root)) && seen.insert(real),
        // Reading it reports the error.
        Err(_) => true,
    };
    let is_wanted = move |entry: &DirEntry| {
        entry.depth() == 0
            || !is_hidden(entry.file_name())
                && (!entry.file_type().is_dir() || is_new_folder(entry))
    };
    let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
    walk.filter_entry(is_wanted).filter_map(move |entry| match entry {
        Ok(entry) => (has_extension(entry.path(), extensions) && entry.path().is_file())
            .then(|| Ok(entry.into_path())),
        Err(error) => may_hide_ir(&error, extensions).then(|| Err(error.into())),
    })
}

/// Whether `target` is a folder around `root`, or one that the walk reaches by its own name.
fn leads_back(target: &Path, root: &Path) -> bool {
    root.starts_with(target) || target.strip_prefix(root).is_ok_and(|it| !it.iter().any(is_hidden))
}

/// A broken link matters only if it is named like IR or like a folder.
fn may_hide_ir(error: &walkdir::Error, extensions: &[&str]) -> bool {
    let Some(path) = error.path().filter(|_| error.depth() > 0) else { return true };
    let is_other_file =
        !path.is_dir() && path.extension().is_some() && !has_extension(path, extensions);
    error.loop_ancestor().is_none() && !is_other_file && !path.file_name().is_some_and(is_hidden)
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| extensions.iter().any(|wanted| found == *wanted))
}

pub fn is_ir_file(path: &Path) -> bool {
    has_extension(path, &["ll"]) && path.is_file()
}

pub fn is_hidden(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".")
}
