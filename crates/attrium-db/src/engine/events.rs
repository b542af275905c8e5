//! A log of the queries that ran, for showing and testing what an edit costs.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard};

use attrium_ir::SymbolId;
use rustc_hash::FxHashMap;
use salsa::DatabaseKeyIndex;
use salsa::plumbing::AsId;
use smol_str::SmolStr;

use super::store::Db;
use crate::state::ModuleId;

/// One execution of a query.
#[derive(Debug)]
pub struct Execution {
    pub query: String,
    /// The global name that was its whole key, if any.
    pub symbol: Option<(ModuleId, SmolStr)>,
}

#[derive(Default)]
struct Executions {
    described: Vec<Execution>,
    /// The later ones. They mean something only to the storage that ran them.
    keys: Vec<DatabaseKeyIndex>,
}

#[derive(Default)]
pub(super) struct ExecutionLog {
    is_on: AtomicBool,
    executions: Mutex<Executions>,
}

impl ExecutionLog {
    /// Returns whether it was on.
    pub fn switch(&self, is_on: bool) -> bool {
        self.is_on.swap(is_on, Ordering::Relaxed)
    }

    pub fn note(&self, key: DatabaseKeyIndex) {
        if self.is_on.load(Ordering::Relaxed) {
            self.lock().keys.push(key);
        }
    }

    pub fn take(&self, db: &dyn Db) -> Vec<Execution> {
        self.describe(db);
        std::mem::take(&mut self.lock().described)
    }

    /// Makes the log independent of `db`'s storage.
    pub fn describe(&self, db: &dyn Db) {
        let (mut executions, store) = (self.lock(), db.store());
        if executions.keys.is_empty() {
            return;
        }
        let mut symbols = FxHashMap::default();
        for (symbol, inputs) in (0..).map(SymbolId).zip(&store.inputs.symbols) {
            let facts = inputs.slots.iter().filter_map(|slot| slot.key.get().map(AsId::as_id));
            symbols.extend(facts.chain(inputs.key.get().map(AsId::as_id)).map(|id| (id, symbol)));
        }
        for key in std::mem::take(&mut executions.keys) {
            let node = symbols.get(&key.key_index()).map(|&symbol| store.state.node(symbol));
            executions.described.push(Execution {
                query: db.ingredient_debug_name(key.ingredient_index()).into_owned(),
                symbol: node.map(|node| (node.module, node.name.clone())),
            });
        }
    }

    fn lock(&self) -> MutexGuard<'_, Executions> {
        self.executions.lock().expect("no panic under the lock")
    }
}
