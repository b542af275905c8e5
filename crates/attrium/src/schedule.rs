//! Runs queries over the call graph on all of rayon's threads, callees first.
//!
//! This only fills salsa's tables ahead of the questions, so no order here can change an answer.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::{Mutex, MutexGuard};

use attrium_ir::SymbolId;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::queries::{Db, Settled, Symbol};
use crate::state::{State, strongly_connected};
use crate::{Error, Function, Result, Snapshot};

/// Fewer tasks than this are not worth waking another thread for.
const FEWEST_SHARED_TASKS: usize = 16;

type Query = fn(&dyn Db, Symbol);

/// What to run for each function that is not yet settled.
#[derive(Clone, Copy)]
pub(crate) struct Plan {
    pub is_settled: fn(&Settled, u64) -> bool,
    /// Needs no callee, so it fills the time in which another thread solves a large cycle.
    pub ahead: Query,
    /// Needs the callees outside the function's own cycle.
    pub after_callees: Query,
    /// `after_callees` of one member does the work of its whole cycle.
    pub solves_cycles: bool,
}

#[derive(Default)]
struct Task {
    /// `None` for a task that only gathers others.
    work: Option<(Query, SymbolId)>,
    dependents: SmallVec<[usize; 2]>,
}

#[derive(Default)]
struct Progress {
    /// For each task, how many others it still waits for.
    waiting: Vec<usize>,
    /// The earliest goes first, which keeps a body in the cache from one query to the next.
    ready: BinaryHeap<Reverse<usize>>,
    workers: usize,
    error: Option<Error>,
}

#[derive(Default)]
struct Schedule {
    tasks: Vec<Task>,
    progress: Mutex<Progress>,
}

impl Snapshot {
    /// Carries out `plan` for `functions` and all that they reach. Never call this inside a query.
    pub(crate) fn run_plan(&self, functions: &[Function], plan: Plan) -> Result<()> {
        functions.iter().try_for_each(|&function| self.function_item(function).map(drop))?;
        let schedule = Schedule::new(&self.db.state, functions, plan);
        schedule.progress().workers = 1;
        rayon::in_place_scope(|scope| schedule.work(self, scope));
        schedule.progress().error.take().map_or(Ok(()), Err)
    }
}

impl Schedule {
    fn new(state: &State, functions: &[Function], plan: Plan) -> Self {
        let mut schedule = Self::default();
        let is_open =
            |&symbol: &SymbolId| !(plan.is_settled)(&state.node(symbol).settled, state.epoch);
        let edges = |symbol| state.node(symbol).successors.iter().copied().filter(is_open);
        let roots = functions.iter().map(|function| function.symbol).filter(is_open);
        // The last task of each symbol's component.
        let mut last_tasks = FxHashMap::default();
        strongly_connected(roots, edges, |members| {
            let callees = members.iter().flat_map(|&member| &state.node(member).successors);
            let mut needed: Vec<usize> =
                callees.filter_map(|callee| last_tasks.get(callee).copied()).collect();
            let bodies = || members.iter().copied().filter(|&member| state.node(member).has_body());
            needed.extend(bodies().map(|member| schedule.add(Some((plan.ahead, member)), &[])));
            let start = schedule.gather(&needed);
            let solvers = bodies().take(if plan.solves_cycles { 1 } else { usize::MAX });
            let solvers: Vec<usize> = solvers
                .map(|member| schedule.add(Some((plan.after_callees, member)), start.as_slice()))
                .collect();
            if let Some(last) = schedule.gather(&solvers).or(start) {
                last_tasks.extend(members.iter().map(|&member| (member, last)));
            }
        });
        schedule
    }

    fn add(&mut self, work: Option<(Query, SymbolId)>, needed: &[usize]) -> usize {
        let task = self.tasks.len();
        self.tasks.push(Task { work, dependents: SmallVec::new() });
        needed.iter().for_each(|&earlier| self.tasks[earlier].dependents.push(task));
        let mut progress = self.progress();
        progress.waiting.push(needed.len());
        progress.ready.extend(needed.is_empty().then_some(Reverse(task)));
        task
    }

    /// A task that ends when all of `tasks` have.
    fn gather(&mut self, tasks: &[usize]) -> Option<usize> {
        if tasks.len() > 1 { Some(self.add(None, tasks)) } else { tasks.first().copied() }
    }

    fn progress(&self) -> MutexGuard<'_, Progress> {
        self.progress.lock().expect("no panic under the lock")
    }

    /// Runs tasks until none is ready. A worker never waits: it ends, and is replaced when needed.
    fn work<'scope>(&'scope self, reader: &Snapshot, scope: &rayon::Scope<'scope>) {
        let mut progress = self.progress();
        while let Some(Reverse(next)) = progress.ready.pop() {
            let is_short_of_workers = self.tasks.len() >= FEWEST_SHARED_TASKS
                && !progress.ready.is_empty()
                && progress.workers < rayon::current_num_threads();
            if is_short_of_workers {
                let reader = reader.snapshot();
                scope.spawn(move |scope| self.work(&reader, scope));
                progress.workers += 1;
            }
            if let Some((query, symbol)) = self.tasks[next].work {
                drop(progress);
                let outcome = reader.read(|db| query(db, Symbol::of(db, symbol)));
                progress = self.progress();
                if let Err(error) = outcome {
                    progress.error = Some(error);
                    break;
                }
            }
            for &dependent in &self.tasks[next].dependents {
                progress.waiting[dependent] -= 1;
                if progress.waiting[dependent] == 0 {
                    progress.ready.push(Reverse(dependent));
                }
            }
        }
        progress.workers -= 1;
    }
}
