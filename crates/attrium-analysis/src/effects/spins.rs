//! Loops that only wait for another thread or a device, as a spin lock's does.
//!
//! Such a loop reads atomic or volatile memory, and carries nothing from one round to the next. One that retries a
//! `cmpxchg` with the value that it has just seen is lock-free, and is not among them.

use attrium_ir::{Atomicity, BlockId, Inst, InstFlags, Loops, Op};

use crate::ids::{InstId, Value};
use crate::liveness::LiveBody;

pub(super) fn is_poll(inst: &Inst) -> bool {
    matches!(inst.op, Op::Load { .. } | Op::CmpXchg { .. } | Op::AtomicRmw { .. })
        && (inst.op.atomicity() != Atomicity::NotAtomic || inst.flags.contains(InstFlags::VOLATILE))
}

/// The first instruction that `polls` in each such loop. It may be a call, if callees are not inlined yet, and then
/// other calls in the loop may turn out to do nothing.
pub(super) fn spins(live: LiveBody<'_>, polls: impl Fn(InstId) -> bool) -> Vec<InstId> {
    let (prepared, body) = (live.prepared, live.body);
    if !live.insts().any(&polls) {
        return Vec::new();
    }
    let is_live = |from, to| live.liveness.is_edge_live(from, to);
    let loops = Loops::new(&prepared.cfg, &prepared.dominators, is_live);
    let is_innermost = |&&it: &&BlockId| loops.is_header(it) && !loops.has_inner_loop(it);
    let first_poll = |&header: &BlockId| {
        let insts = || loops.order()[loops.places(header)].iter().flat_map(|&it| live.insts_in(it));
        let first = insts().find(|&it| polls(it))?;
        let is_fixed = |value| match value {
            Value::Inst(it) => {
                live.constant(value).is_some() || !loops.contains(header, body.insts[it].block)
            }
            _ => true,
        };
        let carries_nothing = |inst: InstId| match (body.insts[inst].op, body.operands(inst)) {
            (Op::Phi, operands) if body.insts[inst].block == header => {
                operands.iter().all(|&it| it == operands[0] || it == Value::Inst(inst))
            }
            (Op::CmpXchg { .. }, operands) => is_fixed(operands[1]),
            (Op::Store { .. }, operands) => prepared.is_unread_slot(operands[1]),
            (Op::Call(_) | Op::Invoke(_), _) => prepared.intrinsic(inst).is_some(),
            (op, _) => !matches!(op, Op::CallBr(_) | Op::VaArg | Op::Unknown),
        };
        let may_turn_out_so =
            body.insts[first].op.call().is_some() && body.phis(header).next().is_none();
        (may_turn_out_so || insts().all(carries_nothing)).then_some(first)
    };
    loops.order().iter().filter(is_innermost).filter_map(first_poll).collect()
}
