//! How a query reads the state. Each accessor first reads the signal that is fired when its answer changes.
//!
//! A symbol's id, name and module need none. An id is reused only after a collection, which no memo survives.

use std::hash::Hash;
use std::sync::atomic::Ordering;
use std::sync::{Arc, RwLock};

use attrium_ir::SymbolId;
use attrium_ir::debug::{MetadataText, Nodes};
use attrium_syntax::ItemKind;
use rustc_hash::FxHashMap;
use salsa::Durability;
use smol_str::SmolStr;

use super::inputs::{Entry, LinkName, Symbol};
use super::journal::Revision;
use super::store::{Db, group_bit};
use crate::state::{ModuleData, ModuleId, Node, State};
use crate::text::{Item, Key};

fn state(db: &dyn Db) -> &State {
    &db.store().state
}

fn get_or_make<K: Hash + Eq, V: Clone>(
    table: &RwLock<FxHashMap<K, V>>,
    key: K,
    make: impl FnOnce(&K) -> V,
) -> V {
    if let Some(found) = table.read().expect("no panic under the lock").get(&key) {
        return found.clone();
    }
    table.write().expect("no panic under the lock").entry(key).or_insert_with_key(make).clone()
}

pub(crate) fn is_linked(db: &dyn Db) -> bool {
    db.store().inputs.settings().watch_linked(db);
    state(db).is_linked
}

pub(crate) fn is_as_written(db: &dyn Db) -> bool {
    db.store().inputs.settings().watch_as_written(db);
    state(db).is_as_written
}

pub(crate) fn trusts_odr(db: &dyn Db) -> bool {
    db.store().inputs.settings().watch_as_written(db);
    state(db).trusts_odr
}

pub(crate) fn ignores_tbaa(db: &dyn Db) -> bool {
    db.store().inputs.settings().watch_ignores_tbaa(db);
    state(db).ignores_tbaa
}

/// It has no signal: a query that returns it tells when it last ran.
pub fn revision(db: &dyn Db) -> Revision {
    db.store().inputs.journal.now
}

/// The id of a name in text that the query has read. The name got it when that text arrived.
pub(crate) fn symbol_named(db: &dyn Db, module: ModuleId, name: &str) -> Option<SymbolId> {
    state(db).module(module).symbol(name)
}

/// Finds the text of any named type in a module.
pub(crate) fn type_definitions<'db>(
    db: &'db dyn Db,
    module: ModuleId,
) -> impl Fn(&str) -> Option<&'db str> {
    let data = Entry::of(db, module, Key::AnyType).watch(db);
    move |name| data.unique_text(&Key::Type(name.into()))
}

/// A module's metadata, for reading debug information. One signal stands for all of it, so a node costs no key.
pub fn debug_nodes(db: &dyn Db, module: ModuleId) -> Nodes<'_> {
    Nodes(Entry::of(db, module, Key::DebugInfo).watch(db))
}

impl MetadataText for ModuleData {
    fn definition(&self, number: u32) -> Option<&str> {
        self.unique_text(&Key::Metadata(number))
    }
}

/// Where a symbol's name appears in its module, outside its own header.
#[derive(Debug, PartialEq, Eq)]
pub struct Mentions {
    /// The function definitions that mention it, broken ones included, in name order.
    pub functions: Vec<SymbolId>,
    /// It appears other than as the callee of a direct call: as an operand, in a constant expression,
    /// as a personality, or in a global, an alias or metadata.
    pub is_address_taken: bool,
    /// It appears in a global, an alias, metadata or module assembly.
    pub is_outside_functions: bool,
}

impl Symbol {
    pub fn of(db: &dyn Db, id: SymbolId) -> Self {
        let new = || Self::builder(id).id_durability(Durability::NEVER_CHANGE).new(db);
        *db.store().inputs.symbol(id).key.get_or_init(new)
    }

    fn node(self, db: &dyn Db) -> &Node {
        state(db).node(self.id(db))
    }

    /// Canonical, without the sigil.
    pub fn name(self, db: &dyn Db) -> &str {
        &self.node(db).name
    }

    pub fn module(self, db: &dyn Db) -> ModuleId {
        self.node(db).module
    }

