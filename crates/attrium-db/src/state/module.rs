//! One module: its text, and the names in it.

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use attrium_ir::SymbolId;
use attrium_syntax::ItemKind;
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use crate::text::{Document, Index, Item, ItemId, Key};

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

pub struct ModuleData {
    pub name: String,
    /// Unique in the process, and rising; `None` in a free slot.
    pub serial: Option<u64>,
    pub document: Document,
    pub index: Index,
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
