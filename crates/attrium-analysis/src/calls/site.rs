//! What each call may do: the worst of its possible callees and its operand bundles, narrowed by what
//! is written at the call site.

use attrium_domain::{Access, Contents, Location, MemoryEffects, PointerUsage, Usage};
use attrium_ir::{
    Call, CallId, Const, FunctionAttrs, FunctionFlags, InstFlags, ListRange, Type, ValueAttrs,
    ValueFlags,
};
use smallvec::SmallVec;

use super::bundles::{bundle_access, bundles_keep_callee, bundles_may_trap};
use super::facts::{CallFacts, without_means_to_keep};
use super::variadic::variadic_usage;
use crate::ids::{InstId, Value};
use crate::initialized::{Initialized, is_read_on_entry};
use crate::nullness::is_null_invalid;
use crate::prepare::prepared::Prepared;
use crate::prepare::targets::Target;
use crate::summary::{
    Behavior, ParamFacts, ResultFacts, Summaries, Summary, other_memory, trusted,
    written_unknown_accesses,
};
use crate::value_facts::ValueFacts;

/// The call itself reads or clobbers such an argument, whatever the callee does.
pub(super) const PASSED_IN_MEMORY: ValueFlags = ValueFlags::BYVAL.union(ValueFlags::IN_PLACE);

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

    /// `None` for a variadic argument.
    fn written(&self, index: usize) -> Option<&ValueAttrs> {
        self.target.function.header.params.get(index)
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
        // A range could grow for ever round a cycle, and a write is something that happens.
        let certain = if self.is_in_cycle { self.target.declared() } else { self.summary() };
        let mut result = self.summary().result.clone();
        if let Some(result) = result.as_mut().filter(|_| self.is_in_cycle) {
            result.value.range = certain.result.as_ref().and_then(|it| it.value.range.clone());
        }
        CallFacts {
            caveat: self.strengthened.as_ref().map(|_| {
                "the callee is in another module, which divides accessible from inaccessible memory differently"
            }),
            has_targets_result: true,
            variadic: self.summary().variadic.filter(|_| !self.is_in_cycle),
            stored_behind: self.summary().stored_behind.clone().filter(|_| !self.is_in_cycle),
            behavior,
            memory: self.summary().memory,
            unknown_accesses: self.summary().unknown_accesses,
            result,
            initialized: certain.initialized.clone(),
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
            (facts.dereferenceable, facts.dereferenceable_or_null) = (0, 0);
            facts.usage.own.set(Usage::EVEN_IF_NULL, facts.usage.own.intersects(Usage::ACCESSES));
        }
        facts
    }
}

