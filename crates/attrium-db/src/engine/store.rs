//! What all handles to a database share: the state, and the inputs that have been made for it.

use std::any::{Any, TypeId};
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};
use std::sync::{Arc, Mutex, OnceLock, RwLock};

use attrium_ir::SymbolId;
use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;

use super::inputs::{Entry, LinkName, Settings, Symbol};
use super::journal::Journal;
use super::slots::{AnyFact, Slots, Time};
use crate::state::State;
use crate::text::Key;

/// The database, as a query sees it.
#[salsa::db]
pub trait Db: salsa::Database {
    /// Opaque outside the engine.
    fn store(&self) -> &Store;
    /// Another handle to the same revision, whose reads are not dependencies of the running query.
    fn fork(&self) -> Box<dyn Db>;
}

pub struct Store {
    pub(super) state: State,
    pub(super) inputs: Inputs,
}

/// All that belongs to one salsa storage, and goes with it.
#[derive(Default)]
pub(super) struct Inputs {
    pub settings: OnceLock<Settings>,
    /// Indexed by [`SymbolId`].
    pub symbols: Vec<SymbolInputs>,
    /// Indexed by module.
    pub entries: Vec<RwLock<FxHashMap<Key, Entry>>>,
    /// Each with its `is_watched`, which an edit reads while it has no access to salsa.
    pub link_names: RwLock<FxHashMap<SmolStr, (LinkName, Arc<AtomicBool>)>>,
    pub now: Time,
    /// The entries whose definitions have been deleted.
    pub deleted_entries: FxHashSet<Entry>,
    /// The keys that queries have made since the last edit, and that no part of the text accounts for.
    pub new_loose_keys: Arc<AtomicUsize>,
    /// How many of the earlier ones count as garbage.
    pub loose_keys: usize,
    pub journal: Journal,
    /// The database has gone on in another storage, so the snapshots of this one are outdated.
    pub is_abandoned: AtomicBool,
    /// What a reader has put aside for the next. A query cannot reach it.
    pub spare: Mutex<Option<Box<dyn Any + Send>>>,
}

#[derive(Default)]
pub(super) struct SymbolInputs {
    /// A symbol without one has never been read.
    pub key: OnceLock<Symbol>,
    pub slots: Slots<FactKey>,
    /// A query under a bottom-up analysis has read the bodies of those that mention it.
    pub are_users_read: AtomicBool,
    /// Whether `watch_references` has been read since it was last fired.
    pub are_references_watched: AtomicBool,
    /// The [bit](group_bit) of each attribute group that was looked up for its text.
    pub groups_read: AtomicU64,
    /// Its source map has been asked for.
    pub is_shown: AtomicBool,
    /// The count of edits when its stages last ran side by side.
    pub spread_at: AtomicU64,
}

/// Groups that share a bit cost each other's readers a check by salsa.
pub(super) fn group_bit(number: u32) -> u64 {
    1 << (number % u64::BITS)
}

/// A bottom-up analysis, without its type.
pub(super) struct AnyAnalysis {
    pub id: TypeId,
    pub analyse: fn(&dyn Db, Symbol) -> Option<AnyFact>,
    pub solves_cycles: bool,
    /// The analyses, besides itself, whose facts are all that it reads of distant functions.
    pub upstream: Option<&'static [Upstream]>,
}

/// A bottom-up analysis whose facts another reads.
#[derive(Clone, Copy)]
pub struct Upstream(pub(super) &'static AnyAnalysis);

/// The key of the query for one function's fact from one bottom-up analysis.
#[salsa::input]
pub(super) struct FactKey {
    #[returns(copy)]
    pub subject: (Symbol, &'static AnyAnalysis),
}

impl Inputs {
    pub fn settings(&self) -> Settings {
        *self.settings.get().expect("made with the storage")
    }

    pub fn symbol(&self, symbol: SymbolId) -> &SymbolInputs {
        &self.symbols[symbol.0 as usize]
    }
}

impl Store {
    /// Makes room for the inputs of new symbols and modules.
    pub(super) fn grow(&mut self) {
        self.inputs.symbols.resize_with(self.state.symbol_limit(), SymbolInputs::default);
        self.inputs.entries.resize_with(self.state.module_limit(), RwLock::default);
    }
}
