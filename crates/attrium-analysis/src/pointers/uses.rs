//! The one walk over live uses, from which captures, `nofree` and parameter access all come.
//!
//! Usage flows backwards, from each use to the value used, so one pass to a fixpoint answers for every
//! value at once, however many of them share their users.

use attrium_domain::{Contents, PointerUsage, Span, Usage};
use attrium_ir::{Atomicity, CallId, CastOp, Const, Index, InstFlags, Lists, Op, Type};
use la_arena::ArenaMap;

use super::integers::usage_as_integer;
use super::objects::are_in_one_object;
use super::targets::{Filled, Holder, SlotTarget, filled_by_callee, target};
use crate::calls::bundle_operand_usage;
use crate::ids::{Address, InstId, Use, Value, ValueMap};
use crate::liveness::LiveBody;
use crate::nullness::shares_nullness;
use crate::prepare::prepared::Prepared;
use crate::symbols::intrinsics::Intrinsic;

/// The rule that gave a use its usage.
#[derive(Clone, Copy)]
pub enum UseKind {
    /// On a dead edge, or an arm that is never chosen.
    Unused,
    /// The result is the pointer, moved by `offset`, or holds it.
    Derived {
        how: &'static str,
        offset: Option<i64>,
    },
    Read {
        as_pointer: bool,
    },
    Written,
    Compared,
    Returned,
    StoredInSlot(SlotTarget),
    /// The source of a `memcpy` into a slot.
    CopiedToSlot(SlotTarget),
    Argument,
    /// Any other use, in words.
    Other(&'static str),
}

/// What the rest of the function does with each parameter and instruction.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PointerUses(ValueMap<PointerUsage>);

fn may_use_pointer(op: Op) -> bool {
    !matches!(
        op,
        Op::Binary(_) | Op::FCmp(_) | Op::Alloca { .. } | Op::Jump | Op::Branch | Op::Switch
    )
}

/// Whether the result of a load can be observed.
pub fn is_real_read(prepared: &Prepared, load: InstId) -> bool {
    let data = &prepared.body.insts[load];
    !prepared.uses.of(Value::Inst(load)).is_empty()
        || data.flags.contains(InstFlags::VOLATILE)
        // Under `writeonly` it would give poison, which these promises make undefined.
        || prepared.body.written_attrs(Value::Inst(load)).is_some()
        || data.op.atomicity() > Atomicity::Unordered
}

/// Every defined run has the same outcome of such a test.
fn is_only_assumed(live: LiveBody<'_>, test: InstId) -> bool {
    live.uses(Value::Inst(test))
        .all(|it| live.prepared.intrinsic(it.user) == Some(Intrinsic::Assume))
        && !live.prepared.uses.of(Value::Inst(test)).is_empty()
}

impl PointerUses {
    pub fn new(live: LiveBody<'_>) -> Self {
        let (body, mut uses) = (live.body, Self(ValueMap::new(live.body)));
        let mut pending = live.insts_where(|inst| may_use_pointer(inst.op));
        let mut queued = ArenaMap::with_capacity(body.insts.len());
        queued.extend(pending.iter().rev().map(|&inst| (inst, ())));
        let candidates = if live.prepared.has_slots { &pending[..] } else { &[] };
        let mut slot_writes = Vec::new();
        for &inst in candidates {
            let own = target(live.prepared, inst).map(|it| it.0);
            for holder in
                own.into_iter().chain(filled_by_callee(live, inst).flat_map(|it| it.holder))
            {
                if let Holder::Slot(slot) = holder {
                    slot_writes.push((slot.index() as u32, inst));
                }
            }
        }
        let slot_count = slot_writes.iter().map(|&(slot, _)| slot as usize + 1).max().unwrap_or(0);
        let writers = Lists::grouped(slot_count, &slot_writes);

        while let Some(user) = pending.pop() {
            queued.remove(user);
            for (operand, &value) in (0..).zip(body.operands(user)) {
                if matches!(value, Value::Const(_)) || !body.type_of(value).may_hold_pointer() {
                    continue;
                }
                let known = uses.unsettled(value);
                let grown = known | uses.rule(live, Use { user, operand }).0;
                if grown == known {
                    continue;
                }
                uses.0.set(value, grown);
                if let Value::Inst(definition) = value {
                    let index = definition.index();
                    let writers = if index < slot_count { writers.get(index) } else { &[] };
                    for &affected in writers.iter().chain([&definition]) {
                        if live.is_live(affected) && queued.insert(affected, ()).is_none() {
                            pending.push(affected);
                        }
                    }
                }
            }
        }
        uses
    }

