//! The main loop: the one thread that changes anything.

use std::error::Error;
use std::sync::Arc;
use std::time::Instant;

use attrium_io::Log;
use crossbeam_channel::{Receiver, Sender};
use gen_lsp_types::{self as lsp, Uri};
use lsp_server::{ErrorCode, Message, Notification, Request, RequestId, Response};
use serde::Deserialize;
use serde_json::{Value, from_value, json};

use crate::capabilities::ClientSupport;
use crate::checker::Checker;
use crate::client::{BUG, Client};
use crate::context::Context;
use crate::diagnostics::LARGE_MODULE;
use crate::edits::PAUSE;
use crate::event::{CheckReport, Event};
use crate::settings::Settings;
use crate::source::{self, Sources};
use crate::text::one_line;
use crate::uri::{file_name, is_view, path_of};
use crate::workers::{Pending, Workers};
use crate::workspace::Workspace;

/// How the editor ended the session.
pub enum Exit {
    AfterShutdown,
    WithoutShutdown,
}

pub struct Server {
    client: Client,
    support: ClientSupport,
    workspace: Workspace,
    sources: Sources,
    workers: Workers,
    /// One for each of the workspace's stores.
    checkers: [Checker; 2],
    /// When to start on diagnostics.
    deadline: Option<Instant>,
    configuration_request: Option<RequestId>,
    is_watching_files: bool,
    is_watching_sources: bool,
    is_initialized: bool,
    is_shut_down: bool,
}

impl Server {
    /// `params` are those of `initialize`.
    pub fn new(
        client: Client,
        support: ClientSupport,
        events: Sender<Event>,
        params: &Value,
        recording: Option<Log>,
    ) -> Self {
        // One core stays free for requests.
        let threads = [(rayon::current_num_threads() - 1).max(1), 1];
        let mut server = Self {
            workspace: Workspace::new(client.clone(), support, recording),
            sources: Sources::new(client.clone(), support, {
                let events = events.clone();
                move |event| drop(events.send(Event::Source(event)))
            }),
            workers: Workers::new(client.clone(), events.clone()),
            checkers: threads.map(|threads| Checker::new(client.clone(), events.clone(), threads)),
            client,
            support,
            deadline: None,
            configuration_request: None,
            is_watching_files: false,
            is_watching_sources: false,
            is_initialized: false,
            is_shut_down: false,
        };
        let mut folders: Vec<Uri> = uris(&params["workspaceFolders"]).collect();
        if folders.is_empty() {
            folders.extend(Uri::deserialize(&params["rootUri"]).ok());
        }
        server.workspace.change_folders(folders.into_iter(), std::iter::empty());
        server.configure(&params["initializationOptions"]);
        server.configure_sources();
        server
    }

    pub fn run(mut self, events: &Receiver<Event>) -> Exit {
        loop {
            let event = match self.deadline.into_iter().chain(self.sources.deadline()).min() {
                // Editors ask for a lot, and that must not put diagnostics off for ever.
                Some(deadline) if deadline <= Instant::now() => None,
                Some(deadline) => events.recv_deadline(deadline).ok(),
                None => events.recv().ok(),
            };
            let revision = self.workspace.revision();
            match event {
                None if self.deadline.is_some_and(|it| it <= Instant::now()) => self.on_pause(),
                None => self.sources.start_builds(),
                Some(Event::Source(event)) => self.sources.handle(event),
                Some(Event::EndOfInput) => break,
                Some(Event::Message(Message::Notification(it))) if it.method == "exit" => break,
                Some(Event::Message(Message::Notification(it))) => self.notification(it),
                Some(Event::Message(Message::Request(request))) => self.request(request),
                Some(Event::Message(Message::Response(response))) => self.response(response),
                Some(Event::Interrupted(id)) => self.retry(id),
                Some(Event::Check(_) | Event::HintsChanged) if self.is_shut_down => {}
                Some(Event::Check(report)) => self.publish(&report),
                Some(Event::HintsChanged) => {
                    self.client.request::<lsp::InlayHintRefreshRequest>(None);
                }
            }
            if self.workspace.revision() != revision {
                self.deadline = Some(Instant::now() + PAUSE);
            }
        }
        self.finish_requests();
        self.sources.stop();
        let exit = if self.is_shut_down { Exit::AfterShutdown } else { Exit::WithoutShutdown };
        // Freeing a large database would only keep the editor waiting.
        std::mem::forget(self);
        exit
    }

