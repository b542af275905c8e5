//! The main loop: the one thread that changes anything.

use std::error::Error;
use std::sync::Arc;
use std::time::{Duration, Instant};

use attrium_io::Log;
use crossbeam_channel::{Receiver, Sender};
use gen_lsp_types::{self as lsp, Uri};
use lsp_server::{ErrorCode, Message, Notification, Request, RequestId, Response};
use serde::Deserialize;
use serde_json::{Value, from_value, json};

use crate::capabilities::ClientSupport;
use crate::checker::Checker;
use crate::client::{BUG, Client};
use crate::diagnostics::LARGE_MODULE;
use crate::event::{CheckReport, Event};
use crate::settings::Settings;
use crate::text::one_line;
use crate::uri::{file_name, is_view};
use crate::workers::{Pending, Workers};
use crate::workspace::Workspace;

/// How the editor ended the session.
pub enum Exit {
    AfterShutdown,
    WithoutShutdown,
}

/// Diagnostics wait for this long a pause in the edits, so that typing finds nothing to cancel.
const PAUSE: Duration = Duration::from_millis(150);

pub struct Server {
    client: Client,
    support: ClientSupport,
    workspace: Workspace,
    workers: Workers,
    /// One for each of the workspace's stores.
    checkers: [Checker; 2],
    /// When to start on diagnostics.
    deadline: Option<Instant>,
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
        recording: Option<Log>,
    ) -> Self {
        // One core stays free for requests.
        let threads = [(rayon::current_num_threads() - 1).max(1), 1];
        let mut server = Self {
            workspace: Workspace::new(client.clone(), support, recording),
            workers: Workers::new(client.clone(), events.clone()),
            checkers: threads.map(|threads| Checker::new(client.clone(), events.clone(), threads)),
            client,
            support,
            deadline: None,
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

    pub fn run(mut self, events: &Receiver<Event>) -> Exit {
        loop {
            let event = match self.deadline {
                // Editors ask for a lot, and that must not put diagnostics off for ever.
                Some(deadline) if deadline <= Instant::now() => None,
                Some(deadline) => events.recv_deadline(deadline).ok(),
                None => events.recv().ok(),
            };
            let revision = self.workspace.revision();
            match event {
                None => self.on_pause(),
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
                self.checkers.iter_mut().for_each(Checker::end_progress);
                (self.is_shut_down, self.deadline) = (true, None);
                return self.client.respond(request.id, Ok(Value::Null));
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
        let store = self.workspace.store(document_of(&request).as_ref());
        self.workers.start(request, store.revision, store.context());
    }

    /// A request's positions still mean the same unless its own document has changed.
    fn retry(&mut self, id: RequestId) {
        let Some(Pending { request, revision, .. }) = self.workers.pending(&id) else { return };
        let uri = document_of(&request);
        let store = self.workspace.store(uri.as_ref());
        let has_changed = |uri| store.documents().get(&uri).is_none_or(|it| it.revision > revision);
        if revision == store.revision {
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
                    self.register(
                        "workspace/didChangeConfiguration",
                        json!({ "section": "attrium" }),
                    );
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
                self.workspace.store_mut(&uri).change(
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
        let lsp::TextDocumentItem { uri, version, text, .. } = document;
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
            let params = json!({ "items": [{ "section": "attrium" }] });
            let id = self.client.request::<lsp::ConfigurationRequest>(Some(params));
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
            let options = json!({ "watchers": [{ "globPattern": "**/*.ll" }] });
            self.register("workspace/didChangeWatchedFiles", options);
        }
    }

    fn register(&self, method: &str, options: Value) {
        let registration = json!({ "id": method, "method": method, "registerOptions": options });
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
    let places = ["/textDocument/uri", "/item/uri", "/data/uri", "/arguments/0/uri"];
    Uri::deserialize(places.into_iter().find_map(|place| request.params.pointer(place))?).ok()
}

/// The `uri` of each object in a list.
fn uris(list: &Value) -> impl Iterator<Item = Uri> {
    list.as_array().into_iter().flatten().filter_map(|each| Uri::deserialize(&each["uri"]).ok())
}
