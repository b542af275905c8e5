//! What a call to a function may do, and how recursion settles.
//!
//! A function outside any cycle is summarised from its callees. A small cycle goes through salsa's
//! fixpoint recovery, behind [`cycle_guard`]. A large one, or one that is slow to converge, is solved
//! by a worklist over the same transfer function.

use std::sync::Arc;

use attrium_analysis::{Prepared, Proofs, Summaries, Summary, summarize};
use attrium_ir::SymbolId;
use rustc_hash::FxHashMap;

use super::bodies::{body, if_valid};
use super::prepare::{is_exact, summarised_body};
use super::proofs::{find_proofs, or_none};
use super::recursion::Recursion;
use super::symbol_facts::facts;
use super::worklist::{self, Member};
use crate::engine::{BottomUp, Db, Stage, Symbol, Upstream, apart_from_cycle};

/// Salsa's nested fixpoints take time far beyond linear in the size of a cycle.
const LARGEST_SALSA_CYCLE: usize = 8;
/// Salsa panics at 200.
const LAST_SALSA_ROUND: u32 = 16;

/// What a call to each function may do. Only a function whose body the linker cannot replace has a summary.
pub struct FunctionSummaries;

impl BottomUp for FunctionSummaries {
    type Fact = Summary;

    const STAGES: &[Stage] = &[
        |db, function| _ = is_exact(db, function),
        |db, function| _ = is_exact(db, function).then(|| if_valid(db, function, body)),
        |db, function| _ = summarised_body(db, function),
    ];
    const SOLVES_CYCLES: bool = true;
    const UPSTREAM: Option<&[Upstream]> = Some(&[]);

    fn analyse(db: &dyn Db, function: Symbol) -> Option<Arc<Summary>> {
        match function.cycle(db) {
            Some(members) if members.len() > LARGEST_SALSA_CYCLE => solved(db, function),
            _ => summary(db, function).clone(),
        }
    }
}

/// The summary that callers of `function` go by, if it was deduced from a body.
pub fn deduced_summary(db: &dyn Db, function: Symbol) -> Option<(Symbol, &Summary)> {
    let definition =
        facts(db, function).forwards_to.map_or(function, |linked| Symbol::of(db, linked));
    // A question about a broken function then settles nothing, so its cycle stays as it was solved.
    let settled = || if_valid(db, definition, FunctionSummaries::of);
    Some((definition, is_exact(db, definition).then(settled)??))
}

/// The final summaries of a function's callees.
pub struct CalleeSummaries<'db> {
    db: &'db dyn Db,
    recursion: Recursion<'db>,
}

impl<'db> CalleeSummaries<'db> {
    pub fn new(db: &'db dyn Db, caller: Symbol) -> Self {
        Self { db, recursion: Recursion::of(db, caller) }
    }
}

impl Summaries for CalleeSummaries<'_> {
    fn summary(&self, callee: SymbolId) -> Option<&Summary> {
        FunctionSummaries::of(self.db, Symbol::of(self.db, callee))
    }

    fn is_in_cycle(&self, callee: SymbolId) -> bool {
        self.recursion.includes(callee)
    }
}

/// The final summaries outside the caller's cycle, and salsa's current guesses inside it.
struct Provisional<'db>(CalleeSummaries<'db>);

impl Summaries for Provisional<'_> {
    fn summary(&self, callee: SymbolId) -> Option<&Summary> {
        match self.is_in_cycle(callee) {
            true => summary(self.0.db, Symbol::of(self.0.db, callee)).as_deref(),
            false => self.0.summary(callee),
        }
    }

    fn is_in_cycle(&self, callee: SymbolId) -> bool {
        self.0.is_in_cycle(callee)
    }
}

#[salsa::tracked(cycle_initial = assume_the_best, cycle_fn = next_guess)]
fn summary(db: &dyn Db, function: Symbol) -> Option<Arc<Summary>> {
    if let Some(members) = function.cycle(db) {
        cycle_guard(db, Symbol::of(db, members[0]));
    }
    let prepared = summarised_body(db, function)?;
    let callees = Provisional(CalleeSummaries::new(db, function));
    Some(Arc::new(summarize(prepared, &callees, or_none(proofs(db, function)))))
}

#[salsa::tracked(returns(as_deref))]
pub(super) fn proofs(db: &dyn Db, function: Symbol) -> Option<Box<Proofs>> {
    find_proofs(db, function, FunctionSummaries::of)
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

/// The summary of one member of a cycle, from the worklist.
fn solved(db: &dyn Db, function: Symbol) -> Option<Arc<Summary>> {
    let first = Symbol::of(db, function.cycle(db)?[0]);
    solve_cycle(db, first).get(&function.id(db)).cloned()
}

/// The summaries of the cycle led by `first`.
#[salsa::tracked]
fn solve_cycle(db: &dyn Db, first: Symbol) -> FxHashMap<SymbolId, Arc<Summary>> {
    worklist::solve(db, first, cycle_member)
}

#[salsa::tracked(returns(as_ref))]
fn cycle_member(db: &dyn Db, function: Symbol) -> Option<Member> {
    apart_from_cycle::<FunctionSummaries, _>(db, function, |db| {
        let member =
            Member::new::<FunctionSummaries>(db, function, |db, it| or_none(proofs(db, it)));
        let outside = member.iter().flat_map(Member::outside).collect();
        (member, outside)
    })
}

/// Counts as changed whenever anything that the cycle led by `first` reads from outside has changed.
///
/// Salsa can validate a member of a nested cycle without noticing a change that only reaches it
/// through another member. Every member reads this first, so they all start again together.
#[salsa::tracked(no_eq)]
fn cycle_guard(db: &dyn Db, first: Symbol) {
    for &member in first.cycle(db).unwrap_or_default() {
        let member = Symbol::of(db, member);
        let callees = summarised_body(db, member)
            .inspect(|_| _ = proofs(db, member))
            .map_or(&[][..], Prepared::callees);
        for &callee in callees.iter().filter(|&&callee| !first.is_in_cycle_with(db, callee)) {
            FunctionSummaries::of(db, Symbol::of(db, callee));
        }
    }
}
