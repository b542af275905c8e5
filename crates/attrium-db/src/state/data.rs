//! The tables of modules and symbols.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use attrium_ir::SymbolId;
use attrium_syntax::ItemKind;
use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;

use super::changes::{Changes, Signal};
use super::external::ExternalName;
use super::module::{ModuleData, ModuleId, NameHash};
use super::node::Node;
use crate::text::{Item, ItemId, Key};

/// For each symbol, its strongly connected component if that holds an edge. Members are ordered by name,
/// so that the order does not depend on the history of edits.
pub(super) type CycleTable = Vec<Option<Arc<[SymbolId]>>>;

#[derive(Default)]
pub struct State {
    pub is_linked: bool,
    pub is_as_written: bool,
    pub trusts_odr: bool,
    pub ignores_tbaa: bool,
    pub(super) modules: Vec<ModuleData>,
    pub(super) free_modules: Vec<ModuleId>,
    /// The length of all modules together.
    pub(super) text_bytes: usize,
    pub(crate) edit_count: u64,
    /// The symbols of all modules, indexed by [`SymbolId`].
    pub(super) nodes: Vec<Node>,
    /// The symbols that no text has any more, which the next sweep frees.
    pub(super) unused: FxHashSet<SymbolId>,
    /// The ids that sweeps have freed, the lowest last.
    pub(super) free_nodes: Vec<SymbolId>,
    /// Empty unless the modules are linked.
    pub(super) external_names: FxHashMap<SmolStr, ExternalName>,
    /// Built when it is first read, and then kept up to date while that is cheaper than building it again.
    pub(super) cycles: OnceLock<CycleTable>,
    pub(super) are_cycles_read: AtomicBool,
    /// How many nodes the updates to `cycles` have visited since it was last read.
    pub(super) unread_cycle_work: usize,
}

impl Clone for State {
    fn clone(&self) -> Self {
        Self {
            modules: self.modules.clone(),
            free_modules: self.free_modules.clone(),
            nodes: self.nodes.clone(),
            unused: self.unused.clone(),
            free_nodes: self.free_nodes.clone(),
            external_names: self.external_names.clone(),
            cycles: OnceLock::new(),
            are_cycles_read: AtomicBool::new(false),
            ..*self
        }
    }
}

impl State {
    /// The modules that have not been removed, in no particular order.
    pub fn modules(&self) -> impl Iterator<Item = ModuleId> {
        (0..self.modules.len() as u32).map(ModuleId).filter(|&id| self.module(id).serial.is_some())
    }

    pub fn module_count(&self) -> usize {
        self.modules.len() - self.free_modules.len()
    }

    pub fn module(&self, module: ModuleId) -> &ModuleData {
        &self.modules[module.0 as usize]
    }

    /// The module in a slot, if that is still the one with this serial number.
    pub fn module_with_serial(&self, module: ModuleId, serial: u64) -> Option<&ModuleData> {
        self.modules.get(module.0 as usize).filter(|data| data.serial == Some(serial))
    }

    pub fn module_of(&self, symbol: SymbolId) -> &ModuleData {
        self.module(self.node(symbol).module)
    }

    pub fn node(&self, symbol: SymbolId) -> &Node {
        &self.nodes[symbol.0 as usize]
    }

    pub fn has_assumptions(&self) -> bool {
        self.modules.iter().any(|data| !data.assumptions.is_empty())
    }

    /// An assumption counts as a part of its symbol's text.
    pub(crate) fn set_assumption(
        &mut self,
        module: ModuleId,
        name: &str,
        text: Option<String>,
    ) -> Changes {
        let data = self.module_mut(module);
        match text {
            Some(text) => data.assumptions.insert(name.into(), text),
            None => data.assumptions.remove(name),
        };
        let affected = Vec::from_iter(data.symbol(name));
        let signals = affected.iter().map(|&symbol| (symbol, Signal::Text)).collect();
        Changes { signals, affected, ..Changes::default() }
    }

