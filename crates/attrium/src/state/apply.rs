//! Applies a replacement of items to the state, and lists what salsa must be told.

use attrium_ir::SymbolId;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::graph::{ReverseEdges, difference};
use super::scan::{NewNames, sorted_set};
use super::{Item, ItemId, Key, ModuleId, Replacement, Scan, State};
use crate::queries::{Entry, Symbol};

/// Fewer symbols than this are not worth handing to other threads.
const SYMBOLS_PER_TASK: usize = 32;

/// Which of a [`Symbol`]'s signals to fire.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Signal {
    Text,
    Existence,
    FollowsAddresses,
    Cycle,
    Callees,
    Mentions,
    Exporters,
}

#[derive(Default)]
pub(crate) struct Changes {
    pub signals: Vec<(Symbol, Signal)>,
    pub entries: Vec<Entry>,
    pub is_new_epoch: bool,
    pub affects_as_written: bool,
}

impl Changes {
    /// A symbol without an input has never been read, so there is nobody to tell.
    pub(super) fn signal(&mut self, state: &State, symbol: SymbolId, signal: Signal) {
        self.signals.extend(state.node(symbol).input.get().map(|&input| (input, signal)));
    }
}

impl State {
    pub fn apply(&mut self, module: ModuleId, mut replacement: Replacement) -> Changes {
        let mut changes = Changes::default();
        for item in &mut replacement.items {
            item.number_symbol(|name| self.intern(module, name));
        }
        let watched = self.watched_keys(module, &replacement);
        let has_bystanders = self.splice(module, replacement);

        let data = &mut self.modules[module.0 as usize];
        let mut edited = Vec::from_iter(has_bystanders.then_some(data.bystander));
        for (key, old) in &watched {
            let new = data.definitions(key);
            if let &Key::Symbol(symbol) = key {
                self.nodes[symbol.0 as usize].item = data.index.unique(key);
                let is_same = old.iter().map(Item::text).eq(new.iter().map(|item| item.text()));
                data.names_version += u64::from(old.len() != new.len());
                edited.extend((!is_same).then_some(symbol));
            } else if !old.iter().map(Item::code).eq(new.into_iter().map(Item::code)) {
                let entries = data.entries.get_mut().expect("no panic under the lock");
                changes.entries.extend(entries.get(key));
                changes
                    .entries
                    .extend(entries.get(&Key::AnyType).filter(|_| matches!(key, Key::Type(_))));
            }
        }
        edited.sort_unstable();
        let affected = self.rescan(module, &edited, &mut changes);
        // Only salsa knows who read a type, an attribute group, a metadata node or a target line.
        if changes.entries.is_empty() {
            self.unsettle(affected, &mut changes);
        } else {
            self.unsettle_all(&mut changes);
        }
        changes
    }

    pub fn set_as_written(&mut self, is_as_written: bool) -> Changes {
        let mut changes = Changes { affects_as_written: true, ..Changes::default() };
        self.is_as_written = is_as_written;
        self.unsettle_all(&mut changes);
        changes
    }

    /// The keys that `replacement` touches and that matter to the graph or to a query, each with its
    /// definitions as they are now.
    fn watched_keys(
        &self,
        module: ModuleId,
        replacement: &Replacement,
    ) -> FxHashMap<Key, Vec<Item>> {
        let data = self.module(module);
        let entries = data.entries.read().expect("no panic under the lock");
        let old =
            data.document.items_in(replacement.range.clone()).map(|id| data.document.item(id));
        let is_watched = |key: &Key| match key {
            Key::Symbol(_) => true,
            Key::Type(_) if entries.contains_key(&Key::AnyType) => true,
            _ => entries.contains_key(key),
        };
        let mut watched = FxHashMap::default();
        // While a module is first read, only its symbols matter.
        let items = old
            .chain(&replacement.items)
            .filter(|item| item.kind.is_symbol() || !entries.is_empty());
        for item in items {
            if let Some(key) = item.key().filter(is_watched) {
                watched
                    .entry(key)
                    .or_insert_with_key(|key| data.definitions(key).into_iter().cloned().collect());
            }
        }
        watched
    }

    /// Updates the text and the index. Returns whether any of the bystander's items changed.
    fn splice(&mut self, module: ModuleId, replacement: Replacement) -> bool {
        let data = &mut self.modules[module.0 as usize];
        let mut has_bystanders = false;
        let old: Vec<ItemId> = data.document.items_in(replacement.range.clone()).collect();
        for id in old {
            if let Some(key) = data.document.item(id).key() {
                data.index.remove(&key, id);
            }
            has_bystanders |= data.bystander_items.remove(&id);
            data.note_changed(data.document.item(id).kind);
        }
        for id in data.document.splice(replacement.range, replacement.items) {
            let item = data.document.item(id);
            if item.is_bystander {
                has_bystanders |= data.bystander_items.insert(id);
            }
            if let Some(key) = item.key() {
                data.index.insert(key, id);
            }
            data.note_changed(item.kind);
        }
        has_bystanders
    }

    /// Brings the scans of the edited symbols up to date, and with them the call graph. Returns the
    /// symbols whose facts or edges may have changed.
    fn rescan(
        &mut self,
        module: ModuleId,
        edited: &[SymbolId],
        changes: &mut Changes,
    ) -> Vec<SymbolId> {
        let mut reverse = ReverseEdges::default();
        let mut affected = edited.to_vec();
        for (&symbol, new) in edited.iter().zip(self.scan_all(module, edited)) {
            let node = self.node_mut(symbol);
            node.version = node.version.wrapping_add(1);
            let old = std::mem::replace(&mut node.scan, new);
            let node = self.node(symbol);
            let new = &node.scan;

            changes.signal(self, symbol, Signal::Text);
            if old.kind.is_some() != new.kind.is_some() {
                changes.signal(self, symbol, Signal::Existence);
            }
            if old.is_broker != new.is_broker {
                for &caller in &node.mentioned_by {
                    changes.signal(self, caller, Signal::FollowsAddresses);
                    affected.push(caller);
                }
            }
            for (old_list, new_list) in
                [(&old.called, &new.called), (&old.addressed, &new.addressed)]
            {
                // What a mention means depends on the kind of item that it is in.
                let kept = if old.kind == new.kind { new_list.as_slice() } else { &[] };
                for mentioned in difference(old_list, kept).chain(difference(new_list, old_list)) {
                    changes.signal(self, mentioned, Signal::Mentions);
                }
            }
            reverse.note(symbol, &old.mentioned(), &new.mentioned());
            if old.may_export || new.may_export {
                affected.extend(self.importers(symbol));
            }
            if old.may_export != new.may_export {
                self.update_exporter(symbol, changes);
            }
        }
        reverse.apply(self, |node| &mut node.mentioned_by);
        let affected = sorted_set(affected);
        self.update_edges(&affected, changes);
        affected
    }

    fn scan_all(&mut self, module: ModuleId, symbols: &[SymbolId]) -> Vec<Scan> {
        let data = self.module(module);
        let scan = |&symbol: &SymbolId| Scan::of(data, symbol);
        let found: Vec<(Scan, NewNames)> = if symbols.len() < 2 * SYMBOLS_PER_TASK {
            symbols.iter().map(scan).collect()
        } else {
            symbols.par_iter().with_min_len(SYMBOLS_PER_TASK).map(scan).collect()
        };
        let finish =
            |(scan, names): (Scan, NewNames)| scan.with(names, |name| self.intern(module, name));
        found.into_iter().map(finish).collect()
    }
}
