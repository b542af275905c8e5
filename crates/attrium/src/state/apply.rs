//! Applies a replacement of items to the state, and lists what salsa must be told.

use attrium_ir::SymbolId;
use attrium_syntax::{ItemKind, Mention, canonical_name};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::graph::{ReverseEdges, difference};
use super::scan::sorted_set;
use super::{Item, ItemId, Key, ModuleId, Replacement, Scan, State};
use crate::queries::{Entry, Symbol};

/// Fewer items than this are not worth handing to other threads.
const ITEMS_PER_TASK: usize = 64;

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
    pub fn apply(&mut self, module: ModuleId, replacement: Replacement) -> Changes {
        let mut changes = Changes::default();
        for item in &replacement.items {
            if let (ItemKind::Define | ItemKind::Declare | ItemKind::Global, Some(spelling)) =
                (item.kind, item.spelling())
            {
                self.intern(module, &canonical_name(spelling));
            }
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
                changes
                    .entries
                    .extend(data.entries.get_mut().expect("no panic under the lock").get(key));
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
        let mut watched = FxHashMap::default();
        for item in old.chain(&replacement.items) {
            if item.kind == ItemKind::Metadata && entries.is_empty() {
                continue;
            }
            if let Some(key) = data.key_of(item)
                && (matches!(key, Key::Symbol(_)) || entries.contains_key(&key))
            {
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
            if let Some(key) = data.key_of(data.document.item(id)) {
                data.index.remove(&key, id);
            }
            has_bystanders |= data.bystander_items.remove(&id);
            data.note_changed(data.document.item(id).kind);
        }
        for id in data.document.splice(replacement.range, replacement.items) {
            let item = data.document.item(id);
            let key = data.key_of(item);
            if !matches!(key, Some(Key::Symbol(_)))
                && memchr::memchr(b'@', item.text().as_bytes()).is_some()
            {
                has_bystanders |= data.bystander_items.insert(id);
            }
            if let Some(key) = key {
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
        let mut items: Vec<(usize, Item)> = Vec::new();
        for (index, &symbol) in symbols.iter().enumerate() {
            let own = if symbol == data.bystander {
                data.bystander_items.iter().map(|&id| data.document.item(id)).collect()
            } else {
                data.definitions(&Key::Symbol(symbol))
            };
            items.extend(own.into_iter().map(|item| (index, item.clone())));
        }
        let found: Vec<(Scan, Vec<Mention>)> = if items.len() < 2 * ITEMS_PER_TASK {
            items.iter().map(|(_, item)| Scan::of(item)).collect()
        } else {
            items.par_iter().with_min_len(ITEMS_PER_TASK).map(|(_, item)| Scan::of(item)).collect()
        };

        let mut scans = vec![Scan::default(); symbols.len()];
        for ((index, item), (flags, mentions)) in items.iter().zip(found) {
            let scan = &mut scans[*index];
            // A duplicated symbol has no edges, but what it mentions still counts as mentioned.
            let Scan { called, addressed, may_export, .. } = std::mem::take(scan);
            *scan = Scan { called, addressed, may_export: may_export || flags.may_export, ..flags };
            for mention in mentions {
                let is_called = mention.is_called && item.kind == ItemKind::Define;
                let list = if is_called { &mut scan.called } else { &mut scan.addressed };
                list.push(self.intern(module, &mention.name(item.text())));
            }
        }
        for scan in &mut scans {
            scan.called = sorted_set(std::mem::take(&mut scan.called));
            scan.addressed = sorted_set(std::mem::take(&mut scan.addressed));
        }
        scans
    }
}
