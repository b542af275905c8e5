//! Everything that edits maintain: text, names and the call graph, as plain data.
//!
//! Salsa's inputs hold none of it. They are signals, made when a query first reads something and
//! fired when an edit changes it, so text that nobody reads costs an index entry and no more.

mod apply;
mod components;
mod cut;
mod document;
mod graph;
mod index;
mod item;
mod namesakes;
mod resplit;
mod scan;
mod unsettle;

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock, RwLock};

use attrium_ir::SymbolId;
use attrium_syntax::ItemKind;
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

pub(crate) use apply::{Changes, Signal};
pub(crate) use components::strongly_connected;
pub(crate) use document::{Chunk, Document, ItemId};
pub(crate) use index::{Index, Key};
pub(crate) use item::Item;
pub(crate) use resplit::Replacement;
pub(crate) use scan::Scan;

use crate::queries::{Entry, Settled, Symbol};

/// A slot for a module. A removed module's slot is reused with its symbols, because salsa never
/// frees an input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct ModuleId(pub u32);

#[derive(Default)]
pub(crate) struct State {
    pub modules: Vec<ModuleData>,
    /// The symbols of all modules, indexed by [`SymbolId`].
    pub nodes: Vec<Node>,
    pub is_linked: bool,
    pub is_as_written: bool,
    /// The symbols that each name has in all modules. Empty unless they are linked.
    namesakes: FxHashMap<SmolStr, namesakes::Namesakes>,
    /// Counts the changes that unsettled every symbol at once.
    pub epoch: u64,
}

pub(crate) struct ModuleData {
    pub name: String,
    /// Unique in the process, and rising; `None` in a free slot.
    pub serial: Option<u64>,
    pub document: Document,
    pub index: Index,
    /// Rises with each edit that may change the diagnostics of an item that it did not touch.
    pub names_version: u64,
    /// The same, for a metadata node that mentions nothing but other nodes.
    pub metadata_version: u64,
    symbols: FxHashMap<SmolStr, SymbolId>,
    /// Stands in the call graph for the items that mention symbols but define none: metadata, mostly.
    pub bystander: SymbolId,
    bystander_items: BTreeSet<ItemId>,
    pub entries: RwLock<FxHashMap<Key, Entry>>,
}

/// A global name in one module, defined or not, and its place in the call graph.
pub(crate) struct Node {
    /// Canonical, without the sigil.
    pub name: SmolStr,
    pub module: ModuleId,
    /// Its one declaration or definition.
    pub item: Option<ItemId>,
    pub scan: Scan,
    /// Counts the changes to its text.
    pub version: u32,
    pub mentioned_by: Vec<SymbolId>,
    /// Every symbol through which an analysis of this one may reach a summary. Sorted.
    pub successors: Vec<SymbolId>,
    pub predecessors: Vec<SymbolId>,
    /// Its strongly connected component, if that holds an edge. Ordered by name, so that the order
    /// does not depend on the history of edits.
    pub cycle: Option<Arc<[SymbolId]>>,
    pub input: OnceLock<Symbol>,
    pub settled: Settled,
}

impl State {
    pub fn module(&self, module: ModuleId) -> &ModuleData {
        &self.modules[module.0 as usize]
    }

    pub fn node(&self, symbol: SymbolId) -> &Node {
        &self.nodes[symbol.0 as usize]
    }

    fn node_mut(&mut self, symbol: SymbolId) -> &mut Node {
        &mut self.nodes[symbol.0 as usize]
    }

    pub fn module_of(&self, symbol: SymbolId) -> &ModuleData {
        self.module(self.node(symbol).module)
    }

    /// The one item that declares or defines `symbol`. Reading it records no dependency.
    pub fn item_of(&self, symbol: SymbolId) -> Option<&Item> {
        Some(self.module_of(symbol).document.item(self.node(symbol).item?))
    }

    /// Sorts `symbols` in a way that a fresh database with the same modules would too.
    pub fn sort_by_name(&self, symbols: &mut [SymbolId]) {
        symbols.sort_unstable_by_key(|&symbol| {
            let module = self.module_of(symbol);
            (&self.node(symbol).name, &module.name, module.serial)
        });
    }

    /// Finds a slot for an empty module.
    pub fn add_module(&mut self, name: String, serial: u64) -> ModuleId {
        // A slot that had the same name most likely knows the same symbols.
        let free = (0..self.modules.len()).filter(|&slot| self.modules[slot].serial.is_none());
        if let Some(slot) = free.min_by_key(|&slot| self.modules[slot].name != name) {
            self.modules[slot].name = name;
            self.modules[slot].serial = Some(serial);
            return ModuleId(slot as u32);
        }
        let module = ModuleId(self.modules.len() as u32);
        let bystander = self.add_node(module, SmolStr::default());
        self.modules.push(ModuleData {
            name,
            serial: Some(serial),
            document: Document::default(),
            index: Index::default(),
            names_version: 0,
            metadata_version: 0,
            symbols: FxHashMap::default(),
            bystander,
            bystander_items: BTreeSet::new(),
            entries: RwLock::default(),
        });
        module
    }

    /// Frees the slot of a module that has been emptied.
    pub fn free_module(&mut self, module: ModuleId) {
        let data = &mut self.modules[module.0 as usize];
        (data.serial, data.document, data.index) = Default::default();
    }

    fn intern(&mut self, module: ModuleId, name: &str) -> SymbolId {
        if let Some(symbol) = self.module(module).symbol(name) {
            return symbol;
        }
        let name = SmolStr::new(name);
        let symbol = self.add_node(module, name.clone());
        if self.is_linked {
            self.namesakes.entry(name.clone()).or_default().all.push(symbol);
        }
        self.modules[module.0 as usize].symbols.insert(name, symbol);
        symbol
    }

    fn add_node(&mut self, module: ModuleId, name: SmolStr) -> SymbolId {
        self.nodes.push(Node {
            name,
            module,
            item: None,
            scan: Scan::default(),
            version: 0,
            mentioned_by: Vec::new(),
            successors: Vec::new(),
            predecessors: Vec::new(),
            cycle: None,
            input: OnceLock::new(),
            settled: Settled::default(),
        });
        SymbolId(self.nodes.len() as u32 - 1)
    }
}

impl ModuleData {
    /// The id of a canonical name that the text mentions, or once did.
    pub fn symbol(&self, name: &str) -> Option<SymbolId> {
        self.symbols.get(name).copied()
    }

    /// The text of the one item that defines `key`.
    pub fn unique_text(&self, key: &Key) -> Option<&str> {
        Some(self.document.item(self.index.unique(key)?).text())
    }

    /// Counts the coming or going of an item. For a symbol, only whether it exists matters to others.
    fn note_changed(&mut self, kind: ItemKind) {
        self.names_version += u64::from(!kind.is_symbol());
        self.metadata_version +=
            u64::from(matches!(kind, ItemKind::Metadata | ItemKind::DataLayout | ItemKind::Triple));
    }

    /// Every symbol that has an id, in no particular order.
    pub fn symbols(&self) -> impl Iterator<Item = SymbolId> {
        self.symbols.values().copied()
    }

    /// The items that define `key`, in the order of the text.
    pub fn definitions(&self, key: &Key) -> Vec<&Item> {
        let mut items: Vec<ItemId> = self.index.all(key).collect();
        items.sort_unstable_by_key(|&item| self.document.start_of(item));
        items.into_iter().map(|item| self.document.item(item)).collect()
    }
}

impl Node {
    pub fn has_body(&self) -> bool {
        self.item.is_some() && self.scan.kind == Some(ItemKind::Define)
    }
}
