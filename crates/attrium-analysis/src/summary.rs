//! All that a caller may rely on about a function, whether it was written or deduced.

use std::sync::Arc;

use attrium_domain::{
    Access, Alignment, Contents, Int, Location, MemoryEffects, PointerUsage, Usage,
};
use attrium_ir::{
    FunctionAttrs, FunctionFlags, FunctionHeader, SymbolId, Type, ValueAttrs, ValueFlags,
};
use smallvec::SmallVec;

use crate::initialized::Initialized;
use crate::nullness::is_written_nonnull;
use crate::stored_behind::StoredBehind;
use crate::value_facts::ValueFacts;
use crate::variadic::Variadic;

bitflags::bitflags! {
    /// Promises about a call's control flow. Intersection loses information.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct Behavior: u8 {
        const NOUNWIND = 1 << 0;
        const WILLRETURN = 1 << 1;
        const NOSYNC = 1 << 2;
        const NOFREE = 1 << 3;
        const NORECURSE = 1 << 4;
        /// It runs no code that the call graph lacks, except code that is itself `norecurse`.
        const NOCALLBACK = 1 << 5;
        /// It does nothing that counts as forward progress: no I/O, volatile or atomic access.
        const NO_PROGRESS = 1 << 6;
        /// It has no ordering that lets in a signal handler's writes, which `nosync` leaves open.
        const NO_SIGNAL_FENCE = 1 << 7;
    }
}

bitflags::bitflags! {
    /// The kinds of object that a pointer may be based on.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct ObjectKinds: u8 {
        const STACK = 1 << 0;
        const CONSTANT = 1 << 1;
        const GLOBAL = 1 << 2;
        const ARGUMENT = 1 << 3;
        /// Heap memory allocated during this call.
        const FRESH = 1 << 4;
        /// Anything, including a copy of an argument that escaped.
        const UNKNOWN = 1 << 5;
    }
}

/// The memory behind such a parameter is the caller's or a copy, and the callee may take it to be there throughout.
const OUTLIVES_THE_CALL: ValueFlags = ValueFlags::SRET.union(ValueFlags::BYVAL);

