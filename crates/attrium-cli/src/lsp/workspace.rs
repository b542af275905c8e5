//! The database, and every change to it. Only the main loop has one.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use attrium::recording::{Question, Recorder};
use attrium::{Database, Module};
use gen_lsp_types::{Range, Uri};
use serde::Deserialize;
use serde_json::Value;

use super::context::Context;
use super::documents::{Document, Documents, module_name, path_of, uri_of};
use super::settings::{ClientSupport, Settings};
use super::transport::Client;
use crate::failure::Failure;
use crate::source::Source;

/// Without a range, it replaces the whole text.
#[derive(Deserialize)]
pub struct Change {
    range: Option<Range>,
    text: String,
}

pub struct Workspace {
    db: Database,
    documents: Arc<Documents>,
    settings: Arc<Settings>,
    support: ClientSupport,
    client: Client,
    recording: Option<(Recorder, File)>,
    folders: Vec<PathBuf>,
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
            settings: Arc::default(),
            support,
            client,
            recording: recording.map(|file| (Recorder::new(), file)),
            folders: Vec::new(),
            visitor: None,
            revision: 0,
            unchecked: BTreeSet::new(),
        };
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
        let name = module_name(&uri);
        let module = match self.documents.get(&uri).map(|document| document.module) {
            Some(module) => {
                self.record(|recorder| recorder.set_text(&name, &text));
                self.db.set_text(module, text).map(|()| module)?
            }
            None => {
                self.record(|recorder| recorder.add_module(&name, &text));
                self.db.add_module(name, text)?
            }
        };
        self.changed(uri, module, version);
        Ok(())
    }

    pub fn change(&mut self, uri: Uri, version: i32, changes: Vec<Change>) -> Result<(), String> {
        let open = self.documents.get(&uri).filter(|document| document.version.is_some());
        let module = open.ok_or_else(|| format!("{uri} is not open"))?.module;
        let name = module_name(&uri);
        let applied = changes.into_iter().try_for_each(|Change { range, text }| {
            let Some(range) = range else {
                self.record(|recorder| recorder.set_text(&name, &text));
                return self.db.set_text(module, text);
            };
            let range = self.context().offsets(module, range)?;
            self.record(|recorder| recorder.edit(&name, range.clone(), &text));
            self.db.edit(module, range, &text)
        });
        self.changed(uri, module, Some(version));
        applied.map_err(|error| error.to_string())
    }

    pub fn close(&mut self, uri: &Uri) {
        match path_of(uri).filter(|path| self.is_linked_file(path)) {
            Some(path) => self.read(uri, &path),
            None => self.remove(uri),
        }
    }

    /// The disk has news of a file, which matter unless the editor has it open.
    pub fn file_changed(&mut self, uri: &Uri) {
        if self.documents.get(uri).is_none_or(|document| document.version.is_none()) {
            self.close(uri);
        }
    }

    /// Makes a file available to a request even if it is not open, as the protocol expects.
    pub fn visit(&mut self, uri: &Uri) {
        let is_closed = self.documents.get(uri).is_none_or(|document| document.version.is_none());
        if is_closed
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

    pub fn configure(&mut self, settings: Settings) {
        if settings == *self.settings {
            return;
        }
        let old = std::mem::replace(&mut self.settings, Arc::new(settings.clone()));
        self.db.set_as_written(settings.as_written);
        self.db.set_ignores_tbaa(settings.ignore_tbaa);
        if settings.link != old.link {
            self.rescan();
        }
        self.db.set_linked(settings.link);
        self.record(|recorder| {
            recorder.set_as_written(settings.as_written);
            recorder.set_ignores_tbaa(settings.ignore_tbaa);
            recorder.set_linked(settings.link);
        });
        self.revision += 1;
        self.unchecked.extend(self.db.modules());
    }

    /// Records what a request asks of the analyses, if anything.
    pub fn record_request(&mut self, method: &str, uri: &Uri, params: &Value) -> Option<()> {
        self.recording.as_ref()?;
        let (module, context) = (self.documents.get(uri)?.module, self.context());
        let functions = match method {
            "textDocument/hover" => {
                let offset =
                    context.offset(module, Deserialize::deserialize(&params["position"]).ok()?);
                Vec::from_iter(self.db.function_at(module, offset.ok()?).ok()?)
            }
            "textDocument/inlayHint" => {
                let range =
                    context.offsets(module, Deserialize::deserialize(&params["range"]).ok()?);
                self.db.functions_in(module, range.ok()?).ok()?
            }
            _ => return None,
        };
        for function in functions {
            let name = self.db.function_name(function).ok()?;
            for question in [Question::Attrs, Question::Ranges, Question::Equivalences] {
                self.record(|recorder| recorder.ask(&module_name(uri), question, Some(&name)));
            }
        }
        Some(())
    }

    pub fn record_check(&mut self, document: &Document) {
        self.record(|recorder| {
            recorder.ask(&module_name(&document.uri), Question::Diagnostics, None)
        });
    }

    /// Brings the closed files in line with the folders and with whether they are linked.
    fn rescan(&mut self) {
        let closed = self.documents.iter().filter(|document| document.version.is_none());
        for uri in closed.map(|document| document.uri.clone()).collect::<Vec<_>>() {
            if !path_of(&uri).is_some_and(|path| self.is_linked_file(&path)) {
                self.remove(&uri);
            }
        }
        for folder in
            self.folders.clone().into_iter().filter(|_| self.settings.link).collect::<Vec<_>>()
        {
            let walk = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter();
            for entry in
                walk.filter_entry(|entry| entry.depth() == 0 || !is_hidden(entry.file_name()))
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

    fn remove(&mut self, uri: &Uri) {
        let Some(module) = self.documents.get(uri).map(|document| document.module) else { return };
        self.record(|recorder| recorder.remove_module(&module_name(uri)));
        self.db.remove_module(module).expect("each document has a module");
        Arc::make_mut(&mut self.documents).remove(uri);
        self.mark_unchecked(module);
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
            let open = self.documents.iter().filter(|document| document.version.is_some());
            self.unchecked.extend(open.map(|document| document.module));
        }
    }

    fn record(&mut self, write: impl FnOnce(&mut Recorder)) {
        let Some((recorder, file)) = &mut self.recording else { return };
        write(recorder);
        if let Err(error) = file.write_all(recorder.take().as_bytes()) {
            self.client.warn(format!("the recording has stopped: {error}"));
            self.recording = None;
        }
    }
}

fn is_ir_file(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "ll") && path.is_file()
}

fn is_hidden(name: &std::ffi::OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".")
}
