//! Turns what an edit changed into the signals to fire, and unsettles the slots that it may have outdated.
//!
//! Unsettling or forgetting one fact too many costs only a check by salsa. One too few leaves a stale fact.

use std::sync::atomic::Ordering;

use attrium_ir::SymbolId;
use rustc_hash::FxHashSet;
use salsa::Setter;

use super::inputs::{Entry, LinkName, Symbol};
use super::store::{Db, Store, group_bit};
use crate::state::{Changes, ModuleId, Signal};
use crate::text::Key;

/// The signals that one edit fires.
#[derive(Default)]
pub(super) struct Invalidation {
    symbols: Vec<(Symbol, Signal)>,
    link_names: Vec<LinkName>,
    entries: Vec<Entry>,
    debug_info: Option<Entry>,
    is_new_epoch: bool,
}

impl Invalidation {
    pub fn fire(self, db: &mut dyn Db) {
        if self.is_new_epoch {
            db.store().inputs.settings().set_watch_epoch(db).to(());
        }
        self.entries
            .into_iter()
            .chain(self.debug_info)
            .for_each(|entry| entry.set_watch_text(db).to(()));
        self.link_names.into_iter().for_each(|name| name.set_watch_exporters(db).to(()));
        if !self.symbols.is_empty() {
            Symbol::fire_all(db.zalsa_mut(), self.symbols);
        }
    }
}

impl Store {
    /// The signals for a change to a setting, which unsettles every symbol.
    pub(super) fn invalidate_all(&mut self, changes: &Changes) -> Invalidation {
        self.inputs.now.epoch += 1;
        self.inputs.journal.record_everything();
        let symbols = self.symbol_signals(changes);
        Invalidation { symbols, is_new_epoch: true, ..Invalidation::default() }
    }

    /// The signals for an edit to `module`.
    pub(super) fn invalidate(&mut self, module: ModuleId, mut changes: Changes) -> Invalidation {
        let entries = self.changed_entries(module, &changes.keys);
        let group_readers = self.group_readers(module, &changes.keys);
        changes.affected.extend(group_readers.iter().flatten());
        changes.exporters.extend(group_readers.iter().flatten());
        let link_names = self.watched_link_names(&mut changes);
        let debug_info = self.debug_info(module).filter(|_| changes.has_metadata);
        // Only salsa knows who read a type, a metadata node or a target line. And until the cycles are next read, no edit
        // will say whose have changed.
        if !entries.is_empty() && group_readers.is_none() || changes.affects_all_cycles {
            return Invalidation {
                link_names,
                entries,
                debug_info,
                ..self.invalidate_all(&changes)
            };
        }
        let mut readers = self.with_readers(changes.affected.clone());
        let through_users = self.with_readers(self.with_read_users(&readers, &changes));
        readers.extend(&through_users);
        changes.affected.extend(through_users);
        let signalled = changes.signals.iter().map(|&(symbol, _)| symbol);
        let touched = signalled.chain(changes.affected.iter().copied());
        match entries.is_empty() {
            true => self.inputs.journal.record(touched, self.state.symbol_limit()),
            // A symbol that has never been parsed may use the group too.
            false => self.inputs.journal.record_everything(),
        }
        let is_watched = |&&symbol: &&SymbolId| {
            self.inputs.symbol(symbol).are_references_watched.swap(false, Ordering::Relaxed)
        };
        let mut symbols = self.symbol_signals(&changes);
        let watched = readers.iter().filter(is_watched).filter_map(|&it| self.key_of(it));
        symbols.extend(watched.map(|it| (it, Signal::References)));
        self.inputs.now.round += 1;
        symbols.extend(self.unsettle(readers.clone()).into_iter().map(|it| (it, Signal::Callees)));
        // What these read of the text or of their cycles may differ, whatever their callees' facts are.
        let touched = readers.into_iter().chain(changes.signals.iter().map(|it| it.0));
        touched.for_each(|it| self.inputs.symbol(it).slots.forget_unsettled());
        Invalidation { symbols, link_names, entries, debug_info, is_new_epoch: false }
    }

    /// The symbols whose text may have been parsed with one of `keys`. `None` unless all are attribute groups.
    fn group_readers(&self, module: ModuleId, keys: &[Key]) -> Option<Vec<SymbolId>> {
        let bits = keys.iter().try_fold(0, |bits, key| match *key {
            Key::AttributeGroup(number) => Some(bits | group_bit(number)),
            _ => None,
        })?;
        let is_reader = |&symbol: &SymbolId| {
            self.inputs.symbol(symbol).groups_read.load(Ordering::Relaxed) & bits != 0
                && self.state.node(symbol).module == module
        };
        let limit = if bits == 0 { 0 } else { self.state.symbol_limit() as u32 };
        Some((0..limit).map(SymbolId).filter(is_reader).collect())
    }