/// Parameter positions, in ascending order.
pub type ParamSet = SmallVec<[u32; 4]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ParamFacts {
    pub usage: PointerUsage,
    /// Passing null is undefined behaviour.
    pub rejects_null: bool,
    /// Passing a pointer to fewer bytes is undefined behaviour.
    pub dereferenceable: u32,
    /// The same, unless it is null.
    pub dereferenceable_or_null: u32,
    /// Passing `undef` or poison is undefined behaviour.
    pub rejects_undef: bool,
    /// Passing a pointer that is less aligned is undefined behaviour.
    pub align: Alignment,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ResultFacts {
    /// The result is not null whenever these arguments are not.
    pub nonnull_given: Option<ParamSet>,
    pub noalias: bool,
    pub returned: Option<u32>,
    pub constant: Option<Int>,
    pub dereferenceable: u32,
    pub value: ValueFacts,
    /// What is written can turn it into poison in a way that `value` does not show.
    pub has_unseen_limit: bool,
    /// `ARGUMENT` stands for the arguments whose provenance may be returned.
    pub origins: ObjectKinds,
    /// The body makes a choice, so two calls on the same inputs may give different results.
    pub varies: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Summary {
    pub behavior: Behavior,
    pub memory: MemoryEffects,
    /// What is done through pointers of unknown origin, and so perhaps to anything that has escaped.
    pub unknown_accesses: Usage,
    /// `None` if the function never returns.
    pub result: Option<ResultFacts>,
    pub params: Box<[ParamFacts]>,
    pub initialized: Initialized,
    /// `None` if nothing is known of any variadic arguments.
    pub variadic: Option<Variadic>,
    pub stored_behind: Option<Arc<StoredBehind>>,
}

impl ParamFacts {
    pub(crate) const UNUSED: Self = Self {
        usage: PointerUsage::UNUSED,
        rejects_null: false,
        dereferenceable: 0,
        dereferenceable_or_null: 0,
        rejects_undef: false,
        align: Alignment::ONE,
    };
    const OPTIMISTIC: Self = Self {
        usage: PointerUsage::UNUSED,
        rejects_null: true,
        dereferenceable: u32::MAX,
        dereferenceable_or_null: u32::MAX,
        rejects_undef: true,
        align: Alignment::ANY,
    };

    /// What `attrs` promise of an argument to a call with these function attributes.
    pub(crate) fn written(attrs: &ValueAttrs, ty: &Type, function: FunctionAttrs) -> Self {
        let attrs =
            if attrs.flags.contains(ValueFlags::UNKNOWN) { &ValueAttrs::NONE } else { attrs };
        let mut access = attrs.access;
        if !attrs.flags.contains(ValueFlags::BYVAL) {
            // Argument memory does not cover what the pointers inside an aggregate or a vector point to.
            let is_aggregate = !ty.is_pointer() && ty.may_hold_pointer();
            let elsewhere =
                if is_aggregate { function.memory.get(Location::Other) } else { Access::empty() };
            let in_memory = Usage::from_access(function.memory.get(Location::Argument) | elsewhere);
            access = Usage::from_access(access).narrowed(in_memory, false).access();
        }
        let mut own = Usage::from_captures(attrs.captures) | Usage::from_access(access);
        // Freeing is a write.
        let is_nofree = attrs.flags.contains(ValueFlags::NOFREE)
            || function.flags.contains(FunctionFlags::NOFREE)
            || attrs.flags.intersects(OUTLIVES_THE_CALL);
        if access.contains(Access::WRITE) && !is_nofree {
            own |= Usage::FREE;
        }
        let is_poison_if_null = is_written_nonnull(attrs, ty, function);
        let is_noundef = attrs.flags.contains(ValueFlags::NOUNDEF) || attrs.dereferenceable > 0;
        Self {
            usage: PointerUsage::opaque(own),
            rejects_null: is_poison_if_null && is_noundef,
            dereferenceable: attrs.dereferenceable,
            dereferenceable_or_null: attrs.dereferenceable_or_null,
            rejects_undef: is_noundef,
            align: if is_noundef { attrs.align } else { Alignment::ONE },
        }
    }

    pub(crate) fn join(self, other: Self) -> Self {
        Self {
            usage: self.usage | other.usage,
            rejects_null: self.rejects_null && other.rejects_null,
            dereferenceable: self.dereferenceable.min(other.dereferenceable),
            dereferenceable_or_null: self
                .dereferenceable_or_null
                .min(other.dereferenceable_or_null),
            rejects_undef: self.rejects_undef && other.rejects_undef,
            align: self.align.min(other.align),
        }
    }

    /// Adds promises that say nothing of what lies behind the pointer. `is_deduced` if a body gave `self`.
    pub(crate) fn strengthen(&mut self, promised: Self, is_deduced: bool) {
        self.usage.own = self.usage.own.narrowed(promised.usage.own, is_deduced);
        if promised.usage.contents == Contents::UNUSED {
            self.usage.contents = promised.usage.contents;
        }
        self.rejects_null |= promised.rejects_null;
        self.dereferenceable = self.dereferenceable.max(promised.dereferenceable);
        self.dereferenceable_or_null =
            self.dereferenceable_or_null.max(promised.dereferenceable_or_null);
        self.rejects_undef |= promised.rejects_undef;
        self.align = self.align.max(promised.align);
    }

    /// What holds of the argument in every call that is defined.
    pub fn value(&self) -> ValueFacts {
        ValueFacts {
            is_defined: self.rejects_undef,
            align: self.align,
            dereferenceable_or_null: self.dereferenceable_or_null,
            ..ValueFacts::UNKNOWN
        }
    }
}

impl ResultFacts {
    pub(crate) const UNKNOWN: Self = Self {
        nonnull_given: None,
        noalias: false,
        returned: None,
        constant: None,
        dereferenceable: 0,
        value: ValueFacts::UNKNOWN,
        has_unseen_limit: false,
        origins: ObjectKinds::UNKNOWN,
        varies: false,
    };

    pub fn is_nonnull(&self) -> bool {
        self.nonnull_given.as_ref().is_some_and(|params| params.is_empty())
    }

    fn join(&self, other: &Self) -> Self {
        let both = self.nonnull_given.as_ref().zip(other.nonnull_given.as_ref());
        Self {
            nonnull_given: both.map(|(ours, theirs)| param_set(ours.iter().chain(theirs).copied())),
            noalias: self.noalias && other.noalias,
            returned: self.returned.filter(|_| self.returned == other.returned),
            constant: self.constant.clone().filter(|_| self.constant == other.constant),
            dereferenceable: self.dereferenceable.min(other.dereferenceable),
            value: self.value.join(&other.value),
            has_unseen_limit: self.has_unseen_limit || other.has_unseen_limit,
            origins: self.origins | other.origins,
            varies: self.varies || other.varies,
        }
    }

    pub(crate) fn join_optional(ours: Option<Self>, theirs: Option<&Self>) -> Option<Self> {
        match (ours, theirs) {
            (Some(ours), Some(theirs)) => Some(ours.join(theirs)),
            (ours, theirs) => ours.or_else(|| theirs.cloned()),
        }
    }

    pub(crate) fn strengthen(&mut self, promised: &Self) {
        // A promise that the result may break turns it into poison.
        let keeps_promise = !promised.has_unseen_limit
            && self.value.is_within(&promised.value)
            && (self.is_nonnull() || !promised.is_nonnull());
        let own = self.value.clone();
        self.value = if keeps_promise { own } else { own.or_poison() }.meet(&promised.value);
        if !keeps_promise && !promised.value.is_defined {
            self.dereferenceable = 0;
        }
        if promised.is_nonnull() {
            self.nonnull_given = Some(ParamSet::new());
        }
        self.noalias |= promised.noalias;
        self.varies |= promised.varies;
        self.returned = promised.returned.or(self.returned);
        self.dereferenceable = self.dereferenceable.max(promised.dereferenceable);
        if promised.origins != ObjectKinds::UNKNOWN {
            self.origins = promised.origins;
        }
    }

    /// `None` for `noreturn`.
    pub(crate) fn written(
        function: FunctionAttrs,
        result: &ValueAttrs,
        ty: &Type,
        params: &[ValueAttrs],
    ) -> Option<Self> {
        let noalias = result.flags.contains(ValueFlags::NOALIAS);
        let returned = params.iter().position(|param| param.flags.contains(ValueFlags::RETURNED));
        let allocates = noalias && function.flags.contains(FunctionFlags::ALLOCATES);
        (!function.flags.contains(FunctionFlags::NORETURN)).then(|| Self {
            nonnull_given: is_written_nonnull(result, ty, function).then(ParamSet::new),
            noalias,
            returned: returned.map(|index| index as u32),
            constant: None,
            dereferenceable: result.dereferenceable,
            value: ValueFacts::written(result),
            has_unseen_limit: result
                .flags
                .intersects(ValueFlags::UNSEEN_LIMIT | ValueFlags::UNKNOWN),
            origins: if allocates { ObjectKinds::FRESH } else { ObjectKinds::UNKNOWN },
            varies: false,
        })
    }
}

pub(crate) fn param_set(params: impl Iterator<Item = u32>) -> ParamSet {
    let mut set: ParamSet = params.collect();
    set.sort_unstable();
    set.dedup();
    set
}

/// An attribute from a newer LLVM could qualify any of the others.
pub(crate) fn trusted(attrs: FunctionAttrs) -> FunctionAttrs {
    if !attrs.flags.contains(FunctionFlags::UNKNOWN) {
        return attrs;
    }
    let warnings = FunctionFlags::RETURNS_TWICE | FunctionFlags::NULL_POINTER_IS_VALID;
    FunctionAttrs { flags: attrs.flags & warnings, memory: MemoryEffects::ALL }
}

impl Behavior {
    pub(crate) fn written(attrs: FunctionAttrs) -> Self {
        let mut behavior = Self::empty();
        for (flag, promise) in [
            (FunctionFlags::NOUNWIND, Self::NOUNWIND),
            (FunctionFlags::WILLRETURN, Self::WILLRETURN),
            (FunctionFlags::NOSYNC, Self::NOSYNC),
            (FunctionFlags::NOFREE, Self::NOFREE),
            (FunctionFlags::NORECURSE, Self::NORECURSE),
            (FunctionFlags::NOCALLBACK, Self::NOCALLBACK),
        ] {
            behavior.set(promise, attrs.flags.contains(flag));
        }
        // Freeing, I/O and volatile accesses all count as writes. Only convergent calls synchronise
        // without memory.
        if !attrs.memory.any().contains(Access::WRITE) {
            behavior |= Self::NOFREE;
            if !attrs.flags.contains(FunctionFlags::CONVERGENT) {
                behavior |= Self::NO_PROGRESS;
                if attrs.memory == MemoryEffects::NONE {
                    behavior |= Self::NOSYNC;
                }
            }
        }
        behavior
    }
}

/// An access to a global or to the heap. `errno` may be among those, and the target's own state follows, to keep the
/// attribute short.
pub(crate) fn other_memory(access: Access) -> MemoryEffects {
    MemoryEffects::everywhere(access).without(Location::Argument).without(Location::Inaccessible)
}

/// What a function with these attributes may do to memory that it was not handed.
pub(crate) fn written_unknown_accesses(attrs: FunctionAttrs) -> Usage {
    let mut accesses = Usage::from_access(attrs.memory.get(Location::Other));
    // An allocator frees only the pointer that it is given.
    let is_selective = attrs.flags.intersects(FunctionFlags::NOFREE | FunctionFlags::DEALLOCATES);
    let elsewhere = attrs.memory.get(Location::Other) | attrs.memory.get(Location::Inaccessible);
    // Taking a lock in its argument is enough to wait for another thread's free.
    let may_wait =
        attrs.memory.any().contains(Access::WRITE) && !attrs.flags.contains(FunctionFlags::NOSYNC);
    if (elsewhere.contains(Access::WRITE) || may_wait) && !is_selective {
        accesses |= Usage::FREE;
    }
    accesses
}

impl Summary {
    /// The seed of a recursive cycle: a function that does nothing, and does not even return.
    pub fn optimistic(header: &FunctionHeader) -> Self {
        Self {
            behavior: Behavior::all(),
            memory: MemoryEffects::NONE,
            unknown_accesses: Usage::empty(),
            result: None,
            params: vec![ParamFacts::OPTIMISTIC; header.params.len()].into(),
            initialized: Initialized::NONE,
            variadic: None,
            stored_behind: None,
        }
    }

    /// What the header's attributes promise.
    pub fn written(header: &FunctionHeader) -> Self {
        let attrs = trusted(header.attrs);
        let is_known = !header.attrs.flags.contains(FunctionFlags::UNKNOWN);
        let params = header.params.iter().zip(&header.ty.params).map(|(param, ty)| {
            ParamFacts::written(if is_known { param } else { &ValueAttrs::NONE }, ty, attrs)
        });
        Self {
            behavior: Behavior::written(attrs),
            memory: attrs.memory,
            unknown_accesses: written_unknown_accesses(attrs),
            result: ResultFacts::written(attrs, &header.result, &header.ty.result, &header.params),
            params: params.collect(),
            initialized: Initialized::written(if is_known { &header.params } else { &[] }),
            variadic: None,
            stored_behind: None,
        }
    }

    /// A body can be `memory(none)` and still synchronise, by a convergent call or an atomic on its own stack. Such
    /// a `memory` may be one that was deduced and written back, so on a definition it does not imply `nosync`.
    pub(crate) fn written_on_definition(header: &FunctionHeader) -> Self {
        let mut summary = Self::written(header);
        if !header.attrs.flags.contains(FunctionFlags::NOSYNC) {
            summary.behavior -= Behavior::NOSYNC;
        }
        summary
    }

    /// Keeps only what `other` promises too. Returns whether anything changed.
    ///
    /// No function of a cycle reads another's range or the bytes that it initializes. Those are no guesses, and
    /// `other` has the latest.
    pub fn weaken(&mut self, other: &Self) -> bool {
        let mut joined = Self {
            behavior: self.behavior & other.behavior,
            memory: self.memory | other.memory,
            unknown_accesses: self.unknown_accesses | other.unknown_accesses,
            result: ResultFacts::join_optional(self.result.clone(), other.result.as_ref()),
            params: self.params.iter().zip(&other.params).map(|(a, b)| a.join(*b)).collect(),
            initialized: other.initialized.clone(),
            // No function of a cycle reads another's, so these are no guesses.
            variadic: other.variadic,
            stored_behind: other.stored_behind.clone(),
        };
        if let Some((result, latest)) = joined.result.as_mut().zip(other.result.as_ref()) {
            result.value.range.clone_from(&latest.value.range);
        }
        let changed = joined != *self;
        *self = joined;
        changed
    }

    /// Keeps only what holds of all parameters alike, after which few facts are left to lose.
    pub fn widen(&mut self) {
        if let Some(common) = self.params.iter().copied().reduce(ParamFacts::join) {
            self.params.fill(common);
        }
        if let Some(result) = &mut self.result {
            result.nonnull_given.take_if(|needed| !needed.is_empty());
        }
    }

    /// The same in another module's terms. What one module cannot access may be the other's own globals.
    #[must_use]
    pub fn across_modules(&self) -> Self {
        let (hidden, other) =
            (self.memory.get(Location::Inaccessible), self.memory.get(Location::Other));
        let memory = self
            .memory
            .with(Location::Inaccessible, hidden | other)
            .with(Location::Other, hidden | other);
        let unknown_accesses = self.unknown_accesses | Usage::from_access(hidden);
        Self { memory, unknown_accesses, ..self.clone() }
    }

    /// Adds what `promised`, a summary of written attributes, says of the same function.
    pub(crate) fn strengthen(&mut self, promised: &Self, is_deduced: bool) {
        self.behavior |= promised.behavior;
        self.memory = self.memory & promised.memory;
        self.unknown_accesses &= promised.unknown_accesses;
        self.initialized.strengthen(&promised.initialized);
        match (&mut self.result, &promised.result) {
            (Some(result), Some(promised)) => result.strengthen(promised),
            _ => self.result = None,
        }
        for (param, promised) in self.params.iter_mut().zip(&promised.params) {
            param.strengthen(*promised, is_deduced);
        }
    }
}

/// The deduced facts of the functions that a body calls.
pub trait Summaries {
    /// `None` if the callee's body proves nothing.
    fn summary(&self, callee: SymbolId) -> Option<&Summary>;
    /// Whether the callee shares a call cycle with the function being analysed.
    fn is_in_cycle(&self, callee: SymbolId) -> bool;
}

/// For analyses that must not depend on any other body.
pub struct WrittenOnly;

impl Summaries for WrittenOnly {
    fn summary(&self, _: SymbolId) -> Option<&Summary> {
        None
    }

    fn is_in_cycle(&self, _: SymbolId) -> bool {
        false
    }
}
