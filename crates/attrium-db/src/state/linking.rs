//! Which modules import and export each name, while modules are linked.

use attrium_ir::SymbolId;

use super::changes::Changes;
use super::data::State;
use super::scan::Scan;

impl State {
    /// The symbols called `name` that other modules may link to, in no particular order.
    pub(crate) fn exporters(&self, name: &str) -> impl Iterator<Item = SymbolId> + use<'_> {
        self.external_names.get(name).into_iter().flat_map(|name| &name.exporters).copied()
    }

    /// The symbols called `name` whose facts may depend on its exporters, in no particular order.
    pub(crate) fn importers(&self, name: &str) -> impl Iterator<Item = SymbolId> + use<'_> {
        self.external_names.get(name).into_iter().flat_map(|name| &name.importers).copied()
    }

    /// The one definition to which the call graph leads from the declarations of `name`.
    pub(crate) fn sole_definition(&self, name: &str) -> Option<SymbolId> {
        self.external_names.get(name)?.sole_definition()
    }

    pub(crate) fn set_linked(&mut self, is_linked: bool) -> Changes {
        self.is_linked = is_linked;
        self.external_names = Default::default();
        let symbols: Vec<SymbolId> = (0..self.nodes.len() as u32).map(SymbolId).collect();
        symbols.iter().for_each(|&symbol| self.update_external_name(symbol));
        let mut changes = Changes::default();
        self.update_edges(&symbols, &mut changes);
        changes
    }

    /// Takes note of a symbol whose scan was `old` before an edit.
    pub(super) fn relink(&mut self, symbol: SymbolId, old: &Scan, changes: &mut Changes) {
        let before = self.sole_definition(&self.node(symbol).name);
        self.update_external_name(symbol);
        let node = self.node(symbol);
        if old.may_export || node.scan.may_export {
            changes.exporters.push(symbol);
        }
        if before != self.sole_definition(&node.name) {
            changes.affected.extend(self.importers(&node.name));
        }
    }

    fn update_external_name(&mut self, symbol: SymbolId) {
        if !self.is_linked || symbol == self.module_of(symbol).non_symbol_node {
            return;
        }
        let node = &self.nodes[symbol.0 as usize];
        let name = self.external_names.entry(node.name.clone()).or_default();
        name.update(symbol, &node.scan);
        if name.is_empty() {
            self.external_names.remove(&node.name);
        }
    }
}
