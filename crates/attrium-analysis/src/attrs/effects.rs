//! Memory effects by location, and whether memory is freed.

use attrium_domain::{Access, Location, MemoryEffects};
use attrium_ir::{Atomicity, CallId, InstFlags, InstId, Op, TailKind, Type, Value};

use super::Deduction;
use super::control::orders_memory;
use crate::summary::is_null_invalid;
use crate::{Behavior, Origins, Usage};

/// What other threads may do, while a function synchronises, with the pointers that it has let out.
const BY_OTHER_THREADS: Usage = Usage::READ.union(Usage::WRITE);
/// Their frees happen before the function returns, so LLVM 23 counts them as its own.
const AT_AN_ORDERING: Effects = Effects {
    memory: MemoryEffects::ALL.without(Location::Argument),
    unknown_accesses: BY_OTHER_THREADS.union(Usage::FREE),
    frees: true,
};

#[derive(Clone, Copy)]
pub(super) struct Effects {
    pub memory: MemoryEffects,
    pub unknown_accesses: Usage,
    /// It may free memory that was allocated before the function was called.
    pub frees: bool,
}

impl FromIterator<Self> for Effects {
    fn from_iter<T: IntoIterator<Item = Self>>(parts: T) -> Self {
        parts.into_iter().fold(Self::NONE, |all, part| Self {
            memory: all.memory | part.memory,
            unknown_accesses: all.unknown_accesses | part.unknown_accesses,
            frees: all.frees || part.frees,
        })
    }
}

impl Effects {
    pub const NONE: Self =
        Self { memory: MemoryEffects::NONE, unknown_accesses: Usage::empty(), frees: false };
    const ALL: Self =
        Self { memory: MemoryEffects::ALL, unknown_accesses: Usage::ACCESSES, frees: true };

    /// One access can fall in several locations. The stack is not visible to the caller, reading a
    /// constant shows nothing, and writing one is undefined.
    pub fn add_access(&mut self, origins: Origins, usage: Usage) {
        let access = usage.memory_access();
        if origins.contains(Origins::ARGUMENT) {
            self.memory |= MemoryEffects::only(Location::Argument, access);
        }
        if origins.intersects(Origins::GLOBAL | Origins::FRESH | Origins::UNKNOWN) {
            // `errno` may be among them. The target's own state follows, to keep the attribute short.
            let elsewhere = MemoryEffects::everywhere(access);
            self.memory |= elsewhere.without(Location::Argument).without(Location::Inaccessible);
        }
        if origins.contains(Origins::UNKNOWN) {
            self.unknown_accesses |= usage & Usage::ACCESSES;
        }
        if usage.contains(Usage::FREE) && origins.intersects(Origins::GLOBAL | Origins::UNKNOWN) {
            self.unknown_accesses |= Usage::FREE;
        }
        let is_older = origins.intersects(Origins::ARGUMENT | Origins::GLOBAL | Origins::UNKNOWN);
        self.frees |= usage.contains(Usage::FREE) && is_older;
    }
}

/// The strongest ordering of an atomic instruction.
pub(super) fn atomicity(op: Op) -> Atomicity {
    match op {
        Op::Load { atomicity, .. }
        | Op::Store { atomicity, .. }
        | Op::AtomicRmw { atomicity, .. }
        | Op::Fence(atomicity) => atomicity,
        Op::CmpXchg { success, failure, .. } => success.max(failure),
        _ => Atomicity::NotAtomic,
    }
}

impl Deduction<'_> {
    pub(super) fn find_effects(&self) -> Effects {
        let insts = self.live_insts_where(|inst| !inst.op.only_computes());
        insts.into_iter().map(|inst| self.effects_of(inst)).collect()
    }

    pub(super) fn effects_of(&self, inst: InstId) -> Effects {
        let (data, operands) = (&self.body.insts[inst], self.body.operands(inst));
        let (pointer, mut usage) = match data.op {
            Op::Load { .. } if self.is_real_read(inst) => (operands[0], Usage::READ),
            Op::Store { .. } => (operands[1], Usage::WRITE),
            Op::CmpXchg { .. } | Op::AtomicRmw { .. } | Op::VaArg => {
                (operands[0], Usage::READ | Usage::WRITE)
            }
            Op::Call(call) | Op::Invoke(call) | Op::CallBr(call) => {
                return self.effects_of_call(inst, call);
            }
            Op::Fence(_) => return Effects { memory: MemoryEffects::ALL, ..AT_AN_ORDERING },
            // The personality routine runs here, and destroys the exception object.
            Op::CatchPad | Op::CatchRet | Op::Unknown => return Effects::ALL,
            _ => return Effects::NONE,
        };
        let mut effects = Effects::NONE;
        let is_volatile = data.flags.contains(InstFlags::VOLATILE);
        if is_volatile {
            usage |= Usage::READ | Usage::WRITE;
        }
        usage.set(Usage::ORDERED, atomicity(data.op) > Atomicity::Unordered);
        effects.add_access(self.origins(pointer), usage);
        if is_volatile {
            effects.memory |= MemoryEffects::only(Location::Inaccessible, Access::all());
        }
        // Other threads' writes appear and ours are published, so callers must not move accesses to
        // shared memory across the call.
        if orders_memory(data) {
            effects = [effects, AT_AN_ORDERING].into_iter().collect();
        }
        if matches!(data.op, Op::VaArg) {
            effects.add_access(Origins::UNKNOWN, Usage::READ);
        }
        effects
    }

    fn effects_of_call(&self, inst: InstId, call: CallId) -> Effects {
        let (facts, data) = (self.calls.facts(call), &self.body.calls[call]);
        let mut effects = Effects {
            memory: facts.memory.without(Location::Argument),
            unknown_accesses: facts.unknown_accesses,
            frees: facts.unknown_accesses.contains(Usage::FREE),
        };
        let through_arguments = facts.memory.get(Location::Argument);
        for (argument, &value) in self.arguments(inst).iter().zip(self.body.operands(inst)) {
            let mut origins = self.origins(value);
            // What the callee does not count as argument memory of a vector is in its other effects already,
            // unless LLVM wrote them for an intrinsic.
            if let (Value::Param(_), Type::Vector(_)) = (value, self.body.type_of(value))
                && !self
                    .prepared
                    .call(call)
                    .targets
                    .iter()
                    .any(|it| it.function.is_unlisted_intrinsic)
            {
                origins = Origins::ARGUMENT;
            }
            // Null points to nothing here, but a callee may find memory there.
            if argument.usage.own.contains(Usage::EVEN_IF_NULL)
                && is_null_invalid(self.body.type_of(value), self.body.header.attrs)
            {
                origins |= Origins::GLOBAL;
            }
            effects.add_access(origins, argument.usage.own);
        }
        if through_arguments.contains(Access::WRITE) && !facts.behavior.contains(Behavior::NOSYNC) {
            effects.unknown_accesses |= BY_OTHER_THREADS;
        }
        for bundle in &data.bundles {
            for operand in bundle.operands.indices() {
                let used = attrium_ir::Use { user: inst, operand: operand as u32 };
                effects.add_access(
                    self.origins(self.body.operands(inst)[operand]),
                    self.usage_by(used).own,
                );
            }
        }
        // A thunk forwards its variadic operands unseen.
        if data.tail == TailKind::MustTail && data.variadic {
            let mut forwarded = Usage::from_access(through_arguments);
            forwarded.set(Usage::FREE, !facts.behavior.contains(Behavior::NOFREE));
            effects.add_access(Origins::ARGUMENT | Origins::UNKNOWN, forwarded);
        }
        effects
    }
}