/// Calls are grouped by all that this reads of them: see `prepare/sites.rs`.
pub(super) struct Site<'a> {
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
    pub fn new(prepared: &'a Prepared, summaries: &'a dyn Summaries, inst: InstId) -> Self {
        let body = &prepared.body;
        let id = body.insts[inst].op.call().expect("a site is a call");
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
        if asm.is_none() && !prepared.call(id).never_calls_back {
            attrs.flags -= FunctionFlags::NOCALLBACK;
        }
        // A call that is on no cycle cannot lead back to its caller.
        if attrs.flags.contains(FunctionFlags::NORECURSE) {
            attrs.flags |= FunctionFlags::NOCALLBACK;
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

    /// The facts of the call, and where in `arguments` it has put those of its arguments.
    pub fn evaluate(&self, arguments: &mut Vec<ParamFacts>) -> (CallFacts, ListRange) {
        let (body, mut facts) = (&self.prepared.body, self.narrowed(self.unwritten()));
        let (mut at_null, passed) = (Usage::empty(), body.arguments(self.inst).iter().enumerate());
        let passed = passed.map(|(index, &argument)| {
            let ty = body.type_of(argument);
            if !ty.may_hold_pointer() {
                return ParamFacts {
                    rejects_undef: self.rejects_undef(index),
                    ..ParamFacts::UNUSED
                };
            }
            let param = self.argument(index, ty, &facts);
            if param.usage.own.contains(Usage::EVEN_IF_NULL)
                && is_null_invalid(ty, body.header.attrs)
            {
                at_null |= param.usage.own;
            }
            param
        });
        let passed = ListRange::push(arguments, passed);
        // Null points to nothing here, so what a callee finds there counts as other memory.
        if !at_null.is_empty() {
            facts.memory |= other_memory(at_null.memory_access());
            facts.unknown_accesses |= at_null & Usage::FREE;
            facts.caveat = Some("the callee may access memory at a null argument");
        }
        (facts, passed)
    }

    fn unknown_callee(&self) -> CallFacts {
        let body = &self.prepared.body;
        let caveat = match body.operands(self.inst).last().and_then(|&it| body.as_const(it)) {
            _ if self.is_asm => "inline assembly may do anything",
            _ if !self.prepared.call(self.id).targets.is_empty() => {
                "a bundle or an attribute of this call may replace the callee, so it may do anything"
            }
            Some(Const::Address { .. }) => {
                "the callee can be replaced, or is not a function of the type and convention called, so it may do anything"
            }
            _ => "the target of this indirect call is unknown, so it may do anything",
        };
        // It may be any function of this module, and so one that makes a choice.
        let result = Some(ResultFacts { varies: !self.is_asm, ..ResultFacts::UNKNOWN });
        CallFacts { result, caveat: Some(caveat), ..CallFacts::UNKNOWN }
    }

    /// The worst of the callees and of what the call adds to them.
    fn unwritten(&self) -> CallFacts {
        let (body, resolved) = (&self.prepared.body, self.prepared.call(self.id));
        let Some(mut facts) = self.callees.iter().map(Callee::facts).reduce(CallFacts::join) else {
            return self.unknown_callee();
        };
        if resolved.is_volatile {
            facts.behavior -= Behavior::NOSYNC | Behavior::NO_PROGRESS | Behavior::WILLRETURN;
            facts.ends_if_caller_must = false;
            facts.memory |= MemoryEffects::only(Location::Inaccessible, Access::all());
            facts.memory |= MemoryEffects::only(Location::Argument, Access::all());
            facts.caveat = Some("a volatile access is visible outside the program");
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
            facts.behavior -= Behavior::NOSYNC | Behavior::NO_PROGRESS;
            facts.caveat = Some("a convergent call may synchronise");
        }
        // The library's functions then use the floating-point environment.
        let is_library = |callee: &Callee| callee.target.function.builtin.is_some();
        let is_strict =
            (self.call.attrs.flags | body.header.attrs.flags).contains(FunctionFlags::STRICTFP);
        if is_strict && self.callees.iter().any(is_library) {
            facts.memory |= MemoryEffects::only(Location::Inaccessible, Access::all());
            facts.caveat = Some("under `strictfp` the callee uses the floating-point environment");
        }
        if bundles_may_trap(self.prepared, self.id) {
            (facts.ends_if_caller_must, facts.caveat) =
                (false, Some("an operand bundle may make this call trap"));
            facts.behavior -= Behavior::WILLRETURN;
        }
        if !self.bundle_access.is_empty() {
            facts.memory |= MemoryEffects::everywhere(self.bundle_access);
            facts.unknown_accesses |= Usage::from_access(self.bundle_access);
            if self.bundle_access.contains(Access::WRITE) {
                facts.unknown_accesses |= Usage::FREE;
                facts.behavior -= Behavior::NOFREE
                    | Behavior::NOSYNC
                    | Behavior::NO_PROGRESS
                    | Behavior::NOCALLBACK;
            }
            // After deoptimisation the result may come from other code than the callee's.
            facts.result.iter_mut().for_each(|result| {
                *result = ResultFacts { varies: result.varies, ..ResultFacts::UNKNOWN }
            });
            (facts.has_targets_result, facts.initialized) = (false, Initialized::NONE);
            facts.caveat = Some("an operand bundle adds effects beyond the callee's");
        }
        // The second result comes from elsewhere than the callee's `ret`.
        if resolved.returns_twice {
            facts.behavior -= Behavior::WILLRETURN;
            (facts.ends_if_caller_must, facts.has_targets_result) = (false, false);
            facts.result = Some(ResultFacts::UNKNOWN);
            facts.caveat =
                Some("this call can return twice, which makes a loop that the code does not show");
        }
        facts
    }

    /// Adds what is written at the site.
    fn narrowed(&self, mut facts: CallFacts) -> CallFacts {
        let body = &self.prepared.body;
        facts.behavior |= Behavior::written(self.attrs);
        facts.memory = facts.memory & self.attrs.memory;
        facts.unknown_accesses &= written_unknown_accesses(self.attrs);
        if facts.behavior.contains(Behavior::NOFREE) {
            facts.unknown_accesses -= Usage::FREE;
        }
        // `nnan` and `ninf` can make poison of what the callee returns, and `nsz` can change the sign of a zero.
        if body.insts[self.inst].flags.contains(InstFlags::FAST_MATH)
            && let Some(result) = &mut facts.result
        {
            (result.value, result.returned) = (ValueFacts::UNKNOWN, None);
        }
        let result = body.written_attrs(Value::Inst(self.inst)).unwrap_or(&ValueAttrs::NONE);
        let (ty, passed) = (&body.insts[self.inst].ty, body.argument_attrs(self.call));
        facts.initialized.strengthen(&Initialized::written(passed));
        facts.stored_behind.take_if(|_| {
            let declared = self.callees.iter().flat_map(|it| &it.target.function.header.params);
            let mut all = declared.chain(passed);
            !facts.has_targets_result
                || !self.call.bundles.is_empty()
                || all.any(|it| it.flags.intersects(PASSED_IN_MEMORY | ValueFlags::UNKNOWN))
        });
        // The callee of an argument that is passed in memory writes to a copy, and a `writable` one is read first.
        let is_direct = |&(index, _): &(u32, _)| {
            let declared = self.callees.iter().filter_map(|it| it.written(index as usize));
            let own = passed.get(index as usize).map_or(ValueFlags::empty(), |it| it.flags);
            let flags = declared.fold(own, |all, it| all | it.flags);
            !(flags.intersects(PASSED_IN_MEMORY)
                || own.contains(ValueFlags::WRITABLE) && is_read_on_entry(flags))
        };
        if !facts.initialized.entries().iter().all(is_direct) {
            facts.initialized =
                facts.initialized.entries().iter().copied().filter(is_direct).collect();
        }
        match (&mut facts.result, ResultFacts::written(self.attrs, result, ty, passed)) {
            (Some(result), Some(promised)) => {
                result.strengthen(&promised);
                result.noalias &= !self.prepared.call(self.id).returns_twice;
                // The callee of an argument that is passed in memory returns the address of a copy.
                let is_copied =
                    |&index: &u32| passed[index as usize].flags.intersects(PASSED_IN_MEMORY);
                result.returned.take_if(|index| {
                    body.type_of(body.arguments(self.inst)[*index as usize]) != ty
                        || is_copied(index)
                });
                result.nonnull_given.take_if(|needed| needed.iter().any(is_copied));
                // Where null can be accessed, `dereferenceable` does not rule it out.
                if result.dereferenceable > 0
                    && !is_null_invalid(ty, self.attrs)
                    && !promised.is_nonnull()
                {
                    let says_so = |it: &Callee| {
                        it.target.function.header.result.flags.contains(ValueFlags::NONNULL)
                    };
                    result.nonnull_given.take_if(|_| !self.callees.iter().all(says_so));
                }
            }
            _ => facts.result = None,
        }
        facts
    }

    /// For an argument that holds no pointer.
    fn rejects_undef(&self, index: usize) -> bool {
        let written = &self.prepared.body.argument_attrs(self.call)[index];
        written.flags.contains(ValueFlags::NOUNDEF)
            || index < self.call.fixed_args as usize
                && !self.callees.is_empty()
                && self.callees.iter().all(|callee| callee.param(index).rejects_undef)
                && !bundles_may_trap(self.prepared, self.id)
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
                ParamFacts { usage: PointerUsage::opaque(own), ..ParamFacts::UNUSED }
            });
        let flags = callees.iter().fold(written.flags, |all, callee| {
            all | callee.target.function.header.params[index].flags
        });
        if flags.contains(ValueFlags::UNKNOWN) {
            return ParamFacts { usage: PointerUsage::opaque(Usage::all()), ..ParamFacts::UNUSED };
        }
        if bundles_may_trap(self.prepared, self.id) {
            facts = ParamFacts { usage: facts.usage, ..ParamFacts::UNUSED };
        }
        facts.rejects_null &= facts.dereferenceable == 0 || is_null_invalid(ty, self.attrs);
        if !is_fixed && let Some(usage) = variadic_usage(self.prepared, self.inst, call, index) {
            facts.usage = PointerUsage::opaque(
                facts.usage.own.narrowed(usage, false) | usage & Usage::QUALIFIERS,
            );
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
        let reached =
            if bundles_may_trap(self.prepared, self.id) { written.flags } else { certain };
        facts.rejects_null |= reached.contains(ValueFlags::NONNULL | ValueFlags::NOUNDEF);
        // The site makes a pointer poison that is less aligned than it says.
        if facts.rejects_undef {
            facts.align = facts.align.max(written.align);
        }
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
                ..ParamFacts::UNUSED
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
