//! What each call may do: the worst of its possible callees and its operand bundles, narrowed by what
//! is written at the call site.

use attrium_domain::{Access, Location, MemoryEffects};
use attrium_ir::{
    Call, CallId, Const, FunctionAttrs, FunctionFlags, InstId, ListRange, Type, Value, ValueAttrs,
    ValueFlags,
};
use smallvec::SmallVec;

use crate::summary::{trusted, written_unknown_accesses};
use crate::{
    Behavior, Contents, Intrinsic, ParamFacts, PointerUsage, Prepared, ResultFacts, Summaries,
    Summary, Target, Usage,
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CallFacts {
    pub behavior: Behavior,
    /// In the callee's terms: `Argument` is what the call's pointer arguments point to.
    pub memory: MemoryEffects,
    pub unknown_accesses: Usage,
    /// `None` if the call never returns.
    pub result: Option<ResultFacts>,
    /// It is recursive, and comes back if its caller is bound to make progress and makes none.
    pub ends_if_caller_must: bool,
    /// It may run a function of the caller's own call cycle that is not marked `norecurse`.
    pub is_recursive: bool,
}

/// The facts of every call in a body.
pub struct Calls<'a> {
    prepared: &'a Prepared,
    /// For each of [`Prepared::distinct_calls`], its facts and where its arguments are.
    sites: Vec<(CallFacts, ListRange)>,
    arguments: Vec<ParamFacts>,
}

const NOT_A_POINTER: ParamFacts =
    ParamFacts { usage: PointerUsage::UNUSED, rejects_null: false, dereferenceable: 0 };

const UNKNOWN_CALL: CallFacts = CallFacts {
    behavior: Behavior::empty(),
    memory: MemoryEffects::ALL,
    unknown_accesses: Usage::ACCESSES,
    result: Some(ResultFacts::UNKNOWN),
    ends_if_caller_must: false,
    is_recursive: false,
};

/// Whether a value of this type may be, or have in it, a pointer.
pub(crate) fn may_hold_pointer(ty: &Type) -> bool {
    ty.may_hold_pointer()
}

impl<'a> Calls<'a> {
    pub fn new(prepared: &'a Prepared, summaries: &dyn Summaries) -> Self {
        let body = &prepared.body;
        let mut sites = Vec::with_capacity(prepared.distinct_calls().len());
        let mut arguments = Vec::with_capacity(body.argument_attrs.len());
        for inst in prepared.distinct_calls() {
            let id = body.insts[inst].op.call().expect("a site is a call");
            let site = Site::new(prepared, summaries, inst, id);
            let facts = site.facts();
            let passed = body.arguments(inst).iter().enumerate().map(|(index, &argument)| {
                let ty = body.type_of(argument);
                if may_hold_pointer(ty) { site.argument(index, ty, &facts) } else { NOT_A_POINTER }
            });
            let passed = ListRange::push(&mut arguments, passed);
            sites.push((facts, passed));
        }
        Self { prepared, sites, arguments }
    }

    pub fn facts(&self, call: CallId) -> &CallFacts {
        &self.sites[self.prepared.site_of(call)].0
    }

    pub fn arguments(&self, call: CallId) -> &[ParamFacts] {
        &self.arguments[self.sites[self.prepared.site_of(call)].1.indices()]
    }
}

struct Callee<'a> {
    target: &'a Target,
    summary: &'a Summary,
    /// The summary with what a linked declaration adds. It is rare, and boxed to keep a callee small.
    strengthened: Option<Box<Summary>>,
    /// Its summary is an assumption that is still being tested.
    is_in_cycle: bool,
}

impl<'a> Callee<'a> {
    fn new(target: &'a Target, summaries: &'a dyn Summaries) -> Self {
        let deduced = target.definition.and_then(|symbol| summaries.summary(symbol));
        let summary = deduced.unwrap_or(target.declared());
        let strengthened = target.declaration.as_ref().map(|declaration| {
            let mut summary = Box::new(summary.across_modules());
            summary.strengthen(&declaration.declared, deduced.is_some());
            summary
        });
        let is_in_cycle = deduced.is_some() && summaries.is_in_cycle(target.symbol);
        Self { target, summary, strengthened, is_in_cycle }
    }

    fn summary(&self) -> &Summary {
        self.strengthened.as_deref().unwrap_or(self.summary)
    }

    fn flags(&self) -> FunctionFlags {
        self.target.function.header.attrs.flags
    }

