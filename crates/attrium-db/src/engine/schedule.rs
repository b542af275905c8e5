//! Runs queries over the call graph on all of rayon's threads, callees first.
//!
//! This only fills salsa's tables ahead of the questions, so no order here can change an answer.

use std::any::TypeId;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::atomic::Ordering;
use std::sync::{Mutex, MutexGuard};

use attrium_ir::{SymbolId, strongly_connected};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::bottom_up::{BottomUp, Stage};
use super::inputs::Symbol;
use super::root::{Cancelled, RootDatabase};
use super::store::{Db, Store};
use crate::state::State;

/// Fewer independent tasks than this run on the calling thread.
const FEWEST_PARALLEL_TASKS: usize = 4;
/// Fewer tasks than this are not worth waking another thread for.
const FEWEST_SHARED_TASKS: usize = 8;
/// How much text one task takes through the stages of [`Plan::ahead`]. The code of all stages does not fit in a
/// processor's cache, so each runs over a batch of functions, whose bodies do.
const BATCH_BYTES: usize = 128 << 10;

/// A function with less text than this is analysed before another thread would wake.
const LARGE_FUNCTION_BYTES: usize = 24 << 10;

/// What to run for each function that is not yet settled.
#[derive(Clone, Copy)]
struct Plan {
    analysis: TypeId,
    ahead: &'static [Stage],
    /// It runs after those, while the bodies are still in the cache.
    last_stage: Stage,
    /// Needs the callees outside the function's own cycle.
    after_callees: Stage,
    /// `after_callees` of one member does the work of its whole cycle.
    solves_cycles: bool,
}

enum Work {
    Ahead(Vec<SymbolId>),
    AfterCallees(SymbolId),
}

struct Task {
    /// `None` for a task that only gathers others.
    work: Option<Work>,
    dependents: SmallVec<[usize; 2]>,
}

#[derive(Default)]
struct Progress {
    /// For each task, how many others it still waits for.
    waiting: Vec<usize>,
    /// The earliest goes first, which keeps a body in the cache from one query to the next.
    ready: BinaryHeap<Reverse<usize>>,
    workers: usize,
    error: Option<Cancelled>,
}

/// The latest task of [`Work::Ahead`].
#[derive(Default)]
struct Batch {
    task: usize,
    bytes_left: usize,
}

struct Schedule {
    plan: Plan,
    tasks: Vec<Task>,
    batch: Batch,
    progress: Mutex<Progress>,
}

impl RootDatabase {
    /// Runs `A` on `functions` and all that they reach, on the threads of the current rayon pool.
    pub fn prefetch<A: BottomUp>(&self, functions: &[SymbolId]) -> Result<(), Cancelled> {
        self.prefetch_with::<A>(functions, |_, _| ())
    }

    /// The same, with one more stage for each function that is not settled.
    pub(crate) fn prefetch_with<A: BottomUp>(
        &self,
        functions: &[SymbolId],
        last_stage: Stage,
    ) -> Result<(), Cancelled> {
        let plan = Plan {
            analysis: TypeId::of::<A>(),
            ahead: A::STAGES,
            last_stage,
            after_callees: match A::SOLVES_CYCLES {
                true => |db, function| _ = A::of(db, function),
                false => |db, function| _ = A::analyse(db, function),
            },
            solves_cycles: A::SOLVES_CYCLES,
        };
        let schedule = Schedule::new(self.store(), functions, plan);
        schedule.progress().workers = 1;
        rayon::in_place_scope(|scope| schedule.work(self, scope));
        schedule.progress().error.take().map_or(Ok(()), Err)
    }

    /// Runs two stages of a large function side by side, once after each edit.
    pub(crate) fn spread(
        &self,
        function: SymbolId,
        [first, second]: [Stage; 2],
    ) -> Result<(), Cancelled> {
        let Store { state, inputs } = self.store();
        let is_large =
            state.item_of(function).is_some_and(|item| item.text().len() >= LARGE_FUNCTION_BYTES);
        // The threads of a pool have other functions to work on.
        if !is_large
            || rayon::current_thread_index().is_some()
            || inputs.symbol(function).spread_at.swap(state.edit_count, Ordering::Relaxed)
                == state.edit_count
        {
            return Ok(());
        }
        let (reader, mut other) = (self.clone(), Ok(()));
        let own = rayon::in_place_scope(|scope| {
            let other = &mut other;
            scope.spawn(move |_| *other = reader.read(|db| second(db, Symbol::of(db, function))));
            self.read(|db| first(db, Symbol::of(db, function)))
        });
        own.and(other)
    }

