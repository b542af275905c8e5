//! `nounwind`, `nosync`, `norecurse`, and the part of `willreturn` that is not about loops.

use attrium_ir::{Atomicity, FunctionFlags, Inst, InstFlags, InstId, Op};

use super::Deduction;
use super::effects::atomicity;
use crate::Behavior;

/// Whether it is an atomic operation that orders other threads' accesses.
pub(super) fn synchronises(inst: &Inst) -> bool {
    orders_memory(inst) && !inst.flags.contains(InstFlags::SINGLE_THREAD)
}

/// Within one thread, an ordering still binds signal handlers.
pub(super) fn orders_memory(inst: &Inst) -> bool {
    atomicity(inst.op) > Atomicity::Monotonic
}

/// Whether it is one of the common instructions that break no promise.
#[inline]
fn is_plain(inst: &Inst) -> bool {
    match inst.op {
        Op::Load { atomicity, .. } | Op::Store { atomicity, .. } => {
            atomicity == Atomicity::NotAtomic && !inst.flags.contains(InstFlags::VOLATILE)
        }
        op => op.only_computes(),
    }
}

impl Deduction<'_> {
    /// Everything but `NOFREE`, which comes from the effects.
    pub(super) fn behavior(&self) -> Behavior {
        let mut behavior = Behavior::all() - Behavior::NOFREE;
        let mut ends_if_it_must = true;
        for inst in self.live_insts_where(|inst| !is_plain(inst)) {
            let own = self.behavior_of(inst);
            behavior &= own;
            ends_if_it_must &= own.contains(Behavior::WILLRETURN)
                || self.call(inst).is_some_and(|call| call.ends_if_caller_must);
        }
        // A function that must make progress and makes none cannot run for ever, unless it does so in
        // a callee that is under no such rule.
        let must_end =
            self.must_progress() && behavior.contains(Behavior::QUIET) && ends_if_it_must;
        let ends =
            must_end || (behavior.contains(Behavior::WILLRETURN) && self.endless_loop().is_none());
        behavior.set(Behavior::WILLRETURN, ends);
        behavior
    }

    pub(super) fn must_progress(&self) -> bool {
        self.body.header.attrs.flags.contains(FunctionFlags::MUSTPROGRESS)
    }

    /// The promises about the function that one instruction leaves standing.
    #[inline(always)]
    pub(super) fn behavior_of(&self, inst: InstId) -> Behavior {
        let data = &self.body.insts[inst];
        if is_plain(data) { Behavior::all() } else { self.behavior_of_other(inst, data) }
    }

    #[inline(never)]
    fn behavior_of_other(&self, inst: InstId, data: &Inst) -> Behavior {
        let mut behavior = Behavior::all();
        match data.op {
            Op::Call(call) | Op::Invoke(call) | Op::CallBr(call) => {
                let facts = self.calls.facts(call);
                behavior = facts.behavior;
                behavior.set(
                    Behavior::NORECURSE,
                    behavior.contains(Behavior::NOCALLBACK) && !facts.is_recursive,
                );
                if matches!(data.op, Op::Invoke(_)) && self.handler_catches_all(inst) {
                    behavior |= Behavior::NOUNWIND;
                }
            }
            Op::Resume | Op::CatchSwitch { unwinds_to_caller: true } => {
                behavior -= Behavior::NOUNWIND
            }
            Op::CleanupRet if self.body.targets(inst).is_empty() => behavior -= Behavior::NOUNWIND,
            // The personality copies and destroys the exception with the program's own code.
            Op::CatchPad | Op::CatchRet => behavior &= Behavior::NOUNWIND,
            Op::Unknown => behavior = Behavior::empty(),
            _ => {}
        }
        if data.flags.contains(InstFlags::VOLATILE) {
            // Any volatile access may trap, and a store may be how the program stops itself.
            behavior -= Behavior::NOSYNC | Behavior::QUIET | Behavior::WILLRETURN;
        }
        if atomicity(data.op) > Atomicity::Unordered {
            behavior -= Behavior::QUIET;
        }
        if synchronises(data) {
            behavior -= Behavior::NOSYNC;
        }
        if orders_memory(data) {
            behavior -= Behavior::NO_SIGNAL_FENCE;
        }
        behavior
    }

    /// An exception that no clause matches leaves without a `resume`, and the search for a handler
    /// passes through a frame that has only clean-ups.
    fn handler_catches_all(&self, invoke: InstId) -> bool {
        let insts = self.body.block_insts(self.body.targets(invoke)[1]);
        let pad = insts.map(|inst| self.body.insts[inst].op).find(|&op| op != Op::Phi);
        matches!(pad, Some(Op::LandingPad { catches_all: true, .. }))
    }
}
