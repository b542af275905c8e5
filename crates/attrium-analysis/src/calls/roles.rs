//! Calls as aliasing and value numbering see them: each one's role, and what it may do to memory.

use attrium_domain::{Access, Location, MemoryEffects, PointerUsage, Usage};
use attrium_ir::{CallId, FunctionFlags, ValueFlags};

use super::Calls;
use super::facts::CallFacts;
use super::site::PASSED_IN_MEMORY;
use crate::ids::{Body, InstId};
use crate::prepare::prepared::Prepared;
use crate::prepare::targets::Target;
use crate::summary::{Behavior, ObjectKinds, ParamFacts, ResultFacts};
use crate::symbols::intrinsics::Intrinsic;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Other,
    /// It writes nothing, and gives the same result for the same arguments and memory.
    Repeatable,
    /// An operation on integers.
    Intrinsic(Intrinsic),
    /// Its result is this argument.
    Returns(u32),
    /// Its result is a known integer.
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

/// Most changes to a callee's summary leave this equal, and so rerun none of its readers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CallRoles {
    /// The facts of the calls, weakened to those that concern values.
    pub(crate) calls: Calls,
    /// For each site.
    roles: Vec<Role>,
}

impl CallRoles {
    pub fn new(prepared: &Prepared, calls: &Calls) -> Self {
        let (body, mut calls, mut roles) = (&*prepared.body, calls.clone(), Vec::new());
        for (inst, (facts, passed)) in prepared.distinct_calls().zip(&mut calls.sites) {
            let id = body.insts[inst].op.call().expect("a site is a call");
            let arguments = &mut calls.arguments[passed.indices()];
            let memory = visible_memory(prepared, id, facts, arguments);
            roles.push(role(prepared, inst, id, facts, memory));
            let ResultFacts { returned, constant, noalias, origins, nonnull_given, .. } =
                facts.result.take().unwrap_or(ResultFacts::UNKNOWN);
            let mut result = ResultFacts { returned, constant, ..ResultFacts::UNKNOWN };
            if body.insts[inst].ty.may_hold_pointer() {
                let nonnull_given = nonnull_given.filter(|needed| needed.is_empty());
                result = ResultFacts { noalias, origins, nonnull_given, ..result };
            }
            *facts = CallFacts { memory, result: Some(result), ..CallFacts::UNKNOWN };
            for argument in arguments {
                let mut own = argument.usage.own | (Usage::ADDRESS_LEAKS | Usage::ADDRESS_RETURNED);
                if own.intersects(Usage::WRITE | Usage::FREE) {
                    own |= Usage::WRITE | Usage::FREE;
                }
                let (usage, rejects_null) = (PointerUsage::opaque(own), argument.rejects_null);
                *argument = ParamFacts { usage, rejects_null, ..ParamFacts::UNUSED };
            }
        }
        Self { calls, roles }
    }

    /// [`Role::Other`] unless `inst` is a call.
    pub(crate) fn role(&self, body: &Body, inst: InstId) -> Role {
        let call = body.insts[inst].op.call();
        call.map_or(Role::Other, |call| self.roles[self.calls.site_of[call] as usize])
    }
}

/// What may have happened to memory by the time the call returns, by whoever's doing.
fn visible_memory(
    prepared: &Prepared,
    id: CallId,
    facts: &CallFacts,
    arguments: &[ParamFacts],
) -> MemoryEffects {
    let (body, resolved, mut memory) = (&prepared.body, prepared.call(id), facts.memory);
    if resolved.returns_twice {
        return MemoryEffects::ALL;
    }
    if resolved.intrinsic == Some(Intrinsic::InvariantStart) {
        return MemoryEffects::NONE;
    }
    if lets_other_threads_in(prepared, id, facts) {
        memory |= MemoryEffects::everywhere(Access::WRITE).without(Location::Argument);
    }
    for (param, attrs) in arguments.iter().zip(body.argument_attrs(&body.calls[id])) {
        if attrs.flags.intersects(PASSED_IN_MEMORY) {
            memory |= MemoryEffects::only(Location::Argument, param.usage.own.access());
        }
    }
    memory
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
    (facts.memory.any().contains(Access::WRITE) || !facts.behavior.contains(Behavior::NO_PROGRESS))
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
    let resolved = prepared.call(id);
    match (resolved.intrinsic, &facts.result) {
        _ if resolved.returns_twice => Role::ReturnsTwice,
        _ if resolved.is_volatile => Role::Other,
        (Some(Intrinsic::Assume), _) => Role::Assume,
        (Some(Intrinsic::MemSet), _) => Role::Fills,
        (Some(Intrinsic::MemCopy), _) => Role::Copies,
        (Some(Intrinsic::Identity), _) => Role::Returns(0),
        (Some(operation), _) if operation.is_arithmetic() => Role::Intrinsic(operation),
        (Some(marker), _) if marker != Intrinsic::Commutative => Role::Other,
        (_, None) => Role::Other,
        (_, Some(ResultFacts { returned: Some(index), .. })) => Role::Returns(*index),
        (_, Some(ResultFacts { constant: Some(_), .. })) => Role::Yields,
        _ if facts.allocates(&prepared.body, inst) => Role::Allocates {
            zeroed: facts.has_targets_result
                && resolved.sole_target().is_some_and(Target::is_calloc),
        },
        _ if memory.any().contains(Access::WRITE) => Role::Other,
        (_, Some(result)) if depends_on_more_than_operands(prepared, inst, id, result) => {
            Role::Other
        }
        _ => Role::Repeatable,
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
            || index >= fixed && (attrs.flags.intersects(PASSED_IN_MEMORY) || is_extended)
    });
    // What such a call reads is poison, so it is not the same call as one that is free to read.
    let is_write_only = body.argument_attrs(call).iter().any(|it| it.access == Access::WRITE)
        || Location::ALL.into_iter().any(|it| call.attrs.memory.get(it) == Access::WRITE);
    is_shaped_by_site
        || is_write_only
        || is_convergent(call.attrs.flags)
        || targets.iter().any(|target| is_convergent(target.function.header.attrs.flags))
        || prepared.is_coroutine
        || result.origins.intersects(ObjectKinds::STACK | ObjectKinds::FRESH)
        || result.noalias
        || result.varies
        || !call.bundles.is_empty()
}