    /// Needs no signal, as names do not change.
    pub(crate) fn sort_by_name(db: &dyn Db, symbols: &mut [SymbolId]) {
        state(db).sort_by_name(symbols);
    }

    /// Its declaration or definition, unless it has several.
    pub fn item(self, db: &dyn Db) -> Option<&Item> {
        self.watch_text(db);
        state(db).item_of(self.id(db))
    }

    /// Whether an editor has shown it, and the latest edit was to it. It has no signal, so it may choose between two ways
    /// to one answer and nothing else.
    pub(crate) fn is_being_typed_in(self, db: &dyn Db) -> bool {
        let is_shown = db.store().inputs.symbol(self.id(db)).is_shown.load(Ordering::Relaxed);
        is_shown && self.node(db).version == state(db).edit_count
    }

    pub(crate) fn note_shown(self, db: &dyn Db) {
        db.store().inputs.symbol(self.id(db)).is_shown.store(true, Ordering::Relaxed);
    }

    /// From now on, an edit to that attribute group counts as one to this symbol.
    pub(crate) fn note_group_read(self, db: &dyn Db, number: u32) {
        db.store()
            .inputs
            .symbol(self.id(db))
            .groups_read
            .fetch_or(group_bit(number), Ordering::Relaxed);
    }

    /// Whether any of its items declares or defines a function.
    pub(crate) fn has_function_item(self, db: &dyn Db) -> bool {
        self.watch_text(db);
        state(db).function_item(self.id(db)).is_some()
    }

    /// The `declare` that says what is assumed of it.
    pub(crate) fn assumption(self, db: &dyn Db) -> Option<&str> {
        self.watch_text(db);
        let assumptions = &state(db).module(self.module(db)).assumptions;
        assumptions.get(self.name(db)).map(String::as_str)
    }

    /// Whether it is a global variable that is not `constant`.
    pub(crate) fn is_mutable(self, db: &dyn Db) -> bool {
        self.watch_text(db);
        self.node(db).scan.is_mutable
    }

    pub(crate) fn exists(self, db: &dyn Db) -> bool {
        self.watch_existence(db);
        self.node(db).scan.kind.is_some()
    }

    /// Whether the call graph leads to the functions whose addresses it mentions.
    pub(crate) fn follows_addresses(self, db: &dyn Db) -> bool {
        self.watch_text(db);
        self.watch_follows_addresses(db);
        state(db).follows_addresses(self.id(db))
    }

    /// The symbols that may be mutually recursive with this one, itself included, in name order.
    pub fn cycle(self, db: &dyn Db) -> Option<&[SymbolId]> {
        self.watch_cycle(db);
        state(db).cycle(self.id(db))
    }

    pub fn is_in_cycle_with(self, db: &dyn Db, other: SymbolId) -> bool {
        self.cycle(db).is_some() && state(db).in_same_cycle(self.id(db), other)
    }

    pub(crate) fn mentions(self, db: &dyn Db) -> Mentions {
        self.watch_mentions(db);
        let (state, id) = (state(db), self.id(db));
        let mut mentions = Mentions {
            functions: Vec::new(),
            is_address_taken: false,
            is_outside_functions: false,
        };
        for &user in &state.node(id).mentioned_by {
            let scan = &state.node(user).scan;
            let is_function =
                scan.kind == Some(ItemKind::Define) && user != state.module_of(id).non_symbol_node;
            mentions.functions.extend(is_function.then_some(user));
            mentions.is_outside_functions |= !is_function;
            mentions.is_address_taken |= !is_function || scan.addressed.binary_search(&id).is_ok();
        }
        state.sort_by_name(&mut mentions.functions);
        mentions
    }

    /// The functions that mention it, in name order; `None` if anything else does. A bottom-up analysis may read
    /// this and their bodies, as from now on an edit to one of them unsettles all that mention this symbol.
    pub(crate) fn users(self, db: &dyn Db) -> Option<Vec<SymbolId>> {
        db.store().inputs.symbol(self.id(db)).are_users_read.store(true, Ordering::Relaxed);
        let mentions = self.mentions(db);
        (!mentions.is_outside_functions).then_some(mentions.functions)
    }

