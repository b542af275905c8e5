//! The one walk over live uses, from which captures, `nofree` and parameter access all come.
//!
//! Usage flows backwards, from each use to the value used, so one pass to a fixpoint answers for every
//! value at once, however many of them share their users.

use attrium_domain::{Contents, PointerUsage, Span, Usage};
use attrium_ir::{Atomicity, CallId, CastOp, Const, Index, InstFlags, Lists, Op, Type};
use la_arena::ArenaMap;

use super::integers::usage_as_integer;
use super::objects::are_in_one_object;
use super::stored::StoredValues;
use crate::calls::bundle_operand_usage;
use crate::ids::{Address, InstId, Use, Value, ValueMap};
use crate::liveness::LiveBody;
use crate::nullness::{Nullness, shares_nullness};
use crate::prepare::prepared::Prepared;
use crate::prepare::targets::ResolvedCall;
use crate::symbols::intrinsics::Intrinsic;

/// The operand of a store or a copy goes into this part of a stack slot.
#[derive(Clone, Copy)]
pub struct SlotTarget {
    pub slot: InstId,
    pub span: Span,
}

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

/// Where a store or a `memcpy` puts what may be a pointer, if that is plainly a stack slot.
#[inline]
fn slot_target(prepared: &Prepared, inst: InstId) -> Option<SlotTarget> {
    let body = &*prepared.body;
    let (data, operands) = (&body.insts[inst], body.operands(inst));
    let is_plain_copy =
        |it: &ResolvedCall| it.intrinsic == Some(Intrinsic::MemCopy) && !it.is_volatile;
    let (pointer, size) = match data.op {
        _ if data.flags.contains(InstFlags::VOLATILE) => return None,
        Op::Store { size, .. } if body.type_of(operands[0]).may_hold_pointer() => {
            (operands[1], size.map(i64::from))
        }
        Op::Call(call) if is_plain_copy(prepared.call(call)) => {
            (operands[0], body.literal_length(inst))
        }
        _ => return None,
    };
    let address = Address::of(body, pointer);
    Some(SlotTarget {
        slot: prepared.as_slot(address.base)?,
        span: Span { offset: address.offset, size },
    })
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
        let into_slot = |&inst| Some((slot_target(live.prepared, inst)?.slot.index() as u32, inst));
        let slot_writes: Vec<_> = candidates.iter().filter_map(into_slot).collect();
        let slot_count = slot_writes.iter().map(|&(slot, _)| slot as usize + 1).max().unwrap_or(0);
        let writers = Lists::grouped(slot_count, &slot_writes);

        while let Some(user) = pending.pop() {
            queued.remove(user);
            for (operand, &value) in (0..).zip(body.operands(user)) {
                if matches!(value, Value::Const(_)) || !body.type_of(value).may_hold_pointer() {
                    continue;
                }
                let known = uses.of(value);
                let grown = known | uses.by(live, Use { user, operand }).0;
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
        self.0.get(value)
    }

    /// What one live instruction, and all that follows from its result, does with one operand.
    #[inline]
    pub fn by(&self, live: LiveBody<'_>, Use { user, operand }: Use) -> (PointerUsage, UseKind) {
        use UseKind::*;
        let LiveBody { prepared, body, .. } = live;
        let (data, operands) = (&body.insts[user], body.operands(user));
        let result = self.of(Value::Inst(user));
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
                let usage = PointerUsage { own, contents: result.contents.rebased(offset) };
                (usage, Derived { how: "a pointer is derived from it", offset })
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
            Op::Store { .. } => match slot_target(prepared, user) {
                Some(target) => (self.of_stored(target), StoredInSlot(target)),
                None => (
                    PointerUsage::ESCAPES,
                    Other("it is stored in memory that other code can read"),
                ),
            },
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
        let own = self.of(Value::Inst(target.slot)).contents.at(target.span).displaced();
        let is_followed_further =
            own.intersects(Usage::READ | Usage::READABLE_COPY | Usage::PROVENANCE_RETURNED);
        PointerUsage {
            own,
            contents: if is_followed_further { Contents::ESCAPE } else { Contents::UNUSED },
        }
    }

    /// Whether a callee's null test of an argument has one outcome. It is asked only of a parameter that could gain.
    fn is_known_not_null(&self, live: LiveBody<'_>, call: InstId, operand: usize) -> bool {
        let argument = live.body.operands(call)[operand];
        let base = Address::of(live.body, argument).base;
        matches!(base, Value::Param(_))
            && !self.of(base).own.contains(Usage::ADDRESS_LEAKS)
            && Nullness { live, stored: &StoredValues::default() }.is_nonnull(argument, call)
    }

    fn by_call(
        &self,
        live: LiveBody<'_>,
        inst: InstId,
        call: CallId,
        operand: usize,
    ) -> (PointerUsage, UseKind) {
        let LiveBody { prepared, body, calls, .. } = live;
        let Some(argument) = calls.arguments(call).get(operand) else {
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
        };
        let PointerUsage { mut own, contents } = argument.usage;
        if own & Usage::ESCAPES == Usage::NULLNESS_LEAKS
            && self.is_known_not_null(live, inst, operand)
        {
            own -= Usage::NULLNESS_LEAKS;
        }
        let result = match &body.insts[inst].ty {
            _ if prepared.uses.of(Value::Inst(inst)).is_empty() => PointerUsage::UNUSED,
            ty if *ty != Type::Opaque && ty.may_hold_pointer() => self.of(Value::Inst(inst)),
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
        let copy = if operand == 1 { slot_target(prepared, inst) } else { None };
        if let Some(target) = copy {
            usage.contents = self.of(Value::Inst(target.slot)).contents.copied_to(target.span);
        }
        let returned = calls.facts(call).result.as_ref().and_then(|result| result.returned);
        if returned == Some(operand as u32) {
            usage = PointerUsage { own: own - Usage::RETURNED, ..usage } | result;
        } else if own.intersects(Usage::PROVENANCE_RETURNED) {
            usage.contents = usage.contents | result.contents.rebased(None);
        }
        (
            usage | PointerUsage::plain(usage.own),
            copy.map_or(UseKind::Argument, UseKind::CopiedToSlot),
        )
    }
}
