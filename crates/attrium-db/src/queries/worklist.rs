//! Solves a large cycle of calls with a worklist.
//!
//! Every solution starts from the optimistic seed and takes the same steps as a fresh database would,
//! so none can be stale. What makes an edit cheap is that most of those steps have been taken before.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::{Arc, Mutex, MutexGuard};

use attrium_analysis::{Proofs, Summaries, Summary, summarize};
use attrium_ir::{Lists, SymbolId, strongly_connected};
use rustc_hash::FxHashMap;

use super::prepare::{prepared, summarised_body};
use crate::engine::{BottomUp, Db, Symbol};

const MOST_TRANSFERS_KEPT: usize = 32;
/// A function that hands its parameters round loses a fact about one of them in each round, which takes
/// quadratic time. This bounds the changes to a summary, times its number of parameters.
const WORK_BEFORE_WIDENING: usize = 1_000_000;

/// One call of [`summarize`], which is a pure function of the prepared body, this context and these summaries.
struct Transfer {
    context: Arc<Context>,
    /// One for each of [`Context::inside`].
    callees: Box<[Option<Arc<Summary>>]>,
    found: Summary,
    /// The member's own guess, and that guess weakened by what was found. Handing out the same allocation again lets
    /// the next solution compare most summaries by their addresses.
    guesses: [Arc<Summary>; 2],
}

/// What all the transfers of one member have in common in one solution, besides its body.
#[derive(PartialEq, Eq)]
struct Context {
    proofs: Proofs,
    /// The callees inside the cycle, and those outside it. Both are sorted.
    inside: Vec<SymbolId>,
    outside: Vec<(SymbolId, Option<Arc<Summary>>)>,
}

/// The transfers of the last solution of one body.
pub(super) struct Transfers {
    seed: Arc<Summary>,
    earlier: Mutex<Vec<Transfer>>,
}

impl Transfers {
    fn lock(&self) -> MutexGuard<'_, Vec<Transfer>> {
        self.earlier.lock().expect("no panic under the lock")
    }
}

/// A body has one list for as long as it stays the same.
impl PartialEq for Transfers {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

/// Salsa replaces it with an empty one when the function changes.
#[salsa::tracked(no_eq, returns(as_ref))]
pub(super) fn transfers(db: &dyn Db, function: Symbol) -> Option<Arc<Transfers>> {
    let seed = Arc::new(Summary::optimistic(&prepared(db, function)?.body.header));
    Some(Arc::new(Transfers { seed, earlier: Mutex::default() }))
}

/// All that a solution needs of a member until it has to summarise it anew.
#[derive(PartialEq)]
pub(super) struct Member {
    transfers: Arc<Transfers>,
    context: Arc<Context>,
    size_class: u32,
}

impl Member {
    /// The callees outside the cycle.
    pub fn outside(&self) -> impl Iterator<Item = SymbolId> {
        self.context.outside.iter().map(|it| it.0)
    }

    pub fn new<A: BottomUp<Fact = Summary>>(
        db: &dyn Db,
        function: Symbol,
        proofs: fn(&dyn Db, Symbol) -> &Proofs,
    ) -> Option<Self> {
        let prepared = summarised_body(db, function)?;
        let (inside, outside): (Vec<_>, Vec<_>) =
            prepared.callees().iter().partition(|&&callee| function.is_in_cycle_with(db, callee));
        let outside = outside.into_iter().map(|it| (it, A::shared(db, Symbol::of(db, it))));
        let (outside, proofs) = (outside.collect(), proofs(db, function).clone());
        let context = Context { proofs, inside, outside };
        Some(Self {
            transfers: Arc::clone(transfers(db, function)?),
            context: Arc::new(context),
            size_class: prepared.body.insts.len().max(1).ilog(4),
        })
    }
}

/// A member during one solution.
struct Progress<'db> {
    symbol: SymbolId,
    member: &'db Member,
    guess: Arc<Summary>,
    changes: usize,
    is_pending: bool,
    /// The first `taken` are those of this solution, and the rest those of the last.
    transfers: Vec<Transfer>,
    taken: usize,
}

/// The members that wait to be summarised again. They go in turn, except that much smaller ones go
/// first, so that a large function is not analysed anew for each small step of its callees.
#[derive(Default)]
struct Pending {
    /// Size class, time of arrival, and place in the list of members.
    queue: BinaryHeap<Reverse<(u32, u64, usize)>>,
    arrivals: u64,
}

impl Pending {
    fn push(&mut self, place: usize, progress: &mut Progress) {
        if !std::mem::replace(&mut progress.is_pending, true) {
            self.arrivals += 1;
            self.queue.push(Reverse((progress.member.size_class, self.arrivals, place)));
        }
    }

    fn pop(&mut self, members: &mut [Progress]) -> Option<usize> {
        let Reverse((.., place)) = self.queue.pop()?;
        members[place].is_pending = false;
        Some(place)
    }
}