    pub fn of(&self, value: Value) -> PointerUsage {
        self.unsettled(value).settled()
    }

    /// With the bits of `Usage::BEHIND`, which mean something only inside this function.
    pub fn unsettled(&self, value: Value) -> PointerUsage {
        self.0.get(value)
    }

    /// What one live instruction, and all that follows from its result, does with one operand.
    pub fn by(&self, live: LiveBody<'_>, used: Use) -> (PointerUsage, UseKind) {
        let (usage, kind) = self.rule(live, used);
        (usage.settled(), kind)
    }

    #[inline]
    fn rule(&self, live: LiveBody<'_>, Use { user, operand }: Use) -> (PointerUsage, UseKind) {
        use UseKind::*;
        let LiveBody { prepared, body, .. } = live;
        let (data, operands) = (&body.insts[user], body.operands(user));
        let result = self.unsettled(Value::Inst(user));
        let derived = |usage, how| (usage, Derived { how, offset: Some(0) });
        let ordered = if data.op.atomicity() > Atomicity::Unordered {
            Usage::ORDERED
        } else {
            Usage::empty()
        };
        match data.op {
            _ if data.flags.contains(InstFlags::VOLATILE) => {
                let is_address = operand == u32::from(matches!(data.op, Op::Store { .. }));
                let there = Usage::READ | Usage::WRITE | Usage::EVEN_IF_NULL;
                let accesses = if is_address { there } else { Usage::empty() };
                let text =
                    "a volatile access shows it to the outside, which may read and write there";
                (PointerUsage::plain(Usage::ESCAPES | accesses), Other(text))
            }
            Op::Phi
                if !live
                    .liveness
                    .is_edge_live(body.targets(user)[operand as usize], data.block) =>
            {
                (PointerUsage::UNUSED, Unused)
            }
            Op::Select if live.arms(user).all(|(outcome, _)| outcome != (operand == 1)) => {
                (PointerUsage::UNUSED, Unused)
            }
            Op::Phi | Op::Select => derived(result, "it may be chosen here"),
            Op::Copy => derived(result, "it is loaded back from its stack slot"),
            Op::InsertValue | Op::InsertElement | Op::ShuffleVector => {
                derived(result, "it is put into an aggregate")
            }
            // Pointers stay in pointer-typed places, so an integer field is not one of them.
            Op::ExtractValue | Op::ExtractElement => derived(result, "it is taken out again"),
            Op::Freeze | Op::Cast(CastOp::BitCast) if data.ty.may_hold_pointer() => {
                derived(result, "it is converted")
            }
            Op::Cast(CastOp::AddrSpaceCast) => {
                derived(PointerUsage { own: result.own.displaced(), ..result }, "it is converted")
            }
            Op::Gep(_) => {
                let step = Address::step(body, user);
                let offset = step.and_then(|step| step.offset);
                let keeps_nullness = step.is_some_and(|step| shares_nullness(body, step));
                let own = if keeps_nullness { result.own } else { result.own.displaced() };
                let inbounds = step.is_some_and(|step| step.inbounds);
                let contents = result.contents.rebased_by_step(offset, inbounds);
                (
                    PointerUsage { own, contents },
                    Derived { how: "a pointer is derived from it", offset },
                )
            }
            Op::ICmp(predicate) => {
                let other = body.as_const(operands[1 - operand as usize]);
                let is_null_test = predicate.is_equality() && other == Some(&Const::Null);
                let leak = if is_null_test { Usage::NULLNESS_LEAKS } else { Usage::ADDRESS_LEAKS };
                let tells_nothing = is_only_assumed(live, user)
                    || !predicate.is_signed()
                        && are_in_one_object(live, [operands[0], operands[1]], user);
                (
                    if tells_nothing { PointerUsage::UNUSED } else { PointerUsage::plain(leak) },
                    Compared,
                )
            }
            Op::Cast(CastOp::PtrToAddr) => {
                (PointerUsage::plain(Usage::ADDRESS_LEAKS), Other("its address becomes an integer"))
            }
            Op::IndirectBr => {
                (PointerUsage::plain(Usage::ADDRESS_LEAKS), Other("its address decides a branch"))
            }
            Op::Load { size, .. } => {
                let as_pointer = data.ty.is_pointer();
                // The bytes of a pointer that are loaded as anything else are out of sight.
                let loaded = if as_pointer { result.own } else { Usage::ESCAPES };
                let contents = Contents::within(Span::sized(Some(0), size), loaded);
                let usage = PointerUsage { own: Usage::READ | ordered, contents };
                (
                    if is_real_read(prepared, user) { usage } else { PointerUsage::UNUSED },
                    Read { as_pointer },
                )
            }
            Op::Store { .. } if operand == 1 => {
                (PointerUsage::plain(Usage::WRITE | ordered), Written)
            }
            Op::Store { .. } => {
                let shared = Other("it is stored in memory that other code can read");
                match target(prepared, user) {
                    Some((Holder::Slot(slot), span)) => {
                        let target = SlotTarget { slot, span };
                        (self.of_stored(target), StoredInSlot(target))
                    }
                    Some((Holder::Param(bit), _)) => (PointerUsage::plain(bit), shared),
                    None => (PointerUsage::ESCAPES, shared),
                }
            }
            Op::CmpXchg { .. } | Op::AtomicRmw { .. } | Op::VaArg if operand == 0 => (
                PointerUsage::opaque(Usage::READ | Usage::WRITE),
                Other("memory is read and written through it"),
            ),
            Op::CmpXchg { .. } | Op::AtomicRmw { .. } => {
                (PointerUsage::ESCAPES, Other("it is the value of an atomic operation"))
            }
            Op::Cast(CastOp::PtrToInt)
                if let usage = usage_as_integer(live, user)
                    && usage != Usage::ESCAPES =>
            {
                (
                    PointerUsage::plain(usage),
                    Other("it becomes an integer, which counts as a capture"),
                )
            }
            Op::Cast(_) => (
                PointerUsage::ESCAPES,
                Other("it becomes an integer, from which it can be made again"),
            ),
            Op::Resume => (PointerUsage::ESCAPES, Other("it is thrown")),
            Op::Ret => (PointerUsage::plain(Usage::RETURNED), Returned),
            Op::Call(call) | Op::Invoke(call) | Op::CallBr(call) => {
                self.by_call(live, user, call, operand as usize)
            }
            _ => (
                PointerUsage::opaque(Usage::all()),
                Other("this instruction may do anything with it"),
            ),
        }
    }

