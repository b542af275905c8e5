//! What a call to a function may do, and how recursion settles.
//!
//! A function outside any cycle is summarised from its callees. A small cycle goes through salsa's
//! fixpoint recovery, behind [`cycle_guard`]. A large one, or one that is slow to converge, is solved
//! by a worklist over the same transfer function.

use std::sync::Arc;

use attrium_analysis::{Prepared, Summaries, Summary, summarize};
use attrium_ir::SymbolId;

use super::worklist::solved;
use super::{Db, Symbol, facts, prepared, settled};

/// Salsa's nested fixpoints take time far beyond linear in the size of a cycle.
const LARGEST_SALSA_CYCLE: usize = 8;
/// Salsa panics at 200.
const LAST_SALSA_ROUND: u32 = 16;

/// The body from which a function's summary comes. No caller may rely on one that the linker can replace, so
/// it is not analysed.
pub(crate) fn summarised_body(db: &dyn Db, function: Symbol) -> Option<&Prepared> {
    is_exact(db, function)
        .then(|| prepared(db, function))?
        .filter(|prepared| !prepared.is_coroutine)
}

pub(crate) fn is_exact(db: &dyn Db, function: Symbol) -> bool {
    facts(db, function).function.as_ref().is_some_and(|facts| facts.is_exact)
}

/// The summary for everything outside the function's own cycle to read. `None` unless it has a
/// [`summarised_body`].
#[salsa::tracked(returns(as_ref))]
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
        settled_summary(self.db, Symbol::of(self.db, callee)).map(Arc::as_ref)
    }

    fn is_in_cycle(&self, callee: SymbolId) -> bool {
        self.caller.is_in_cycle_with(self.db, callee)
    }
}

/// Final summaries outside the caller's cycle, and the current guesses inside it.
pub(super) struct Provisional<'a> {
    pub outside: CalleeSummaries<'a>,
    pub guess: &'a dyn Fn(SymbolId) -> Option<&'a Summary>,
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
    Some(Arc::new(summarize(summarised_body(db, function)?, &callees)))
}

fn assume_the_best(
    db: &dyn Db,
    _: salsa::Id,
    last_guess: Option<&Option<Arc<Summary>>>,
    function: Symbol,
) -> Option<Arc<Summary>> {
    let optimistic =
        || Some(Arc::new(Summary::optimistic(&summarised_body(db, function)?.body.header)));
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
        let callees =
            summarised_body(db, Symbol::of(db, member)).map_or(&[][..], Prepared::callees);
        for &callee in callees.iter().filter(|&&callee| !first.is_in_cycle_with(db, callee)) {
            settled_summary(db, Symbol::of(db, callee));
        }
    }
}
