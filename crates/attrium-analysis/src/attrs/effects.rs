//! Memory effects by location, and whether memory is freed.

use attrium_domain::{Access, Location, MemoryEffects, Usage};
use attrium_ir::{Atomicity, CallId, CastOp, Const, InstFlags, Op, TailKind, Type};

use crate::behavior::{Blame, CALLS, PERSONALITY, UNKNOWN_INSTRUCTION, orders_memory};
use crate::calls::bundle_operand_usage;
use crate::ids::{Body, InstId, Value};
use crate::liveness::LiveBody;
use crate::pointers::{Origins, is_real_read};
use crate::poison::holds_throughout;
use crate::summary::{Behavior, ObjectKinds, other_memory};
use crate::symbols::intrinsics::Intrinsic;

/// What other threads may do, while a function synchronises, with the pointers that it has let out.
const BY_OTHER_THREADS: Usage = Usage::READ.union(Usage::WRITE);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Effects {
    pub memory: MemoryEffects,
    pub unknown_accesses: Usage,
    /// It may free memory that was allocated before the function was called.
    pub frees: bool,
}

impl Effects {
    const NONE: Self =
        Self { memory: MemoryEffects::NONE, unknown_accesses: Usage::empty(), frees: false };
    const ALL: Self =
        Self { memory: MemoryEffects::ALL, unknown_accesses: Usage::ACCESSES, frees: true };
    /// Other threads' writes appear and ours are published, so callers must not move accesses across the call.
    /// Their frees happen before the function returns, so LLVM 23 counts them as its own.
    const OF_ORDERING: Self = Self {
        memory: MemoryEffects::ALL.without(Location::Argument),
        unknown_accesses: BY_OTHER_THREADS.union(Usage::FREE),
        frees: true,
    };

    /// Those of all live instructions.
    pub fn new(live: LiveBody<'_>, origins: &Origins) -> Self {
        let mut all = Self::NONE;
        for inst in live.insts_where(|inst| !inst.op.only_computes()) {
            effects_of(live, origins, inst, |part, _| {
                all.memory |= part.memory;
                all.unknown_accesses |= part.unknown_accesses;
                all.frees |= part.frees;
            });
        }
        all
    }

    /// One access can fall in several locations. The stack is not visible to the caller, reading a
    /// constant shows nothing, and writing one is undefined.
    fn of_access(kinds: ObjectKinds, usage: Usage) -> Self {
        let (mut effects, access) = (Self::NONE, usage.memory_access());
        if kinds.contains(ObjectKinds::ARGUMENT) {
            effects.memory = MemoryEffects::only(Location::Argument, access);
        }
        let is_shared = kinds.intersects(ObjectKinds::GLOBAL | ObjectKinds::UNKNOWN);
        if is_shared || kinds.contains(ObjectKinds::FRESH) {
            effects.memory |= other_memory(access);
        }
        if kinds.contains(ObjectKinds::UNKNOWN) {
            effects.unknown_accesses = usage & Usage::ACCESSES;
        }
        if usage.contains(Usage::FREE) {
            effects.unknown_accesses.set(Usage::FREE, is_shared);
            effects.frees = is_shared || kinds.contains(ObjectKinds::ARGUMENT);
        }
        effects
    }
}

/// Reports each effect of `inst`, the most telling first.
#[inline]
pub fn effects_of(
    live: LiveBody<'_>,
    origins: &Origins,
    inst: InstId,
    mut report: impl FnMut(Effects, Blame),
) {
    let (data, operands) = (&live.body.insts[inst], live.body.operands(inst));
    let ordering =
        Blame::Instruction("synchronising lets in other threads' writes and frees, to any memory");
    let (pointer, mut usage) = match data.op {
        Op::Load { .. } if is_real_read(live.prepared, inst) => (operands[0], Usage::READ),
        Op::Store { .. } => (operands[1], Usage::WRITE),
        Op::CmpXchg { .. } | Op::AtomicRmw { .. } | Op::VaArg => {
            (operands[0], Usage::READ | Usage::WRITE)
        }
        Op::Call(call) | Op::Invoke(call) | Op::CallBr(call) => {
            return effects_of_call(live, origins, inst, call, report);
        }
        Op::Fence(_) => {
            return report(
                Effects { memory: MemoryEffects::ALL, ..Effects::OF_ORDERING },
                ordering,
            );
        }
        Op::CatchPad | Op::CatchRet => return report(Effects::ALL, PERSONALITY),
        Op::Unknown => return report(Effects::ALL, UNKNOWN_INSTRUCTION),
        _ => return,
    };
    let kinds = origins.of(live.prepared, pointer).kinds;
    usage.set(Usage::ORDERED, data.op.atomicity() > Atomicity::Unordered);
    if data.flags.contains(InstFlags::VOLATILE) {
        let at_null =
            if may_be_literal_null(live.body, pointer) { ObjectKinds::UNKNOWN } else { kinds };
        let mut effects = Effects::of_access(kinds | at_null, usage | Usage::READ | Usage::WRITE);
        effects.memory |= MemoryEffects::only(Location::Inaccessible, Access::all());
        let text =
            "a volatile access may read and write its location, and state outside the program";
        report(effects, Blame::Instruction(text));
    }
    if orders_memory(data) {
        report(Effects::OF_ORDERING, ordering);
    }
    let effects = Effects::of_access(kinds, usage);
    let text = match (usage, effects.memory.get(Location::Other).is_empty()) {
        (Usage::READ, true) => "it reads memory through an argument",
        (Usage::READ, false) => "it reads memory that may be neither local nor an argument's",
        (Usage::WRITE, true) => "it writes memory through an argument",
        (Usage::WRITE, false) => "it writes memory that may be neither local nor an argument's",
        _ if usage.access().is_all() => "this instruction reads and writes memory",
        _ => "an ordered atomic access counts as a read and a write",
    };
    report(effects, Blame::Instruction(text));
    if matches!(data.op, Op::VaArg) {
        let text = "it reads a variadic argument";
        report(Effects::of_access(ObjectKinds::UNKNOWN, Usage::READ), Blame::Instruction(text));
    }
}

