//! What a call to a function may do, and how recursion settles.
//!
//! A function outside any cycle is summarised from its callees. A small cycle goes through salsa's
//! fixpoint recovery, behind [`cycle_guard`]. A large one, or one that is slow to converge, is solved
//! by a worklist over the same transfer function.

use std::collections::VecDeque;
use std::sync::Arc;

use attrium_analysis::{Prepared, Summaries, Summary, summarize};
use attrium_ir::SymbolId;
use rustc_hash::FxHashMap;

use super::{Db, Symbol, prepared, settled};
use crate::state::strongly_connected;

/// Salsa's nested fixpoints take time far beyond linear in the size of a cycle.
const LARGEST_SALSA_CYCLE: usize = 8;
/// Salsa panics at 200.
const LAST_SALSA_ROUND: u32 = 16;

/// The summary for everything outside the function's own cycle to read. `None` unless it has a
/// valid body.
#[salsa::tracked(returns(as_deref))]
pub(crate) fn settled_summary(db: &dyn Db, function: Symbol) -> Option<Arc<Summary>> {
    settled(db, function, |slots| &slots.summary, |db, function| summary(db, function).clone())
}

/// The final summaries of a function's callees.
pub(crate) struct CalleeSummaries<'db> {
    db: &'db dyn Db,
    caller: Symbol,
}

impl<'db> CalleeSummaries<'db> {
    pub fn new(db: &'db dyn Db, caller: Symbol) -> Self {
        Self { db, caller }
    }
}

impl Summaries for CalleeSummaries<'_> {
    fn summary(&self, callee: SymbolId) -> Option<&Summary> {
        settled_summary(self.db, Symbol::of(self.db, callee))
    }

    fn is_in_cycle(&self, callee: SymbolId) -> bool {
        self.caller.is_in_cycle_with(self.db, callee)
    }
}

/// Final summaries outside the caller's cycle, and the current guesses inside it.
struct Provisional<'a> {
    outside: CalleeSummaries<'a>,
    guess: &'a dyn Fn(SymbolId) -> Option<&'a Summary>,
}

impl Summaries for Provisional<'_> {
    fn summary(&self, callee: SymbolId) -> Option<&Summary> {
        if self.is_in_cycle(callee) { (self.guess)(callee) } else { self.outside.summary(callee) }
    }

    fn is_in_cycle(&self, callee: SymbolId) -> bool {
        self.outside.is_in_cycle(callee)
    }
}

#[salsa::tracked(cycle_initial = assume_the_best, cycle_fn = next_guess)]
fn summary(db: &dyn Db, function: Symbol) -> Option<Arc<Summary>> {
    if let Some(members) = function.cycle(db) {
        if members.len() > LARGEST_SALSA_CYCLE {
            return solved(db, function);
        }
        cycle_guard(db, Symbol::of(db, members[0]));
    }
    let guess = |callee| summary(db, Symbol::of(db, callee)).as_deref();
    let callees = Provisional { outside: CalleeSummaries::new(db, function), guess: &guess };
    Some(Arc::new(summarize(prepared(db, function)?, &callees)))
}

fn assume_the_best(
    db: &dyn Db,
    _: salsa::Id,
    last_guess: Option<&Option<Arc<Summary>>>,
    function: Symbol,
) -> Option<Arc<Summary>> {
    let optimistic = || Some(Arc::new(Summary::optimistic(&prepared(db, function)?.body.header)));
    last_guess.map_or_else(optimistic, Clone::clone)
}

fn next_guess(
    db: &dyn Db,
    cycle: &salsa::Cycle,
    last_guess: &Option<Arc<Summary>>,
    found: Option<Arc<Summary>>,
    function: Symbol,
) -> Option<Arc<Summary>> {
    if cycle.iteration() >= LAST_SALSA_ROUND {
        return solved(db, function);
    }
    let mut guess = Summary::clone(last_guess.as_ref()?);
    guess.weaken(&*found?);
    Some(Arc::new(guess))
}

/// Counts as changed whenever anything that the cycle led by `first` reads from outside has changed.
///
/// Salsa can validate a member of a nested cycle without noticing a change that only reaches it
/// through another member. Every member reads this first, so they all start again together.
#[salsa::tracked(no_eq)]
fn cycle_guard(db: &dyn Db, first: Symbol) {
    for &member in first.cycle(db).unwrap_or_default() {
        let callees = prepared(db, Symbol::of(db, member)).map_or(&[][..], Prepared::callees);
        for &callee in callees.iter().filter(|&&callee| !first.is_in_cycle_with(db, callee)) {
            settled_summary(db, Symbol::of(db, callee));
        }
    }
}

fn solved(db: &dyn Db, function: Symbol) -> Option<Arc<Summary>> {
    let first = Symbol::of(db, function.cycle(db)?[0]);
    solve_cycle(db, first).get(&function.id(db)).cloned()
}

/// The summaries of the cycle led by `first`.
#[salsa::tracked]
fn solve_cycle(db: &dyn Db, first: Symbol) -> FxHashMap<SymbolId, Arc<Summary>> {
    let members: Vec<(SymbolId, &Prepared)> = (first.cycle(db).unwrap_or_default().iter())
        .filter_map(|&member| Some((member, prepared(db, Symbol::of(db, member))?)))
        .collect();
    let places: FxHashMap<SymbolId, usize> =
        members.iter().enumerate().map(|(place, &(member, _))| (member, place)).collect();
    let mut callers = vec![Vec::new(); members.len()];
    let mut callees = vec![Vec::new(); members.len()];
    for (caller, (_, prepared)) in members.iter().enumerate() {
        callees[caller].extend(prepared.callees().iter().filter_map(|id| places.get(id).copied()));
        callees[caller].sort_unstable();
        callees[caller].iter().for_each(|&callee| callers[callee].push(caller));
    }

    // Callees tend to come first in this order, which saves rounds.
    let mut pending = VecDeque::<usize>::new();
    let edges = |caller: usize| callees[caller].iter().copied();
    strongly_connected(0..members.len(), edges, |found| pending.extend(found.iter().rev()));
    let mut is_pending = vec![true; members.len()];
    let mut guesses: Vec<Summary> =
        members.iter().map(|(_, prepared)| Summary::optimistic(&prepared.body.header)).collect();
    while let Some(place) = pending.pop_front() {
        db.unwind_if_revision_cancelled();
        is_pending[place] = false;
        let guess = |callee| Some(&guesses[*places.get(&callee)?]);
        let callees = Provisional { outside: CalleeSummaries::new(db, first), guess: &guess };
        let found = summarize(members[place].1, &callees);
        if guesses[place].weaken(&found) {
            for &caller in &callers[place] {
                if !std::mem::replace(&mut is_pending[caller], true) {
                    pending.push_back(caller);
                }
            }
        }
    }
    members.iter().map(|&(member, _)| member).zip(guesses.into_iter().map(Arc::new)).collect()
}
