//! Solves a large cycle of calls with a worklist.
//!
//! Every solution starts from the optimistic seed and takes the same steps as a fresh database would,
//! so none can be stale. What makes an edit cheap is that most of those steps have been taken before.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::marker::PhantomData;
use std::sync::{Arc, Mutex, MutexGuard};

use attrium_analysis::{Prepared, Proofs, Summaries, Summary, summarize};
use attrium_ir::SymbolId;
use rustc_hash::FxHashMap;

use super::prepare::{prepared, summarised_body};
use crate::components::strongly_connected;
use crate::engine::{BottomUp, Db, Symbol};

const MOST_TRANSFERS_KEPT: usize = 32;
/// A function that hands its parameters round loses a fact about one of them in each round, which takes
/// quadratic time. This bounds the changes to a summary, times its number of parameters.
const WORK_BEFORE_WIDENING: usize = 1_000_000;

/// One call of [`summarize`], which is a pure function of the prepared body, its proofs and these summaries.
struct Transfer {
    /// One for each of [`Prepared::callees`].
    callees: Vec<Option<Arc<Summary>>>,
    found: Arc<Summary>,
}

#[derive(Default)]
pub(super) struct Transfers(Mutex<(Proofs, Vec<Transfer>)>);

impl Transfers {
    fn lock(&self) -> MutexGuard<'_, (Proofs, Vec<Transfer>)> {
        self.0.lock().expect("no panic under the lock")
    }
}

/// Where a function's transfers are kept from one solution to the next. Salsa replaces it with an
/// empty one when the function or its cycle changes.
#[salsa::tracked(no_eq)]
pub(super) fn transfers(db: &dyn Db, function: Symbol) -> Transfers {
    if prepared(db, function).is_some() {
        function.cycle(db);
    }
    Transfers::default()
}

struct Member<'db> {
    symbol: Symbol,
    prepared: &'db Prepared,
    proofs: &'db Proofs,
    /// Places in the list of members.
    callers: Vec<usize>,
    guess: Arc<Summary>,
    changes: usize,
    is_pending: bool,
    earlier_transfers: Vec<Transfer>,
    transfers: Vec<Transfer>,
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
    fn push(&mut self, place: usize, member: &mut Member) {
        if !std::mem::replace(&mut member.is_pending, true) {
            let size_class = member.prepared.body.insts.len().max(1).ilog(4);
            self.arrivals += 1;
            self.queue.push(Reverse((size_class, self.arrivals, place)));
        }
    }

    fn pop(&mut self, members: &mut [Member]) -> Option<usize> {
        let Reverse((.., place)) = self.queue.pop()?;
        members[place].is_pending = false;
        Some(place)
    }
}

/// The final summaries of `A` outside the caller's cycle, and the current guesses inside it.
pub(super) struct Provisional<'a, A> {
    db: &'a dyn Db,
    caller: Symbol,
    guess: &'a dyn Fn(SymbolId) -> Option<&'a Summary>,
    analysis: PhantomData<A>,
}

impl<'a, A> Provisional<'a, A> {
    pub fn new(
        db: &'a dyn Db,
        caller: Symbol,
        guess: &'a dyn Fn(SymbolId) -> Option<&'a Summary>,
    ) -> Self {
        Self { db, caller, guess, analysis: PhantomData }
    }
}

impl<A: BottomUp<Fact = Summary>> Summaries for Provisional<'_, A> {
    fn summary(&self, callee: SymbolId) -> Option<&Summary> {
        match self.is_in_cycle(callee) {
            true => (self.guess)(callee),
            false => A::of(self.db, Symbol::of(self.db, callee)),
        }
    }

    fn is_in_cycle(&self, callee: SymbolId) -> bool {
        self.caller.is_in_cycle_with(self.db, callee)
    }
}

