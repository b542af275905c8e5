//! Which object each pointer is based on, and from where on each local object may have escaped.

use attrium_ir::{Body, CastOp, Const, Index, InstId, Op, SymbolId, Use, Value, ValueFlags};
use rustc_hash::FxHashMap;

use crate::equivalences::Inputs;
use crate::equivalences::calls::Role;
use crate::equivalences::order::{ENTRY, Order, Position};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Origin {
    /// No definition has reached it yet.
    Nowhere,
    /// A stack slot, a fresh allocation, or a `noalias` or `byval` parameter: until it escapes, only
    /// pointers with this origin reach it.
    Local(Value),
    Global(SymbolId),
    /// Whatever the caller passed, which is no local.
    Argument,
    /// Anything but a local that has not escaped.
    Anywhere,
}

impl Origin {
    fn join(self, other: Self) -> Self {
        match (self, other) {
            (Self::Nowhere, only) | (only, Self::Nowhere) => only,
            _ if self == other => self,
            (Self::Global(_) | Self::Argument, Self::Global(_) | Self::Argument) => Self::Argument,
            _ => Self::Anywhere,
        }
    }
}

pub(super) struct Origins<'a> {
    body: &'a Body,
    is_coroutine: bool,
    of_insts: Vec<Origin>,
    escapes: FxHashMap<Value, Position>,
    unread_slots: FxHashMap<InstId, bool>,
}

impl<'a> Origins<'a> {
    pub fn new(inputs: &Inputs<'a>, order: &Order<'_>) -> Self {
        let body = &*inputs.prepared.body;
        let of_insts = vec![Origin::Nowhere; body.insts.len()];
        let mut origins = Self {
            body,
            is_coroutine: inputs.prepared.is_coroutine,
            of_insts,
            escapes: FxHashMap::default(),
            unread_slots: FxHashMap::default(),
        };
        let insts = || order.blocks.iter().flat_map(|&block| body.block_insts(block));
        let mut pending = Vec::new();
        for inst in insts().filter(|&inst| body.insts[inst].ty.is_pointer()) {
            origins.of_insts[inst.index()] = match sources(inputs, inst) {
                Some(sources) => {
                    sources.iter().fold(Origin::Nowhere, |all, &one| all.join(origins.of(one)))
                }
                None if is_fresh(inputs, inst) => Origin::Local(Value::Inst(inst)),
                None => Origin::Anywhere,
            };
            if body.insts[inst].op == Op::Phi {
                pending.extend(body.operands(inst).iter().map(|&source| (source, inst)));
            }
        }
        while let Some((source, user)) = pending.pop() {
            let joined = origins.of_insts[user.index()].join(origins.of(source));
            if std::mem::replace(&mut origins.of_insts[user.index()], joined) != joined {
                let source = Value::Inst(user);
                let uses = inputs.prepared.uses.of(source).iter();
                let derived = uses.filter(|it| derives(inputs, it.user, it.operand as usize));
                pending.extend(derived.map(|it| (source, it.user)));
            }
        }
        for inst in insts() {
            origins.note_escapes(inputs, inst, order);
        }
        origins
    }

    fn note_escapes(&mut self, inputs: &Inputs<'_>, inst: InstId, order: &Order<'_>) {
        for (operand, &value) in self.body.operands(inst).iter().enumerate() {
            let origin @ Origin::Local(local) = self.of(value) else { continue };
            let is_kept = match self.body.insts[inst].op {
                // Only the address is given away, which grants no access.
                Op::ICmp(_) | Op::Cast(CastOp::PtrToAddr) | Op::Load { .. } => true,
                Op::Ret => !self.is_coroutine,
                Op::Store { .. } => {
                    operand == 1 || self.is_never_read(inputs, self.body.operands(inst)[1])
                }
                Op::CmpXchg { .. } | Op::AtomicRmw { .. } => operand == 0,
                Op::Call(_) | Op::Invoke(_) => {
                    let arguments = inputs.calls.arguments(self.body, inst);
                    arguments.get(operand).is_some_and(|argument| !argument.escapes)
                        && (!derives(inputs, inst, operand)
                            || self.of_insts[inst.index()] == origin)
                }
                _ => derives(inputs, inst, operand) && self.of_insts[inst.index()] == origin,
            };
            if !is_kept {
                let escape = self.escapes.entry(local).or_insert(Position::MAX);
                // After a second return, or a coroutine's return to its caller, later code has already run.
                let runs_early = inputs.prepared.has_hidden_edges || self.is_coroutine;
                let floor = if runs_early { ENTRY } else { order.floor(inst) };
                *escape = floor.min(*escape);
            }
        }
    }

