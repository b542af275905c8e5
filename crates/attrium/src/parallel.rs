//! Whole-module work on all of rayon's threads. The answers are those of a single thread.

use std::sync::Mutex;

use attrium_ir::SymbolId;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::queries::{self, Settled, Symbol};
use crate::state::strongly_connected;
use crate::{Function, Result, Snapshot};

/// Fewer tasks than this run on the calling thread.
const FEWEST_PARALLEL_TASKS: usize = 4;

impl Snapshot {
    /// Calls `ask` for each of `functions` on the threads of the current rayon pool, and returns the
    /// answers in the same order. Their callees are summarised first, in parallel too, so this is the
    /// fastest way to ask about a whole module.
    ///
    /// ```
    /// let mut db = attrium::Database::new();
    /// let module = db.add_module("a.ll", "define void @f() { ret void } define void @g() { ret }")?;
    /// let broken = db.map_functions(&db.functions(module)?, |db, function| db.is_broken(function))?;
    /// assert_eq!(broken, [false, true]);
    /// # Ok::<(), attrium::Error>(())
    /// ```
    pub fn map_functions<T: Send>(
        &self,
        functions: &[Function],
        ask: impl Fn(&Snapshot, Function) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        for &function in functions {
            self.function_item(function)?;
        }
        let waves = self.waves(functions, |settled| settled.summary.is_filled(self.db.state.epoch));
        // One thread solves a cycle, so its members are prepared beforehand.
        let cycles =
            waves.iter().flatten().filter_map(|&first| self.db.state.node(first).cycle.as_deref());
        let members: Vec<SymbolId> = cycles.flatten().copied().collect();
        self.map_parallel(&members, |reader, &member| {
            reader.read(|db| _ = queries::prepared(db, Symbol::of(db, member)))
        })?;
        for wave in &waves {
            self.map_parallel(wave, |reader, &first| {
                reader.read(|db| _ = queries::settled_summary(db, Symbol::of(db, first)))
            })?;
        }
        self.map_parallel(functions, |reader, &function| ask(reader, function))
    }

    /// The first member of each unsettled component that `functions` reach, in groups that call only
    /// into earlier groups.
    pub(crate) fn waves(
        &self,
        functions: &[Function],
        is_settled: impl Fn(&Settled) -> bool,
    ) -> Vec<Vec<SymbolId>> {
        let state = &*self.db.state;
        let is_open = |&symbol: &SymbolId| !is_settled(&state.node(symbol).settled);
        let edges = |symbol| state.node(symbol).successors.iter().copied().filter(is_open);
        let roots = functions.iter().map(|function| function.symbol).filter(is_open);
        let mut waves: Vec<Vec<SymbolId>> = Vec::new();
        // The first wave in which a caller of the symbol can run.
        let mut ready = FxHashMap::default();
        strongly_connected(roots, edges, |members| {
            let callees = members.iter().flat_map(|&member| &state.node(member).successors);
            let mut wave =
                callees.filter_map(|callee| ready.get(callee).copied()).max().unwrap_or(0);
            if let Some(&first) = members.iter().find(|&&member| state.node(member).has_body()) {
                waves.resize_with(waves.len().max(wave + 1), Vec::new);
                waves[wave].push(first);
                wave += 1;
            }
            ready.extend(members.iter().map(|&member| (member, wave)));
        });
        waves
    }

    /// Never call this inside a query: a thread that waits here runs other tasks meanwhile.
    pub(crate) fn map_parallel<Task: Sync, T: Send>(
        &self,
        tasks: &[Task],
        run: impl Fn(&Snapshot, &Task) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        if tasks.len() < FEWEST_PARALLEL_TASKS {
            return tasks.iter().map(|task| run(self, task)).collect();
        }
        let original = Mutex::new(self.snapshot());
        let fork = || original.lock().expect("no panic under the lock").snapshot();
        // Functions differ a thousandfold in size, so long runs of them would not balance.
        let longest_run = 1 + tasks.len() / (32 * rayon::current_num_threads());
        tasks
            .par_iter()
            .with_max_len(longest_run)
            .map_init(fork, |reader, task| run(reader, task))
            .collect()
    }
}