    fn request(&mut self, request: Request) {
        let refusal = match request.method.as_str() {
            _ if self.is_shut_down => "the server has been shut down",
            "initialize" => "the server is already initialized",
            _ if self.workers.pending(&request.id).is_some() => "another request has this id",
            "shutdown" => {
                self.finish_requests();
                self.sources.stop();
                self.checkers.iter_mut().for_each(Checker::end_progress);
                (self.is_shut_down, self.deadline) = (true, None);
                return self.client.respond(request.id, Ok(Value::Null));
            }
            _ if document_of(&request).is_some_and(|it| self.sources.document(&it).is_some()) => {
                self.sources.prepare_for_request();
                return self.start(Arc::new(request));
            }
            method => {
                self.workspace.refresh();
                if let Some(uri) = document_of(&request) {
                    self.workspace.load_for_request(&uri);
                    self.workspace.store_mut(&uri).record_request(method, &uri, &request.params);
                }
                return self.start(Arc::new(request));
            }
        };
        self.client.refuse(request.id, ErrorCode::InvalidRequest, refusal);
    }

    fn start(&self, request: Arc<Request>) {
        let uri = document_of(&request);
        let store = self.workspace.store(uri.as_ref());
        if let Some(document) = uri.and_then(|it| self.sources.document(&it)) {
            let ((view, db), context) = (self.sources.view(document), store.context());
            let context = Context { db, source: Some(view), ..context };
            return self.workers.start(request, self.sources.revision, context);
        }
        self.workers.start(request, store.revision, store.context());
    }

    /// A request's positions still mean the same unless its own document has changed.
    fn retry(&mut self, id: RequestId) {
        let Some(Pending { request, revision, .. }) = self.workers.pending(&id) else { return };
        let uri = document_of(&request);
        let store = self.workspace.store(uri.as_ref());
        let source = uri.as_ref().and_then(|it| self.sources.document(it));
        let edited = |uri| {
            source.map(|it| it.revision).or(store.documents().get(&uri).map(|it| it.revision))
        };
        let has_changed = |uri| edited(uri).is_none_or(|edited| edited > revision);
        if revision == if source.is_some() { self.sources.revision } else { store.revision } {
            // No edit stopped it, so it was waiting for a query that panicked on another thread.
            self.workers.abandon(id, ErrorCode::InternalError, BUG);
        } else if uri.is_some_and(has_changed) {
            self.workers.abandon(id, ErrorCode::ContentModified, "the document has changed");
        } else {
            self.start(request);
        }
    }

    fn finish_requests(&mut self) {
        for id in self.workers.stop() {
            self.retry(id);
        }
    }

    fn notification(&mut self, Notification { method, params }: Notification) {
        if !self.is_shut_down
            && let Err(error) = self.try_notification(&method, params)
        {
            self.client.log(format!("{method} was ignored: {error}"));
        }
    }

    fn try_notification(&mut self, method: &str, mut params: Value) -> Result<(), Box<dyn Error>> {
        match method {
            "initialized" => {
                self.is_initialized = true;
                // Some editors tell of a change only if they are asked to.
                if self.support.registers_configuration {
                    const METHOD: &str = "workspace/didChangeConfiguration";
                    self.register(METHOD, METHOD, json!({ "section": "attrium" }));
                }
                self.watch_files();
                self.ask_for_configuration();
            }
            "$/cancelRequest" => {
                let id = RequestId::deserialize(&params["id"])?;
                self.workers.abandon(id, ErrorCode::RequestCanceled, "the request was cancelled");
            }
            "textDocument/didOpen" => {
                self.open(from_value::<lsp::DidOpenTextDocumentParams>(params)?.text_document)?
            }
            "textDocument/didChange" => {
                let uri = Uri::deserialize(&params["textDocument"]["uri"])?;
                let version = i32::deserialize(&params["textDocument"]["version"])?;
                let changes = from_value(params["contentChanges"].take())?;
                match self.sources.document(&uri) {
                    Some(_) => self.sources.change(&uri, changes),
                    None => self.workspace.store_mut(&uri).change(uri, version, changes)?,
                }
            }
            "textDocument/didSave" => {
                self.sources.save(&Uri::deserialize(&params["textDocument"]["uri"])?)
            }
            "textDocument/didClose" => {
                self.close(Uri::deserialize(&params["textDocument"]["uri"])?)
            }
            "workspace/didChangeConfiguration" => {
                // Some editors send every server the sections of all of them.
                let settings = &params["settings"];
                let is_ours =
                    settings.get("attrium").is_some() || Settings::deserialize(settings).is_ok();
                if !(is_ours && self.configure(settings)) {
                    self.ask_for_configuration();
                }
            }
            "workspace/didChangeWatchedFiles" => {
                uris(&params["changes"]).for_each(|uri| self.workspace.file_changed(&uri));
                const CHANGED: u8 = 2;
                let is_listing = params["changes"]
                    .as_array()
                    .into_iter()
                    .flatten()
                    .any(|it| it["type"] != CHANGED);
                let paths =
                    Vec::from_iter(uris(&params["changes"]).filter_map(|uri| path_of(&uri)));
                self.sources.files_changed(&paths, is_listing);
            }
            "workspace/didChangeWorkspaceFolders" => {
                self.workspace.change_folders(
                    uris(&params["event"]["added"]),
                    uris(&params["event"]["removed"]),
                );
                self.configure_sources();
            }
            _ => {}
        }
        Ok(())
    }