    /// Whether `pointer` is a stack slot that is only stored to, as when all its loads were forwarded.
    fn is_never_read(&mut self, inputs: &Inputs<'_>, pointer: Value) -> bool {
        let prepared = inputs.prepared;
        let only_writes = |it: &Use| {
            matches!(prepared.body.insts[it.user].op, Op::Store { .. }) && it.operand == 1
                || prepared.is_lifetime_marker(it.user)
        };
        prepared.as_slot(pointer).is_some_and(|slot| {
            let never_read = || prepared.uses.of(pointer).iter().all(only_writes);
            *self.unread_slots.entry(slot).or_insert_with(never_read)
        })
    }

    pub fn of(&self, value: Value) -> Origin {
        match value {
            Value::Inst(inst) => self.of_insts[inst.index()],
            Value::Param(_) if !self.body.type_of(value).is_pointer() => Origin::Nowhere,
            Value::Param(index) => {
                let flags = self.body.header.params[index as usize].flags;
                // A coroutine outlives the call for which these hold.
                let is_local =
                    flags.intersects(ValueFlags::NOALIAS | ValueFlags::BYVAL) && !self.is_coroutine;
                if is_local { Origin::Local(value) } else { Origin::Argument }
            }
            Value::Const(constant) => match self.body.consts[constant].1 {
                Const::Address { symbol, .. } => Origin::Global(symbol),
                Const::Null | Const::Undef | Const::Poison => Origin::Argument,
                _ => Origin::Anywhere,
            },
        }
    }

    /// Whether `local` may have escaped by the time the instruction at `position` is done.
    pub fn has_escaped(&self, local: Value, position: Position) -> bool {
        self.escapes.get(&local).is_some_and(|&escape| escape <= position)
    }
}

fn is_fresh(inputs: &Inputs<'_>, inst: InstId) -> bool {
    let body = &*inputs.prepared.body;
    matches!(body.insts[inst].op, Op::Alloca { .. })
        || inputs
            .calls
            .of(body, inst)
            .is_some_and(|call| matches!(call.role, Role::Allocates { .. }))
}

/// The operands whose provenance a pointer result has.
fn source_operands(inputs: &Inputs<'_>, inst: InstId) -> Option<std::ops::Range<usize>> {
    let body = &*inputs.prepared.body;
    if !body.insts[inst].ty.is_pointer() {
        return None;
    }
    match body.insts[inst].op {
        Op::Gep(_) | Op::Copy | Op::Cast(CastOp::AddrSpaceCast) => Some(0..1),
        Op::Cast(CastOp::BitCast) if body.type_of(body.operands(inst)[0]).is_pointer() => {
            Some(0..1)
        }
        Op::Select => Some(1..3),
        Op::Phi => Some(0..body.operands(inst).len()),
        _ => match inputs.calls.of(body, inst)?.role {
            Role::Returns(index) => Some(index as usize..index as usize + 1),
            _ => None,
        },
    }
}

fn sources<'a>(inputs: &Inputs<'a>, inst: InstId) -> Option<&'a [Value]> {
    Some(&inputs.prepared.body.operands(inst)[source_operands(inputs, inst)?])
}

fn derives(inputs: &Inputs<'_>, inst: InstId, operand: usize) -> bool {
    source_operands(inputs, inst).is_some_and(|sources| sources.contains(&operand))
}
