//! Finds the functions whose facts may differ from those of an earlier revision.
//!
//! The search starts at the symbols that edits touched, and crosses an edge only where a stamp has moved. Facts
//! flow up to callers first and then down to callees, and never back.

use std::convert::identity;

use attrium_ir::SymbolId;
use rustc_hash::FxHashSet;

use crate::engine::{Cancelled, Db, Revision, RootDatabase, Symbol};
use crate::queries::stamps::{self, Stamp};
use crate::queries::{CallGraph, FunctionSummaries, ResultRanges};
use crate::state::State;

/// With fewer symbols to start from than this, one thread does all.
const FEWEST_FOR_THREADS: usize = 256;

impl RootDatabase {
    /// The symbols whose facts may have changed, in no particular order. Not all are functions.
    ///
    /// `from_callers` must read every query of a function that searches up the call graph.
    pub fn changed_since(
        &self,
        since: Revision,
        from_callers: Stamp,
    ) -> Result<FxHashSet<SymbolId>, Cancelled> {
        let state = self.state();
        let all = || (0..state.symbol_limit() as u32).map(SymbolId).collect();
        let mut touched = self.touched_since(since).unwrap_or_else(all);
        touched.retain(|&symbol| !state.node(symbol).is_unused());
        touched.sort_unstable();
        touched.dedup();
        if touched.len() >= FEWEST_FOR_THREADS {
            self.prefetch::<FunctionSummaries>(&touched)?;
            self.prefetch::<ResultRanges>(&touched)?;
            self.map_parallel(&touched, identity, |reader, &symbol| {
                let stamps = [stamps::body_stamp, stamps::incoming_stamp, from_callers];
                reader.read(|db| stamps.map(|stamp| stamp(db, Symbol::of(db, symbol))))
            })?;
        }
        self.read(|db| {
            let (changed, visited, told, cycles) = Default::default();
            let mut search =
                Search { db, state, since, pending: touched, changed, visited, told, cycles };
            let entered = search.up();
            search.down(entered, from_callers);
            search.changed
        })
    }
}

struct Search<'db> {
    db: &'db dyn Db,
    state: &'db State,
    since: Revision,
    /// The symbols whose stamps may have moved.
    pending: Vec<SymbolId>,
    visited: FxHashSet<SymbolId>,
    changed: FxHashSet<SymbolId>,
    /// The symbols whose readers have been marked.
    told: FxHashSet<SymbolId>,
    /// The first member of each cycle whose summaries have been checked.
    cycles: FxHashSet<SymbolId>,
}

impl Search<'_> {
    fn has_moved(&self, stamp: Stamp, symbol: SymbolId) -> bool {
        stamp(self.db, Symbol::of(self.db, symbol)).is_later_than(self.since)
    }

    fn has_known_callers(&self, function: SymbolId) -> bool {
        CallGraph(self.db).callers().all(function).is_some()
    }

    /// Follows what callers read of callees. Returns the functions at which facts from callers may have changed.
    fn up(&mut self) -> Vec<SymbolId> {
        let mut entered = Vec::new();
        while let Some(symbol) = self.pending.pop() {
            if !self.visited.insert(symbol) {
                continue;
            }
            // Checking what callers pass revalidates their ranges, so it waits for a sign that this has changed.
            if self.has_moved(stamps::mentions_stamp, symbol) {
                entered.push(symbol);
            }
            if self.has_moved(stamps::body_stamp, symbol) {
                self.changed.insert(symbol);
            }
            // Both are read, so that neither is left to report this change again later.
            if self.has_moved(stamps::interface_stamp, symbol)
                | self.has_moved(stamps::result_stamp, symbol)
            {
                self.tell_readers(symbol);
            }
            self.check_globals(symbol);
            let alone = [symbol];
            let members = self.state.cycle(symbol).unwrap_or(&alone);
            if self.cycles.insert(members[0]) {
                for &member in members {
                    if self.has_moved(stamps::summary_stamp, member) {
                        self.tell_readers(member);
                    }
                }
            }
            let called = &self.state.node(symbol).scan.called;
            if called.iter().any(|&callee| self.has_known_callers(callee))
                && self.has_moved(stamps::outgoing_stamp, symbol)
            {
                entered.extend(called);
            }
        }
        entered.extend(&self.told);
        entered
    }

    /// Marks the users of each variable whose facts `symbol` may have changed. Those facts go no further.
    fn check_globals(&mut self, symbol: SymbolId) {
        let state = self.state;
        for &variable in state.node(symbol).scan.addressed.iter().chain([&symbol]) {
            if state.node(variable).scan.is_mutable
                && self.has_moved(stamps::global_stamp, variable)
            {
                self.changed.extend(&state.node(variable).mentioned_by);
            }
        }
    }

    /// Marks `symbol` and those that read it. An analysis looks through declarations, aliases and constants, but
    /// never through a body.
    fn tell_readers(&mut self, symbol: SymbolId) {
        let mut told = vec![symbol];
        while let Some(symbol) = told.pop() {
            if !self.told.insert(symbol) {
                continue;
            }
            let (node, has_body) =
                (self.state.node(symbol), |&id: &_| self.state.node(id).has_body());
            let users = node.mentioned_by.iter().copied().filter(has_body);
            for reader in users.chain(node.predecessors.iter().copied()).chain([symbol]) {
                self.changed.insert(reader);
                self.pending.push(reader);
                told.extend((!has_body(&reader)).then_some(reader));
            }
        }
    }

    /// Follows what callees read of callers. A search from below passes only functions whose callers are all known.
    fn down(&mut self, mut entered: Vec<SymbolId>, from_callers: Stamp) {
        entered.sort_unstable();
        entered.dedup();
        let mut pending = Vec::new();
        for &function in &entered {
            let has_other_callers = self.has_moved(stamps::incoming_stamp, function);
            if has_other_callers | self.has_moved(from_callers, function) {
                self.changed.insert(function);
            }
            // A caller's header says whether it is `norecurse`.
            let has_other_header =
                self.told.contains(&function) && self.has_moved(stamps::interface_stamp, function);
            pending.extend((has_other_callers || has_other_header).then_some(function));
        }
        let mut seen = FxHashSet::default();
        while let Some(caller) = pending.pop() {
            for &callee in &self.state.node(caller).scan.called {
                if seen.insert(callee) && self.has_known_callers(callee) {
                    pending.push(callee);
                    if self.has_moved(from_callers, callee) {
                        self.changed.insert(callee);
                    }
                }
            }
        }
    }
}
