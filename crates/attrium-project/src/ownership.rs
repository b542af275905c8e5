//! Which files are a project's own, and what they are called.

use std::path::{Component, Path, PathBuf};

use rustc_hash::FxHashMap;

/// Where CMake, Meson and vcpkg put the sources of dependencies.
const DEPENDENCY_FOLDERS: [&str; 3] = ["_deps", "subprojects", "vcpkg_installed"];

#[derive(Clone, Debug)]
pub(crate) struct Ownership {
    root: PathBuf,
    /// Folders, and whether what is in them is the project's. The innermost decides.
    folders: FxHashMap<PathBuf, bool>,
}

impl Ownership {
    /// All of `root`, which is canonical.
    pub fn of(root: &Path) -> Self {
        Self { root: root.into(), folders: FxHashMap::from_iter([(root.into(), true)]) }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn set(&mut self, folder: &Path, is_own: bool) {
        self.folders.insert(resolved(folder), is_own);
    }

    /// Leaves out the folder of dependencies that `file` is in, if it is in one.
    pub fn exclude_dependencies_around(&mut self, file: &Path) {
        let mut folders = file.ancestors().take_while(|&folder| folder != self.root);
        let is_listed = |folder: &&Path| DEPENDENCY_FOLDERS.iter().any(|it| folder.ends_with(it));
        if file.starts_with(&self.root)
            && let Some(folder) = folders.find(is_listed)
        {
            self.folders.entry(folder.into()).or_insert(false);
        }
    }

    pub fn owns(&self, path: &Path) -> bool {
        self.absolute(path).ancestors().find_map(|folder| self.folders.get(folder)) == Some(&true)
    }

    pub fn relative(&self, path: &Path) -> PathBuf {
        let path = self.absolute(path);
        path.strip_prefix(&self.root).map_or_else(|_| path.clone(), Path::to_path_buf)
    }

    /// A link inside the project counts as a part of it, wherever it leads.
    fn absolute(&self, path: &Path) -> PathBuf {
        let path: PathBuf = self.root.join(path).components().collect();
        let is_plain = !path.components().any(|part| part == Component::ParentDir);
        if is_plain && path.starts_with(&self.root) { path } else { resolved(&path) }
    }
}

/// The real path, or the same one if it does not exist.
pub(crate) fn resolved(path: &Path) -> PathBuf {
    dunce::canonicalize(path).unwrap_or_else(|_| path.into())
}

/// The innermost folder that holds all of `folders`.
pub(crate) fn common_folder<'a>(folders: impl IntoIterator<Item = &'a Path>) -> Option<&'a Path> {
    folders.into_iter().reduce(|common, folder| {
        common.ancestors().find(|around| folder.starts_with(around)).unwrap_or(common)
    })
}
