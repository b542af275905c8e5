//! `nounwind`, `nosync`, `norecurse` and `willreturn`.

use attrium_ir::FunctionFlags;

use super::termination::endless_loop;
use crate::behavior::{behavior_of, is_plain};
use crate::liveness::LiveBody;
use crate::summary::Behavior;

/// Everything but `NOFREE`, which comes from the effects.
pub fn behavior(live: LiveBody<'_>) -> Behavior {
    let mut behavior = Behavior::all() - Behavior::NOFREE;
    let mut ends_if_it_must = true;
    for inst in live.insts_where(|inst| !is_plain(inst)) {
        let mut own = behavior_of(live.body, live.calls, inst);
        // By induction on the parameter that moves: such a call comes back if all else in the body does.
        if live.liveness.proofs.ending_calls.binary_search(&inst).is_ok() {
            own |= Behavior::WILLRETURN;
        }
        behavior &= own;
        ends_if_it_must &= own.contains(Behavior::WILLRETURN)
            || live.call(inst).is_some_and(|call| call.ends_if_caller_must);
    }
    // A function that must make progress and makes none cannot run for ever, unless it does so in
    // a callee that is under no such rule.
    let must_end = live.body.header.attrs.flags.contains(FunctionFlags::MUSTPROGRESS)
        && behavior.contains(Behavior::NO_PROGRESS)
        && ends_if_it_must;
    let ends =
        must_end || (behavior.contains(Behavior::WILLRETURN) && endless_loop(live).is_none());
    behavior.set(Behavior::WILLRETURN, ends);
    behavior
}