/// The summaries of the cycle led by `first`.
pub(super) fn solve(
    db: &dyn Db,
    first: Symbol,
    member: fn(&dyn Db, Symbol) -> Option<&Member>,
) -> FxHashMap<SymbolId, Arc<Summary>> {
    let start = |&id| Some(Progress::new(id, member(db, Symbol::of(db, id))?));
    let mut members: Vec<_> =
        first.cycle(db).unwrap_or_default().iter().filter_map(start).collect();
    let places: FxHashMap<SymbolId, usize> = members.iter().map(|it| it.symbol).zip(0..).collect();
    let mut calls = Vec::new();
    for (caller, progress) in (0..).zip(&members) {
        calls.extend(
            progress.member.context.inside.iter().map(|id| (caller, places.get(id).copied())),
        );
    }
    let callees = Lists::grouped(members.len(), &calls);
    let calls =
        calls.iter().filter_map(|&(caller, callee)| Some((callee? as u32, caller as usize)));
    let callers = Lists::grouped(members.len(), &calls.collect::<Vec<_>>());

    let mut pending = Pending::default();
    callees_first(members.len(), &callers, |place| pending.push(place, &mut members[place]));
    while let Some(place) = pending.pop(&mut members) {
        if step(db, &mut members, place, callees.get(place)) {
            callers
                .get(place)
                .iter()
                .for_each(|&caller| pending.push(caller, &mut members[caller]));
        }
    }
    members.into_iter().map(Progress::finish).collect()
}

/// Visits the members in an order in which callees tend to come first, which saves rounds.
fn callees_first(count: usize, callers: &Lists<usize>, mut visit: impl FnMut(usize)) {
    // Symbol ids depend on the history of edits, and places do not.
    let mut calls = Vec::new();
    for callee in 0..count {
        calls.extend(callers.get(callee).iter().map(|&caller| (caller as u32, callee)));
    }
    let callees = Lists::grouped(count, &calls);
    let edges = |caller| callees.get(caller).iter().copied();
    strongly_connected(0..count, edges, |found| found.iter().rev().copied().for_each(&mut visit));
}

/// Summarises the member at `place` under the current guesses, and says whether that weakened its own.
fn step(db: &dyn Db, members: &mut [Progress], place: usize, callees: &[Option<usize>]) -> bool {
    let current = callees.iter().map(|&callee| Some(&members[callee?].guess));
    let Progress { symbol, member, ref guess, ref transfers, taken, .. } = members[place];
    let is_same = |it: &Transfer| {
        Arc::ptr_eq(&it.context, &member.context)
            && it.callees.iter().zip(current.clone()).all(|(old, new)| old.as_ref() == new)
    };
    let at = match transfers[taken..].iter().position(is_same) {
        Some(same) => taken + same,
        None => {
            db.unwind_if_revision_cancelled();
            let prepared = prepared(db, Symbol::of(db, symbol)).expect("a member has a body");
            let callees: Box<[_]> = current.map(Option::<&_>::cloned).collect();
            let found = summarize(
                prepared,
                &Guesses { context: &member.context, inside: &callees },
                &member.context.proofs,
            );
            let (context, guesses) = (Arc::clone(&member.context), weakened(guess, &found));
            members[place].transfers.push(Transfer { context, callees, found, guesses });
            members[place].transfers.len() - 1
        }
    };
    let progress = &mut members[place];
    let transfer = &mut progress.transfers[at];
    if transfer.guesses[0] != progress.guess {
        transfer.guesses = weakened(&progress.guess, &transfer.found);
    }
    let has_changed = !Arc::ptr_eq(&transfer.guesses[0], &transfer.guesses[1]);
    progress.guess = Arc::clone(&transfer.guesses[1]);
    progress.changes += usize::from(has_changed);
    if has_changed && progress.changes * progress.guess.params.len() > WORK_BEFORE_WIDENING {
        Arc::make_mut(&mut progress.guess).widen();
    }
    if taken < MOST_TRANSFERS_KEPT {
        progress.transfers.swap(taken, at);
        progress.taken += 1;
    } else {
        progress.transfers.swap_remove(at);
    }
    has_changed
}

/// `guess` before and after; the same allocation twice if it is as weak as `found` already.
fn weakened(guess: &Arc<Summary>, found: &Summary) -> [Arc<Summary>; 2] {
    let mut weaker = Summary::clone(guess);
    [Arc::clone(guess), if weaker.weaken(found) { Arc::new(weaker) } else { Arc::clone(guess) }]
}

/// The summaries of one member's callees, for one transfer.
struct Guesses<'a> {
    context: &'a Context,
    inside: &'a [Option<Arc<Summary>>],
}

impl Summaries for Guesses<'_> {
    fn summary(&self, callee: SymbolId) -> Option<&Summary> {
        let outside = &self.context.outside;
        match self.context.inside.binary_search(&callee) {
            Ok(index) => self.inside[index].as_deref(),
            Err(_) => outside[outside.binary_search_by_key(&callee, |it| it.0).ok()?].1.as_deref(),
        }
    }

    fn is_in_cycle(&self, callee: SymbolId) -> bool {
        self.context.inside.binary_search(&callee).is_ok()
    }
}

impl<'db> Progress<'db> {
    fn new(symbol: SymbolId, member: &'db Member) -> Self {
        let mut transfers = std::mem::take(&mut *member.transfers.lock());
        // Equal contexts are then the same allocation.
        let alike = transfers.iter_mut().filter(|it| it.context == member.context);
        alike.for_each(|it| it.context = Arc::clone(&member.context));
        let guess = Arc::clone(&member.transfers.seed);
        Self { symbol, member, guess, changes: 0, is_pending: false, transfers, taken: 0 }
    }

    fn finish(mut self) -> (SymbolId, Arc<Summary>) {
        // Those of the solution before serve again when an edit is taken back.
        self.transfers.truncate(MOST_TRANSFERS_KEPT.min(2 * self.taken + 2));
        *self.member.transfers.lock() = self.transfers;
        (self.symbol, self.guess)
    }
}
