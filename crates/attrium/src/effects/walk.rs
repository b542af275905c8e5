//! Finds the sites of one effect that some functions lead to, the nearest first.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hash::Hash;

use attrium_analysis::effects::{Action, EffectSet, SiteKind, Step};
use attrium_db::queries::effects::{self, Verdicts, effect_steps, guessed_steps};
use attrium_db::{Db, Symbol};
use attrium_ir::{InstId, SymbolId};
use rustc_hash::FxHashSet;

/// A function to start from, or those of its instructions that are `only` of interest.
pub(crate) struct Start {
    pub function: SymbolId,
    pub only: Option<FxHashSet<InstId>>,
}

impl Start {
    pub fn whole(function: SymbolId) -> Self {
        Self { function, only: None }
    }

    fn has(&self, step: &Step) -> bool {
        let first = step.path.first();
        self.only.as_ref().zip(first).is_none_or(|(only, (_, inst))| only.contains(inst))
    }

    pub fn verdict(&self, db: &dyn Db, verdicts: &Verdicts) -> effects::Verdict {
        if self.only.is_none() {
            return verdicts.of(db, self.function);
        }
        let steps = effect_steps(db, Symbol::of(db, self.function)).iter();
        steps.filter(|step| self.has(step)).fold(Default::default(), |all, step| {
            match step.action {
                Action::Call(callee) => all.with(verdicts.of(db, callee), step.effects),
                Action::Site(..) => all.with(verdicts.of_site(step), step.effects),
            }
        })
    }
}

/// Which sites a walk is after.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Goal {
    /// Those where the effect starts.
    Starts,
    /// The same, by way of guessed targets too.
    GuessedStarts,
    /// Those where it starts or is hidden.
    Any,
    /// The calls that are assumed not to have it.
    Assumed,
}

impl Goal {
    fn of(self, verdict: effects::Verdict) -> EffectSet {
        match self {
            Self::Starts | Self::GuessedStarts => verdict.may,
            Self::Any => verdict.may | verdict.hidden,
            Self::Assumed => verdict.assumed,
        }
    }
}

/// One step on the way to a site.
#[derive(Clone)]
pub(crate) struct Hop<'db, Mark> {
    /// The function whose step it is.
    pub function: SymbolId,
    pub step: &'db Step,
    pub is_guess: bool,
    /// What the client has made of the way so far. A function is entered once for each.
    pub mark: Mark,
    parent: Option<usize>,
}

impl<Mark> Hop<'_, Mark> {
    /// For the last hop of a chain.
    pub fn site(&self) -> (SiteKind, Option<SymbolId>) {
        match self.step.action {
            Action::Site(kind, callee) => (kind, callee),
            Action::Call(_) => unreachable!("a chain ends at a site"),
        }
    }

    /// The function that the step's last instruction is in.
    pub fn holder(&self) -> SymbolId {
        self.step.path.last().map_or(self.function, |it| it.0)
    }
}

pub(crate) trait Marker<Mark>: FnMut(SymbolId, &Step, &Mark) -> Mark {}
impl<Mark, F: FnMut(SymbolId, &Step, &Mark) -> Mark> Marker<Mark> for F {}

pub(crate) struct Walk<'db, Mark, F> {
    db: &'db dyn Db,
    verdicts: &'db Verdicts,
    effect: EffectSet,
    goal: Goal,
    marker: F,
    hops: Vec<Hop<'db, Mark>>,
    /// Each hop that is still to be taken, after the number of calls that lead to it.
    pending: BinaryHeap<Reverse<(usize, usize)>>,
    entered: FxHashSet<(SymbolId, Mark)>,
}

impl<'db, Mark: Clone + Default + Eq + Hash, F: Marker<Mark>> Walk<'db, Mark, F> {
    /// `marker` gives the mark of a function's step from that of the hop before.
    pub fn new(
        db: &'db dyn Db,
        verdicts: &'db Verdicts,
        starts: &[Start],
        (effect, goal): (EffectSet, Goal),
        marker: F,
    ) -> Self {
        let (hops, pending, entered) = Default::default();
        let mut walk = Self { db, verdicts, effect, goal, marker, hops, pending, entered };
        starts.iter().for_each(|start| walk.enter(start, None, 0));
        walk
    }

    fn enter(&mut self, start: &Start, parent: Option<usize>, distance: usize) {
        let (db, function, guesses) = (self.db, start.function, self.goal == Goal::GuessedStarts);
        let mark = parent.map(|it| self.hops[it].mark.clone()).unwrap_or_default();
        if start.only.is_none() && !self.entered.insert((function, mark.clone())) {
            return;
        }
        let symbol = Symbol::of(db, function);
        let certain = effect_steps(db, symbol).iter().map(|step| (step, false));
        let guessed = if guesses { guessed_steps(db, symbol) } else { &[] };
        for (step, is_guess) in certain.chain(guessed.iter().map(|step| (step, true))) {
            let verdict = || match step.action {
                Action::Call(callee) => self.verdicts.settle(db, callee, guesses),
                Action::Site(..) => self.verdicts.of_site(step),
            };
            if step.effects.contains(self.effect)
                && start.has(step)
                && self.goal.of(verdict()).contains(self.effect)
            {
                self.pending.push(Reverse((distance + step.path.len(), self.hops.len())));
                let mark = (self.marker)(function, step, &mark);
                self.hops.push(Hop { function, step, is_guess, mark, parent });
            }
        }
    }

    /// The last hop of the next chain.
    pub fn next_site(&mut self) -> Option<Hop<'db, Mark>> {
        while let Some(Reverse((distance, hop))) = self.pending.pop() {
            match self.hops[hop].step.action {
                Action::Call(callee) => self.enter(&Start::whole(callee), Some(hop), distance),
                Action::Site(..) => return Some(self.hops[hop].clone()),
            }
        }
        None
    }

    /// From a start to `last`.
    pub fn chain(&self, last: Hop<'db, Mark>) -> Vec<Hop<'db, Mark>> {
        let before = |hop: &Hop<'db, Mark>| Some(self.hops[hop.parent?].clone());
        let mut chain: Vec<_> = std::iter::successors(Some(last), before).collect();
        chain.reverse();
        chain
    }
}

/// The shortest chain to where the effect starts, without a guess if there is one; or else to where it is hidden.
pub(crate) fn shortest_chain<'db>(
    db: &'db dyn Db,
    verdicts: &'db Verdicts,
    starts: &[Start],
    effect: EffectSet,
) -> Option<Vec<Hop<'db, ()>>> {
    [Goal::Starts, Goal::GuessedStarts, Goal::Any].into_iter().find_map(|goal| {
        let is_open = |it: &Start| Goal::Any.of(it.verdict(db, verdicts)).contains(effect);
        let mut walk = (starts.iter().any(is_open))
            .then(|| Walk::new(db, verdicts, starts, (effect, goal), |_, _: &Step, (): &()| ()))?;
        let last = walk.next_site()?;
        Some(walk.chain(last))
    })
}
