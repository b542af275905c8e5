//! Finds the stack slots whose every access is in sight, and lists those accesses.

use attrium_domain::Usage;
use attrium_ir::{Atomicity, Index, InstFlags, Op, ValueFlags};

use super::prepared::Prepared;
use crate::ids::{Address, InstId, Use, Value};
use crate::symbols::intrinsics::Intrinsic;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum AccessKind {
    Load,
    Store,
    /// The destination of a `memcpy`.
    CopyIn,
    /// The source of a `memcpy`.
    CopyOut,
    /// A `memset`.
    Fill,
    /// The allocation or a lifetime marker, after which the bytes are undefined.
    Reset,
    /// A call that may read the slot but keeps no pointer to it.
    Observe,
    /// The same, but it may also write.
    Clobber,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct SlotAccess {
    pub inst: InstId,
    pub kind: AccessKind,
    /// The start and the end, if both are known.
    pub bytes: Option<(i64, i64)>,
}

pub(super) struct Slot {
    pub alloca: InstId,
    pub accesses: Vec<SlotAccess>,
    /// The other slots in which its address is stored.
    holders: Vec<InstId>,
}

pub(super) struct Slots {
    /// In ascending order.
    pub private: Vec<Slot>,
    /// Some slot was left out only because another holds its address.
    pub has_held_slots: bool,
}

impl Slots {
    pub fn find(prepared: &Prepared) -> Self {
        let allocas = prepared.body.insts.iter().filter(|(_, inst)| {
            matches!(inst.op, Op::Alloca { .. })
                && !inst.flags.contains(InstFlags::SPECIAL_SLOT)
                && prepared.cfg.is_reachable(inst.block)
        });
        let private = allocas.filter_map(|(alloca, _)| trace(prepared, alloca)).collect();
        let mut slots = Self { private, has_held_slots: false };
        if slots.private.iter().any(|slot| !slot.holders.is_empty()) {
            slots.drop_held_slots(prepared);
        }
        slots
    }

    pub fn position(&self, alloca: InstId) -> Option<usize> {
        self.private.binary_search_by_key(&alloca, |slot| slot.alloca).ok()
    }

    /// An address may be stored where it is never read back, as debug builds do.
    fn drop_held_slots(&mut self, prepared: &Prepared) {
        let count = self.private.len();
        // `exposes[n]` lists the slots that can be read once slot `n` can.
        let mut exposes = vec![Vec::new(); count];
        let mut pending = Vec::new();
        for (index, slot) in self.private.iter().enumerate() {
            let mut readers: Vec<_> = slot.holders.iter().map(|&holder| Some(holder)).collect();
            for access in &slot.accesses {
                match access.kind {
                    AccessKind::Load | AccessKind::Observe | AccessKind::Clobber => {
                        readers.push(None)
                    }
                    AccessKind::CopyOut => {
                        let destination = prepared.body.operands(access.inst)[0];
                        readers
                            .push(prepared.as_slot(Address::of(&prepared.body, destination).base));
                    }
                    _ => {}
                }
            }
            for reader in readers {
                match reader.and_then(|reader| self.position(reader)) {
                    Some(reader) => exposes[reader].push(index),
                    None => pending.push(index),
                }
            }
        }
        let mut is_read = vec![false; count];
        while let Some(index) = pending.pop() {
            if !std::mem::replace(&mut is_read[index], true) {
                pending.append(&mut exposes[index]);
            }
        }
        let is_unread = |&holder: &InstId| self.position(holder).is_some_and(|at| !is_read[at]);
        let keep: Vec<_> =
            self.private.iter().map(|slot| slot.holders.iter().all(is_unread)).collect();
        self.has_held_slots = keep.contains(&false);
        let mut keep = keep.into_iter();
        self.private.retain(|_| keep.next() == Some(true));
    }
}

/// `None` if the slot may be reached in a way that is not listed.
fn trace(prepared: &Prepared, alloca: InstId) -> Option<Slot> {
    let body = &prepared.body;
    let reset = SlotAccess { inst: alloca, kind: AccessKind::Reset, bytes: None };
    let mut slot = Slot { alloca, accesses: vec![reset], holders: Vec::new() };
    let mut pending = smallvec::SmallVec::<[_; 8]>::from_elem((alloca, Some(0_i64)), 1);
    while let Some((pointer, offset)) = pending.pop() {
        for &Use { user, operand } in prepared.uses.of(Value::Inst(pointer)) {
            let inst = &body.insts[user];
            if !prepared.cfg.is_reachable(inst.block) {
                continue;
            }
            if inst.flags.contains(InstFlags::VOLATILE) {
                return None;
            }
            let (kind, size) = match inst.op {
                Op::Load { size, atomicity: Atomicity::NotAtomic } => {
                    (AccessKind::Load, size.map(i64::from))
                }
                Op::Store { size, atomicity: Atomicity::NotAtomic } if operand == 1 => {
                    (AccessKind::Store, size.map(i64::from))
                }
                Op::Store { .. } if operand == 0 => {
                    let holder = Address::of(body, body.operands(user)[1]).base;
                    slot.holders.push(prepared.as_slot(holder)?);
                    continue;
                }
                Op::ICmp(_) => continue,
                Op::Call(_) | Op::Invoke(_) => call_access(prepared, user, operand as usize)?,
                _ => {
                    let step = Address::step(body, user).filter(|_| operand == 0)?;
                    let moved = offset.zip(step.offset).and_then(|(a, b)| a.checked_add(b));
                    // Offsets this small cannot have wrapped.
                    pending.push((user, moved.filter(|moved| moved.unsigned_abs() < 1 << 15)));
                    continue;
                }
            };
            // A marker on part of a slot is left to mean anything.
            let kind = if kind == AccessKind::Reset && offset != Some(0) {
                AccessKind::Clobber
            } else {
                kind
            };
            let bytes =
                offset.zip(size).and_then(|(start, size)| Some((start, start.checked_add(size)?)));
            slot.accesses.push(SlotAccess { inst: user, kind, bytes });
        }
    }
    slot.accesses.sort_by_key(|access| access.inst.index());
    Some(slot)
}

fn call_access(
    prepared: &Prepared,
    inst: InstId,
    operand: usize,
) -> Option<(AccessKind, Option<i64>)> {
    let body = &prepared.body;
    let id = body.insts[inst].op.call()?;
    let call = &body.calls[id];
    if operand >= call.fixed_args as usize
        || !call.bundles.is_empty()
        || prepared.is_volatile_intrinsic(inst)
    {
        return None;
    }
    let length = || body.literal_length(inst);
    Some(match prepared.intrinsic(inst) {
        Some(Intrinsic::MemCopy) if operand == 0 => (AccessKind::CopyIn, length()),
        Some(Intrinsic::MemCopy) => (AccessKind::CopyOut, length()),
        Some(Intrinsic::MemSet) => (AccessKind::Fill, length()),
        Some(Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd) => (AccessKind::Reset, None),
        _ => {
            let site = &body.argument_attrs(call)[operand];
            let target = prepared.call(id).sole_target();
            let mut usage =
                target.map_or(Usage::all(), |target| target.declared().params[operand].usage.own);
            usage &= Usage::from_captures(site.captures) | Usage::ACCESSES;
            let declared =
                target.map_or(ValueFlags::empty(), |t| t.function.header.params[operand].flags);
            let flags = site.flags | declared;
            let is_kept = usage.intersects(Usage::WRITABLE_COPY | Usage::PROVENANCE_RETURNED);
            if is_kept || flags.intersects(ValueFlags::UNKNOWN | ValueFlags::RETURNED) {
                return None;
            }
            let may_write = usage.contains(Usage::WRITE)
                || flags.intersects(
                    ValueFlags::DEAD_AFTER_CALL | ValueFlags::IN_PLACE | ValueFlags::INITIALIZES,
                );
            (if may_write { AccessKind::Clobber } else { AccessKind::Observe }, None)
        }
    })
}
