//! Follows steps to the effects of whole calls. This is the least fixpoint, so recursion alone adds none.

use std::sync::{Mutex, MutexGuard};

use attrium_analysis::effects::{Action, EffectSet, SiteKind, Step};
use attrium_ir::SymbolId;
use rustc_hash::FxHashMap;

use super::steps::{effect_steps, guessed_steps};
use crate::engine::{Db, Symbol};

/// What the steps from a function lead to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Verdict {
    /// A place where the effect starts.
    pub may: EffectSet,
    /// A place that hides it.
    pub hidden: EffectSet,
    /// A function that is assumed not to have it.
    pub assumed: EffectSet,
}

impl Verdict {
    pub fn with(self, other: Self, counted: EffectSet) -> Self {
        Self {
            may: self.may | other.may & counted,
            hidden: self.hidden | other.hidden & counted,
            assumed: self.assumed | other.assumed & counted,
        }
    }
}

/// The verdicts of one revision, under one set of assumptions.
#[derive(Default)]
pub struct Verdicts {
    /// The effects that each external function is assumed not to have.
    assumed: FxHashMap<SymbolId, EffectSet>,
    /// Without guessed targets, and with them.
    known: [Mutex<FxHashMap<SymbolId, Verdict>>; 2],
}

/// It starts empty in each revision.
#[salsa::tracked(no_eq)]
pub fn unassumed_verdicts(db: &dyn Db) -> Verdicts {
    db.report_untracked_read();
    Verdicts::default()
}

impl Verdicts {
    pub fn assuming(assumed: FxHashMap<SymbolId, EffectSet>) -> Self {
        Self { assumed, ..Self::default() }
    }

    /// Targets are guessed only if an effect is hidden and not known to happen anyway.
    pub fn of(&self, db: &dyn Db, function: SymbolId) -> Verdict {
        let certain = self.settle(db, function, false);
        match certain.may.contains(certain.hidden) {
            true => certain,
            false => self.settle(db, function, true),
        }
    }

    /// The verdict of a step by itself, which for a call is empty.
    pub fn of_site(&self, step: &Step) -> Verdict {
        let (effects, none) = (step.effects, Verdict::default());
        match step.action {
            Action::Call(_) => none,
            Action::Site(kind, _) if !kind.hides() => Verdict { may: effects, ..none },
            Action::Site(kind, callee) => {
                let is_outside = matches!(kind, SiteKind::External | SiteKind::Replaceable);
                let assumed = callee.filter(|_| is_outside).and_then(|it| self.assumed.get(&it));
                let assumed = assumed.copied().unwrap_or_default() & effects;
                Verdict { hidden: effects - assumed, assumed, ..none }
            }
        }
    }

    /// Nothing is asked of the database under the lock, so two threads may settle the same functions. They agree.
    fn known(&self, guesses: bool) -> MutexGuard<'_, FxHashMap<SymbolId, Verdict>> {
        self.known[usize::from(guesses)].lock().expect("no panic under the lock")
    }

    /// The verdict, with or without the `guesses` at indirect calls.
    pub fn settle(&self, db: &dyn Db, root: SymbolId, guesses: bool) -> Verdict {
        if let Some(&known) = self.known(guesses).get(&root) {
            return known;
        }
        // Each function that is reached, its verdict so far, and the steps that call it.
        let mut reached = vec![(root, Verdict::default(), Vec::new())];
        let (mut places, mut next) = (FxHashMap::from_iter([(root, 0)]), 0);
        while let Some(&(function, ..)) = reached.get(next) {
            let symbol = Symbol::of(db, function);
            let guessed = if guesses { guessed_steps(db, symbol) } else { &[] };
            let (own, known) = (effect_steps(db, symbol), self.known(guesses));
            for step in own.iter().chain(guessed) {
                let found = match step.action {
                    Action::Call(callee) => known.get(&callee).copied().unwrap_or_else(|| {
                        let place = *places.entry(callee).or_insert(reached.len());
                        if place == reached.len() {
                            reached.push((callee, Verdict::default(), Vec::new()));
                        }
                        reached[place].2.push((next, step.effects));
                        Verdict::default()
                    }),
                    Action::Site(..) => self.of_site(step),
                };
                reached[next].1 = reached[next].1.with(found, step.effects);
            }
            next += 1;
        }
        let mut pending: Vec<_> = (0..reached.len()).collect();
        while let Some(callee) = pending.pop() {
            for index in 0..reached[callee].2.len() {
                let (caller, counted) = reached[callee].2[index];
                let joined = reached[caller].1.with(reached[callee].1, counted);
                if std::mem::replace(&mut reached[caller].1, joined) != joined {
                    pending.push(caller);
                }
            }
        }
        self.known(guesses).extend(reached.iter().map(|it| (it.0, it.1)));
        reached[0].1
    }
}
