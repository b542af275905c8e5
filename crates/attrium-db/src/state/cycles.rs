//! The cycles of the call graph.
//!
//! An edit searches only around the edges that it changed, but that may be most of the graph. A long run
//! of such edits, as when thousands of linked modules come or go, would take quadratic time. So the table
//! is dropped once updates that nobody has read cost more than building it anew on the next read.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use attrium_ir::{SymbolId, strongly_connected};
use rustc_hash::FxHashSet;

use super::changes::{Changes, Signal};
use super::data::{CycleTable, State};

/// Dropping the table has every function summarised again, which costs as much as several searches.
const UNREAD_SEARCHES: usize = 8;
/// Visiting this many nodes takes too little time to be worth saving.
const NEGLIGIBLE_WORK: usize = 10_000;

#[derive(Clone, Copy)]
enum Direction {
    Successors,
    Predecessors,
}

/// The edges that leave one symbol have changed.
pub(super) struct EdgeChange {
    pub source: SymbolId,
    pub added: Vec<SymbolId>,
    pub removed: Vec<SymbolId>,
}

fn cycle_in(table: &CycleTable, symbol: SymbolId) -> Option<&[SymbolId]> {
    table.get(symbol.0 as usize)?.as_deref()
}

fn share_cycle(table: &CycleTable, a: SymbolId, b: SymbolId) -> bool {
    matches!((cycle_in(table, a), cycle_in(table, b)), (Some(a), Some(b)) if std::ptr::eq(a, b))
}

/// The symbols from which a search finds every component that `edits` may have changed.
fn search_roots(table: &CycleTable, edits: &[EdgeChange]) -> Vec<SymbolId> {
    let (mut roots, mut broken_cycles) = (Vec::new(), FxHashSet::default());
    for &EdgeChange { source, ref added, ref removed } in edits {
        // Only an edge that enters another component or leaves its own can change one.
        if added.iter().any(|&target| target == source || !share_cycle(table, source, target)) {
            roots.push(source);
        }
        if let Some(cycle) = cycle_in(table, source)
            && removed.iter().any(|&target| share_cycle(table, source, target))
            && broken_cycles.insert(cycle[0])
        {
            roots.extend(cycle);
        }
    }
    roots
}

impl State {
    /// The symbols that may be mutually recursive with this one, itself included, in name order.
    pub(crate) fn cycle(&self, symbol: SymbolId) -> Option<&[SymbolId]> {
        cycle_in(self.cycle_table(), symbol)
    }

    pub(crate) fn in_same_cycle(&self, a: SymbolId, b: SymbolId) -> bool {
        share_cycle(self.cycle_table(), a, b)
    }

    fn cycle_table(&self) -> &CycleTable {
        // Threads that only load it share its cache line.
        if !self.are_cycles_read.load(Ordering::Relaxed) {
            self.are_cycles_read.store(true, Ordering::Relaxed);
        }
        self.cycles.get_or_init(|| {
            let mut table = CycleTable::new();
            let symbols = (0..self.nodes.len() as u32).map(SymbolId);
            let sources = symbols.filter(|&symbol| !self.node(symbol).successors.is_empty());
            self.search(&mut table, sources, Direction::Successors, |_| {});
            table
        })
    }

    /// Brings the table up to date with `edits`, which the graph already has.
    pub(super) fn update_cycles(&mut self, edits: &[EdgeChange], changes: &mut Changes) {
        let Some(mut table) = self.cycles.take() else { return };
        if std::mem::take(self.are_cycles_read.get_mut()) {
            self.unread_cycle_work = 0;
        }
        if self.unread_cycle_work > NEGLIGIBLE_WORK + UNREAD_SEARCHES * self.nodes.len() {
            changes.affects_all_cycles = true;
            return;
        }
        let roots = search_roots(&table, edits);
        let direction = self.cheaper_direction(&roots);
        let changed = |symbol| changes.signals.push((symbol, Signal::Cycle));
        self.unread_cycle_work += self.search(&mut table, roots, direction, changed);
        self.cycles = table.into();
    }

    /// Enters the components that `roots` reach in `table`, and returns how many nodes they hold.
    fn search(
        &self,
        table: &mut CycleTable,
        roots: impl IntoIterator<Item = SymbolId>,
        direction: Direction,
        mut changed: impl FnMut(SymbolId),
    ) -> usize {
        table.resize(self.nodes.len(), None);
        let mut visited = 0;
        let edges = |symbol| self.edges(symbol, direction);
        strongly_connected(roots, edges, |members| {
            visited += members.len();
            let first = members[0];
            let is_cycle =
                members.len() > 1 || self.node(first).successors.binary_search(&first).is_ok();
            let is_unchanged = cycle_in(table, first).map_or(!is_cycle, |old| {
                is_cycle
                    && old.len() == members.len()
                    && members.iter().all(|&member| share_cycle(table, first, member))
            });
            if is_unchanged {
                return;
            }
            let cycle = is_cycle.then(|| {
                let mut sorted = members.to_vec();
                self.sort_by_name(&mut sorted);
                Arc::from(sorted)
            });
            for &member in members {
                table[member.0 as usize] = cycle.clone();
                changed(member);
            }
        });
        visited
    }

    fn edges(&self, symbol: SymbolId, direction: Direction) -> impl Iterator<Item = SymbolId> {
        let node = self.node(symbol);
        let (forward, backward) = match direction {
            Direction::Successors => (&node.successors[..], Default::default()),
            Direction::Predecessors => (&[][..], node.predecessors.iter()),
        };
        forward.iter().chain(backward).copied()
    }

    /// A graph and its reverse have the same components, so search the one in which `roots` reach
    /// less. A module can then be built a function at a time, in either order, in linear time.
    fn cheaper_direction(&self, roots: &[SymbolId]) -> Direction {
        let mut budget = 16 + roots.len();
        while budget < self.nodes.len() {
            for direction in [Direction::Successors, Direction::Predecessors] {
                let mut seen: FxHashSet<SymbolId> = roots.iter().copied().collect();
                let mut pending = roots.to_vec();
                while let Some(symbol) = pending.pop().filter(|_| seen.len() <= budget) {
                    let edges = self.edges(symbol, direction).take(2 * budget);
                    pending.extend(edges.filter(|&next| seen.insert(next)));
                }
                if seen.len() <= budget {
                    return direction;
                }
            }
            budget *= 4;
        }
        Direction::Successors
    }
}