    /// Whether it seems to be handed any address that leads to code.
    pub(crate) fn is_supplied(self, db: &dyn Db) -> bool {
        self.watch_supplies(db);
        !self.node(db).supplies.is_empty()
    }

    /// Whether the call graph leads from it to an address that it is handed.
    pub(crate) fn is_supplied_with(self, db: &dyn Db, address: SymbolId) -> bool {
        self.watch_supplies(db);
        self.node(db).supplies.binary_search(&address).is_ok()
    }

    /// A key that stands for its module, or for all modules if they are linked.
    pub(crate) fn program(self, db: &dyn Db) -> Self {
        let module = if is_linked(db) { ModuleId(0) } else { self.module(db) };
        Self::of(db, state(db).module(module).non_symbol_node)
    }

    /// Those that have an item. This has no signal, so its reader runs again after every edit.
    pub(crate) fn symbols_of_program(self, db: &dyn Db) -> impl Iterator<Item = SymbolId> {
        db.report_untracked_read();
        let (state, module) = (state(db), self.module(db));
        (0..state.symbol_limit() as u32).map(SymbolId).filter(move |&symbol| {
            let node = state.node(symbol);
            node.item.is_some() && (state.is_linked || node.module == module)
        })
    }

    /// Its name in all modules, if they are linked.
    pub(crate) fn link_name(self, db: &dyn Db) -> Option<LinkName> {
        let make = |name: &SmolStr| {
            let is_watched = Arc::default();
            let key = LinkName::builder(name.clone(), Arc::clone(&is_watched))
                .durability(Durability::NEVER_CHANGE)
                .watch_exporters_durability(Durability::LOW)
                .new(db);
            (key, is_watched)
        };
        let names = &db.store().inputs.link_names;
        is_linked(db).then(|| get_or_make(names, self.node(db).name.clone(), make).0)
    }
}

impl LinkName {
    /// The symbols that other modules may link to, in the order of their modules' names.
    pub(crate) fn exporters(self, db: &dyn Db) -> Vec<SymbolId> {
        let state = self.watch(db);
        let mut found: Vec<SymbolId> = state.exporters(self.name(db)).collect();
        state.sort_by_name(&mut found);
        found
    }

    /// The one definition to which the call graph leads from the name's declarations.
    pub(crate) fn sole_definition(self, db: &dyn Db) -> Option<SymbolId> {
        self.watch(db).sole_definition(self.name(db))
    }

    fn watch(self, db: &dyn Db) -> &State {
        db.store().inputs.settings().watch_linked(db);
        self.watch_exporters(db);
        self.is_watched(db).store(true, Ordering::Relaxed);
        state(db)
    }
}

impl Entry {
    /// Made on first use, whether or not anything defines `key`, since an edit may.
    pub(crate) fn of(db: &dyn Db, module: ModuleId, key: Key) -> Self {
        let inputs = &db.store().inputs;
        get_or_make(&inputs.entries[module.0 as usize], key, |key| {
            if !state(db).module(module).index.has(key) {
                inputs.new_loose_keys.fetch_add(1, Ordering::Relaxed);
            }
            // Nearly every edit to a source file moves some line.
            let durability =
                if *key == Key::DebugInfo { Durability::LOW } else { Durability::HIGH };
            Self::builder(module, key.clone())
                .durability(Durability::NEVER_CHANGE)
                .watch_text_durability(durability)
                .new(db)
        })
    }

    pub(crate) fn is_defined(self, db: &dyn Db) -> bool {
        self.watch(db).index.has(self.key(db))
    }

    /// The text of its definition, unless it has several.
    pub(crate) fn unique_text(self, db: &dyn Db) -> Option<&str> {
        self.watch(db).unique_text(self.key(db))
    }

    /// In the order of the text.
    pub(crate) fn definitions(self, db: &dyn Db) -> Vec<&Item> {
        self.watch(db).definitions(self.key(db))
    }

    fn watch(self, db: &dyn Db) -> &ModuleData {
        self.watch_text(db);
        state(db).module(self.module(db))
    }
}
