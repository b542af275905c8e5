//! Salsa's inputs: the keys of the queries. Each `watch_` field is a signal.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use attrium_ir::SymbolId;
use salsa::plumbing::Zalsa;
use salsa::plumbing::input::Configuration;
use smol_str::SmolStr;

use crate::state::{ModuleId, Signal};
use crate::text::Key;

/// The key of every query about a global name in one module.
///
/// Its signals are of low durability from the start. Salsa does not backdate a value whose durability has
/// dropped, so demoting a function on its first edit would rerun every one of its callers.
#[salsa::input]
pub struct Symbol {
    #[returns(copy)]
    pub id: SymbolId,
    #[default]
    pub(super) watch_text: (),
    #[default]
    pub(super) watch_existence: (),
    #[default]
    pub(super) watch_follows_addresses: (),
    #[default]
    pub(super) watch_cycle: (),
    #[default]
    pub(super) watch_callees: (),
    #[default]
    pub(super) watch_references: (),
    #[default]
    pub(super) watch_mentions: (),
    #[default]
    pub(super) watch_supplies: (),
}

impl Symbol {
    /// Fires them all in one revision. Salsa's setters start one each, which visits every query's table, and an edit to
    /// a function that many others reach fires hundreds.
    pub(super) fn fire_all(zalsa: &mut Zalsa, signals: Vec<(Self, Signal)>) {
        let (symbols, runtime) = Self::ingredient_mut(zalsa);
        for (symbol, signal) in signals {
            let field = match signal {
                Signal::Text => const { field("watch_text") },
                Signal::Existence => const { field("watch_existence") },
                Signal::FollowsAddresses => const { field("watch_follows_addresses") },
                Signal::Cycle => const { field("watch_cycle") },
                Signal::Callees => const { field("watch_callees") },
                Signal::References => const { field("watch_references") },
                Signal::Mentions => const { field("watch_mentions") },
                Signal::Supplies => const { field("watch_supplies") },
            };
            symbols.set_field(runtime, symbol, field, None, |_| ());
        }
    }
}

/// The index of a field of [`Symbol`]. A name that it lacks fails to compile.
const fn field(name: &str) -> usize {
    let mut index = 0;
    while !Symbol::FIELD_DEBUG_NAMES[index].eq_ignore_ascii_case(name) {
        index += 1;
    }
    index
}

/// The key of every query about a type name, an attribute group, a metadata node or a target line.
#[salsa::input]
pub(crate) struct Entry {
    #[returns(copy)]
    pub module: ModuleId,
    pub key: Key,
    #[default]
    pub(super) watch_text: (),
}

/// The key of every query about a global name in all linked modules.
#[salsa::input]
pub(crate) struct LinkName {
    pub(super) name: SmolStr,
    /// Whether `watch_exporters` has been read since it was last fired.
    pub(super) is_watched: Arc<AtomicBool>,
    #[default]
    pub(super) watch_exporters: (),
}

#[salsa::input]
pub(super) struct Settings {
    #[default]
    /// Also whether ODR bodies are trusted.
    pub watch_as_written: (),
    #[default]
    pub watch_ignores_tbaa: (),
    #[default]
    pub watch_linked: (),
    #[default]
    pub watch_epoch: (),
}
