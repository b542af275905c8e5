//! One form of a function's body, with what can run in it.

use std::sync::Arc;

use attrium_ir::{Index, SymbolId};
use rustc_hash::FxHashSet;

use super::callees::{Callees, Callout};
use super::fates::Fates;
use super::spins::Spins;
use super::steps::{Path, Step};
use crate::calls::Calls;
use crate::effect::EffectSet;
use crate::ids::InstId;
use crate::liveness::{LiveBody, Liveness};
use crate::prepare::prepared::Prepared;
use crate::proofs::Proofs;

/// A function's own body, or one with callees inlined. On every defined execution both make the same calls, but for
/// those that were inlined and those of cleanups.
#[derive(Debug, PartialEq, Eq)]
pub struct Version {
    pub(super) function: SymbolId,
    pub(super) prepared: Prepared,
    pub(super) calls: Arc<Calls>,
    pub(super) liveness: Liveness,
    /// Where each instruction of the body that was prepared comes from. `None` for the function's own body.
    pub(super) paths: Option<Arc<[Option<Path>]>>,
    /// In the order of their instructions.
    pub(super) callouts: Vec<(InstId, Callout)>,
    pub(super) fates: Fates,
}

impl Version {
    /// The function's own body.
    pub fn new(
        function: SymbolId,
        prepared: Prepared,
        calls: Arc<Calls>,
        proofs: &Proofs,
        callees: &dyn Callees,
    ) -> Self {
        let liveness = Liveness::new(&prepared, &calls, proofs);
        let live = LiveBody::new(&prepared, &calls, &liveness);
        let callout = |inst| Some((inst, Callout::of(&prepared, inst, callees)?));
        let mut callouts: Vec<_> = live.insts().filter_map(callout).collect();
        let waits = Spins { live, callees }.waits();
        callouts.extend(waits.into_iter().map(|inst| (inst, Callout::spin())));
        callouts.sort_by_key(|it| it.0);
        let fates = Fates::new(live, &callouts);
        Self { function, prepared, calls, liveness, paths: None, callouts, fates }
    }

    pub(super) fn live(&self) -> LiveBody<'_> {
        LiveBody::new(&self.prepared, &self.calls, &self.liveness)
    }

    /// For a call, a poll, an atomic store, or an instruction that we do not know.
    pub(super) fn path(&self, inst: InstId) -> Path {
        let written = self.prepared.original(inst).expect("only phis are inserted");
        match &self.paths {
            Some(paths) => paths[written.index()].clone().expect("a call has a path"),
            None => Arc::new([(self.function, written)]),
        }
    }

    /// The effects that count at an instruction.
    pub(super) fn counted(&self, inst: InstId) -> EffectSet {
        let block = self.prepared.body.insts[inst].block;
        let mut effects = EffectSet::all();
        if self.fates.is_doomed(block, inst) {
            effects &= EffectSet::PANICS;
        }
        // The call that began to unwind has its own step.
        if self.fates.is_cleanup(block) {
            effects -= EffectSet::PANICS;
        }
        effects
    }

    /// Each with its instruction, and without its path.
    pub(super) fn actions(&self) -> impl Iterator<Item = (InstId, super::Action, EffectSet)> {
        let all = self.callouts.iter().flat_map(|(inst, callout)| {
            let counted = self.counted(*inst);
            callout.actions.iter().map(move |&(action, effects)| (*inst, action, effects & counted))
        });
        all.filter(|(.., effects)| !effects.is_empty())
    }

    /// Whether value facts have any step to rule out.
    pub fn has_conditional_steps(&self) -> bool {
        let body = &self.prepared.body;
        self.actions().any(|(inst, ..)| body.insts[inst].block != body.entry())
    }

    /// In the order of the text.
    pub fn steps(&self) -> Vec<Step> {
        let step = |(inst, action, effects)| Step { path: self.path(inst), action, effects };
        let mut steps: Vec<_> = self.actions().map(step).collect();
        if self.paths.is_some() {
            steps.sort_by(|a, b| a.path.iter().map(|it| it.1).cmp(b.path.iter().map(|it| it.1)));
            let mut seen = FxHashSet::default();
            steps.retain(|step| seen.insert(step.clone()));
        }
        steps
    }
}
