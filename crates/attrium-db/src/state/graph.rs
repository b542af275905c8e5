//! The call graph. It holds every edge along which an analysis may read a summary, and may hold more.

use attrium_ir::SymbolId;
use attrium_syntax::ItemKind;

use super::changes::Changes;
use super::cycles::EdgeChange;
use super::data::State;
use super::scan::sorted_set;

/// The members of `a` that the sorted `b` lacks.
pub(super) fn difference(a: &[SymbolId], b: &[SymbolId]) -> impl Iterator<Item = SymbolId> {
    a.iter().copied().filter(|symbol| b.binary_search(symbol).is_err())
}

impl State {
    /// Whether the analysis of `symbol` may resolve calls through the addresses that it mentions.
    pub(crate) fn follows_addresses(&self, symbol: SymbolId) -> bool {
        let scan = &self.node(symbol).scan;
        scan.calls_indirectly
            || scan.has_callees_metadata
            || scan.called.iter().any(|&callee| self.node(callee).scan.is_broker)
    }

    fn successors(&self, symbol: SymbolId) -> Vec<SymbolId> {
        let node = self.node(symbol);
        let non_symbol_node = self.module(node.module).non_symbol_node;
        if symbol == non_symbol_node {
            return node.scan.mentioned();
        }
        match node.item.and(node.scan.kind) {
            Some(ItemKind::Define) if self.follows_addresses(symbol) => {
                let mut successors = node.scan.mentioned();
                successors.extend(node.scan.has_callees_metadata.then_some(non_symbol_node));
                successors.extend(&node.supplies);
                sorted_set(successors)
            }
            Some(ItemKind::Define) => node.scan.called.clone(),
            Some(ItemKind::Declare) => Vec::from_iter(self.sole_definition(&node.name)),
            Some(ItemKind::Global) if !node.scan.is_mutable => node.scan.mentioned(),
            Some(ItemKind::Global) => node.supplies.clone(),
            _ => Vec::new(),
        }
    }

    /// Recomputes the edges that leave `symbols`, and then any cycle that they have changed.
    pub(super) fn update_edges(&mut self, symbols: &[SymbolId], changes: &mut Changes) {
        let mut edits = Vec::new();
        for &source in symbols {
            let (new, old) = (self.successors(source), &self.node(source).successors);
            if new == *old {
                continue;
            }
            let (added, removed): (Vec<_>, Vec<_>) =
                (difference(&new, old).collect(), difference(old, &new).collect());
            added.iter().for_each(|&target| _ = self.node_mut(target).predecessors.insert(source));
            removed
                .iter()
                .for_each(|&target| _ = self.node_mut(target).predecessors.remove(&source));
            self.node_mut(source).successors = new;
            edits.push(EdgeChange { source, added, removed });
        }
        if !edits.is_empty() {
            self.update_cycles(&edits, changes);
        }
    }
}
