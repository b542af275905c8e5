//! The files that are not open: those that are linked, and one that a request is about.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use gen_lsp_types::Uri;
use walkdir::WalkDir;

use super::Workspace;
use crate::failure::Failure;
use crate::lsp::documents::{module_name, path_of, uri_of};
use crate::source::Source;

/// By real path, so that a file that symbolic links give two names is linked once.
pub type LinkedFiles = BTreeMap<PathBuf, LinkedFile>;

pub struct LinkedFile {
    uri: Uri,
    path: PathBuf,
    /// Of the text that was last read. `None` while the file is missing, or open under any name.
    stamp: Option<Stamp>,
}

#[derive(Clone, Copy, PartialEq)]
struct Stamp {
    modified: Option<SystemTime>,
    length: u64,
}

impl Stamp {
    fn of(path: &Path) -> Option<Self> {
        let metadata = fs::metadata(path).ok().filter(fs::Metadata::is_file)?;
        Some(Self { modified: metadata.modified().ok(), length: metadata.len() })
    }
}

impl Workspace {
    /// The editor's text no longer counts, and the disk's does if the file is linked.
    pub fn close(&mut self, uri: &Uri) {
        let path = path_of(uri).filter(|path| self.is_linked_file(path));
        match path.and_then(|path| self.link(uri, &path)) {
            Some(real_path) => self.read_linked(&real_path, Stamp::of(&real_path)),
            None => self.remove(uri),
        }
    }

    /// The disk has news of a file or a directory. Its stamp may be too coarse to show them.
    pub fn file_changed(&mut self, uri: &Uri) {
        if path_of(uri).is_some_and(|path| path.is_dir()) {
            self.rescan();
        } else if !self.documents.is_open(uri) {
            self.close(uri);
        }
    }

    /// Makes a file available to a request even if it is not open, as the protocol expects.
    pub fn visit(&mut self, uri: &Uri) {
        if !self.documents.is_open(uri)
            && !self.is_linked()
            && let Some(path) = path_of(uri).filter(|path| is_ir_file(path))
        {
            if let Some(earlier) =
                self.visitor.replace(uri.clone()).filter(|earlier| earlier != uri)
            {
                self.file_changed(&earlier);
            }
            self.read(uri, &path);
        }
    }

    pub fn change_folders(
        &mut self,
        added: impl Iterator<Item = Uri>,
        removed: impl Iterator<Item = Uri>,
    ) {
        let removed: Vec<PathBuf> = removed.filter_map(|uri| path_of(&uri)).collect();
        self.folders.retain(|folder| !removed.contains(folder));
        self.folders.extend(added.filter_map(|uri| path_of(&uri)));
        self.rescan();
    }

    /// Reads the linked files that have changed. Not every editor watches files, and one that does
    /// may tell late, or not at all when a whole directory goes.
    pub fn refresh(&mut self) {
        if !self.is_linked() {
            return;
        }
        let open = self.open_files();
        let change = |(real_path, file): (&PathBuf, &LinkedFile)| {
            let is_open = open.contains(real_path) || self.documents.is_open(&file.uri);
            let stamp = Stamp::of(&file.path).filter(|_| !is_open);
            (stamp != file.stamp).then(|| (real_path.clone(), stamp))
        };
        for (path, stamp) in self.linked_files.iter().filter_map(change).collect::<Vec<_>>() {
            self.read_linked(&path, stamp);
        }
    }

    /// Brings the closed files in line with the folders and with whether they are linked.
    pub(super) fn rescan(&mut self) {
        let mut files = std::mem::take(&mut self.linked_files);
        files.retain(|_, file| self.is_linked_file(&file.path));
        let kept: HashSet<_> = files.values().map(|file| module_name(&file.uri)).collect();
        self.linked_files = files;
        let unwanted = self
            .documents
            .iter()
            .filter(|document| !document.is_open() && !kept.contains(&module_name(&document.uri)));
        for uri in unwanted.map(|document| document.uri.clone()).collect::<Vec<_>>() {
            self.remove(&uri);
        }
        if self.is_linked() {
            for folder in self.folders.clone() {
                self.link_folder(&folder);
            }
        }
        self.refresh();
    }

    fn link_folder(&mut self, folder: &Path) {
        let walk = WalkDir::new(folder).sort_by_file_name().into_iter();
        for entry in walk.filter_entry(|entry| entry.depth() == 0 || !is_hidden(entry.file_name()))
        {
            match entry {
                Ok(entry) if is_ir_file(entry.path()) => {
                    self.link(&uri_of(entry.path()), entry.path());
                }
                Ok(_) => {}
                Err(error) => self.client.log(error),
            }
        }
    }

    /// Returns the file's real path, unless it is already linked under another name.
    fn link(&mut self, uri: &Uri, path: &Path) -> Option<PathBuf> {
        let real_path = fs::canonicalize(path).ok()?;
        let entry = self.linked_files.entry(real_path.clone());
        let file = entry.or_insert_with(|| LinkedFile {
            uri: uri.clone(),
            path: path.into(),
            stamp: None,
        });
        (module_name(&file.uri) == module_name(uri)).then_some(real_path)
    }

    /// `stamp` was taken before the read, so that a write during it shows up next time.
    fn read_linked(&mut self, real_path: &Path, stamp: Option<Stamp>) {
        let Some(file) = self.linked_files.get_mut(real_path) else { return };
        file.stamp = stamp;
        let (uri, path) = (file.uri.clone(), file.path.clone());
        match stamp {
            Some(_) => self.read(&uri, &path),
            None if self.documents.is_open(&uri) => {}
            None => self.remove(&uri),
        }
    }

    fn open_files(&self) -> HashSet<PathBuf> {
        let open = self.documents.iter().filter(|document| document.is_open());
        open.filter_map(|document| fs::canonicalize(path_of(&document.uri)?).ok()).collect()
    }

    fn is_linked_file(&self, path: &Path) -> bool {
        let is_inside =
            |folder| path.strip_prefix(folder).is_ok_and(|rest| !rest.iter().any(is_hidden));
        self.is_linked() && self.folders.iter().any(is_inside) && is_ir_file(path)
    }

    fn read(&mut self, uri: &Uri, path: &Path) {
        let loaded =
            Source::read(path).and_then(|source| Ok(self.load(uri.clone(), None, source.text)?));
        if let Err(Failure::Message(message)) = loaded {
            self.client.log(message);
            self.remove(uri);
        }
    }
}

fn is_ir_file(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "ll") && path.is_file()
}

fn is_hidden(name: &std::ffi::OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".")
}
