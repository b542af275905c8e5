//! Applies a replacement of items to the state, and lists what has changed.

use attrium_ir::SymbolId;
use attrium_ir::debug::is_debug_node;
use attrium_syntax::ItemKind;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::changes::{Changes, Signal};
use super::data::State;
use super::graph::difference;
use super::module::ModuleId;
use super::scan::{NewNames, Scan, sorted_set};
use crate::text::{Item, ItemId, Key, Replacement};

/// Fewer symbols than this are not worth handing to other threads.
const SYMBOLS_PER_TASK: usize = 32;

/// Pending updates to who mentions whom, as (mentioned, user). Removals are applied a symbol at a time,
/// so that removing all of its users is linear.
#[derive(Default)]
struct MentionChanges {
    added: Vec<(SymbolId, SymbolId)>,
    removed: Vec<(SymbolId, SymbolId)>,
}

impl MentionChanges {
    /// Notes that the sorted mentions of `user` went from `old` to `new`.
    fn note(&mut self, user: SymbolId, old: &[SymbolId], new: &[SymbolId]) {
        self.added.extend(difference(new, old).map(|mentioned| (mentioned, user)));
        self.removed.extend(difference(old, new).map(|mentioned| (mentioned, user)));
    }

    fn apply(mut self, state: &mut State) {
        for (mentioned, user) in self.added {
            state.node_mut(mentioned).mentioned_by.push(user);
            state.note_use(mentioned);
        }
        self.removed.sort_unstable();
        for group in self.removed.chunk_by(|a, b| a.0 == b.0) {
            let mentioned = group[0].0;
            let users = &mut state.node_mut(mentioned).mentioned_by;
            users.retain(|&user| group.binary_search(&(mentioned, user)).is_err());
            state.note_use(mentioned);
        }
    }
}

/// What a reader of an item's entry can see. Debug information is read under a signal of its own.
fn meaning(item: &Item) -> Option<&str> {
    let is_hidden = matches!(item.key(), Some(Key::Metadata(_))) && is_debug_node(item.text());
    (!is_hidden).then(|| item.code())
}

impl State {
    /// Of the items that define no symbol, only those whose key is in `read` are compared.
    pub(crate) fn apply<T>(
        &mut self,
        module: ModuleId,
        mut replacement: Replacement,
        read: &FxHashMap<Key, T>,
    ) -> Changes {
        let mut changes = Changes::default();
        self.edit_count += 1;
        let data = self.module(module);
        if data.has_empty_names || replacement.items.iter().any(Item::has_empty_name) {
            replacement = replacement.with_implicit_numbers(&data.document);
            self.modules[module.0 as usize].has_empty_names =
                replacement.items.iter().any(Item::has_empty_name);
        }
        for item in &mut replacement.items {
            match item.kind {
                ItemKind::Global => item.number_symbol(|name| self.intern(module, name)),
                _ => item.number_symbol(|name| self.intern_function(module, name)),
            }
        }
        let watched = self.watched_keys(module, &replacement, read);
        changes.has_metadata = read.contains_key(&Key::DebugInfo) && {
            let document = &self.module(module).document;
            let old = document.items_in(replacement.range.clone()).map(|id| document.item(id));
            old.chain(&replacement.items).any(|item| item.kind == ItemKind::Metadata)
        };
        let has_non_symbol_users = self.splice(module, replacement);

        let data = &mut self.modules[module.0 as usize];
        let mut edited = Vec::from_iter(has_non_symbol_users.then_some(data.non_symbol_node));
        for (key, old) in watched {
            let new = data.definitions(&key);
            if let Key::Symbol(symbol) = key {
                let (node, item) = (&mut self.nodes[symbol.0 as usize], data.index.unique(&key));
                if node.has_body() && !matches!(new[..], [only] if only.kind == ItemKind::Define) {
                    changes.lost_bodies.push(symbol);
                }
                node.item = item;
                let is_same = old.iter().map(Item::text).eq(new.iter().map(|item| item.text()));
                data.names_version += u64::from(old.len() != new.len());
                edited.extend((!is_same).then_some(symbol));
            } else if !old.iter().map(meaning).eq(new.into_iter().map(meaning)) {
                changes.keys.push(key);
            }
        }
        edited.sort_unstable();
        self.rescan(module, &edited, &mut changes);
        changes
    }