    /// Calls `run` for each task on those threads, with a clone that has gone through `wrap`.
    pub fn map_parallel<Reader, Task: Sync, T: Send, E: Send>(
        &self,
        tasks: &[Task],
        wrap: fn(Self) -> Reader,
        run: impl Fn(&Reader, &Task) -> Result<T, E> + Sync,
    ) -> Result<Vec<T>, E> {
        let original = Mutex::new(self.clone());
        let fork = || wrap(original.lock().expect("no panic under the lock").clone());
        if tasks.len() < FEWEST_PARALLEL_TASKS {
            let reader = fork();
            return tasks.iter().map(|task| run(&reader, task)).collect();
        }
        // Functions differ a thousandfold in size, so long runs of them would not balance.
        let longest_run = 1 + tasks.len() / (32 * rayon::current_num_threads());
        tasks
            .par_iter()
            .with_max_len(longest_run)
            .map_init(fork, |reader, task| run(reader, task))
            .collect()
    }
}

impl Work {
    fn run(&self, db: &dyn Db, plan: Plan) {
        match self {
            Self::Ahead(functions) => {
                for stage in plan.ahead.iter().chain([&plan.last_stage]) {
                    functions.iter().for_each(|&function| stage(db, Symbol::of(db, function)));
                }
            }
            Self::AfterCallees(function) => (plan.after_callees)(db, Symbol::of(db, *function)),
        }
    }
}

impl Schedule {
    fn new(store: &Store, functions: &[SymbolId], plan: Plan) -> Self {
        let Store { state, inputs } = store;
        let mut schedule =
            Self { plan, tasks: Vec::new(), batch: Batch::default(), progress: Mutex::default() };
        let is_open = |&symbol: &SymbolId| {
            !inputs.symbol(symbol).slots.of(plan.analysis).is_settled(inputs.now)
        };
        let edges = |symbol| state.node(symbol).successors.iter().copied().filter(is_open);
        let roots = functions.iter().copied().filter(is_open);
        // The last task of each symbol's component.
        let mut last_tasks = FxHashMap::default();
        strongly_connected(roots, edges, |members| {
            let callees = members.iter().flat_map(|&member| &state.node(member).successors);
            let mut needed: Vec<usize> =
                callees.filter_map(|callee| last_tasks.get(callee).copied()).collect();
            let bodies = || members.iter().copied().filter(|&member| state.node(member).has_body());
            needed.extend(bodies().map(|member| schedule.add_to_batch(state, member)));
            needed.dedup();
            let start = schedule.gather(&needed);
            let solvers = bodies().take(if plan.solves_cycles { 1 } else { usize::MAX });
            let solvers: Vec<usize> = solvers
                .map(|member| schedule.add(Some(Work::AfterCallees(member)), start.as_slice()))
                .collect();
            if let Some(last) = schedule.gather(&solvers).or(start) {
                last_tasks.extend(members.iter().map(|&member| (member, last)));
            }
        });
        schedule
    }

    fn add_to_batch(&mut self, state: &State, function: SymbolId) -> usize {
        if self.batch.bytes_left == 0 {
            let task = self.add(Some(Work::Ahead(Vec::new())), &[]);
            self.batch = Batch { task, bytes_left: BATCH_BYTES };
        }
        let Batch { task, bytes_left } = &mut self.batch;
        let bytes = state.item_of(function).map_or(0, |item| item.text().len());
        *bytes_left = bytes_left.saturating_sub(bytes);
        if let Some(Work::Ahead(functions)) = &mut self.tasks[*task].work {
            functions.push(function);
        }
        *task
    }

    fn add(&mut self, work: Option<Work>, needed: &[usize]) -> usize {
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
    fn work<'scope>(&'scope self, reader: &RootDatabase, scope: &rayon::Scope<'scope>) {
        let mut progress = self.progress();
        while let Some(Reverse(next)) = progress.ready.pop() {
            let is_short_of_workers = self.tasks.len() >= FEWEST_SHARED_TASKS
                && !progress.ready.is_empty()
                && progress.workers < rayon::current_num_threads();
            if is_short_of_workers {
                let reader = reader.clone();
                scope.spawn(move |scope| self.work(&reader, scope));
                progress.workers += 1;
            }
            if let Some(work) = &self.tasks[next].work {
                drop(progress);
                let outcome = reader.read(|db| work.run(db, self.plan));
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
