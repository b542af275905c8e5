//! What the numbering needs to know of each call, and no more, so that it reruns only when that changes.

use attrium_domain::{Access, Int, Location, MemoryEffects};
use attrium_ir::{Body, CallId, FunctionFlags, Index, InstId, ValueFlags};

use super::order::Order;
use crate::summary::is_null_invalid;
use crate::{
    Behavior, CallFacts, Calls, Intrinsic, Origins, Prepared, ResultFacts, Summaries, Target, Usage,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Other,
    /// It writes nothing, and gives the same result for the same arguments and memory.
    Repeatable,
    /// An operation on integers.
    Intrinsic(Intrinsic),
    /// Its result is this argument.
    Returns(u32),
    /// Its result is [`Effects::constant`].
    Yields,
    Allocates {
        zeroed: bool,
    },
    Assume,
    /// `llvm.memset`.
    Fills,
    /// `llvm.memcpy` or `llvm.memmove`.
    Copies,
    ReturnsTwice,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Effects {
    pub memory: MemoryEffects,
    pub role: Role,
    pub constant: Option<Int>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Argument {
    pub access: Access,
    /// A copy that grants access may outlive the call, other than as the result of [`Role::Returns`].
    pub escapes: bool,
}

/// The effects of every call in one body.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CallEffects {
    calls: Vec<Effects>,
    /// Parallel to `Body::argument_attrs`.
    arguments: Vec<Argument>,
}

impl CallEffects {
    pub fn new(prepared: &Prepared, summaries: &dyn Summaries) -> Self {
        let (body, facts) = (&*prepared.body, Calls::new(prepared, summaries));
        let unknown = Effects { memory: MemoryEffects::ALL, role: Role::Other, constant: None };
        let mut calls = vec![unknown; body.calls.len()];
        let mut arguments =
            vec![Argument { access: Access::all(), escapes: true }; body.argument_attrs.len()];
        for (inst, data) in body.insts.iter() {
            let Some(id) = data.op.call() else { continue };
            let (call, known) = (&body.calls[id], facts.facts(id));
            let mut memory = known.memory;
            if lets_other_threads_in(prepared, id, known) {
                memory |= MemoryEffects::everywhere(Access::WRITE).without(Location::Argument);
            }
            if prepared.call(id).intrinsic == Some(Intrinsic::InvariantStart)
                && call.bundles.is_empty()
            {
                memory = MemoryEffects::NONE;
            }
            if prepared.call(id).returns_twice {
                memory = MemoryEffects::ALL;
            }
            let passed = facts.arguments(id).iter().zip(body.argument_attrs(call));
            // Null points to nothing here, so what a callee finds there counts as other memory.
            for ((param, _), &value) in passed.clone().zip(body.arguments(inst)) {
                if param.usage.own.contains(Usage::EVEN_IF_NULL)
                    && is_null_invalid(body.type_of(value), body.header.attrs)
                {
                    memory |= MemoryEffects::only(Location::Other, param.usage.own.memory_access());
                }
            }
            for (param, _) in passed.clone().filter(|(_, attrs)| is_passed_in_memory(attrs.flags)) {
                memory |= MemoryEffects::only(Location::Argument, param.usage.own.access());
            }
            let role = role(prepared, inst, id, known, memory);
            for (index, (param, _)) in passed.enumerate() {
                let usage = param.usage.own;
                let frees =
                    if usage.contains(Usage::FREE) { Access::WRITE } else { Access::empty() };
                let is_followed = role == Role::Returns(index as u32);
                let escapes = usage.intersects(Usage::WRITABLE_COPY)
                    || !is_followed && usage.intersects(Usage::PROVENANCE_RETURNED);
                arguments[call.args.start as usize + index] =
                    Argument { access: usage.access() | frees, escapes };
            }
            let constant = known.result.as_ref().and_then(|result| result.constant.clone());
            calls[id.index()] = Effects { memory, role, constant };
        }
        Self { calls, arguments }
    }

    pub(super) fn of(&self, body: &Body, inst: InstId) -> Option<&Effects> {
        Some(&self.calls[body.insts[inst].op.call()?.index()])
    }

    pub(super) fn arguments(&self, body: &Body, inst: InstId) -> &[Argument] {
        let call = body.insts[inst].op.call();
        call.map_or(&[], |call| &self.arguments[body.calls[call].args.indices()])
    }

    /// Whether control can come back, by an edge that the CFG lacks, to a point whose dominators may
    /// have run again since. Dominance then says nothing about which values belong together.
    pub(super) fn defeats_dominance(&self, prepared: &Prepared, order: &Order<'_>) -> bool {
        if !prepared.has_hidden_edges || prepared.catches_faults {
            return prepared.catches_faults;
        }
        let body = &*prepared.body;
        let insts = order.blocks.iter().flat_map(|&block| body.block_insts(block));
        let mut reentries = insts
            .filter(|&inst| self.of(body, inst).is_some_and(|it| it.role == Role::ReturnsTwice));
        let is_in_loop = |inst| order.floor(inst) < order.position(inst);
        reentries.next().is_some_and(is_in_loop) || reentries.next().is_some()
    }
}

/// The call itself reads or clobbers such an argument, whatever the callee does.
fn is_passed_in_memory(flags: ValueFlags) -> bool {
    flags.intersects(ValueFlags::BYVAL | ValueFlags::IN_PLACE)
}

/// A callee that touches only a lock can still make another thread's or a signal handler's writes visible. Taking
/// one counts as a write, and a barrier as progress. Allocators synchronise only over the memory that they hand out.
fn lets_other_threads_in(prepared: &Prepared, id: CallId, facts: &CallFacts) -> bool {
    let allocator = FunctionFlags::ALLOCATES | FunctionFlags::DEALLOCATES;
    let is_harmless = |target: &Target| {
        target.function.builtin.is_some()
            || target.function.intrinsic.is_some()
            || target.function.header.attrs.flags.intersects(allocator)
    };
    (facts.memory.any().contains(Access::WRITE) || !facts.behavior.contains(Behavior::QUIET))
        && !facts.behavior.contains(Behavior::NOSYNC | Behavior::NO_SIGNAL_FENCE)
        && !prepared.call(id).sole_target().is_some_and(is_harmless)
}

fn role(
    prepared: &Prepared,
    inst: InstId,
    id: CallId,
    facts: &CallFacts,
    memory: MemoryEffects,
) -> Role {
    let (body, resolved) = (&*prepared.body, prepared.call(id));
    let call = &body.calls[id];
    let is_plain = call.bundles.is_empty();
    if resolved.returns_twice {
        return Role::ReturnsTwice;
    }
    match resolved.intrinsic {
        Some(Intrinsic::Assume) => return Role::Assume,
        _ if prepared.is_volatile_intrinsic(inst) => return Role::Other,
        // A bundle may write more than the callee does, and the result may come from elsewhere.
        Some(_) if !is_plain => return Role::Other,
        Some(Intrinsic::MemSet) => return Role::Fills,
        Some(Intrinsic::MemCopy) => return Role::Copies,
        Some(Intrinsic::Identity) => return Role::Returns(0),
        Some(
            Intrinsic::LifetimeStart
            | Intrinsic::LifetimeEnd
            | Intrinsic::InvariantStart
            | Intrinsic::Guard,
        ) => {
            return Role::Other;
        }
        Some(Intrinsic::Commutative) | None => {}
        Some(operation) => return Role::Intrinsic(operation),
    }
    let Some(result) = &facts.result else { return Role::Other };
    let attrs = body.argument_attrs(call);
    let is_handed_back = |&index: &u32| {
        body.arguments(inst).get(index as usize).is_some_and(|&argument| {
            *body.type_of(argument) == body.insts[inst].ty
                && !is_passed_in_memory(attrs[index as usize].flags)
        })
    };
    if let Some(index) = result.returned.filter(|index| is_plain && is_handed_back(index)) {
        return Role::Returns(index);
    }
    if is_plain
        && result
            .constant
            .as_ref()
            .is_some_and(|int| body.insts[inst].ty.int_bits() == Some(int.bits()))
    {
        return Role::Yields;
    }
    // A failed allocation is null, which is no object of its own where null can be accessed.
    if result.noalias
        && (result.is_nonnull() || is_null_invalid(&body.insts[inst].ty, body.header.attrs))
    {
        return Role::Allocates {
            zeroed: is_plain && resolved.sole_target().is_some_and(Target::is_calloc),
        };
    }
    if memory.any().contains(Access::WRITE)
        || depends_on_more_than_operands(prepared, inst, id, result)
    {
        Role::Other
    } else {
        Role::Repeatable
    }
}

/// A convergent call depends on the threads that reach it, a coroutine may resume on another thread, and a stack
/// address depends on the frame.
fn depends_on_more_than_operands(
    prepared: &Prepared,
    inst: InstId,
    id: CallId,
    result: &ResultFacts,
) -> bool {
    let (body, targets) = (&*prepared.body, &prepared.call(id).targets);
    let call = &body.calls[id];
    let is_convergent = |flags: FunctionFlags| flags.contains(FunctionFlags::CONVERGENT);
    // Where no parameter fixes how an argument is passed, the site decides how much is copied and how it is extended.
    let fixed = if targets.is_empty() { 0 } else { call.fixed_args as usize };
    let mut passed = body.argument_attrs(call).iter().zip(body.arguments(inst)).enumerate();
    let is_shaped_by_site = passed.any(|(index, (attrs, &argument))| {
        let is_extended = body.type_of(argument).int_bits().is_some_and(|bits| bits < 32);
        attrs.flags.contains(ValueFlags::ELEMENT_TYPE)
            || index >= fixed && (is_passed_in_memory(attrs.flags) || is_extended)
    });
    is_shaped_by_site
        || is_convergent(call.attrs.flags)
        || targets.iter().any(|target| is_convergent(target.function.header.attrs.flags))
        || prepared.is_coroutine
        || result.origins.intersects(Origins::STACK | Origins::FRESH)
        || result.noalias
        || result.varies
        || !call.bundles.is_empty()
}
