//! Which promises about control flow one instruction breaks, and why.

use attrium_ir::{Atomicity, Inst, InstFlags, Op};

use crate::calls::Calls;
use crate::ids::{Body, InstId};
use crate::summary::Behavior;

/// Where a rule lays the blame for what it found. In a text, `{}` stands for the callee.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blame {
    Instruction(&'static str),
    Callee(&'static str),
    /// What the callee does with this argument.
    Argument(u32),
}

pub const CALLS: Blame = Blame::Callee("it calls {}");
pub const UNKNOWN_INSTRUCTION: Blame =
    Blame::Instruction("this instruction is unknown, so it may do anything");
/// It copies and destroys the exception with the program's own code.
pub const PERSONALITY: Blame =
    Blame::Instruction("the personality routine runs here, and may do anything");

/// Whether it lets in the writes of other threads, or within one thread those of signal handlers.
pub fn orders_memory(inst: &Inst) -> bool {
    inst.op.atomicity() > Atomicity::Monotonic
}

/// Whether it is an atomic operation that orders other threads' accesses.
pub fn synchronises(inst: &Inst) -> bool {
    orders_memory(inst) && !inst.flags.contains(InstFlags::SINGLE_THREAD)
}

/// Whether it is one of the common instructions that break no promise.
#[inline]
pub fn is_plain(inst: &Inst) -> bool {
    match inst.op {
        Op::Load { atomicity, .. } | Op::Store { atomicity, .. } => {
            atomicity == Atomicity::NotAtomic && !inst.flags.contains(InstFlags::VOLATILE)
        }
        op => op.only_computes(),
    }
}

/// Reports each set of promises about the function that `inst` breaks.
#[inline]
pub fn breaches(body: &Body, calls: &Calls, inst: InstId, mut report: impl FnMut(Behavior, Blame)) {
    let data = &body.insts[inst];
    let leaves = Blame::Instruction("an exception leaves the function here");
    match data.op {
        Op::Call(call) | Op::Invoke(call) | Op::CallBr(call) => {
            let facts = calls.facts(call);
            let mut broken = facts.behavior.complement();
            broken.set(Behavior::NORECURSE, broken.contains(Behavior::NOCALLBACK));
            if facts.is_recursive {
                let unbounded = "this call may be recursive, and nothing bounds the depth";
                report(broken & Behavior::WILLRETURN, Blame::Instruction(unbounded));
                report(
                    Behavior::NORECURSE,
                    Blame::Instruction("this call may lead back to the function"),
                );
            }
            if matches!(data.op, Op::Invoke(_)) {
                if !handler_catches_all(body, inst) {
                    let uncaught = "it invokes {}, and the handler does not catch everything";
                    report(broken & Behavior::NOUNWIND, Blame::Callee(uncaught));
                }
                broken -= Behavior::NOUNWIND;
            }
            return report(broken, CALLS);
        }
        Op::Resume | Op::CatchSwitch { unwinds_to_caller: true } => {
            report(Behavior::NOUNWIND, leaves)
        }
        Op::CleanupRet if body.targets(inst).is_empty() => report(Behavior::NOUNWIND, leaves),
        Op::CatchPad | Op::CatchRet => report(Behavior::NOUNWIND.complement(), PERSONALITY),
        Op::Unknown => report(Behavior::all(), UNKNOWN_INSTRUCTION),
        _ => {}
    }
    if data.flags.contains(InstFlags::VOLATILE) {
        // Any may trap, and a store may be how the program stops itself.
        report(
            Behavior::WILLRETURN,
            Blame::Instruction("execution need not go on after a volatile access"),
        );
        report(
            Behavior::NOSYNC | Behavior::NO_PROGRESS,
            Blame::Instruction("a volatile access may synchronise"),
        );
    }
    let mut broken = Behavior::empty();
    broken.set(Behavior::NO_PROGRESS, data.op.atomicity() > Atomicity::Unordered);
    broken.set(Behavior::NOSYNC, synchronises(data));
    broken.set(Behavior::NO_SIGNAL_FENCE, orders_memory(data));
    report(broken, Blame::Instruction("this operation may synchronise with another thread"));
}

/// The promises about the function that `inst` leaves standing.
pub fn behavior_of(body: &Body, calls: &Calls, inst: InstId) -> Behavior {
    let mut behavior = Behavior::all();
    breaches(body, calls, inst, |broken, _| behavior -= broken);
    behavior
}

/// Whether control is certain to go on from `inst` to what follows it in this function.
#[inline]
pub fn passes_control(body: &Body, calls: &Calls, inst: InstId) -> bool {
    is_plain(&body.insts[inst])
        || !matches!(body.insts[inst].op, Op::Ret)
            && behavior_of(body, calls, inst).contains(Behavior::WILLRETURN | Behavior::NOUNWIND)
}

/// An exception that no clause matches leaves without a `resume`, and the search for a handler
/// passes through a frame that has only clean-ups.
fn handler_catches_all(body: &Body, invoke: InstId) -> bool {
    let insts = body.block_insts(body.targets(invoke)[1]);
    let pad = insts.map(|inst| body.insts[inst].op).find(|&op| op != Op::Phi);
    matches!(pad, Some(Op::LandingPad { catches_all: true, .. }))
}
