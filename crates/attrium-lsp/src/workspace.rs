//! Which texts the server holds: the open documents, the linked files on the disk, and a closed file
//! that a request is about.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use attrium_io::{Log, Source, ir_files, is_hidden, is_ir_file};
use gen_lsp_types::Uri;

use crate::capabilities::ClientSupport;
use crate::client::Client;
use crate::settings::Settings;
use crate::stamp::Stamp;
use crate::store::Store;
use crate::uri::{is_view, module_name, path_of, uri_of};

pub struct Workspace {
    client: Client,
    files: Store,
    /// The [views](is_view). They have a database of their own, in which nothing is linked.
    views: Store,
    is_linked: bool,
    folders: Vec<PathBuf>,
    /// By real path, so that a file that symbolic links give two names is linked once.
    linked_files: BTreeMap<PathBuf, LinkedFile>,
}

struct LinkedFile {
    uri: Uri,
    path: PathBuf,
    /// Of the text that was last read. `None` while the file is missing, or open under any name.
    stamp: Option<Stamp>,
}

impl Workspace {
    pub fn new(client: Client, support: ClientSupport, recording: Option<Log>) -> Self {
        Self {
            files: Store::new(client.clone(), support, recording),
            views: Store::new(client.clone(), support, None),
            client,
            is_linked: false,
            folders: Vec::new(),
            linked_files: BTreeMap::new(),
        }
    }

    /// The store of a document, or without one that of the files.
    pub fn store(&self, uri: Option<&Uri>) -> &Store {
        if uri.is_some_and(is_view) { &self.views } else { &self.files }
    }

    pub fn store_mut(&mut self, uri: &Uri) -> &mut Store {
        if is_view(uri) { &mut self.views } else { &mut self.files }
    }

    /// The files, and then the views.
    pub fn stores_mut(&mut self) -> [&mut Store; 2] {
        [&mut self.files, &mut self.views]
    }

    /// It grows with every change of text or settings.
    pub fn revision(&self) -> u64 {
        self.files.revision + self.views.revision
    }

    pub fn folders(&self) -> &[PathBuf] {
        &self.folders
    }

    pub fn is_linked(&self) -> bool {
        self.is_linked
    }

    pub fn configure(&mut self, mut settings: Settings) {
        if std::mem::replace(&mut self.is_linked, settings.link) != settings.link {
            self.rescan();
        }
        self.files.configure(settings.clone());
        settings.link = false;
        self.views.configure(settings);
    }

    /// The editor's text no longer counts, and the disk's does if the file is linked.
    pub fn close(&mut self, uri: &Uri) {
        let path = path_of(uri).filter(|path| self.is_linked_file(path));
        match path.and_then(|path| self.link(uri, &path)) {
            Some(real_path) => self.read_linked(&real_path, Stamp::of(&real_path)),
            None => self.store_mut(uri).remove(uri),
        }
    }

    /// The editor reports a change to a file or a directory, which a stamp may be too coarse to show.
    pub fn file_changed(&mut self, uri: &Uri) {
        let Some(path) = path_of(uri) else { return };
        if path.is_dir() {
            self.rescan();
        } else if !path.exists() {
            // The editor will report it again if it comes back.
            let gone = self.linked_files.extract_if(.., |_, file| file.path.starts_with(&path));
            for (_, file) in gone {
                if !self.files.documents().is_open(&file.uri) {
                    self.files.remove(&file.uri);
                }
            }
        } else if !self.files.documents().is_open(uri) {
            self.close(uri);
        }
    }

    /// Makes a file available to a request even if it is not open, as the protocol expects.
    pub fn load_for_request(&mut self, uri: &Uri) {
        if !self.is_linked
            && !self.files.documents().is_open(uri)
            && let Some(path) = path_of(uri).filter(|path| is_ir_file(path))
        {
            self.read(uri, &path);
        }
    }

    /// Whether any file is held only because a request was about it.
    pub fn has_files_for_requests(&self) -> bool {
        !self.is_linked && self.files.documents().iter().any(|document| !document.is_open())
    }

    /// Removes the documents that are neither open nor linked.
    pub fn unload_unused(&mut self) {
        let linked: HashSet<_> =
            self.linked_files.values().map(|it| module_name(&it.uri)).collect();
        let closed = self.files.documents().iter().filter(|document| !document.is_open());
        let unused =
            closed.map(|it| it.uri.clone()).filter(|it| !linked.contains(&module_name(it)));
        for uri in unused.collect::<Vec<_>>() {
            self.files.remove(&uri);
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
        if !self.is_linked {
            return;
        }
        let open = self.open_files();
        let change = |(real_path, file): (&PathBuf, &LinkedFile)| {
            let is_open = open.contains(real_path) || self.files.documents().is_open(&file.uri);
            let stamp = Stamp::of(&file.path).filter(|_| !is_open);
            (stamp != file.stamp).then(|| (real_path.clone(), stamp))
        };
        for (path, stamp) in self.linked_files.iter().filter_map(change).collect::<Vec<_>>() {
            self.read_linked(&path, stamp);
        }
    }

    /// Brings the closed files in line with the folders and with whether they are linked.
    fn rescan(&mut self) {
        let mut files = std::mem::take(&mut self.linked_files);
        files.retain(|_, file| self.is_linked_file(&file.path));
        self.linked_files = files;
        self.unload_unused();
        if self.is_linked {
            for folder in self.folders.clone() {
                self.link_folder(&folder);
            }
        }
        self.refresh();
    }

    fn link_folder(&mut self, folder: &Path) {
        for path in ir_files(folder) {
            match path {
                Ok(path) => _ = uri_of(&path).and_then(|uri| self.link(&uri, &path)),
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
            None if self.files.documents().is_open(&uri) => {}
            None => self.files.remove(&uri),
        }
    }

    fn open_files(&self) -> HashSet<PathBuf> {
        let open = self.files.documents().iter().filter(|document| document.is_open());
        open.filter_map(|document| fs::canonicalize(path_of(&document.uri)?).ok()).collect()
    }

    fn is_linked_file(&self, path: &Path) -> bool {
        let is_inside =
            |folder| path.strip_prefix(folder).is_ok_and(|rest| !rest.iter().any(is_hidden));
        self.is_linked && self.folders.iter().any(is_inside) && is_ir_file(path)
    }

    fn read(&mut self, uri: &Uri, path: &Path) {
        let loaded = Source::read(path).and_then(|source| {
            self.files.load(uri.clone(), None, source.text).map_err(std::io::Error::other)
        });
        if let Err(error) = loaded {
            self.client.log(error);
            self.files.remove(uri);
        }
    }
}
