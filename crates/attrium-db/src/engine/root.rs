//! The database itself: its edits, its reads, and the collection of its garbage.
//!
//! Salsa never frees an input, a key that was interned outside a query, or a memo of either. So the large
//! memos of a function are emptied as soon as its body goes, and the small rest is counted. When that is a
//! fair part of the whole, the storage is dropped and a new one started. No memo then refers to any
//! symbol, which is what makes it safe to reuse their ids.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, MutexGuard};

use attrium_ir::SymbolId;
use salsa::{Database as _, Durability, Event, EventKind, Setter};

use super::bottom_up::Stage;
use super::events::{Execution, ExecutionLog};
use super::inputs::{Settings, Symbol};
use super::journal::Revision;
use super::readers::{Reader, Readers, SnapshotHeld};
use super::store::{Db, Inputs, Store};
use crate::state::{Changes, Imports, ModuleId, State};
use crate::text::Replacement;

/// This many dead keys take a few megabytes, which is not worth analysing anything again for.
const TOLERATED_GARBAGE: usize = 1024;
/// A key such as a question's may be asked for again or never. Only so many count for each edit, so that a
/// client that asks about every position does not cause a collection each time.
const LOOSE_KEYS_PER_EDIT: usize = 8;

/// An edit is waiting, or the reader was told to stop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cancelled;

/// A handle to a database. A clone reads the same revision, and an edit waits until all clones are gone.
#[salsa::db]
#[derive(Clone)]
pub struct RootDatabase {
    /// Declared first so that it is dropped first: once salsa has seen every other handle go, the
    /// writer holds the only reference.
    store: Arc<Store>,
    log: Arc<ExecutionLog>,
    stop: Option<Arc<AtomicBool>>,
    release: Stage,
    readers: Arc<Readers>,
    storage: salsa::Storage<Self>,
    reader: Reader,
}

#[salsa::db]
impl salsa::Database for RootDatabase {}

#[salsa::db]
impl Db for RootDatabase {
    fn store(&self) -> &Store {
        &self.store
    }

    fn fork(&self) -> Box<dyn Db> {
        Box::new(self.clone())
    }
}

impl RootDatabase {
    /// `release` is called for each function that loses its body. A memo keeps its old value until it is
    /// asked for again, so it should run every query whose value grows with the body.
    pub fn new(release: Stage) -> Self {
        Self::with_state(State::default(), Arc::default(), release)
    }

    fn with_state(state: State, log: Arc<ExecutionLog>, release: Stage) -> Self {
        let mut store = Store { state, inputs: Inputs::default() };
        store.grow();
        let (listener, loose_keys) = (Arc::clone(&log), Arc::clone(&store.inputs.new_loose_keys));
        let readers = Arc::<Readers>::default();
        let awaited = Arc::clone(&readers);
        let storage = salsa::Storage::new(Some(Box::new(move |event: Event| match event.kind {
            EventKind::WillExecute { database_key } => listener.note(database_key),
            EventKind::DidInternValue { .. } => _ = loose_keys.fetch_add(1, Ordering::Relaxed),
            // Salsa is about to wait for the other handles with no limit. Unwinding is the only way out.
            EventKind::DidSetCancellationFlag => {
                awaited.wait_for_handover().unwrap_or_else(|held| resume_unwind(Box::new(held)));
            }
            _ => {}
        })));
        let (store, reader) = (Arc::new(store), Reader::default());
        let db = Self { store, log, stop: None, release, readers, storage, reader };
        db.store
            .inputs
            .settings
            .get_or_init(|| Settings::builder().durability(Durability::HIGH).new(&db));
        db
    }

    /// The state, with no dependency recorded. No query has a way to call this.
    pub fn state(&self) -> &State {
        self.reader.note_read();
        &self.store.state
    }

    pub fn revision(&self) -> Revision {
        self.store.inputs.journal.now
    }

