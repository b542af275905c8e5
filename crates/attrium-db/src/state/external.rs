//! The symbols that one name has in all linked modules.

use std::collections::BTreeSet;

use attrium_ir::SymbolId;
use attrium_syntax::ItemKind;

use super::scan::Scan;

/// A thousand modules may all declare `malloc` or all define one inline function, so no update reads a
/// whole set.
#[derive(Clone, Default)]
pub(super) struct ExternalName {
    /// The function declarations and globals, whose facts may depend on the exporters.
    pub importers: BTreeSet<SymbolId>,
    /// Those that [may be exported](Scan::may_export).
    pub exporters: BTreeSet<SymbolId>,
    /// The exporters that are not [weak](Scan::is_weak).
    strong: BTreeSet<SymbolId>,
}

impl ExternalName {
    pub fn update(&mut self, symbol: SymbolId, scan: &Scan) {
        for (set, is_member) in [
            (&mut self.importers, matches!(scan.kind, Some(ItemKind::Declare | ItemKind::Global))),
            (&mut self.exporters, scan.may_export),
            (&mut self.strong, scan.may_export && !scan.is_weak),
        ] {
            _ = if is_member { set.insert(symbol) } else { set.remove(&symbol) };
        }
    }

    /// The only definition from which a declaration may take facts: the one strong one, or else the only one.
    pub fn sole_definition(&self) -> Option<SymbolId> {
        let candidates = if self.strong.is_empty() { &self.exporters } else { &self.strong };
        candidates.first().copied().filter(|_| candidates.len() == 1)
    }

    pub fn is_empty(&self) -> bool {
        self.importers.is_empty() && self.exporters.is_empty()
    }
}