    /// The keys that `replacement` touches and that matter to the graph or to a query, each with its
    /// definitions as they are now.
    fn watched_keys<T>(
        &self,
        module: ModuleId,
        replacement: &Replacement,
        read: &FxHashMap<Key, T>,
    ) -> FxHashMap<Key, Vec<Item>> {
        let data = self.module(module);
        let old =
            data.document.items_in(replacement.range.clone()).map(|id| data.document.item(id));
        let is_watched = |key: &Key| match key {
            Key::Symbol(_) => true,
            Key::Type(_) if read.contains_key(&Key::AnyType) => true,
            _ => read.contains_key(key),
        };
        let mut watched = FxHashMap::default();
        // While a module is first read, only its symbols matter.
        let items =
            old.chain(&replacement.items).filter(|item| item.kind.is_symbol() || !read.is_empty());
        for item in items {
            if let Some(key) = item.key().filter(is_watched) {
                watched
                    .entry(key)
                    .or_insert_with_key(|key| data.definitions(key).into_iter().cloned().collect());
            }
        }
        watched
    }

    /// Updates the text and the index. Returns whether any of the module's non-symbol users changed.
    fn splice(&mut self, module: ModuleId, replacement: Replacement) -> bool {
        let data = &mut self.modules[module.0 as usize];
        let mut has_non_symbol_users = false;
        self.text_bytes -= data.document.len();
        let old: Vec<ItemId> = data.document.items_in(replacement.range.clone()).collect();
        let counted = old.iter().take_while(|_| data.imports.is_some());
        let removed: Vec<Item> = counted.map(|&id| data.document.item(id).clone()).collect();
        for id in old {
            if let Some(key) = data.document.item(id).key() {
                data.index.remove(&key, id);
            }
            has_non_symbol_users |= data.non_symbol_users.remove(&id);
            data.note_changed(data.document.item(id).kind);
        }
        let added = data.document.splice(replacement.range, replacement.items);
        for &id in &added {
            let item = data.document.item(id);
            if item.is_non_symbol_user {
                has_non_symbol_users |= data.non_symbol_users.insert(id);
            }
            if let Some(key) = item.key() {
                data.index.insert(key, id);
            }
            data.note_changed(item.kind);
        }
        data.recount(&removed, &added);
        self.text_bytes += data.document.len();
        has_non_symbol_users
    }

    /// Brings the scans of the edited symbols up to date, and with them the call graph.
    fn rescan(&mut self, module: ModuleId, edited: &[SymbolId], changes: &mut Changes) {
        let (mut mentions, mut holders) = (MentionChanges::default(), Vec::new());
        changes.affected.extend(edited);
        for (&symbol, new) in edited.iter().zip(self.scan_all(module, edited)) {
            let node = &mut self.nodes[symbol.0 as usize];
            node.version = self.edit_count;
            let old = std::mem::replace(&mut node.scan, new);
            let node = self.node(symbol);
            let new = &node.scan;

            changes.signals.push((symbol, Signal::Text));
            if old.kind.is_some() != new.kind.is_some() {
                changes.signals.push((symbol, Signal::Existence));
            }
            if old.is_broker != new.is_broker {
                for &caller in &node.mentioned_by {
                    changes.signals.push((caller, Signal::FollowsAddresses));
                    changes.affected.push(caller);
                }
            }
            for (old_list, new_list) in
                [(&old.called, &new.called), (&old.addressed, &new.addressed)]
            {
                // What a mention means depends on the kind of item that it is in.
                let kept = if old.kind == new.kind { new_list.as_slice() } else { &[] };
                for mentioned in difference(old_list, kept).chain(difference(new_list, old_list)) {
                    changes.signals.push((mentioned, Signal::Mentions));
                }
            }
            mentions.note(symbol, &old.mentioned(), &new.mentioned());
            self.note_supplier(symbol, &old, &mut holders);
            if self.is_linked {
                self.relink(symbol, &old, changes);
            }
        }
        mentions.apply(self);
        self.update_supplies(holders, changes);
        edited.iter().for_each(|&symbol| self.note_use(symbol));
        let affected = sorted_set(std::mem::take(&mut changes.affected));
        self.update_edges(&affected, changes);
        changes.affected = affected;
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