    /// The symbols that edits have touched; `None` if that may be any.
    pub(crate) fn touched_since(&self, since: Revision) -> Option<Vec<SymbolId>> {
        self.store.inputs.journal.touched_since(since)
    }

    /// A clone that may outlive the request that makes it. Its reads also fail once `stop` is set.
    pub fn snapshot(&self, stop: Option<Arc<AtomicBool>>) -> Self {
        let stop = stop.or_else(|| self.stop.clone());
        Self { stop, reader: self.readers.add(), ..self.clone() }
    }

    pub(crate) fn empty_copy(&self) -> Self {
        Self::new(self.release)
    }

    /// It is emptied when a module or an assumption goes.
    pub(crate) fn spare(&self) -> MutexGuard<'_, Option<Box<dyn Any + Send>>> {
        self.store.inputs.spare.lock().expect("no panic under the lock")
    }

    /// Runs queries. This is the one place where cancellation becomes an error.
    pub fn read<'db, T>(&'db self, read: impl FnOnce(&'db dyn Db) -> T) -> Result<T, Cancelled> {
        self.reader.note_read();
        let mut stops = self.stop.as_deref().into_iter().chain([&self.store.inputs.is_abandoned]);
        if stops.any(|stop| stop.load(Ordering::Relaxed)) {
            return Err(Cancelled);
        }
        salsa::Cancelled::catch(AssertUnwindSafe(|| read(self))).map_err(|_| Cancelled)
    }

    /// Starts or stops logging the queries that run on any handle. Either empties the log.
    pub fn log_executions(&self, is_on: bool) {
        self.log.switch(is_on);
        self.log.take(self);
    }

    /// The queries that ran since the last call, in the order in which they started.
    pub fn take_executions(&self) -> Vec<Execution> {
        self.log.take(self)
    }

    pub fn add_module(&mut self, name: String, text: String) -> ModuleId {
        let store = self.store_mut();
        let module = store.state.add_module(name);
        store.grow();
        self.replace(
            module,
            Replacement::of_everything(&self.state().module(module).document, text),
        );
        module
    }

    pub fn remove_module(&mut self, module: ModuleId) {
        let document = &self.state().module(module).document;
        let lost_bodies = self.apply(module, Replacement::of_everything(document, String::new()));
        self.store_mut().state.free_module(module);
        self.spare().take();
        self.free_memory(lost_bodies);
    }

    /// Edits a module. Any [`SymbolId`](attrium_ir::SymbolId) that its text no longer has may then be reused.
    pub fn replace(&mut self, module: ModuleId, replacement: Replacement) {
        if !replacement.range.is_empty() || !replacement.items.is_empty() {
            let lost_bodies = self.apply(module, replacement);
            self.free_memory(lost_bodies);
        }
    }

    /// Takes the function's canonical name, and a declaration that has been checked.
    pub fn set_assumption(&mut self, module: ModuleId, name: &str, text: Option<String>) {
        let (is_withdrawn, store) = (text.is_none(), self.store_mut());
        let changes = store.state.set_assumption(module, name, text);
        store.invalidate(module, changes).fire(self);
        self.spare().take_if(|_| is_withdrawn);
    }

    /// No query reads them.
    pub(crate) fn imports_mut(&mut self, module: ModuleId) -> &mut Imports {
        self.store_mut().state.module_mut(module).imports_mut()
    }

    pub fn set_linked(&mut self, is_linked: bool) {
        if is_linked != self.state().is_linked {
            let changes = self.store_mut().state.set_linked(is_linked);
            self.store_mut().invalidate_all(&changes).fire(self);
            self.store.inputs.settings().set_watch_linked(self).to(());
        }
    }

    pub fn set_as_written(&mut self, is_as_written: bool) {
        if is_as_written != self.state().is_as_written {
            self.store_mut().state.is_as_written = is_as_written;
            self.store_mut().invalidate_all(&Changes::default()).fire(self);
            self.store.inputs.settings().set_watch_as_written(self).to(());
        }
    }

    pub fn set_trusts_odr(&mut self, trusts_odr: bool) {
        if trusts_odr != self.state().trusts_odr {
            self.store_mut().state.trusts_odr = trusts_odr;
            self.store_mut().invalidate_all(&Changes::default()).fire(self);
            self.store.inputs.settings().set_watch_as_written(self).to(());
        }
    }

    pub fn set_ignores_tbaa(&mut self, ignores_tbaa: bool) {
        if ignores_tbaa != self.state().ignores_tbaa {
            self.store_mut().state.ignores_tbaa = ignores_tbaa;
            self.store_mut().invalidate_all(&Changes::default()).fire(self);
            self.store.inputs.settings().set_watch_ignores_tbaa(self).to(());
        }
    }

    /// Fails if a snapshot that this thread was the last to read is not dropped or handed over.
    pub fn check_not_held(&mut self) -> Result<(), SnapshotHeld> {
        if self.readers.was_any_last_read_here()
            && self.cancel_readers().is_err()
            && self.readers.was_any_last_read_here()
        {
            return Err(SnapshotHeld);
        }
        Ok(())
    }

    /// For salsa's own settings, which no reader may be around to see change.
    pub(crate) fn exclusive(&mut self) -> &mut dyn Db {
        self.store_mut();
        self
    }

    fn cancel_readers(&mut self) -> Result<(), SnapshotHeld> {
        let outcome = catch_unwind(AssertUnwindSafe(|| self.trigger_cancellation()));
        outcome.map_err(|payload| *payload.downcast().unwrap_or_else(|other| resume_unwind(other)))
    }

    /// Cancels the readers and waits until their handles are gone. A snapshot that may be held by this very thread
    /// is left the storage, and the database goes on with a copy of the state.
    fn store_mut(&mut self) -> &mut Store {
        if self.cancel_readers().is_err() {
            self.store.inputs.is_abandoned.store(true, Ordering::Relaxed);
            self.log.describe(self);
            *self = Self::with_state(self.store.state.clone(), Arc::clone(&self.log), self.release);
        }
        Arc::get_mut(&mut self.store).expect("no other handle is left")
    }

    /// Returns the functions that have been read, and have lost their bodies.
    fn apply(&mut self, module: ModuleId, replacement: Replacement) -> Vec<Symbol> {
        let store = self.store_mut();
        let read = store.inputs.entries[module.0 as usize].get_mut();
        let changes =
            store.state.apply(module, replacement, read.expect("no panic under the lock"));
        store.grow();
        let new_keys = store.inputs.new_loose_keys.swap(0, Ordering::Relaxed);
        store.inputs.loose_keys += new_keys.min(LOOSE_KEYS_PER_EDIT);
        let lost_bodies = changes.lost_bodies.iter().filter_map(|&id| store.key_of(id)).collect();
        store.invalidate(module, changes).fire(self);
        lost_bodies
    }

    fn free_memory(&mut self, lost_bodies: Vec<Symbol>) {
        let Store { state, inputs } = &*self.store;
        let garbage = state.unused_count() + inputs.deleted_entries.len() + inputs.loose_keys;
        // A collection costs a new analysis of what is live, so it waits for garbage in proportion.
        if garbage > TOLERATED_GARBAGE + state.live_size() / 2 || state.module_count() == 0 {
            self.collect_garbage();
        } else if !lost_bodies.is_empty() {
            let was_on = self.log.switch(false);
            lost_bodies.into_iter().for_each(|function| (self.release)(self, function));
            self.log.switch(was_on);
            // Until then salsa keeps the values that were replaced.
            self.trigger_lru_eviction();
        }
    }

    fn collect_garbage(&mut self) {
        self.log.describe(self);
        let mut state = std::mem::take(&mut self.store_mut().state);
        state.sweep();
        *self = Self::with_state(state, Arc::clone(&self.log), self.release);
    }
}