    fn open(&mut self, document: lsp::TextDocumentItem) -> attrium::Result<()> {
        let lsp::TextDocumentItem { uri, version, text, language_id } = document;
        let (path, language) = (path_of(&uri), String::from(language_id));
        if source::is_source(path.as_deref().unwrap_or("".as_ref()), &language) {
            // Source that is no file, such as an old commit's, is part of no build.
            path.into_iter().for_each(|path| self.sources.open(uri.clone(), path, text.clone()));
            self.watch_files();
            return Ok(());
        }
        let (is_large, store) = (text.len() >= LARGE_MODULE, self.workspace.store_mut(&uri));
        store.load(uri.clone(), Some(version), text)?;
        let module = store.context().module(&uri)?;
        if is_large && self.support.shows_progress {
            let title = format!("Analysing {}", one_line(&file_name(&uri)));
            self.checker(&uri).create_progress(module, title);
        }
        Ok(())
    }

    fn close(&mut self, uri: Uri) {
        self.sources.close(&uri);
        let Some(module) = self.workspace.store(Some(&uri)).documents().module(&uri) else {
            return;
        };
        self.checker(&uri).forget(module);
        self.workspace.close(&uri);
        self.client.notify::<lsp::PublishDiagnosticsNotification>(
            json!({ "uri": uri, "diagnostics": [] }),
        );
    }

    fn checker(&mut self, uri: &Uri) -> &mut Checker {
        &mut self.checkers[usize::from(is_view(uri))]
    }

    fn response(&mut self, Response { id, response_result }: Response) {
        let Ok(result) = response_result else { return };
        if self.configuration_request.take_if(|asked| *asked == id).is_some() && !self.is_shut_down
        {
            self.configure(&result[0]);
        } else {
            self.checkers.iter_mut().for_each(|checker| checker.begin_progress(&id));
            self.sources.begin_progress(&id);
        }
    }

    /// Returns whether `value` holds any settings.
    fn configure(&mut self, value: &Value) -> bool {
        match Settings::parse(value) {
            Some(Ok(settings)) => self.workspace.configure(settings),
            Some(Err(error)) => {
                self.client.warn(format!("attrium's settings were ignored: {error}"))
            }
            None => return false,
        }
        self.configure_sources();
        self.watch_files();
        true
    }

    fn configure_sources(&mut self) {
        self.sources.configure(self.workspace.store(None).settings(), self.workspace.folders());
    }

    fn ask_for_configuration(&mut self) {
        if self.support.answers_configuration {
            let params = json!({ "items": [{ "section": "attrium" }] });
            let id = self.client.request::<lsp::ConfigurationRequest>(Some(params));
            self.configuration_request = Some(id);
        }
    }

    /// Watching costs the editor something, so it waits until closed files matter.
    fn watch_files(&mut self) {
        const METHOD: &str = "workspace/didChangeWatchedFiles";
        if !self.is_initialized || !self.support.watches_files {
            return;
        }
        let options = |globs: &[&str]| json!({ "watchers": Vec::from_iter(globs.iter().map(|it| json!({ "globPattern": it }))) });
        if self.workspace.is_linked() && !std::mem::replace(&mut self.is_watching_files, true) {
            self.register(METHOD, METHOD, options(&["**/*.ll"]));
        }
        if !self.sources.is_empty() && !std::mem::replace(&mut self.is_watching_sources, true) {
            self.register("sources", METHOD, options(&source::WATCHED));
        }
    }

    fn register(&self, id: &str, method: &str, options: Value) {
        let registration = json!({ "id": id, "method": method, "registerOptions": options });
        let params = json!({ "registrations": [registration] });
        self.client.request::<lsp::RegistrationRequest>(Some(params));
    }

    /// The edits have paused.
    fn on_pause(&mut self) {
        self.deadline = None;
        self.workspace.refresh();
        if self.workspace.has_files_for_requests() {
            match self.workers.is_idle() {
                true => self.workspace.unload_unused(),
                false => self.deadline = Some(Instant::now() + PAUSE),
            }
        }
        for (checker, store) in self.checkers.iter_mut().zip(self.workspace.stores_mut()) {
            checker.start(store);
        }
    }

    fn publish(&mut self, report: &CheckReport) {
        for (checker, store) in self.checkers.iter_mut().zip(self.workspace.stores_mut()) {
            checker.publish(store, report);
        }
    }
}

/// The document that a request is about.
fn document_of(request: &Request) -> Option<Uri> {
    let places = [
        "/textDocument/uri",
        "/item/uri",
        "/data/uri",
        "/arguments/0/uri",
        "/arguments/0/textDocument/uri",
    ];
    Uri::deserialize(places.into_iter().find_map(|place| request.params.pointer(place))?).ok()
}

/// The `uri` of each object in a list.
fn uris(list: &Value) -> impl Iterator<Item = Uri> {
    list.as_array().into_iter().flatten().filter_map(|each| Uri::deserialize(&each["uri"]).ok())
}
