//! Frees the symbols that no text has any more.

use attrium_ir::SymbolId;
use rustc_hash::FxHashMap;

use super::data::State;

/// So much text takes about as long to analyse, and as much memory, as one symbol.
const BYTES_PER_SYMBOL: usize = 1024;

impl State {
    pub(crate) fn unused_count(&self) -> usize {
        self.unused.len()
    }

    /// The size of what is in use, in symbols.
    pub(crate) fn live_size(&self) -> usize {
        self.nodes.len() - self.free_nodes.len() - self.unused.len()
            + self.text_bytes / BYTES_PER_SYMBOL
    }

    /// Lets other names have the unused symbols' ids. Nothing outside the state may still hold one.
    pub(crate) fn sweep(&mut self) {
        self.modules.iter_mut().for_each(|data| data.swept_functions = FxHashMap::default());
        for symbol in std::mem::take(&mut self.unused) {
            let node = &mut self.nodes[symbol.0 as usize];
            let (name, data) =
                (std::mem::take(&mut node.name), &mut self.modules[node.module.0 as usize]);
            (node.mentioned_by, node.predecessors) = Default::default();
            data.symbols.remove(&name);
            if let Some(hash) = node.name_hash.take() {
                data.functions.remove(&hash);
                data.swept_functions.extend(data.serial.map(|_| (hash, name)));
            }
            self.free_nodes.push(symbol);
        }
        for data in &mut self.modules {
            data.symbols.shrink_to_fit();
            data.functions.shrink_to_fit();
        }

        self.free_nodes.sort_unstable();
        while self.free_nodes.pop_if(|last| last.0 as usize + 1 == self.nodes.len()).is_some() {
            self.nodes.pop();
        }
        self.free_nodes.reverse();
        self.free_nodes.shrink_to_fit();
        self.nodes.shrink_to_fit();
        self.external_names.shrink_to_fit();
        self.cycles.take();
    }

    /// Notes whether `symbol`, whose text or mentions have changed, is still in use.
    pub(super) fn note_use(&mut self, symbol: SymbolId) {
        if self.node(symbol).is_unused() && symbol != self.module_of(symbol).non_symbol_node {
            self.unused.insert(symbol);
        } else if !self.unused.is_empty() {
            self.unused.remove(&symbol);
        }
    }
}