    /// A pointer in a slot is used as whatever is loaded from there. We follow one level of memory, so
    /// if it may be read through, what lies behind it is out of sight.
    fn of_stored(&self, target: SlotTarget) -> PointerUsage {
        // A load may take only some of its bytes, so a null test of that tests other bits.
        let own = self.unsettled(Value::Inst(target.slot)).contents.at(target.span).displaced();
        let is_followed_further = own.intersects(
            Usage::READ | Usage::READABLE_COPY | Usage::PROVENANCE_RETURNED | Usage::BEHIND,
        );
        PointerUsage {
            own,
            contents: if is_followed_further { Contents::ESCAPE } else { Contents::UNUSED },
        }
    }

    /// What this function does with the pointers that a callee stores behind one of its arguments.
    fn after_filling(&self, filled: &Filled) -> Usage {
        match filled.holder {
            Some(Holder::Slot(slot)) => {
                self.unsettled(Value::Inst(slot)).contents.among(&filled.places).displaced()
            }
            Some(Holder::Param(own)) => own,
            None => Usage::ESCAPES,
        }
    }

    /// Splits what a call does with an argument into the callee's part, and what this function then does with the
    /// copies that the callee stores for it. What the callee itself loads back is among the usage of the holder.
    fn split(&self, live: LiveBody<'_>, inst: InstId, operand: usize) -> [PointerUsage; 2] {
        let whole = live.arguments(inst)[operand].usage;
        let stored =
            live.call(inst).and_then(|call| call.stored_behind.as_ref()?.params.get(operand));
        let Some(stored) = stored.filter(|it| it.is_unsettled()) else {
            return [whole.settled(), PointerUsage::UNUSED];
        };
        let mut later = [Usage::ESCAPES; 2];
        for filled in filled_by_callee(live, inst) {
            later[usize::from(filled.bit == Usage::BEHIND_SECOND)] = self.after_filling(&filled);
        }
        let part = |whole: Usage, stored: Usage, is_later: bool| {
            let each = Usage::BEHIND_EACH.into_iter().zip(later);
            let later: Usage = each.filter(|it| stored.contains(it.0)).map(|it| it.1).collect();
            // The whole may have been narrowed by a promise that no copy is written through.
            let forbidden = Usage::BEHIND | Usage::PROVENANCE_RETURNED | Usage::WRITE | Usage::FREE;
            let is_no_better = !stored.intersects(Usage::BEHIND)
                || (stored | later).contains(Usage::READABLE_COPY)
                || !whole.contains(Usage::WRITABLE_COPY) && later.intersects(forbidden);
            match (is_no_better, is_later) {
                (true, false) => whole.settled(),
                (true, true) => Usage::empty(),
                (false, false) => stored - Usage::BEHIND,
                (false, true) => later,
            }
        };
        [false, true].map(|is_later| PointerUsage {
            own: part(whole.own, stored.own, is_later),
            contents: whole.contents.zip(stored.contents, |a, b| part(a, b, is_later)),
        })
    }

