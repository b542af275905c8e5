//! The files that are not open: those that are linked, and one that a request is about.

use std::path::{Path, PathBuf};

use gen_lsp_types::Uri;
use walkdir::WalkDir;

use super::Workspace;
use crate::failure::Failure;
use crate::lsp::documents::{path_of, uri_of};
use crate::source::Source;

impl Workspace {
    pub fn close(&mut self, uri: &Uri) {
        match path_of(uri).filter(|path| self.is_linked_file(path)) {
            Some(path) => self.read(uri, &path),
            None => self.remove(uri),
        }
    }

    /// The disk has news of a file, which matter unless the editor has it open.
    pub fn file_changed(&mut self, uri: &Uri) {
        if !self.documents.is_open(uri) {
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

    /// Brings the closed files in line with the folders and with whether they are linked.
    pub(super) fn rescan(&mut self) {
        let closed = self.documents.iter().filter(|document| !document.is_open());
        for uri in closed.map(|document| document.uri.clone()).collect::<Vec<_>>() {
            if !path_of(&uri).is_some_and(|path| self.is_linked_file(&path)) {
                self.remove(&uri);
            }
        }
        if self.is_linked() {
            for folder in self.folders.clone() {
                self.read_new_files(&folder);
            }
        }
    }

    fn read_new_files(&mut self, folder: &Path) {
        let walk = WalkDir::new(folder).sort_by_file_name().into_iter();
        for entry in walk.filter_entry(|entry| entry.depth() == 0 || !is_hidden(entry.file_name()))
        {
            match entry {
                Ok(entry) if is_ir_file(entry.path()) => {
                    let uri = uri_of(entry.path());
                    if self.documents.get(&uri).is_none() {
                        self.read(&uri, entry.path());
                    }
                }
                Ok(_) => {}
                Err(error) => self.client.log(error),
            }
        }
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
