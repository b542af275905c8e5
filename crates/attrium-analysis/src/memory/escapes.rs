//! From where on each local object may have escaped.

use attrium_domain::Usage;
use attrium_ir::order::{ENTRY, Position};
use attrium_ir::{CastOp, Op};
use rustc_hash::FxHashMap;

use crate::ids::{Order, Value};
use crate::liveness::LiveBody;
use crate::pointers::{Object, Origins};

pub struct Escapes(FxHashMap<Value, Position>);

impl Escapes {
    pub fn new(live: LiveBody<'_>, origins: &Origins, order: &Order<'_>) -> Self {
        let LiveBody { prepared, body, .. } = live;
        let (mut escapes, mut unread_slots) = (FxHashMap::default(), FxHashMap::default());
        for inst in live.insts() {
            let (data, operands) = (&body.insts[inst], body.operands(inst));
            for (operand, &value) in operands.iter().enumerate() {
                let object @ Object::Local(local) = origins.of(prepared, value).object else {
                    continue;
                };
                let is_followed = || {
                    data.ty.is_pointer() && origins.of(prepared, Value::Inst(inst)).object == object
                };
                let is_kept = match data.op {
                    // Only the address is given away, which grants no access.
                    Op::ICmp(_) | Op::Cast(CastOp::PtrToAddr) | Op::Load { .. } => true,
                    Op::Ret => !prepared.is_coroutine,
                    Op::Store { .. } => {
                        let holder = operands[1];
                        operand == 1
                            || *unread_slots
                                .entry(holder)
                                .or_insert_with(|| prepared.is_unread_slot(holder))
                    }
                    Op::CmpXchg { .. } | Op::AtomicRmw { .. } => operand == 0,
                    Op::Call(_) | Op::Invoke(_) => {
                        live.arguments(inst).get(operand).is_some_and(|argument| {
                            let is_returned =
                                live.call(inst).and_then(|call| call.result.as_ref()?.returned)
                                    == Some(operand as u32);
                            let usage = argument.usage.own;
                            !usage.intersects(Usage::WRITABLE_COPY)
                                && (!is_returned && !usage.intersects(Usage::PROVENANCE_RETURNED)
                                    || is_followed())
                        })
                    }
                    _ => is_followed(),
                };
                if !is_kept {
                    // After a second return, or a coroutine's return to its caller, later code has already run.
                    let runs_early = prepared.has_hidden_edges || prepared.is_coroutine;
                    let floor =
                        if runs_early || prepared.shares_slots { ENTRY } else { order.floor(inst) };
                    let escape = escapes.entry(local).or_insert(floor);
                    *escape = floor.min(*escape);
                }
            }
        }
        Self(escapes)
    }

    /// Whether `local` may have escaped by the time the instruction at `position` is done.
    pub fn has_escaped(&self, local: Value, position: Position) -> bool {
        self.0.get(&local).is_some_and(|&escape| escape <= position)
    }
}