    fn facts(&self) -> CallFacts {
        let mut behavior = self.summary().behavior;
        let must_progress = self.flags().contains(FunctionFlags::MUSTPROGRESS);
        let ends_if_caller_must = behavior.contains(Behavior::WILLRETURN) && must_progress;
        // An assumption can show that nothing bad happens, but never that something ends.
        if self.is_in_cycle {
            behavior -= Behavior::WILLRETURN | Behavior::NORECURSE;
            behavior |= self.target.declared().behavior;
        }
        // Code that is not on a cycle cannot lead back to its caller.
        if behavior.contains(Behavior::NORECURSE) {
            behavior |= Behavior::NOCALLBACK;
        }
        CallFacts {
            behavior,
            memory: self.summary().memory,
            unknown_accesses: self.summary().unknown_accesses,
            result: self.summary().result.clone(),
            ends_if_caller_must: ends_if_caller_must || behavior.contains(Behavior::WILLRETURN),
            is_recursive: self.is_in_cycle && !behavior.contains(Behavior::NORECURSE),
        }
    }

    fn param(&self, index: usize) -> ParamFacts {
        let facts = self.summary().params[index];
        // Nor can it show that an access happens.
        let certain = if self.is_in_cycle { self.target.declared().params[index] } else { facts };
        let mut facts = ParamFacts { usage: facts.usage, ..certain };
        if self.flags().contains(FunctionFlags::NULL_POINTER_IS_VALID) {
            // For the caller, `dereferenceable` would also mean "not null".
            facts.dereferenceable = 0;
            facts.usage.own.set(Usage::EVEN_IF_NULL, facts.usage.own.intersects(Usage::ACCESSES));
        }
        facts
    }
}

impl CallFacts {
    fn join(self, other: Self) -> Self {
        Self {
            behavior: self.behavior & other.behavior,
            memory: self.memory | other.memory,
            unknown_accesses: self.unknown_accesses | other.unknown_accesses,
            result: ResultFacts::join_optional(self.result, other.result.as_ref()),
            ends_if_caller_must: self.ends_if_caller_must && other.ends_if_caller_must,
            is_recursive: self.is_recursive || other.is_recursive,
        }
    }
}

/// What the operand bundles of a call may do to memory.
pub(crate) fn bundle_access(prepared: &Prepared, call: CallId) -> Access {
    if prepared.call(call).intrinsic == Some(Intrinsic::Assume) {
        return Access::empty();
    }
    let accesses = prepared.body.calls[call].bundles.iter().map(|bundle| match &*bundle.tag {
        "funclet" | "ptrauth" | "kcfi" | "convergencectrl" => Access::empty(),
        "deopt" => Access::READ,
        _ => Access::all(),
    });
    accesses.collect()
}

/// Whether the call is certain to run its callee. With `"deactivation-symbol"` the linker may remove it, and a
/// bundle that we do not know may do as much.
pub(crate) fn bundles_keep_callee(prepared: &Prepared, call: CallId) -> bool {
    const KNOWN: [&str; 10] = [
        "deopt",
        "funclet",
        "gc-transition",
        "gc-live",
        "preallocated",
        "cfguardtarget",
        "clang.arc.attachedcall",
        "ptrauth",
        "kcfi",
        "convergencectrl",
    ];
    prepared.call(call).intrinsic == Some(Intrinsic::Assume)
        || prepared.body.calls[call].bundles.iter().all(|bundle| KNOWN.contains(&&*bundle.tag))
}

/// Calls are grouped by all that this reads of them: see `prepare/sites.rs`.
struct Site<'a> {
    prepared: &'a Prepared,
    summaries: &'a dyn Summaries,
    inst: InstId,
    id: CallId,
    call: &'a Call,
    /// What is written at the site, and what the caller and the callee add to its meaning.
    attrs: FunctionAttrs,
    callees: SmallVec<[Callee<'a>; 1]>,
    is_asm: bool,
    bundle_access: Access,
}

impl<'a> Site<'a> {
    fn new(prepared: &'a Prepared, summaries: &'a dyn Summaries, inst: InstId, id: CallId) -> Self {
        let body = &prepared.body;
        let call = &body.calls[id];
        let is_understood =
            !call.attrs.flags.contains(FunctionFlags::UNKNOWN) && bundles_keep_callee(prepared, id);
        let targets = if is_understood { &prepared.call(id).targets[..] } else { &[] };

        let mut attrs = trusted(call.attrs);
        attrs.flags |= body.header.attrs.flags & FunctionFlags::NULL_POINTER_IS_VALID;
        let asm = body.operands(inst).last().and_then(|&callee| match body.as_const(callee)? {
            Const::InlineAsm { has_side_effects, .. } => Some(*has_side_effects),
            _ => None,
        });
        let is_convergent =
            |t: &Target| t.function.header.attrs.flags.contains(FunctionFlags::CONVERGENT);
        if asm == Some(true) || targets.iter().any(is_convergent) {
            attrs.flags |= FunctionFlags::CONVERGENT;
        }
        // That one call makes no callback does not stop an outer call of the same callee from making one.
        if asm.is_none() {
            attrs.flags -= FunctionFlags::NOCALLBACK;
        }
        let callees = targets.iter().map(|target| Callee::new(target, summaries)).collect();
        Self {
            prepared,
            summaries,
            inst,
            id,
            call,
            attrs,
            callees,
            is_asm: asm.is_some(),
            bundle_access: bundle_access(prepared, id),
        }
    }

