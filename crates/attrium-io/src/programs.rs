//! Finds LLVM's programs, which many systems install only under names such as `clang-22`.

use std::cmp::Reverse;
use std::env::{self, consts::EXE_SUFFIX};
use std::fs;
use std::path::PathBuf;

/// A relative folder would find programs in whichever project is being read.
fn folders() -> Vec<PathBuf> {
    let path = env::var_os("PATH").unwrap_or_default();
    env::split_paths(&path).filter(|folder| folder.is_absolute()).collect()
}

/// The first program called `name` on the `PATH`.
pub fn on_path(name: &str) -> Option<PathBuf> {
    let name = format!("{name}{EXE_SUFFIX}");
    folders().into_iter().map(|folder| folder.join(&name)).find(|path| path.is_file())
}

/// One program called `name-N` for each version on the `PATH`, newest first.
pub fn versions_on_path(name: &str) -> Vec<PathBuf> {
    let version = |entry: &fs::DirEntry| {
        let file = entry.file_name().into_string().ok()?;
        file.strip_suffix(EXE_SUFFIX)?.strip_prefix(name)?.strip_prefix('-')?.parse::<u32>().ok()
    };
    let entries = folders().into_iter().flat_map(fs::read_dir).flatten().flatten();
    let mut found: Vec<_> = entries
        .filter_map(|entry| Some((version(&entry)?, entry.path())))
        .filter(|(_, path)| path.is_file())
        .collect();
    found.sort_by_key(|&(version, _)| Reverse(version));
    found.dedup_by_key(|&mut (version, _)| version);
    found.into_iter().map(|(_, path)| path).collect()
}
