//! The call graph's edges from a private variable or a local function to the addresses that it is handed.

use attrium_ir::SymbolId;
use attrium_syntax::ItemKind;

use super::changes::{Changes, Signal};
use super::data::State;
use super::scan::{Scan, sorted_set};

impl Scan {
    /// Whether calls may be resolved through the addresses that it is handed.
    fn is_holder(&self) -> bool {
        self.is_local && (self.is_mutable || self.calls_indirectly)
    }

    /// It is a function, an alias, or a constant that may hold an address.
    fn leads_to_code(&self) -> bool {
        match self.kind {
            Some(ItemKind::Global) => !self.is_mutable && !self.addressed.is_empty(),
            kind => kind.is_some(),
        }
    }
}

impl State {
    /// Adds to `holders` the symbols whose supplies may differ now that the scan of `symbol` is no longer `old`.
    pub(super) fn note_supplier(&self, symbol: SymbolId, old: &Scan, holders: &mut Vec<SymbolId>) {
        let node = self.node(symbol);
        holders.push(symbol);
        if old.handed != node.scan.handed {
            holders.extend(old.handed.iter().chain(&node.scan.handed).flat_map(|&(a, b)| [a, b]));
        }
        if old.leads_to_code() != node.scan.leads_to_code() {
            for &user in &node.mentioned_by {
                holders.push(user);
                let handed = self.node(user).scan.handed.iter().filter(|it| it.1 == symbol);
                holders.extend(handed.map(|&(holder, _)| holder));
            }
        }
    }

    pub(super) fn update_supplies(&mut self, mut holders: Vec<SymbolId>, changes: &mut Changes) {
        holders.retain(|&it| self.node(it).scan.is_holder() || !self.node(it).supplies.is_empty());
        for holder in sorted_set(holders) {
            let (node, supplies) = (self.node(holder), self.supplies(holder));
            if supplies != node.supplies {
                changes.signals.push((holder, Signal::Supplies));
                changes.affected.push(holder);
                changes.affected.extend(node.mentioned_by.iter().filter(|_| node.scan.is_mutable));
                self.node_mut(holder).supplies = supplies;
            }
        }
    }

    fn supplies(&self, holder: SymbolId) -> Vec<SymbolId> {
        let node = self.node(holder);
        // Once a variable's own address is handed on, its stores are out of sight.
        let hands_it_on = |&user| self.node(user).scan.handed.iter().any(|it| it.1 == holder);
        if !node.scan.is_holder()
            || node.scan.is_mutable && node.mentioned_by.iter().any(hands_it_on)
        {
            return Vec::new();
        }
        let from_users = node.mentioned_by.iter().flat_map(|&user| {
            let handed = &self.node(user).scan.handed;
            let own = handed[handed.partition_point(|it| it.0 < holder)..].iter();
            own.take_while(|it| it.0 == holder).map(|it| it.1)
        });
        let first = node.scan.addressed.iter().copied().filter(|_| node.scan.is_mutable);
        sorted_set(
            from_users.chain(first).filter(|&it| self.node(it).scan.leads_to_code()).collect(),
        )
    }
}