    fn facts(&self) -> CallFacts {
        let body = &self.prepared.body;
        let mut facts =
            self.callees.iter().map(Callee::facts).reduce(CallFacts::join).unwrap_or(UNKNOWN_CALL);
        // An unknown callee may be any function of this module, and so one that makes a choice.
        if let (Some(result), [], false) = (&mut facts.result, &self.callees[..], self.is_asm) {
            result.varies = true;
        }
        if self.prepared.is_volatile_intrinsic(self.inst) {
            facts.behavior -= Behavior::NOSYNC | Behavior::QUIET | Behavior::WILLRETURN;
            facts.ends_if_caller_must = false;
            facts.memory |= MemoryEffects::only(Location::Inaccessible, Access::all());
            facts.memory |= MemoryEffects::only(Location::Argument, Access::all());
        }
        // A declaration that touches no memory was taken not to synchronise, but this call may.
        let is_silent_on_sync = |callee: &Callee| {
            callee.target.definition.is_none()
                && !callee.target.function.is_known
                && !callee.flags().contains(FunctionFlags::NOSYNC)
        };
        if self.call.attrs.flags.contains(FunctionFlags::CONVERGENT)
            && self.callees.iter().any(is_silent_on_sync)
        {
            facts.behavior -= Behavior::NOSYNC | Behavior::QUIET;
        }
        // The library's functions then use the floating-point environment.
        let is_library = |callee: &Callee| callee.target.function.builtin.is_some();
        let is_strict =
            (self.call.attrs.flags | body.header.attrs.flags).contains(FunctionFlags::STRICTFP);
        if is_strict && self.callees.iter().any(is_library) {
            facts.memory |= MemoryEffects::only(Location::Inaccessible, Access::all());
        }
        // These bundles check the callee's address first, and trap if it is wrong.
        let may_trap = self.call.bundles.iter().any(|it| matches!(&*it.tag, "kcfi" | "ptrauth"));
        if may_trap || self.prepared.call(self.id).returns_twice {
            facts.behavior -= Behavior::WILLRETURN;
            facts.ends_if_caller_must = false;
        }
        // The second result comes from elsewhere than the callee's `ret`.
        if self.prepared.call(self.id).returns_twice {
            facts.result = Some(ResultFacts::UNKNOWN);
        }
        facts.memory |= MemoryEffects::everywhere(self.bundle_access);
        facts.unknown_accesses |= Usage::from_access(self.bundle_access);
        if self.bundle_access.contains(Access::WRITE) {
            facts.unknown_accesses |= Usage::FREE;
            facts.behavior -=
                Behavior::NOFREE | Behavior::NOSYNC | Behavior::QUIET | Behavior::NOCALLBACK;
        }

        facts.behavior |= Behavior::written(self.attrs);
        facts.memory = facts.memory & self.attrs.memory;
        facts.unknown_accesses &= written_unknown_accesses(self.attrs);
        if facts.behavior.contains(Behavior::NOFREE) {
            facts.unknown_accesses -= Usage::FREE;
        }
        let result = body.written_attrs(Value::Inst(self.inst)).unwrap_or(&ValueAttrs::NONE);
        let ty = &body.insts[self.inst].ty;
        match (
            &mut facts.result,
            ResultFacts::written(self.attrs, result, ty, body.argument_attrs(self.call)),
        ) {
            (Some(result), Some(promised)) => result.strengthen(&promised),
            _ => facts.result = None,
        }
        facts
    }