    /// A slot in which a callee stores an argument, or what lies at `span` behind it, and from which it has `usage`.
    pub fn slot_filled_with(
        &self,
        live: LiveBody<'_>,
        Use { user, operand }: Use,
        span: Option<Span>,
        usage: Usage,
    ) -> Option<InstId> {
        let [_, later] = self.split(live, user, operand as usize);
        let usage = usage & (span.map_or(later.own, |it| later.contents.at(it)) - Usage::BEHIND);
        filled_by_callee(live, user).find_map(|filled| match filled.holder? {
            Holder::Slot(slot) => self.after_filling(&filled).intersects(usage).then_some(slot),
            Holder::Param(_) => None,
        })
    }

    fn by_call(
        &self,
        live: LiveBody<'_>,
        inst: InstId,
        call: CallId,
        operand: usize,
    ) -> (PointerUsage, UseKind) {
        let LiveBody { prepared, body, calls, .. } = live;
        if operand >= calls.arguments(call).len() {
            let bundles = &body.calls[call].bundles;
            let (usage, text) = match bundles
                .get(bundles.partition_point(|it| it.operands.indices().end <= operand))
            {
                Some(bundle) => {
                    (bundle_operand_usage(prepared, call, bundle), "it is the operand of a bundle")
                }
                // Running code hands it no pointer.
                None => {
                    (PointerUsage::opaque(Usage::READ), "it is called, which reads the code there")
                }
            };
            return (usage, UseKind::Other(text));
        }
        let [PointerUsage { own, contents }, later] = self.split(live, inst, operand);
        let result = match &body.insts[inst].ty {
            _ if prepared.uses.of(Value::Inst(inst)).is_empty() => PointerUsage::UNUSED,
            ty if *ty != Type::Opaque && ty.may_hold_pointer() => self.unsettled(Value::Inst(inst)),
            // What is lost already cannot be lost again.
            Type::Int(_)
                if [own, contents.at(Span::ANY)].iter().any(|it| {
                    it.intersects(Usage::PROVENANCE_RETURNED) && !it.contains(Usage::WRITABLE_COPY)
                }) =>
            {
                PointerUsage::plain(usage_as_integer(live, inst))
            }
            _ => PointerUsage::ESCAPES,
        };
        let mut usage = PointerUsage {
            own: own.through_call(result.own.displaced()),
            contents: contents.map(|word| word.through_call(result.own.displaced())),
        };
        // These are uses by this function, so what they return is not the call's result.
        let mut kind = UseKind::Argument;
        match (operand == 1).then(|| target(prepared, inst)).flatten() {
            Some((Holder::Slot(slot), span)) => {
                usage.contents = self.unsettled(Value::Inst(slot)).contents.copied_to(span);
                kind = UseKind::CopiedToSlot(SlotTarget { slot, span });
            }
            Some((Holder::Param(bit), span)) => {
                usage.contents = Contents::everywhere(bit).copied_to(span)
            }
            None => {}
        }
        let returned = calls.facts(call).result.as_ref().and_then(|result| result.returned);
        if returned == Some(operand as u32) {
            usage = PointerUsage { own: own - Usage::RETURNED, ..usage } | result;
        } else if own.intersects(Usage::PROVENANCE_RETURNED) {
            usage.contents = usage.contents | result.contents.rebased(None);
        }
        (usage | later | PointerUsage::plain(usage.own), kind)
    }
}
