//! The main loop: the one thread that changes anything.

use std::collections::HashMap;
use std::error::Error;
use std::fs::File;
use std::sync::Arc;
use std::time::{Duration, Instant};

use attrium::Module;
use crossbeam_channel::{Receiver, Sender};
use gen_lsp_types::{self as lsp, Uri};
use lsp_server::{ErrorCode, Message, Notification, Request, RequestId, Response};
use serde::Deserialize;
use serde_json::{Value, from_value, json};

use super::background::{Background, LARGE_MODULE, News, Report};
use super::documents::{Document, file_name};
use super::progress::Progress;
use super::settings::{ClientSupport, Settings};
use super::text::one_line;
use super::transport::Client;
use super::workers::{Pending, Workers};
use super::workspace::Workspace;
use super::{BUG, Event};
use crate::failure::Outcome;

/// Diagnostics wait for this long a pause in the edits, so that typing finds nothing to cancel.
const PAUSE: Duration = Duration::from_millis(150);

pub struct Server {
    client: Client,
    support: ClientSupport,
    workspace: Workspace,
    workers: Workers,
    background: Background,
    /// When to start on diagnostics.
    deadline: Option<Instant>,
    progress: HashMap<Module, Progress>,
    /// The messages of the errors that each large module was last said to have.
    published_errors: HashMap<Module, Vec<String>>,
    last_request_id: i32,
    configuration_request: Option<RequestId>,
    is_watching_files: bool,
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
        recording: Option<File>,
    ) -> Self {
        let mut server = Self {
            workspace: Workspace::new(client.clone(), support, recording),
            workers: Workers::new(client.clone(), events.clone()),
            background: Background::new(events),
            client,
            support,
            deadline: None,
            progress: HashMap::new(),
            published_errors: HashMap::new(),
            last_request_id: 0,
            configuration_request: None,
            is_watching_files: false,
            is_initialized: false,
            is_shut_down: false,
        };
        let mut folders: Vec<Uri> = uris(&params["workspaceFolders"]).collect();
        if folders.is_empty() {
            folders.extend(Uri::deserialize(&params["rootUri"]).ok());
        }
        server.workspace.change_folders(folders.into_iter(), std::iter::empty());
        server.configure(&params["initializationOptions"]);
        server
    }

    pub fn run(mut self, events: &Receiver<Event>) -> Outcome {
        loop {
            let event = match self.deadline {
                // Editors ask for a lot, and that must not put diagnostics off for ever.
                Some(deadline) if deadline <= Instant::now() => None,
                Some(deadline) => events.recv_deadline(deadline).ok(),
                None => events.recv().ok(),
            };
            let revision = self.workspace.revision;
            match event {
                None => self.start_checks(),
                Some(Event::EndOfInput) => break,
                Some(Event::Message(Message::Notification(it))) if it.method == "exit" => break,
                Some(Event::Message(Message::Notification(it))) => self.notification(it),
                Some(Event::Message(Message::Request(request))) => self.request(request),
                Some(Event::Message(Message::Response(response))) => self.response(response),
                Some(Event::Interrupted(id)) => self.retry(id),
                Some(Event::Background(report)) => self.report(report),
            }
            if self.workspace.revision != revision {
                self.deadline = Some(Instant::now() + PAUSE);
            }
        }
        self.finish_requests();
        let outcome = if self.is_shut_down { Outcome::Success } else { Outcome::Faulty };
        // Freeing a large database would only keep the editor waiting.
        std::mem::forget(self);
        outcome
    }

    fn request(&mut self, request: Request) {
        let refusal = match request.method.as_str() {
            _ if self.is_shut_down => "the server has been shut down",
            "initialize" => "the server is already initialized",
            _ if self.workers.pending(&request.id).is_some() => "another request has this id",
            "shutdown" => {
                self.finish_requests();
                self.progress.clear();
                (self.is_shut_down, self.deadline) = (true, None);
                return self.client.respond(request.id, Ok(Value::Null));
            }
            method => {
                self.workspace.refresh();
                if let Some(uri) = subject(&request) {
                    self.workspace.visit(&uri);
                    self.workspace.record_request(method, &uri, &request.params);
                }
                return self.start(Arc::new(request));
            }
        };
        self.client.refuse(request.id, ErrorCode::InvalidRequest, refusal);
    }

    fn start(&self, request: Arc<Request>) {
        self.workers.start(request, self.workspace.revision, self.workspace.context());
    }

    /// A request's positions still mean the same unless its own document has changed.
    fn retry(&mut self, id: RequestId) {
        let Some(Pending { request, revision, .. }) = self.workers.pending(&id) else { return };
        let has_changed =
            |uri| self.workspace.documents().get(&uri).is_none_or(|it| it.revision > revision);
        if revision == self.workspace.revision {
            // No edit stopped it, so it was waiting for a query that panicked on another thread.
            self.workers.abandon(id, ErrorCode::InternalError, BUG);
        } else if subject(&request).is_some_and(has_changed) {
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
                self.workspace.change(
                    uri,
                    version,
                    from_value(params["contentChanges"].take())?,
                )?;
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
            }
            "workspace/didChangeWorkspaceFolders" => {
                self.workspace.change_folders(
                    uris(&params["event"]["added"]),
                    uris(&params["event"]["removed"]),
                );
            }
            _ => {}
        }
        Ok(())
    }

    fn open(&mut self, document: lsp::TextDocumentItem) -> attrium::Result<()> {
        let is_large = document.text.len() >= LARGE_MODULE;
        self.workspace.load(document.uri.clone(), Some(document.version), document.text)?;
        let module = self.workspace.context().module(&document.uri)?;
        if is_large && self.support.shows_progress {
            let title = format!("Analysing {}", one_line(&file_name(&document.uri)));
            let progress = Progress::create(self.client.clone(), self.next_request_id(), title);
            self.progress.insert(module, progress);
        }
        Ok(())
    }

    fn close(&mut self, uri: Uri) {
        let Some(module) = self.workspace.documents().module(&uri) else { return };
        self.progress.remove(&module);
        self.published_errors.remove(&module);
        self.workspace.close(&uri);
        self.client.notify::<lsp::PublishDiagnosticsNotification>(
            json!({ "uri": uri, "diagnostics": [] }),
        );
    }

    fn response(&mut self, Response { id, response_result }: Response) {
        let Ok(result) = response_result else { return };
        if self.configuration_request.take_if(|asked| *asked == id).is_some() && !self.is_shut_down
        {
            self.configure(&result[0]);
        } else if let Some(progress) =
            self.progress.values_mut().find(|progress| progress.token == id)
        {
            progress.begin();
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
        self.watch_files();
        true
    }

    fn ask_for_configuration(&mut self) {
        if self.support.answers_configuration {
            let (id, params) =
                (self.next_request_id(), json!({ "items": [{ "section": "attrium" }] }));
            self.client.request::<lsp::ConfigurationRequest>(&id, Some(params));
            self.configuration_request = Some(id);
        }
    }

    /// Watching costs the editor something, so it waits until closed files matter.
    fn watch_files(&mut self) {
        if self.is_initialized
            && self.workspace.is_linked()
            && self.support.watches_files
            && !self.is_watching_files
        {
            self.is_watching_files = true;
            let registration = json!({
                "id": "ll-files",
                "method": "workspace/didChangeWatchedFiles",
                "registerOptions": { "watchers": [{ "globPattern": "**/*.ll" }] },
            });
            let id = self.next_request_id();
            self.client.request::<lsp::RegistrationRequest>(
                &id,
                Some(json!({ "registrations": [registration] })),
            );
        }
    }

    fn start_checks(&mut self) {
        self.deadline = None;
        self.workspace.refresh();
        let context = self.workspace.context();
        let is_open =
            |module: &Module| context.documents.of(*module).is_some_and(Document::is_open);
        self.workspace.unchecked.retain(is_open);
        // A database that was rebuilt after a panic has none of the old modules.
        self.progress.retain(|module, _| is_open(module));
        self.published_errors.retain(|module, _| is_open(module));
        let modules: Vec<Module> = self.workspace.unchecked.iter().copied().collect();
        if modules.is_empty() {
            return;
        }
        for document in modules.iter().filter_map(|&module| context.documents.of(module)) {
            self.workspace.record_check(document);
        }
        // An edit to a callee changes hints far from it, and in other files.
        if self.support.refreshes_hints {
            let id = self.next_request_id();
            self.client.request::<lsp::InlayHintRefreshRequest>(&id, None);
        }
        self.background.check(context, self.workspace.revision, modules);
    }

    fn report(&mut self, Report { revision, module, news }: Report) {
        if revision != self.workspace.revision || self.is_shut_down {
            return;
        }
        match news {
            // Publishing the errors alone takes the faded hints away for a moment, so they must be news.
            News::Errors(frame, messages) => {
                if self.published_errors.get(&module).map_or(&[][..], Vec::as_slice) != messages {
                    self.client.send(&frame);
                    self.published_errors.insert(module, messages);
                }
            }
            News::Percentage(percentage) => {
                self.progress.entry(module).and_modify(|progress| progress.advance(percentage));
            }
            News::Finished(frame) => {
                match frame {
                    Some(frame) => self.client.send(&frame),
                    None => {
                        self.client.log("diagnostics failed; attrium's standard error says where")
                    }
                }
                self.workspace.unchecked.remove(&module);
                self.progress.remove(&module);
            }
        }
    }

    fn next_request_id(&mut self) -> RequestId {
        self.last_request_id += 1;
        self.last_request_id.into()
    }
}

/// The document that a request is about.
fn subject(request: &Request) -> Option<Uri> {
    let holder =
        ["textDocument", "item", "data"].into_iter().find_map(|key| request.params.get(key))?;
    Uri::deserialize(&holder["uri"]).ok()
}

/// The `uri` of each object in a list.
fn uris(list: &Value) -> impl Iterator<Item = Uri> {
    list.as_array().into_iter().flatten().filter_map(|each| Uri::deserialize(&each["uri"]).ok())
}