    /// The symbol's `define` or `declare`; the first, if it has several.
    pub fn function_item(&self, symbol: SymbolId) -> Option<ItemId> {
        let data = self.module_of(symbol);
        let is_function = |&id: &ItemId| data.document.item(id).kind != ItemKind::Global;
        match self.node(symbol).item {
            Some(only) => Some(only).filter(is_function),
            None => data
                .index
                .all(&Key::Symbol(symbol))
                .filter(is_function)
                .min_by_key(|&id| data.document.start_of(id)),
        }
    }

    /// The one item that declares or defines `symbol`.
    pub fn item_of(&self, symbol: SymbolId) -> Option<&Item> {
        Some(self.module_of(symbol).document.item(self.node(symbol).item?))
    }

    /// The name behind a hash, unless it went before the last two sweeps.
    pub fn function_name(&self, module: ModuleId, name: NameHash) -> Option<&str> {
        let data = self.module(module);
        let current = data.function(name).map(|symbol| &self.node(symbol).name);
        current.or_else(|| data.swept_functions.get(&name)).map(SmolStr::as_str)
    }

    /// One more than the highest id.
    pub(crate) fn symbol_limit(&self) -> usize {
        self.nodes.len()
    }

    pub(crate) fn module_limit(&self) -> usize {
        self.modules.len()
    }

    /// Sorts `symbols` in a way that a fresh database with the same modules would too.
    pub fn sort_by_name(&self, symbols: &mut [SymbolId]) {
        symbols.sort_unstable_by_key(|&symbol| {
            let module = self.module_of(symbol);
            (&self.node(symbol).name, &module.name, module.serial)
        });
    }

    /// Finds a slot for an empty module.
    pub(crate) fn add_module(&mut self, name: String) -> ModuleId {
        static NEXT_SERIAL: AtomicU64 = AtomicU64::new(0);
        let module = self.free_modules.pop().unwrap_or_else(|| {
            let module = ModuleId(self.modules.len() as u32);
            let non_symbol_node = self.add_node(module, SmolStr::default());
            self.modules.push(ModuleData::new(non_symbol_node));
            module
        });
        let data = self.module_mut(module);
        (data.name, data.serial) = (name, Some(NEXT_SERIAL.fetch_add(1, Ordering::Relaxed)));
        module
    }

    /// Frees the slot of a module that has been emptied. Its symbols stay until the next sweep.
    pub(crate) fn free_module(&mut self, module: ModuleId) {
        let data = self.module_mut(module);
        (data.serial, data.document, data.index, data.swept_functions) = Default::default();
        (data.assumptions, data.imports) = Default::default();
        self.free_modules.push(module);
    }

    pub(crate) fn module_mut(&mut self, module: ModuleId) -> &mut ModuleData {
        &mut self.modules[module.0 as usize]
    }

    pub(super) fn node_mut(&mut self, symbol: SymbolId) -> &mut Node {
        &mut self.nodes[symbol.0 as usize]
    }

    pub(super) fn intern(&mut self, module: ModuleId, name: &str) -> SymbolId {
        if let Some(symbol) = self.module(module).symbol(name) {
            return symbol;
        }
        let name = SmolStr::new(name);
        let symbol = self.add_node(module, name.clone());
        self.module_mut(module).symbols.insert(name, symbol);
        symbol
    }

    pub(super) fn intern_function(&mut self, module: ModuleId, name: &str) -> SymbolId {
        let symbol = self.intern(module, name);
        if self.node(symbol).name_hash.is_none() {
            let hash = NameHash::of(name);
            self.node_mut(symbol).name_hash = Some(hash);
            self.module_mut(module).functions.insert(hash, symbol);
        }
        symbol
    }

    fn add_node(&mut self, module: ModuleId, name: SmolStr) -> SymbolId {
        let node = Node::new(module, name);
        let Some(symbol) = self.free_nodes.pop() else {
            self.nodes.push(node);
            return SymbolId(self.nodes.len() as u32 - 1);
        };
        *self.node_mut(symbol) = node;
        symbol
    }
}
