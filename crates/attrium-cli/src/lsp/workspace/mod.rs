//! The database, and every change to it. Only the main loop has one.

mod disk;
mod recording;
mod recovery;

use std::collections::{BTreeMap, BTreeSet};
use std::error::Error;
use std::fs::File;
use std::path::PathBuf;
use std::sync::Arc;

use attrium::recording::Recorder;
use attrium::{Database, Module};
use gen_lsp_types::{Range, Uri};
use serde::Deserialize;

use self::disk::LinkedFiles;
use self::recovery::{Backup, unless_it_panics};
use super::context::Context;
use super::documents::{Document, Documents, module_name};
use super::settings::{ClientSupport, Settings};
use super::transport::Client;

/// Without a range, it replaces the whole text.
#[derive(Deserialize)]
pub struct Change {
    range: Option<Range>,
    text: String,
}

pub struct Workspace {
    db: Database,
    documents: Arc<Documents>,
    /// By module name, because a rebuilt database has new handles.
    backups: BTreeMap<String, Backup>,
    settings: Arc<Settings>,
    support: ClientSupport,
    client: Client,
    recording: Option<(Recorder, File)>,
    folders: Vec<PathBuf>,
    linked_files: LinkedFiles,
    /// A closed file outside the linked ones, which was read to answer a request.
    visitor: Option<Uri>,
    /// Counts the changes of text and settings.
    pub revision: u64,
    /// The modules whose diagnostics may be out of date.
    pub unchecked: BTreeSet<Module>,
}

impl Workspace {
    pub fn new(client: Client, support: ClientSupport, recording: Option<File>) -> Self {
        let mut workspace = Self {
            db: Database::new(),
            documents: Arc::default(),
            backups: BTreeMap::new(),
            settings: Arc::default(),
            support,
            client,
            recording: recording.map(|file| (Recorder::new(), file)),
            folders: Vec::new(),
            linked_files: LinkedFiles::new(),
            visitor: None,
            revision: 0,
            unchecked: BTreeSet::new(),
        };
        // A session without any text still leaves a valid recording.
        workspace.record(|_| {});
        workspace
    }

    /// It holds a snapshot, so the next change waits until it has been dropped.
    pub fn context(&self) -> Context {
        Context {
            db: self.db.snapshot(),
            documents: Arc::clone(&self.documents),
            settings: Arc::clone(&self.settings),
            support: self.support,
        }
    }

    pub fn documents(&self) -> &Documents {
        &self.documents
    }

    pub fn is_linked(&self) -> bool {
        self.settings.link
    }

    /// `version` is `None` for text from the disk.
    pub fn load(&mut self, uri: Uri, version: Option<i32>, text: String) -> attrium::Result<()> {
        let (name, backup) = (module_name(&uri), Backup::new(text.clone()));
        let loaded = match self.documents.module(&uri) {
            Some(module) => {
                self.record(|recorder| recorder.set_text(&name, &text));
                unless_it_panics(|| self.db.set_text(module, text).map(|()| module))
            }
            None => {
                self.record(|recorder| recorder.add_module(&name, &text));
                unless_it_panics(|| self.db.add_module(&name, text))
            }
        };
        let module = loaded.transpose()?;
        self.backups.insert(name.clone(), backup);
        let module = module.unwrap_or_else(|| self.rebuild()[&name]);
        self.changed(uri, module, version);
        Ok(())
    }

    pub fn change(
        &mut self,
        uri: Uri,
        version: i32,
        changes: Vec<Change>,
    ) -> Result<(), Box<dyn Error>> {
        if !self.documents.is_open(&uri) {
            return Err(format!("{uri} is not open").into());
        }
        let applied = changes.into_iter().try_for_each(|Change { range, text }| match range {
            Some(range) => self.edit(&uri, range, text),
            None => Ok(self.load(uri.clone(), Some(version), text)?),
        });
        let module = self.context().module(&uri)?;
        self.changed(uri, module, Some(version));
        applied
    }

    fn edit(&mut self, uri: &Uri, range: Range, text: String) -> Result<(), Box<dyn Error>> {
        let (name, module) = (module_name(uri), self.context().module(uri)?);
        if self.backups[&name].is_lost() {
            return Err(format!("{uri} must be opened again").into());
        }
        let Some(range) = unless_it_panics(|| self.context().offsets(module, range)).transpose()?
        else {
            self.give_up(&name);
            self.rebuild();
            return Ok(());
        };
        self.record(|recorder| recorder.edit(&name, range.clone(), &text));
        let edited = unless_it_panics(|| self.db.edit(module, range.clone(), &text)).transpose()?;
        let backup = self.backups.get_mut(&name).expect("each document has a backup");
        backup.edit(range, text);
        if edited.is_none() {
            self.rebuild();
        } else if backup.has_many_edits() {
            *backup = Backup::new(self.db.text(module)?);
        }
        Ok(())
    }

    pub fn configure(&mut self, settings: Settings) {
        if settings == *self.settings {
            return;
        }
        let old = std::mem::replace(&mut self.settings, Arc::new(settings.clone()));
        if settings.link != old.link {
            self.rescan();
        }
        if unless_it_panics(|| settings.apply_to(&mut self.db)).is_none() {
            self.rebuild();
        }
        self.record(|recorder| {
            recorder.set_as_written(settings.as_written);
            recorder.set_ignores_tbaa(settings.ignore_tbaa);
            recorder.set_linked(settings.link);
        });
        self.revision += 1;
        self.unchecked.extend(self.db.modules());
    }

    fn remove(&mut self, uri: &Uri) {
        let Some(document) = Arc::make_mut(&mut self.documents).remove(uri) else { return };
        let name = module_name(uri);
        self.record(|recorder| recorder.remove_module(&name));
        self.backups.remove(&name);
        self.mark_unchecked(document.module);
        if unless_it_panics(|| self.db.remove_module(document.module)) != Some(Ok(())) {
            self.rebuild();
        }
    }

    fn changed(&mut self, uri: Uri, module: Module, version: Option<i32>) {
        self.mark_unchecked(module);
        let document = Document { uri, module, version, revision: self.revision };
        Arc::make_mut(&mut self.documents).insert(document);
    }

    fn mark_unchecked(&mut self, module: Module) {
        self.revision += 1;
        self.unchecked.insert(module);
        if self.settings.link {
            let open = self.documents.iter().filter(|document| document.is_open());
            self.unchecked.extend(open.map(|document| document.module));
        }
    }
}