    fn argument(&self, index: usize, ty: &Type, call: &CallFacts) -> ParamFacts {
        let written = &self.prepared.body.argument_attrs(self.call)[index];
        let is_fixed = index < self.call.fixed_args as usize;
        let callees = if is_fixed { &self.callees[..] } else { &[] };
        let mut facts = callees
            .iter()
            .map(|callee| callee.param(index))
            .reduce(ParamFacts::join)
            .unwrap_or_else(|| {
                let access = call.memory.get(Location::Argument) | call.memory.get(Location::Other);
                let frees =
                    if access.contains(Access::WRITE) { Usage::FREE } else { Usage::empty() };
                let own = Usage::ESCAPES | Usage::RETURNED | Usage::from_access(access) | frees;
                ParamFacts { usage: PointerUsage::opaque(own), ..NOT_A_POINTER }
            });
        let flags = callees.iter().fold(written.flags, |all, callee| {
            all | callee.target.function.header.params[index].flags
        });
        if flags.contains(ValueFlags::UNKNOWN) {
            return ParamFacts { usage: PointerUsage::opaque(Usage::all()), ..NOT_A_POINTER };
        }
        if let Some(usage) = self.usage_by_callback(index) {
            facts.usage.own &= usage;
        }
        if !self.bundle_access.is_empty() {
            facts.usage |= PointerUsage::opaque(Usage::from_access(self.bundle_access));
        }
        let is_deduced = callees.iter().any(|callee| callee.target.definition.is_some());
        facts.strengthen(ParamFacts::written(written, ty, self.attrs), is_deduced);
        // A written `ret:` lets the pointer leave in a field of the result that is not followed.
        let is_result_only = |attrs: &ValueAttrs| attrs.captures.result() != attrs.captures.other();
        let mut declared =
            callees.iter().map(|callee| &callee.target.function.header.params[index]);
        if matches!(self.prepared.body.insts[self.inst].ty, Type::Struct(_) | Type::Array(_))
            && (is_result_only(written) || declared.any(is_result_only))
        {
            facts.usage |= PointerUsage::opaque(facts.usage.own.through_call(Usage::ESCAPES));
        }
        // `nonnull` and `noundef` can come one from the site and one from every callee.
        let everywhere =
            callees.iter().map(|callee| callee.target.function.header.params[index].flags);
        let certain = written.flags | everywhere.reduce(|a, b| a & b).unwrap_or_default();
        facts.rejects_null |= certain.contains(ValueFlags::NONNULL | ValueFlags::NOUNDEF);
        if call.behavior.contains(Behavior::NOFREE) {
            facts.usage.own -= Usage::FREE;
        }
        let is_result_lost = self.prepared.uses.of(Value::Inst(self.inst)).is_empty();
        if is_result_lost {
            facts.usage = without_means_to_keep(facts.usage, call.behavior, call.memory);
        }
        self.with_passing_convention(facts, flags, certain)
    }

    fn with_passing_convention(
        &self,
        mut facts: ParamFacts,
        flags: ValueFlags,
        certain: ValueFlags,
    ) -> ParamFacts {
        if self.prepared.is_volatile_intrinsic(self.inst) {
            facts.usage = PointerUsage::opaque(Usage::all() - Usage::FREE);
        } else if self.prepared.is_lifetime_marker(self.inst) {
            facts.usage.contents = Contents::UNUSED;
        }
        // The callee sees a copy, so only what it does with the contents concerns the caller.
        if certain.contains(ValueFlags::BYVAL) {
            facts = ParamFacts {
                usage: PointerUsage { own: Usage::READ, ..facts.usage },
                ..NOT_A_POINTER
            };
        } else if flags.contains(ValueFlags::BYVAL) {
            facts.usage.own |= Usage::READ;
        }
        if flags.contains(ValueFlags::IN_PLACE) {
            facts.usage |= PointerUsage::opaque(Usage::READ | Usage::WRITE);
        }
        facts
    }

    /// A broker may not inspect an argument that it hands on, so the callback decides what happens to
    /// it. The broker may run the callback after it returns, which keeps a pointer that is accessed.
    fn usage_by_callback(&self, index: usize) -> Option<Usage> {
        let callbacks = self.prepared.call(self.id).callbacks.iter();
        let usages =
            callbacks.filter(|callback| callback.argument as usize == index).map(|callback| {
                let param = callback.param as usize;
                let mut usage =
                    Callee::new(&callback.target, self.summaries).param(param).usage.own;
                if usage.intersects(Usage::RETURNED) {
                    usage = Usage::all();
                }
                if callback.target.function.header.params[param].flags.contains(ValueFlags::BYVAL) {
                    usage |= Usage::READ;
                }
                if usage.intersects(Usage::WRITE | Usage::FREE) {
                    usage |= Usage::WRITABLE_COPY;
                } else if usage.contains(Usage::READ) {
                    usage |= Usage::READABLE_COPY;
                }
                usage
            });
        usages.reduce(|a, b| a | b)
    }
}

/// A function that writes nothing, throws nothing and returns nothing has nowhere to keep a pointer.
/// It can still give the address away, by not returning for some addresses.
pub(crate) fn without_means_to_keep(
    usage: PointerUsage,
    behavior: Behavior,
    memory: MemoryEffects,
) -> PointerUsage {
    if memory.any().contains(Access::WRITE) || !behavior.contains(Behavior::NOUNWIND) {
        return usage;
    }
    let mut lost = Usage::RETURNED | Usage::WRITABLE_COPY;
    if behavior.contains(Behavior::WILLRETURN) {
        lost |= Usage::ADDRESS_LEAKS;
    }
    // What was read through a copy must now be counted without it.
    let through_copies = Usage::from_access(memory.get(Location::Other));
    PointerUsage {
        own: usage.own - lost,
        contents: usage.contents.map(|word| word.with_copies(through_copies) - lost),
    }
}
