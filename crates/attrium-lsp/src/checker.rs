//! Checks the open documents of one store away from the threads that answer requests, and publishes
//! their diagnostics.

use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use attrium::Module;
use crossbeam_channel::Sender;
use lsp_server::RequestId;

use crate::client::Client;
use crate::diagnostics;
use crate::documents::Document;
use crate::event::{CheckReport, CheckStage, Event};
use crate::progress::Progress;
use crate::refresh::ShownHints;
use crate::store::Store;

pub struct Checker {
    client: Client,
    /// A queued check holds a snapshot, so a shared pool would make one store's edit wait for another's check.
    pool: rayon::ThreadPool,
    events: Sender<Event>,
    progress: HashMap<Module, Progress>,
    /// The store's revision when the last check started.
    started_at: Option<u64>,
    /// The messages of the errors that each large module was last said to have.
    published_errors: HashMap<Module, Vec<String>>,
    hints: Arc<ShownHints>,
}

impl Checker {
    pub fn new(client: Client, events: Sender<Event>, threads: usize) -> Self {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        let pool = pool.expect("threads can be started");
        Self {
            client,
            pool,
            events,
            progress: HashMap::new(),
            started_at: None,
            published_errors: HashMap::new(),
            hints: Arc::default(),
        }
    }

    /// Checks the modules that need it, until the next edit. Then it looks for outdated hints.
    pub fn start(&mut self, store: &mut Store) {
        let (context, revision) = (store.context(), store.revision);
        let is_open =
            |module: &Module| context.documents.of(*module).is_some_and(Document::is_open);
        store.unchecked.retain(is_open);
        // A database that was rebuilt after a panic has none of the old modules.
        self.progress.retain(|module, _| is_open(module));
        self.published_errors.retain(|module, _| is_open(module));
        let modules: Vec<Module> = store.unchecked.iter().copied().collect();
        if self.started_at.replace(revision) == Some(revision) {
            return;
        }
        for document in modules.iter().filter_map(|&module| context.documents.of(module)) {
            store.recording.check(document);
        }
        let (events, hints) = (self.events.clone(), Arc::clone(&self.hints));
        self.pool.spawn(move || {
            for module in modules {
                let report = |stage| {
                    drop(events.send(Event::Check(CheckReport { revision, module, stage })))
                };
                let check = AssertUnwindSafe(|| diagnostics::check(&context, module, &report));
                report(CheckStage::Finished(catch_unwind(check).ok().and_then(Result::ok)));
            }
            // An edit cancels this, and the next check then covers both. After a panic, nothing is known.
            let are_outdated = AssertUnwindSafe(|| hints.catch_up(&context) == Ok(true));
            if context.support.refreshes_hints && catch_unwind(are_outdated).unwrap_or(true) {
                drop(events.send(Event::HintsChanged));
            }
        });
    }

    /// Ignores a report that is outdated, or about another store.
    pub fn publish(&mut self, store: &mut Store, report: &CheckReport) {
        let module = report.module;
        if report.revision != store.revision || store.documents().of(module).is_none() {
            return;
        }
        match &report.stage {
            // Publishing the errors alone takes the faded hints away for a moment, so they must be new.
            CheckStage::Errors(frame, messages) => {
                if self.published_errors.get(&module).map_or(&[][..], Vec::as_slice) != messages {
                    self.client.send(frame);
                    self.published_errors.insert(module, messages.clone());
                }
            }
            &CheckStage::Percentage(percentage) => {
                self.progress.entry(module).and_modify(|progress| progress.advance(percentage));
            }
            CheckStage::Finished(frame) => {
                match frame {
                    Some(frame) => self.client.send(frame),
                    None => {
                        self.client.log("diagnostics failed; attrium's standard error says where")
                    }
                }
                store.unchecked.remove(&module);
                self.progress.remove(&module);
            }
        }
    }

    /// Asks the editor for a progress bar, which lasts until the module has been checked.
    pub fn create_progress(&mut self, module: Module, title: String) {
        self.progress.insert(module, Progress::create(self.client.clone(), title));
    }

    /// Starts the bar that `request` asked for, if there is one.
    pub fn begin_progress(&mut self, request: &RequestId) {
        self.progress.values_mut().filter(|it| it.request == *request).for_each(Progress::begin);
    }

    pub fn end_progress(&mut self) {
        self.progress.clear();
    }

    pub fn forget(&mut self, module: Module) {
        self.progress.remove(&module);
        self.published_errors.remove(&module);
    }
}