    fn debug_info(&mut self, module: ModuleId) -> Option<Entry> {
        let entries = self.inputs.entries[module.0 as usize].get_mut();
        entries.expect("no panic under the lock").get(&Key::DebugInfo).copied()
    }

    pub(super) fn key_of(&self, symbol: SymbolId) -> Option<Symbol> {
        self.inputs.symbol(symbol).key.get().copied()
    }

    fn symbol_signals(&self, changes: &Changes) -> Vec<(Symbol, Signal)> {
        let limit = if changes.affects_all_cycles { self.state.symbol_limit() } else { 0 };
        let cycles = (0..limit as u32).map(|symbol| (SymbolId(symbol), Signal::Cycle));
        let signals = changes.signals.iter().copied().chain(cycles);
        signals.filter_map(|(symbol, signal)| Some((self.key_of(symbol)?, signal))).collect()
    }

    /// Also adds their importers to the affected symbols. A name that no query has read since it was last
    /// fired is skipped, so that a thousand modules with one name in common come and go in linear time.
    fn watched_link_names(&mut self, changes: &mut Changes) -> Vec<LinkName> {
        let names = self.inputs.link_names.get_mut().expect("no panic under the lock");
        let mut watched = Vec::new();
        for &exporter in &changes.exporters {
            let name = &self.state.node(exporter).name;
            if let Some((key, is_watched)) = names.get(name)
                && is_watched.swap(false, Ordering::Relaxed)
            {
                watched.push(*key);
                changes.affected.extend(self.state.importers(name));
            }
        }
        watched
    }

    fn changed_entries(&mut self, module: ModuleId, keys: &[Key]) -> Vec<Entry> {
        let entries =
            self.inputs.entries[module.0 as usize].get_mut().expect("no panic under the lock");
        let has_types = keys.iter().any(|key| matches!(key, Key::Type(_)));
        let mut changed = Vec::from_iter(entries.get(&Key::AnyType).filter(|_| has_types).copied());
        for (key, &entry) in keys.iter().filter_map(|key| entries.get_key_value(key)) {
            changed.push(entry);
            if self.state.module(module).index.has(key) {
                self.inputs.deleted_entries.remove(&entry);
            } else {
                self.inputs.deleted_entries.insert(entry);
            }
        }
        changed
    }

    /// The symbols whose [users](Symbol::users) have been read, and may have changed or be among `changed`.
    fn with_read_users(&self, changed: &[SymbolId], changes: &Changes) -> Vec<SymbolId> {
        let scans = changed.iter().map(|&symbol| &self.state.node(symbol).scan);
        let mentioned = scans.flat_map(|scan| scan.called.iter().chain(&scan.addressed));
        let all = mentioned.chain(changed).chain(changes.signals.iter().map(|(symbol, _)| symbol));
        all.copied()
            .filter(|&it| self.inputs.symbol(it).are_users_read.load(Ordering::Relaxed))
            .collect()
    }

    /// Unsettles the slots of `pending`, and of all that can reach those.
    fn unsettle(&self, mut pending: Vec<SymbolId>) -> Vec<Symbol> {
        let mut unsettled = Vec::new();
        while let Some(symbol) = pending.pop() {
            // Whatever reaches an unsettled symbol is unsettled too, so this undoes no more than
            // queries have done.
            if self.inputs.symbol(symbol).slots.unsettle(self.inputs.now) {
                unsettled.extend(self.key_of(symbol));
                pending.extend(&self.state.node(symbol).predecessors);
            }
        }
        unsettled
    }

    /// An analysis reads the header or initializer of each symbol that its function mentions, and of
    /// those that they mention or link to in turn, but never looks through a function's body.
    fn with_readers(&self, changed: Vec<SymbolId>) -> Vec<SymbolId> {
        let mut expanded = FxHashSet::default();
        let (mut all, mut pending) = (changed.clone(), changed);
        while let Some(symbol) = pending.pop() {
            if self.key_of(symbol).is_some() && expanded.insert(symbol) {
                // A link or a `!callees` is an edge, and no mention.
                let node = self.state.node(symbol);
                let users = node.mentioned_by.iter().chain(&node.predecessors);
                all.extend(users.clone());
                pending.extend(users.filter(|&&user| !self.state.node(user).has_body()));
            }
        }
        all
    }
}