/// The summaries of the cycle led by `first`. Those outside it come from `A`.
pub(super) fn solve<A: BottomUp<Fact = Summary>>(
    db: &dyn Db,
    first: Symbol,
    proofs: fn(&dyn Db, Symbol) -> &Proofs,
) -> FxHashMap<SymbolId, Arc<Summary>> {
    let symbols = first.cycle(db).unwrap_or_default().iter().map(|&id| Symbol::of(db, id));
    let mut members: Vec<Member> =
        symbols.filter_map(|symbol| Member::new(db, symbol, proofs)).collect();
    let places: FxHashMap<SymbolId, usize> =
        members.iter().map(|member| member.symbol.id(db)).zip(0..).collect();
    let mut callees = Vec::new();
    for caller in 0..members.len() {
        let inside = members[caller].prepared.callees().iter().filter_map(|id| places.get(id));
        let mut inside: Vec<usize> = inside.copied().collect();
        // Symbol ids depend on the history of edits, and places do not.
        inside.sort_unstable();
        inside.iter().for_each(|&callee| members[callee].callers.push(caller));
        callees.push(inside);
    }

    // Callees tend to come first in this order, which saves rounds.
    let mut pending = Pending::default();
    let edges = |caller: usize| callees[caller].iter().copied();
    strongly_connected(0..members.len(), edges, |found| {
        found.iter().rev().for_each(|&place| pending.push(place, &mut members[place]));
    });
    while let Some(place) = pending.pop(&mut members) {
        db.unwind_if_revision_cancelled();
        let transfer = transfer::<A>(db, &mut members, &places, place);
        let member = &mut members[place];
        let mut guess = Summary::clone(&member.guess);
        let has_changed = guess.weaken(&transfer.found);
        if member.transfers.len() < MOST_TRANSFERS_KEPT {
            member.transfers.push(transfer);
        }
        if has_changed {
            member.changes += 1;
            if member.changes * guess.params.len() > WORK_BEFORE_WIDENING {
                guess.widen();
            }
            member.guess = Arc::new(guess);
            for caller in member.callers.clone() {
                pending.push(caller, &mut members[caller]);
            }
        }
    }

    let finish = |member: Member| {
        *transfers(db, member.symbol).lock() = (member.proofs.clone(), member.transfers);
        (member.symbol.id(db), member.guess)
    };
    members.into_iter().map(finish).collect()
}

/// Summarises the member at `place` under the current guesses.
fn transfer<A: BottomUp<Fact = Summary>>(
    db: &dyn Db,
    members: &mut [Member],
    places: &FxHashMap<SymbolId, usize>,
    place: usize,
) -> Transfer {
    let Member { symbol, prepared, proofs, .. } = members[place];
    let current = |&callee: &SymbolId| match places.get(&callee) {
        Some(&place) => Some(Arc::clone(&members[place].guess)),
        None if symbol.is_in_cycle_with(db, callee) => None,
        None => A::shared(db, Symbol::of(db, callee)),
    };
    let callees: Vec<_> = prepared.callees().iter().map(current).collect();
    let earlier = &mut members[place].earlier_transfers;
    if let Some(same) = earlier.iter().position(|transfer| transfer.callees == callees) {
        return earlier.swap_remove(same);
    }
    let guess = |callee| Some(&*members[*places.get(&callee)?].guess);
    let summaries = Provisional::<A>::new(db, symbol, &guess);
    Transfer { callees, found: Arc::new(summarize(prepared, &summaries, proofs)) }
}

impl<'db> Member<'db> {
    fn new(
        db: &'db dyn Db,
        symbol: Symbol,
        proofs: fn(&dyn Db, Symbol) -> &Proofs,
    ) -> Option<Self> {
        let (prepared, proofs) = (summarised_body(db, symbol)?, proofs(db, symbol));
        let (earlier_proofs, earlier) = std::mem::take(&mut *transfers(db, symbol).lock());
        Some(Self {
            symbol,
            prepared,
            proofs,
            callers: Vec::new(),
            guess: Arc::new(Summary::optimistic(&prepared.body.header)),
            changes: 0,
            is_pending: false,
            earlier_transfers: if earlier_proofs == *proofs { earlier } else { Vec::new() },
            transfers: Vec::new(),
        })
    }
}