/// Origins take null to point to nothing, but a volatile access there is defined. Callers see to a null argument.
fn may_be_literal_null(body: &Body, pointer: Value) -> bool {
    !holds_throughout(pointer, |value| match body.definition(value) {
        Some((Op::Phi | Op::Copy, operands)) => Some(operands),
        Some((Op::Select, operands)) => Some(&operands[1..]),
        Some((Op::Gep(_) | Op::Cast(CastOp::BitCast), operands)) => Some(&operands[..1]),
        Some((op, _)) => matches!(op, Op::Alloca { .. }).then_some(&[]),
        None => (body.as_const(value) != Some(&Const::Null)).then_some(&[]),
    })
}

fn effects_of_call(
    live: LiveBody<'_>,
    origins: &Origins,
    inst: InstId,
    call: CallId,
    mut report: impl FnMut(Effects, Blame),
) {
    let LiveBody { prepared, body, calls, .. } = live;
    let (facts, data, operands) = (calls.facts(call), &body.calls[call], body.operands(inst));
    // LLVM gives these an effect only to keep them in their place. Nothing can observe it.
    if matches!(prepared.call(call).intrinsic, Some(Intrinsic::Assume | Intrinsic::ScopeStart)) {
        return;
    }
    let is_unlisted =
        || prepared.call(call).targets.iter().any(|it| it.function.is_unlisted_intrinsic);
    for (index, (argument, &value)) in (0..).zip(calls.arguments(call).iter().zip(operands)) {
        let kinds = match (value, body.type_of(value)) {
            _ if !argument.usage.own.intersects(Usage::ACCESSES) => continue,
            // What the callee does not count as argument memory of a vector is in its other effects already,
            // unless LLVM wrote them for an intrinsic.
            (Value::Param(_), Type::Vector(_)) if !is_unlisted() => ObjectKinds::ARGUMENT,
            _ => origins.of(prepared, value).kinds,
        };
        report(Effects::of_access(kinds, argument.usage.own), Blame::Argument(index));
    }
    let mut own = Effects {
        memory: facts.memory.without(Location::Argument),
        unknown_accesses: facts.unknown_accesses,
        frees: facts.unknown_accesses.contains(Usage::FREE),
    };
    let through_arguments = facts.memory.get(Location::Argument);
    if through_arguments.contains(Access::WRITE) && !facts.behavior.contains(Behavior::NOSYNC) {
        own.unknown_accesses |= BY_OTHER_THREADS;
    }
    report(own, CALLS);
    for bundle in &data.bundles {
        let usage = bundle_operand_usage(prepared, call, bundle).own;
        for &operand in &operands[bundle.operands.indices()] {
            let effects = Effects::of_access(origins.of(prepared, operand).kinds, usage);
            report(effects, Blame::Instruction("an operand bundle may access its operands"));
        }
    }
    if data.tail == TailKind::MustTail && data.variadic {
        let mut forwarded = Usage::from_access(through_arguments);
        forwarded.set(Usage::FREE, !facts.behavior.contains(Behavior::NOFREE));
        let effects = Effects::of_access(ObjectKinds::ARGUMENT | ObjectKinds::UNKNOWN, forwarded);
        report(effects, Blame::Instruction("this thunk forwards its variadic operands unseen"));
    }
}
