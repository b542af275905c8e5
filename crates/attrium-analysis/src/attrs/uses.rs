//! The one walk over live uses, from which captures, `nofree` and parameter access all come.
//!
//! Usage flows backwards, from each use to the value used, so one pass to a fixpoint answers for every
//! value at once, however many of them share their users.

use attrium_domain::Access;
use attrium_ir::{
    Atomicity, CallId, CastOp, Const, Index, InstFlags, InstId, Lists, Op, Type, Use, Value,
};

use super::Deduction;
use super::effects::atomicity;
use crate::calls::may_hold_pointer;
use crate::summary::is_null_invalid;
use crate::{Address, Contents, Intrinsic, PointerUsage, Span, Usage};

/// The operand of a store or a copy goes into this part of a stack slot.
pub(super) struct SlotTarget {
    pub slot: InstId,
    pub span: Span,
}

fn may_use_pointer(op: Op) -> bool {
    !matches!(
        op,
        Op::Binary(_) | Op::FCmp(_) | Op::Alloca { .. } | Op::Jump | Op::Branch | Op::Switch
    )
}

impl Deduction<'_> {
    pub(super) fn walk_uses(&mut self) {
        let body = self.body;
        self.usages = vec![PointerUsage::UNUSED; body.local_count()];
        let mut pending = self.live_insts_where(|inst| may_use_pointer(inst.op));
        let mut is_pending = vec![false; body.insts.len()];
        let mut slot_writes = Vec::new();
        pending.iter().for_each(|inst| is_pending[inst.index()] = true);
        if body.insts.values().any(|inst| matches!(inst.op, Op::Alloca { .. })) {
            slot_writes.extend(pending.iter().filter_map(|&inst| {
                self.slot_target(inst).map(|target| (target.slot.index() as u32, inst))
            }));
        }
        let last_slot = slot_writes.iter().map(|&(slot, _)| slot as usize + 1).max().unwrap_or(0);
        let writers = Lists::grouped(last_slot, &slot_writes);

        while let Some(user) = pending.pop() {
            is_pending[user.index()] = false;
            for (operand, &value) in (0..).zip(body.operands(user)) {
                let Some(index) = body.local_index(value) else { continue };
                if !may_hold_pointer(body.type_of(value)) {
                    continue;
                }
                let grown = self.usages[index] | self.usage_by(Use { user, operand });
                if std::mem::replace(&mut self.usages[index], grown) == grown {
                    continue;
                }
                if let Value::Inst(definition) = value {
                    let writers = if definition.index() < last_slot {
                        writers.get(definition.index())
                    } else {
                        &[]
                    };
                    for &affected in writers.iter().chain([&definition]) {
                        if self.is_live(affected)
                            && !std::mem::replace(&mut is_pending[affected.index()], true)
                        {
                            pending.push(affected);
                        }
                    }
                }
            }
        }
    }

    pub(super) fn usage(&self, value: Value) -> PointerUsage {
        self.body.local_index(value).map_or(PointerUsage::UNUSED, |index| self.usages[index])
    }

    /// Where a store or a `memcpy` puts what may be a pointer, if that is plainly a stack slot.
    #[inline]
    pub(super) fn slot_target(&self, inst: InstId) -> Option<SlotTarget> {
        let (data, operands) = (&self.body.insts[inst], self.body.operands(inst));
        let (pointer, size) = match data.op {
            _ if data.flags.contains(InstFlags::VOLATILE) => return None,
            Op::Store { size, .. } if may_hold_pointer(self.body.type_of(operands[0])) => {
                (operands[1], size.map(i64::from))
            }
            Op::Call(call) if self.is_plain_copy(inst, call) => {
                (operands[0], self.length(operands[2]))
            }
            _ => return None,
        };
        let address = Address::of(self.body, pointer);
        Some(SlotTarget {
            slot: self.prepared.as_slot(address.base)?,
            span: Span { offset: address.offset, size },
        })
    }

    fn is_plain_copy(&self, inst: InstId, call: CallId) -> bool {
        self.prepared.call(call).intrinsic == Some(Intrinsic::MemCopy)
            && self.body.calls[call].bundles.is_empty()
            && !self.prepared.is_volatile_intrinsic(inst)
    }

    pub(super) fn length(&self, value: Value) -> Option<i64> {
        self.body.as_int(value)?.to_u64()?.try_into().ok()
    }

    /// Whether the result of a load can be observed.
    pub(super) fn is_real_read(&self, load: InstId) -> bool {
        let data = &self.body.insts[load];
        !self.prepared.uses.of(Value::Inst(load)).is_empty()
            || data.flags.contains(InstFlags::VOLATILE)
            // Under `writeonly` it would give poison, which these promises make undefined.
            || self.body.written_attrs(Value::Inst(load)).is_some()
            || matches!(data.op, Op::Load { atomicity, .. } if atomicity > Atomicity::Unordered)
    }

    /// What one live instruction, and all that follows from its result, does with one operand.
    pub(super) fn usage_by(&self, Use { user, operand }: Use) -> PointerUsage {
        let (data, operands) = (&self.body.insts[user], self.body.operands(user));
        let result = self.usage(Value::Inst(user));
        let ordered =
            if atomicity(data.op) > Atomicity::Unordered { Usage::ORDERED } else { Usage::empty() };
        match data.op {
            // A device sees the address, and may change the memory there.
            _ if data.flags.contains(InstFlags::VOLATILE) => {
                let is_address = operand == u32::from(matches!(data.op, Op::Store { .. }));
                let accesses = if is_address { Usage::READ | Usage::WRITE } else { Usage::empty() };
                PointerUsage::plain(Usage::ESCAPES | accesses)
            }
            Op::Phi => {
                let from = self.body.targets(user)[operand as usize];
                if self.liveness.is_edge_live(from, data.block) {
                    result
                } else {
                    PointerUsage::UNUSED
                }
            }
            Op::Select if self.is_never_selected(user, operand) => PointerUsage::UNUSED,
            Op::Copy
            | Op::Select
            | Op::Freeze
            | Op::InsertValue
            | Op::InsertElement
            | Op::ShuffleVector => result,
            // Pointers stay in pointer-typed places, so an integer field is not one of them.
            Op::ExtractValue | Op::ExtractElement => result,
            Op::Cast(CastOp::BitCast) if may_hold_pointer(&data.ty) => result,
            Op::Cast(CastOp::AddrSpaceCast) => {
                PointerUsage { own: result.own.displaced(), ..result }
            }
            Op::Gep(_) => self.usage_of_base(user, result),
            Op::ICmp(predicate) => {
                let other = self.body.as_const(operands[1 - operand as usize]);
                let is_null_test = predicate.is_equality() && other == Some(&Const::Null);
                PointerUsage::plain(if is_null_test {
                    Usage::NULLNESS_LEAKS
                } else {
                    Usage::ADDRESS_LEAKS
                })
            }
            Op::Cast(CastOp::PtrToAddr) | Op::IndirectBr => {
                PointerUsage::plain(Usage::ADDRESS_LEAKS)
            }
            Op::Load { .. } if !self.is_real_read(user) => PointerUsage::UNUSED,
            Op::Load { size, .. } => {
                // The bytes of a pointer that are loaded as anything else are out of sight.
                let loaded = if data.ty.is_pointer() { result.own } else { Usage::ESCAPES };
                PointerUsage {
                    own: Usage::READ | ordered,
                    contents: Contents::within(Span::sized(Some(0), size), loaded),
                }
            }
            Op::Store { .. } if operand == 1 => PointerUsage::plain(Usage::WRITE | ordered),
            Op::Store { .. } => match self.slot_target(user) {
                Some(target) => self.usage_of_stored(&target),
                None => PointerUsage::ESCAPES,
            },
            Op::CmpXchg { .. } | Op::AtomicRmw { .. } | Op::VaArg if operand == 0 => {
                PointerUsage::opaque(Usage::READ | Usage::WRITE)
            }
            Op::CmpXchg { .. } | Op::AtomicRmw { .. } | Op::Cast(_) | Op::Resume => {
                PointerUsage::ESCAPES
            }
            Op::Ret => PointerUsage::plain(Usage::RETURNED),
            Op::Call(call) | Op::Invoke(call) | Op::CallBr(call) => {
                self.usage_by_call(user, call, operand as usize)
            }
            _ => PointerUsage::opaque(Usage::all()),
        }
    }

    /// What `result`, the usage of a `getelementptr`, means for its base.
    fn usage_of_base(&self, gep: InstId, result: PointerUsage) -> PointerUsage {
        let step = Address::step(self.body, gep);
        let offset = step.and_then(|step| step.offset);
        let is_null_invalid = is_null_invalid(&self.body.insts[gep].ty, self.body.header.attrs);
        let keeps_nullness =
            offset == Some(0) || is_null_invalid && step.is_some_and(|step| step.inbounds);
        let own = if keeps_nullness { result.own } else { result.own.displaced() };
        PointerUsage { own, contents: result.contents.rebased(offset) }
    }

    pub(super) fn is_never_selected(&self, select: InstId, operand: u32) -> bool {
        let condition = self.liveness.constant(self.prepared, self.body.operands(select)[0]);
        condition.is_some_and(|condition| condition.is_zero() == (operand == 1))
    }

    /// A pointer in a slot is used as whatever is loaded from there. We follow one level of memory, so
    /// if it may be read through, what lies behind it is out of sight.
    fn usage_of_stored(&self, target: &SlotTarget) -> PointerUsage {
        // A load may take only some of its bytes, so a null test of that tests other bits.
        let own = self.usage(Value::Inst(target.slot)).contents.at(target.span).displaced();
        let is_followed_further =
            own.intersects(Usage::READ | Usage::READABLE_COPY | Usage::PROVENANCE_RETURNED);
        PointerUsage {
            own,
            contents: if is_followed_further { Contents::ESCAPE } else { Contents::UNUSED },
        }
    }

    fn usage_by_call(&self, inst: InstId, call: CallId, operand: usize) -> PointerUsage {
        let Some(argument) = self.arguments(inst).get(operand) else {
            return self.usage_beside_arguments(inst, call, operand);
        };
        let PointerUsage { own, contents } = argument.usage;
        let ty = &self.body.insts[inst].ty;
        let result = match ty {
            _ if self.prepared.uses.of(Value::Inst(inst)).is_empty() => PointerUsage::UNUSED,
            Type::Opaque => PointerUsage::ESCAPES,
            _ if may_hold_pointer(ty) => self.usage(Value::Inst(inst)),
            _ => PointerUsage::ESCAPES,
        };
        let mut usage = PointerUsage {
            own: own.through_call(result.own.displaced()),
            contents: contents.map(|word| word.through_call(result.own.displaced())),
        };
        // These are uses by this function, so what they return is not the call's result.
        if operand == 1
            && let Some(target) = self.slot_target(inst)
        {
            usage.contents = self.usage(Value::Inst(target.slot)).contents.copied_to(target.span);
        }
        let returned = self.calls.facts(call).result.as_ref().and_then(|result| result.returned);
        if returned == Some(operand as u32) {
            usage = PointerUsage { own: own - Usage::RETURNED, ..usage } | result;
        } else if own.intersects(Usage::PROVENANCE_RETURNED) {
            usage.contents = usage.contents | result.contents.rebased(None);
        }
        usage | PointerUsage::plain(usage.own)
    }

    /// The callee, or an operand of a bundle.
    fn usage_beside_arguments(&self, inst: InstId, call: CallId, operand: usize) -> PointerUsage {
        let bundles = &self.body.calls[call].bundles;
        match bundles
            .get(bundles.partition_point(|bundle| bundle.operands.indices().end <= operand))
        {
            // Running code reads it, and hands it no pointer.
            None => PointerUsage::opaque(Usage::from_access(Access::READ)),
            Some(_) if self.prepared.intrinsic(inst) == Some(Intrinsic::Assume) => {
                PointerUsage::UNUSED
            }
            // Deoptimisation keeps its operands only if control never comes back to this frame.
            Some(bundle) if &*bundle.tag == "deopt" => PointerUsage::opaque(Usage::READ),
            Some(_) => PointerUsage::opaque(Usage::all()),
        }
    }
}
