//! Finds the IR in a folder.

use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

/// The `.ll` files at any depth that are not hidden, in the order of their names.
pub fn ir_files(folder: &Path) -> impl Iterator<Item = io::Result<PathBuf>> + use<> {
    let walk = WalkDir::new(folder).sort_by_file_name().into_iter();
    walk.filter_entry(|entry| entry.depth() == 0 || !is_hidden(entry.file_name()))
        .map(|entry| Ok(entry.map(DirEntry::into_path)?))
        .filter(|path: &io::Result<PathBuf>| path.as_deref().map_or(true, is_ir_file))
}

pub fn is_ir_file(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "ll") && path.is_file()
}

pub fn is_hidden(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".")
}
