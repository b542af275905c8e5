//! The call graph. It holds every edge along which an analysis may read a summary, and may hold more.

use std::sync::Arc;

use attrium_ir::SymbolId;
use attrium_syntax::ItemKind;
use rustc_hash::FxHashSet;

use super::scan::sorted_set;
use super::{Changes, Node, Signal, State, strongly_connected};

type Direction = fn(&Node) -> &[SymbolId];

/// Pending updates to reverse edges, as (target, source). Removals are applied a target at a time,
/// so that removing all of a symbol's callers is linear.
#[derive(Default)]
pub(super) struct ReverseEdges {
    added: Vec<(SymbolId, SymbolId)>,
    removed: Vec<(SymbolId, SymbolId)>,
}

impl ReverseEdges {
    /// Notes that the sorted targets of `source` went from `old` to `new`.
    pub fn note(&mut self, source: SymbolId, old: &[SymbolId], new: &[SymbolId]) {
        self.added.extend(difference(new, old).map(|target| (target, source)));
        self.removed.extend(difference(old, new).map(|target| (target, source)));
    }

    pub fn apply(mut self, state: &mut State, sources: fn(&mut Node) -> &mut Vec<SymbolId>) {
        self.removed.sort_unstable();
        for group in self.removed.chunk_by(|a, b| a.0 == b.0) {
            let target = group[0].0;
            sources(state.node_mut(target))
                .retain(|&source| group.binary_search(&(target, source)).is_err());
        }
        for (target, source) in self.added {
            sources(state.node_mut(target)).push(source);
        }
    }
}

/// The members of `a` that the sorted `b` lacks.
pub(super) fn difference(a: &[SymbolId], b: &[SymbolId]) -> impl Iterator<Item = SymbolId> {
    a.iter().copied().filter(|symbol| b.binary_search(symbol).is_err())
}

impl State {
    /// Whether the analysis of `symbol` may resolve calls through the addresses that it mentions.
    pub fn follows_addresses(&self, symbol: SymbolId) -> bool {
        let scan = &self.node(symbol).scan;
        scan.calls_indirectly
            || scan.has_callees_metadata
            || scan.called.iter().any(|&callee| self.node(callee).scan.is_broker)
    }

    fn successors(&self, symbol: SymbolId) -> Vec<SymbolId> {
        let node = self.node(symbol);
        let bystander = self.module(node.module).bystander;
        if symbol == bystander {
            return node.scan.mentioned();
        }
        match node.item.and(node.scan.kind) {
            Some(ItemKind::Define) if self.follows_addresses(symbol) => {
                let mut successors = node.scan.mentioned();
                successors.extend(node.scan.has_callees_metadata.then_some(bystander));
                sorted_set(successors)
            }
            Some(ItemKind::Define) => node.scan.called.clone(),
            Some(ItemKind::Declare) => sorted_set(
                self.exporters(symbol)
                    .filter(|&other| self.node(other).scan.kind == Some(ItemKind::Define))
                    .collect(),
            ),
            Some(ItemKind::Global) if !node.scan.is_mutable => node.scan.mentioned(),
            _ => Vec::new(),
        }
    }

    /// Recomputes the edges that leave `symbols`, and then any cycle that they have changed.
    pub(super) fn update_edges(&mut self, symbols: &[SymbolId], changes: &mut Changes) {
        let mut reverse = ReverseEdges::default();
        let mut roots = Vec::new();
        let mut shaken_cycles = FxHashSet::default();
        for &symbol in symbols {
            let new = self.successors(symbol);
            let node = self.node(symbol);
            if new == node.successors {
                continue;
            }
            reverse.note(symbol, &node.successors, &new);
            // Only an edge that enters another component or leaves its own can change one.
            let is_inside = |other| other != symbol && self.in_same_cycle(symbol, other);
            if difference(&new, &node.successors).any(|added| !is_inside(added)) {
                roots.push(symbol);
            }
            if let Some(cycle) = &node.cycle
                && difference(&node.successors, &new).any(|gone| self.in_same_cycle(symbol, gone))
                && shaken_cycles.insert(cycle[0])
            {
                roots.extend(cycle.iter());
            }
            self.node_mut(symbol).successors = new;
        }
        reverse.apply(self, |node| &mut node.predecessors);
        self.update_cycles(&roots, changes);
    }

    pub fn in_same_cycle(&self, a: SymbolId, b: SymbolId) -> bool {
        matches!((&self.node(a).cycle, &self.node(b).cycle), (Some(a), Some(b)) if a[0] == b[0])
    }

    fn update_cycles(&mut self, roots: &[SymbolId], changes: &mut Changes) {
        let direction = self.cheaper_direction(roots);
        let mut updates = Vec::new();
        let edges = |symbol| direction(self.node(symbol)).iter().copied();
        strongly_connected(roots.iter().copied(), edges, |members| {
            let first = self.node(members[0]);
            if members.len() == 1 && first.successors.binary_search(&members[0]).is_err() {
                updates.extend(first.cycle.is_some().then_some((members[0], None)));
                return;
            }
            let is_unchanged = first.cycle.as_ref().is_some_and(|old| old.len() == members.len())
                && members.iter().all(|&member| self.in_same_cycle(members[0], member));
            if !is_unchanged {
                let mut sorted = members.to_vec();
                self.sort_by_name(&mut sorted);
                let cycle = Arc::<[SymbolId]>::from(sorted);
                updates.extend(members.iter().map(|&member| (member, Some(Arc::clone(&cycle)))));
            }
        });
        for (symbol, cycle) in updates {
            self.node_mut(symbol).cycle = cycle;
            changes.signal(self, symbol, Signal::Cycle);
        }
    }

    /// A graph and its reverse have the same components, so search the one in which `roots` reach
    /// less. A module can then be built a function at a time, in either order, in linear time.
    fn cheaper_direction(&self, roots: &[SymbolId]) -> Direction {
        let directions: [Direction; 2] = [|node| &node.successors, |node| &node.predecessors];
        let mut budget = 16 + roots.len();
        while budget < self.nodes.len() {
            for direction in directions {
                let mut seen: FxHashSet<SymbolId> = roots.iter().copied().collect();
                let mut pending = roots.to_vec();
                while let Some(symbol) = pending.pop().filter(|_| seen.len() <= budget) {
                    let edges = direction(self.node(symbol)).iter().take(2 * budget);
                    pending.extend(edges.filter(|&&next| seen.insert(next)));
                }
                if seen.len() <= budget {
                    return direction;
                }
            }
            budget *= 4;
        }
        directions[0]
    }
}
