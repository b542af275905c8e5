//! Which modules have a symbol of the same name, while modules are linked.

use attrium_ir::SymbolId;
use attrium_syntax::ItemKind;

use super::{Changes, Signal, State};

/// The symbols of one name, one for each module that mentions it.
#[derive(Default)]
pub(super) struct Namesakes {
    pub all: Vec<SymbolId>,
    /// Those that [may be exported](super::Scan::may_export). They are listed apart because a
    /// thousand modules may all declare `malloc`, or all have a private `.str`.
    exporters: Vec<SymbolId>,
}

impl State {
    /// The symbols of the same name that another linked module may define for this one to use.
    pub fn exporters(&self, symbol: SymbolId) -> impl Iterator<Item = SymbolId> {
        let namesakes = self.namesakes.get(&self.node(symbol).name);
        let exporters = namesakes.into_iter().flat_map(|namesakes| &namesakes.exporters);
        exporters.copied().filter(move |&other| other != symbol)
    }

    /// The function declarations of the same name in the linked modules.
    pub(super) fn importers(&self, symbol: SymbolId) -> impl Iterator<Item = SymbolId> {
        let namesakes = self.namesakes.get(&self.node(symbol).name);
        let all = namesakes.into_iter().flat_map(|namesakes| &namesakes.all).copied();
        all.filter(|&other| {
            matches!(self.node(other).scan.kind, Some(ItemKind::Declare | ItemKind::Global))
        })
    }

    /// Notes that `symbol` has started or stopped being an exporter.
    pub(super) fn update_exporter(&mut self, symbol: SymbolId, changes: &mut Changes) {
        let node = &self.nodes[symbol.0 as usize];
        let Some(namesakes) = self.namesakes.get_mut(&node.name) else { return };
        namesakes.exporters.retain(|&other| other != symbol);
        namesakes.exporters.extend(node.scan.may_export.then_some(symbol));
        for &other in &self.namesakes[&node.name].all {
            changes.signal(self, other, Signal::Exporters);
        }
    }

    pub fn set_linked(&mut self, is_linked: bool) -> Changes {
        let mut changes = Changes::default();
        self.is_linked = is_linked;
        self.namesakes.clear();
        let symbols: Vec<SymbolId> = (0..self.nodes.len() as u32).map(SymbolId).collect();
        for &symbol in &symbols {
            if is_linked && symbol != self.module_of(symbol).bystander {
                let node = &self.nodes[symbol.0 as usize];
                let namesakes = self.namesakes.entry(node.name.clone()).or_default();
                namesakes.all.push(symbol);
                namesakes.exporters.extend(node.scan.may_export.then_some(symbol));
            }
            changes.signal(self, symbol, Signal::Exporters);
        }
        self.update_edges(&symbols, &mut changes);
        self.unsettle_all(&mut changes);
        changes
    }
}
