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
const FEWEST_SHARED_TASKS: usize = 8;
/// How much text one task takes through the stages of [`Plan::ahead`]. The code of all stages does not fit in a
/// processor's cache, so each runs over a batch of functions, whose bodies do.
const BATCH_BYTES: usize = 128 << 10;

type Query = fn(&dyn Db, Symbol);

/// What to run for each function that is not yet settled.
#[derive(Clone, Copy)]
pub(crate) struct Plan {
    pub is_settled: fn(&Settled, u64) -> bool,
    /// Stages that need no callee, and so fill the time in which another thread solves a large cycle.
    pub ahead: &'static [Query],
    /// Needs the callees outside the function's own cycle.
    pub after_callees: Query,
    /// `after_callees` of one member does the work of its whole cycle.
    pub solves_cycles: bool,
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
    error: Option<Error>,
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

impl Work {
    fn run(&self, db: &dyn Db, plan: Plan) {
        match self {
            Self::Ahead(functions) => {
                for stage in plan.ahead {
                    functions.iter().for_each(|&function| stage(db, Symbol::of(db, function)));
                }
            }
            Self::AfterCallees(function) => (plan.after_callees)(db, Symbol::of(db, *function)),
        }
    }
}

impl Schedule {
    fn new(state: &State, functions: &[Function], plan: Plan) -> Self {
        let mut schedule =
            Self { plan, tasks: Vec::new(), batch: Batch::default(), progress: Mutex::default() };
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
