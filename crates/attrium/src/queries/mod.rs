//! The salsa database, its inputs, and the queries that every analysis builds on.
//!
//! ```text
//! opening -> lowered -> body -> prepared -> summary <-> summary of the same cycle
//!        \-> facts ------------/               \-> settled_summary -> summary of a caller
//! ```
//!
//! Invariant: a query reads [`State`] only after reading the signal that is fired when that part of
//! it changes.

mod bodies;
mod items;
mod link;
mod ranges;
mod settle;
mod summaries;
mod worklist;

use std::sync::{Arc, OnceLock};

use attrium_ir::SymbolId;
use salsa::{Durability, Setter};

pub(crate) use bodies::{body, lowered, mentions, prepared, source_map, undefined_symbols};
pub(crate) use items::{ModuleResolver, ModuleSymbols, facts, header, opening};
pub(crate) use link::{Link, exporters, is_strong_definition, link};
pub(crate) use ranges::{argument_ranges, result_range, value_ranges};
pub(crate) use settle::{Settled, settled};
pub(crate) use summaries::{CalleeSummaries, is_exact, settled_summary, summarised_body};

use crate::reruns::RerunLog;
use crate::state::{Changes, Item, Key, ModuleData, ModuleId, Signal, State};

#[salsa::db]
pub(crate) trait Db: salsa::Database {
    fn state(&self) -> &State;
    fn settings(&self) -> Settings;
    /// Another handle to the same revision, whose reads are not dependencies of the running query.
    fn fork(&self) -> RootDatabase;
}

#[salsa::db]
#[derive(Clone)]
pub(crate) struct RootDatabase {
    /// Declared first so that it is dropped first: once salsa has seen every other handle go, the
    /// writer holds the only reference.
    pub state: Arc<State>,
    pub log: Arc<RerunLog>,
    settings: OnceLock<Settings>,
    storage: salsa::Storage<Self>,
}

#[salsa::db]
impl salsa::Database for RootDatabase {}

#[salsa::db]
impl Db for RootDatabase {
    fn state(&self) -> &State {
        &self.state
    }

    fn settings(&self) -> Settings {
        *self.settings.get_or_init(|| Settings::builder().durability(Durability::HIGH).new(self))
    }

    fn fork(&self) -> RootDatabase {
        self.clone()
    }
}

/// The key of every query about a global name. Its other fields are signals.
///
/// All are of low durability from the start. Salsa does not backdate a value whose durability has
/// dropped, so demoting a function on its first edit would rerun every one of its callers.
#[salsa::input]
pub(crate) struct Symbol {
    #[returns(copy)]
    pub id: SymbolId,
    #[default]
    watch_text: (),
    #[default]
    watch_existence: (),
    #[default]
    watch_follows_addresses: (),
    #[default]
    watch_cycle: (),
    #[default]
    watch_callees: (),
    #[default]
    watch_mentions: (),
    #[default]
    watch_exporters: (),
}

/// The key of every query about a type name, an attribute group, a metadata node or a target line.
#[salsa::input]
pub(crate) struct Entry {
    #[returns(copy)]
    module: ModuleId,
    key: Key,
    #[default]
    watch_text: (),
}

#[salsa::input]
pub(crate) struct Settings {
    #[default]
    watch_as_written: (),
    #[default]
    watch_epoch: (),
    #[default]
    pub ignores_tbaa: bool,
}

impl Symbol {
    pub fn of(db: &dyn Db, id: SymbolId) -> Self {
        let new = || Self::builder(id).id_durability(Durability::NEVER_CHANGE).new(db);
        *db.state().node(id).input.get_or_init(new)
    }

    /// Canonical, without the sigil. A symbol never changes its name or its module.
    pub fn name(self, db: &dyn Db) -> &str {
        &db.state().node(self.id(db)).name
    }

    pub fn module(self, db: &dyn Db) -> ModuleId {
        db.state().node(self.id(db)).module
    }

    /// Its declaration or definition, unless it has several.
    pub fn item(self, db: &dyn Db) -> Option<&Item> {
        self.watch_text(db);
        db.state().item_of(self.id(db))
    }

    pub fn exists(db: &dyn Db, id: SymbolId) -> bool {
        Self::of(db, id).watch_existence(db);
        db.state().node(id).scan.kind.is_some()
    }

    /// The symbols that may be mutually recursive with this one, itself included, in name order.
    pub fn cycle(self, db: &dyn Db) -> Option<&[SymbolId]> {
        self.watch_cycle(db);
        db.state().node(self.id(db)).cycle.as_deref()
    }

    /// Whether its module is linked with the others.
    pub fn is_linked(self, db: &dyn Db) -> bool {
        self.watch_exporters(db);
        db.state().is_linked
    }

    pub fn is_in_cycle_with(self, db: &dyn Db, other: SymbolId) -> bool {
        self.cycle(db).is_some() && db.state().in_same_cycle(self.id(db), other)
    }
}

impl Entry {
    /// Made on first use, whether or not anything defines `key`, since an edit may.
    fn of(db: &dyn Db, module: ModuleId, key: Key) -> Self {
        let entries = &db.state().module(module).entries;
        if let Some(&entry) = entries.read().expect("no panic under the lock").get(&key) {
            return entry;
        }
        let mut entries = entries.write().expect("no panic under the lock");
        *entries.entry(key).or_insert_with_key(|key| {
            Self::builder(module, key.clone())
                .durability(Durability::NEVER_CHANGE)
                .watch_text_durability(Durability::HIGH)
                .new(db)
        })
    }

    /// The module, for reading the definitions of this entry's key.
    fn watch(self, db: &dyn Db) -> &ModuleData {
        self.watch_text(db);
        db.state().module(self.module(db))
    }

    fn unique_text(self, db: &dyn Db) -> Option<&str> {
        self.watch(db).unique_text(self.key(db))
    }
}

impl RootDatabase {
    pub fn new() -> Self {
        let log = Arc::new(RerunLog::default());
        let listener = Arc::clone(&log);
        let storage = salsa::Storage::new(Some(Box::new(move |event| listener.note(&event))));
        let db = Self { state: Arc::default(), log, settings: OnceLock::new(), storage };
        // Made before the first clone, so that all handles share it.
        db.settings();
        db
    }

    /// Cancels the readers and waits until their snapshots are gone.
    pub fn state_mut(&mut self) -> &mut State {
        salsa::Database::trigger_cancellation(self);
        Arc::get_mut(&mut self.state).expect("no other handle is left")
    }

    pub fn fire(&mut self, changes: Changes) {
        if changes.is_new_epoch {
            self.settings().set_watch_epoch(self).to(());
        }
        if changes.affects_as_written {
            self.settings().set_watch_as_written(self).to(());
        }
        for entry in changes.entries {
            entry.set_watch_text(self).to(());
        }
        for (symbol, signal) in changes.signals {
            match signal {
                Signal::Text => symbol.set_watch_text(self).to(()),
                Signal::Existence => symbol.set_watch_existence(self).to(()),
                Signal::FollowsAddresses => symbol.set_watch_follows_addresses(self).to(()),
                Signal::Cycle => symbol.set_watch_cycle(self).to(()),
                Signal::Callees => symbol.set_watch_callees(self).to(()),
                Signal::Mentions => symbol.set_watch_mentions(self).to(()),
                Signal::Exporters => symbol.set_watch_exporters(self).to(()),
            }
        }
    }
}
