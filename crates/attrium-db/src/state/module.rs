//! One module: its text, and the names in it.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use attrium_ir::SymbolId;
use attrium_syntax::ItemKind;
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::imports::Imports;
use crate::text::{Document, Index, Item, ItemId, ItemName, Key};

/// A slot for a module. That of a removed module is reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ModuleId(pub(crate) u32);

/// A function's name in 128 bits. Unlike a [`SymbolId`], it keeps its meaning when the name is forgotten.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NameHash([u64; 2]);

impl NameHash {
    pub(super) fn of(name: &str) -> Self {
        Self([0u8, 1].map(|half| {
            let mut hasher = DefaultHasher::new();
            (half, name).hash(&mut hasher);
            hasher.finish()
        }))
    }
}

#[derive(Clone)]
pub struct ModuleData {
    pub name: String,
    /// Unique in the process, and rising; `None` in a free slot.
    pub serial: Option<u64>,
    pub document: Document,
    pub index: Index,
    /// By canonical name, the `declare` that says what is assumed of a function.
    pub assumptions: BTreeMap<SmolStr, String>,
    /// `None` until a function is first imported, so that other modules count no mentions.
    pub(crate) imports: Option<Box<Imports>>,
    /// Rises with each edit that may change the diagnostics of an item that it did not touch.
    pub(crate) names_version: u64,
    /// The same, for a metadata node that mentions nothing but other nodes.
    pub(crate) metadata_version: u64,
    /// Whether any item defines `@""`.
    pub(super) has_empty_names: bool,
    pub(super) symbols: FxHashMap<SmolStr, SymbolId>,
    /// The symbols that are, or have been, functions.
    pub(super) functions: FxHashMap<NameHash, SymbolId>,
    /// The functions that the latest sweep took. Their names are kept for error messages.
    pub(super) swept_functions: FxHashMap<NameHash, SmolStr>,
    /// The items that may mention symbols but define none: metadata, mostly.
    pub(super) non_symbol_users: BTreeSet<ItemId>,
    /// Stands for those items in the call graph.
    pub(crate) non_symbol_node: SymbolId,
}

impl ModuleData {
    pub(super) fn new(non_symbol_node: SymbolId) -> Self {
        Self {
            name: String::new(),
            serial: None,
            document: Document::default(),
            index: Index::default(),
            assumptions: BTreeMap::new(),
            imports: None,
            names_version: 0,
            metadata_version: 0,
            has_empty_names: false,
            symbols: FxHashMap::default(),
            functions: FxHashMap::default(),
            swept_functions: FxHashMap::default(),
            non_symbol_users: BTreeSet::new(),
            non_symbol_node,
        }
    }

    /// The id of a canonical name that the text mentions, or has since the latest sweep.
    pub fn symbol(&self, name: &str) -> Option<SymbolId> {
        self.symbols.get(name).copied()
    }

    /// The same, for a name that a function has or had.
    pub fn function(&self, name: NameHash) -> Option<SymbolId> {
        self.functions.get(&name).copied()
    }

    /// Every symbol that has an id, in no particular order.
    pub(crate) fn symbols(&self) -> impl Iterator<Item = SymbolId> {
        self.symbols.values().copied()
    }

    pub(crate) fn key(&self, name: &ItemName) -> Option<Key> {
        Some(match name {
            ItemName::Global(name) => Key::Symbol(self.symbol(name)?),
            ItemName::Type(name) => Key::Type(name.clone()),
            ItemName::Comdat(name) => Key::Comdat(name.clone()),
            &ItemName::AttributeGroup(number) => Key::AttributeGroup(number),
            &ItemName::Metadata(number) => Key::Metadata(number),
        })
    }

    pub(crate) fn defines(&self, name: &ItemName) -> bool {
        self.key(name).is_some_and(|key| self.index.has(&key))
    }

    pub(crate) fn imports_mut(&mut self) -> &mut Imports {
        self.imports.get_or_insert_with(|| Box::new(Imports::new(&self.document)))
    }

    /// Keeps the counts of mentions, and forgets that an item was imported once it is gone.
    pub(super) fn recount(&mut self, removed: &[Item], added: &[ItemId]) {
        let Some(mut imports) = self.imports.take() else { return };
        added.iter().for_each(|&id| imports.count(self.document.item(id)));
        removed.iter().for_each(|item| imports.discount(item));
        for name in removed.iter().filter_map(ItemName::defined_by) {
            if !self.defines(&name) {
                imports.remove(&name);
            }
        }
        self.imports = Some(imports);
    }

    /// The text of the one item that defines `key`.
    pub(crate) fn unique_text(&self, key: &Key) -> Option<&str> {
        Some(self.document.item(self.index.unique(key)?).text())
    }

    /// The items that define `key`, in the order of the text.
    pub fn definitions(&self, key: &Key) -> Vec<&Item> {
        let mut items: Vec<ItemId> = self.index.all(key).collect();
        items.sort_unstable_by_key(|&item| self.document.start_of(item));
        items.into_iter().map(|item| self.document.item(item)).collect()
    }

    /// Counts the coming or going of an item. For a symbol, only whether it exists matters to others.
    pub(super) fn note_changed(&mut self, kind: ItemKind) {
        self.names_version += u64::from(!kind.is_symbol());
        self.metadata_version +=
            u64::from(matches!(kind, ItemKind::Metadata | ItemKind::DataLayout | ItemKind::Triple));
    }
}
