//! A log of the queries that ran, for showing and testing what an edit costs.

use std::fmt;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use rustc_hash::FxHashMap;
use salsa::plumbing::AsId;
use salsa::{Database as _, DatabaseKeyIndex, Event, EventKind};

use crate::{Database, Function};

/// The queries that only read text or pass a value on.
const BOOKKEEPING: &[&str] = &[
    "argument_ranges",
    "access_tag",
    "access_tags",
    "attribute_group",
    "body",
    "call_effects",
    "cycle_guard",
    "data_layout",
    "facts",
    "has_type",
    "incoming_arguments",
    "initializer",
    "lowered",
    "mentions",
    "metadata",
    "module_traits",
    "named_type",
    "named_types",
    "opening",
    "outgoing_arguments",
    "result_range",
    "source_map",
    "transfers",
];

#[derive(Default)]
pub(crate) struct RerunLog {
    is_on: AtomicBool,
    executed: Mutex<Vec<DatabaseKeyIndex>>,
}

impl RerunLog {
    pub fn note(&self, event: &Event) {
        if let EventKind::WillExecute { database_key } = event.kind
            && self.is_on.load(Ordering::Relaxed)
        {
            self.executed.lock().expect("no panic under the lock").push(database_key);
        }
    }

    fn take(&self) -> Vec<DatabaseKeyIndex> {
        std::mem::take(&mut self.executed.lock().expect("no panic under the lock"))
    }
}

/// One execution of a query. It displays as `summary(@f)`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rerun {
    /// The query's name. These names are not stable between releases.
    pub query: String,
    /// The global name that it was about, if any, without the `@`.
    pub symbol: Option<String>,
    /// The function of that name, if there still is one.
    pub function: Option<Function>,
}

impl Rerun {
    /// Whether the query analysed a function, as opposed to reading text or passing a value on.
    pub fn is_analysis(&self) -> bool {
        !BOOKKEEPING.contains(&self.query.as_str()) && !self.query.starts_with("settled_")
    }
}

impl fmt::Display for Rerun {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.query)?;
        self.symbol.iter().try_for_each(|symbol| write!(f, "(@{symbol})"))
    }
}

impl Database {
    /// Starts or stops logging the queries that run, here and on snapshots. Either empties the log.
    pub fn log_reruns(&self, is_on: bool) {
        self.db.log.is_on.store(is_on, Ordering::Relaxed);
        self.db.log.take();
    }

    /// The queries that ran since the last call, in the order in which they started.
    pub fn take_reruns(&self) -> Vec<Rerun> {
        let executed = self.db.log.take();
        let inputs = self.db.state.nodes.iter().filter_map(|node| node.input.get());
        let symbols: FxHashMap<_, _> =
            inputs.map(|input| (input.as_id(), input.id(&self.db))).collect();
        let describe = |key: DatabaseKeyIndex| {
            let symbol = symbols.get(&key.key_index()).copied();
            Rerun {
                query: self.db.ingredient_debug_name(key.ingredient_index()).into_owned(),
                symbol: symbol.map(|symbol| self.db.state.node(symbol).name.to_string()),
                function: symbol.and_then(|symbol| self.function_handle(symbol)),
            }
        };
        executed.into_iter().map(describe).collect()
    }
}
