//! The files of the crates that Cargo reports. Those of earlier builds lie beside them, so only the names in its
//! messages count.

use std::fs;
use std::path::{Path, PathBuf};

use cargo_metadata::{Artifact, BuildScript};
use walkdir::WalkDir;

use crate::depfile;

/// The file that rustc wrote beside the artifact with this extension.
pub(super) fn beside(artifact: &Artifact, extension: &str) -> Option<PathBuf> {
    let with_extension = |output: &Path| {
        let stem = output.file_stem()?.to_str()?;
        let stem = match artifact.executable.is_some() {
            true => stem,
            false => stem.strip_prefix("lib").unwrap_or(stem),
        };
        Some(output.with_file_name(format!("{stem}.{extension}"))).filter(|path| path.is_file())
    };
    let outputs = || artifact.filenames.iter().map(|file| file.as_std_path());
    let is_original = |file: &&Path| file.parent().is_some_and(|folder| folder.ends_with("deps"));
    (outputs().filter(is_original).find_map(with_extension))
        .or_else(|| outputs().find_map(|copy| with_extension(&original(copy, artifact)?)))
}

/// Cargo names a program only by a link or a copy that has no hash in its name.
fn original(copy: &Path, artifact: &Artifact) -> Option<PathBuf> {
    let (folder, length) = (copy.parent()?, copy.metadata().ok()?.len());
    let name = artifact.target.name.replace('-', "_");
    let entries = [folder.join("deps"), folder.into()].into_iter().flat_map(fs::read_dir);
    let candidates =
        Vec::from_iter(entries.flatten().flatten().map(|it| it.path()).filter(|path| {
            path != copy
                && path.file_name().is_some_and(|it| it.to_string_lossy().contains(&name))
                && path.metadata().is_ok_and(|it| it.len() == length)
        }));
    let is_link = |path: &&PathBuf| attrium_io::is_same_file(path, copy);
    let is_copy = |path: &&PathBuf| fs::read(path).is_ok_and(|it| fs::read(copy).ok() == Some(it));
    candidates.iter().find(is_link).or_else(|| candidates.iter().find(is_copy)).cloned()
}

/// The files that rustc read. It ran in `workspace`.
pub(super) fn sources(artifact: &Artifact, workspace: &Path) -> Vec<PathBuf> {
    let rule = beside(artifact, "d").and_then(|path| fs::read_to_string(path).ok());
    let files = depfile::of_rustc(&rule.unwrap_or_default());
    files.into_iter().map(|file| workspace.join(file)).collect()
}

/// The files that a build script says it read. If it does not say, those are all of its package's.
pub(super) fn script_inputs(script: &BuildScript, package: &Path) -> Vec<PathBuf> {
    let said = fs::read_to_string(script.out_dir.with_file_name("output")).unwrap_or_default();
    let orders = said.lines().filter_map(|line| line.strip_prefix("cargo:"));
    let orders = Vec::from_iter(orders.map(|order| order.trim_start_matches(':')));
    let watched = match orders.iter().any(|order| order.starts_with("rerun-if-")) {
        true => Vec::from_iter(orders.iter().filter_map(|it| it.strip_prefix("rerun-if-changed="))),
        false => vec![""],
    };
    let is_source = |entry: &walkdir::DirEntry| {
        let name = entry.file_name();
        entry.depth() == 0 || !attrium_io::is_hidden(name) && name != "target"
    };
    let walk = |path| WalkDir::new(package.join(path)).into_iter().filter_entry(is_source);
    let entries = watched.into_iter().flat_map(walk).flatten();
    entries.map(|entry| entry.into_path()).filter(|path| path.is_file()).collect()
}
