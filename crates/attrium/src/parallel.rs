//! Whole-module work on all of rayon's threads. The answers are those of a single thread.

use std::sync::Mutex;

use rayon::prelude::*;

use crate::schedule::Plan;
use crate::{Function, Result, Snapshot, queries};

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
        let summaries = Plan {
            is_settled: |settled, epoch| settled.summary.is_filled(epoch),
            ahead: &[
                |db, function| _ = queries::is_exact(db, function),
                |db, function| {
                    _ = queries::is_exact(db, function).then(|| queries::body(db, function))
                },
                |db, function| _ = queries::summarised_body(db, function),
            ],
            after_callees: |db, function| _ = queries::settled_summary(db, function),
            solves_cycles: true,
        };
        self.run_plan(functions, summaries)?;
        self.map_parallel(functions, |reader, &function| ask(reader, function))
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
