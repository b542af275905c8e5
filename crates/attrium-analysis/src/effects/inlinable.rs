//! Which bodies can be edited, and put in place of a call.

use attrium_ir::{Op, TailKind, ValueFlags};

use crate::ids::InstId;
use crate::prepare::prepared::Prepared;

/// The most instructions of a body, as written, that may be inlined.
const MAX_WRITTEN: usize = 1000;

/// Whether a draft can hold the body with its meaning kept.
pub(super) fn can_be_drafted(prepared: &Prepared) -> bool {
    let body = &prepared.body;
    let is_unusual =
        |op| matches!(op, Op::CallBr(_) | Op::IndirectBr | Op::CatchSwitch { .. } | Op::CleanupPad);
    let has_hidden_flow =
        prepared.has_hidden_edges || prepared.has_hidden_returns || prepared.is_coroutine;
    !has_hidden_flow
        && !body.insts.values().any(|inst| is_unusual(inst.op))
        && body.calls.values().all(|call| call.tail != TailKind::MustTail)
}

/// Arguments that are not passed as they are.
pub(super) const COPIED: ValueFlags = ValueFlags::BYVAL
    .union(ValueFlags::IN_PLACE)
    .union(ValueFlags::SWIFTERROR)
    .union(ValueFlags::UNKNOWN);

pub(super) fn can_be_inlined(prepared: &Prepared) -> bool {
    let body = &prepared.body;
    let is_fixed =
        |inst: InstId| body.insts[inst].block == body.entry() && body.operands(inst).is_empty();
    let mut slots = body.insts.iter().filter(|it| matches!(it.1.op, Op::Alloca { .. }));
    body.insts.len() <= MAX_WRITTEN
        && !body.header.ty.variadic
        && !body.header.params.iter().any(|it| it.flags.intersects(COPIED))
        && slots.all(|(inst, _)| is_fixed(inst))
        && can_be_drafted(prepared)
}
