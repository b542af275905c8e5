//! Attribute deduction: a module for each kind of fact, all over one liveness and one walk of uses.

mod call_sites;
mod certain;
mod contradictions;
mod control;
mod effects;
mod explain;
mod nonnull;
mod origins;
mod permanent;
mod results;
mod stored;
mod termination;
mod uses;

use attrium_domain::{Location, MemoryEffects};
use attrium_ir::{Body, Inst, InstId, Type, Value, ValueFlags};
use rustc_hash::FxHashMap;

pub use self::call_sites::{CallsTo, Passed, PassedArguments};
pub use self::contradictions::{Contradiction, Subject, contradictions};
pub use self::explain::{Cause, Defect, Next, Support};
pub(crate) use self::nonnull::is_nonnull_by_definition;
use self::stored::StoredValues;
use crate::calls::without_means_to_keep;
use crate::{
    Behavior, CallFacts, Calls, Liveness, Origins, ParamFacts, PointerUsage, Prepared, Summaries,
    Summary, Usage,
};

/// The transfer function of the call graph's fixpoint.
pub fn summarize(prepared: &Prepared, summaries: &dyn Summaries) -> Summary {
    Deduction::new(prepared, summaries).summary()
}

/// One body under given summaries of its callees, open for questions. Ids are those of `prepared.body`.
pub struct Deduction<'a> {
    prepared: &'a Prepared,
    body: &'a Body,
    calls: Calls<'a>,
    liveness: Liveness,
    /// For each parameter and instruction.
    usages: Vec<PointerUsage>,
    origins: Vec<Origins>,
    stored: StoredValues,
    effects: effects::Effects,
}

impl<'a> Deduction<'a> {
    pub fn new(prepared: &'a Prepared, summaries: &dyn Summaries) -> Self {
        let mut deduction = Self::of_control_flow(prepared, summaries);
        deduction.follow_pointers();
        // A constant that sits in a slot while a callee looks at it may decide a branch.
        let known_loads = deduction.stored_constants();
        if !known_loads.is_empty() {
            deduction.liveness = Liveness::new(prepared, &deduction.calls, &known_loads);
            deduction.follow_pointers();
        }
        deduction.origins = deduction.find_origins();
        deduction.effects = deduction.find_effects();
        deduction
    }

    /// Enough for questions about nullness, but not about what is done with pointers.
    fn of_control_flow(prepared: &'a Prepared, summaries: &dyn Summaries) -> Self {
        let calls = Calls::new(prepared, summaries);
        Self {
            prepared,
            body: &prepared.body,
            liveness: Liveness::new(prepared, &calls, &FxHashMap::default()),
            calls,
            usages: Vec::new(),
            origins: Vec::new(),
            stored: StoredValues::default(),
            effects: effects::Effects::NONE,
        }
    }

    fn follow_pointers(&mut self) {
        self.walk_uses();
        self.stored = self.find_stored_values();
    }

    pub fn prepared(&self) -> &'a Prepared {
        self.prepared
    }

    pub fn liveness(&self) -> &Liveness {
        &self.liveness
    }

    /// `None` unless `inst` is a call.
    pub fn call(&self, inst: InstId) -> Option<&CallFacts> {
        Some(self.calls.facts(self.body.insts[inst].op.call()?))
    }

    /// What a call does with each of its arguments; empty for any other instruction.
    pub fn arguments(&self, inst: InstId) -> &[ParamFacts] {
        let call = self.body.insts[inst].op.call();
        call.map_or(&[], |call| self.calls.arguments(call))
    }

    /// What the rest of the function does with a pointer and with every pointer based on it.
    pub fn pointer(&self, value: Value) -> Usage {
        let mut own =
            self.body.local_index(value).map_or(Usage::all(), |index| self.usages[index].own);
        if self.prepared.forwarded_read(value).is_some() {
            own |= Usage::READ;
        }
        own.with_copies(self.effects.unknown_accesses)
    }

    fn live_insts(&self) -> impl DoubleEndedIterator<Item = InstId> {
        self.liveness.insts().iter().copied()
    }

    /// Which instructions pass is unpredictable, so this takes no branch on it.
    #[inline]
    fn live_insts_where(&self, is_wanted: impl Fn(&Inst) -> bool) -> Vec<InstId> {
        let (mut wanted, mut count) = (self.liveness.insts().to_vec(), 0);
        for inst in self.live_insts() {
            wanted[count] = inst;
            count += usize::from(is_wanted(&self.body.insts[inst]));
        }
        wanted.truncate(count);
        wanted
    }

    fn is_live(&self, inst: InstId) -> bool {
        self.liveness.is_live(self.prepared, inst)
    }

    /// What the body proves, together with what is written on the function.
    pub fn summary(&self) -> Summary {
        let header = &self.body.header;
        let written = Summary::written_on_definition(header);
        let mut behavior = self.behavior() | (written.behavior - Behavior::NOCALLBACK);
        let mut memory = self.effects.memory;
        let mut params = self.certain_accesses(behavior);
        for (index, param) in params.iter_mut().enumerate() {
            param.usage = self.param_usage(index);
            memory |= MemoryEffects::only(Location::Argument, param.usage.own.memory_access());
        }
        if !self.effects.frees && params.iter().all(|param| !param.usage.own.contains(Usage::FREE))
        {
            behavior |= Behavior::NOFREE;
        }
        let unknown_accesses = self.effects.unknown_accesses;
        // Variadic pointers are arguments too, and the body gets them by loading them.
        if header.ty.variadic {
            memory |= MemoryEffects::only(Location::Argument, unknown_accesses.memory_access());
        }
        let mut summary =
            Summary { behavior, memory, unknown_accesses, result: self.result(), params };
        summary.strengthen(&Summary { behavior, ..written }, true);

        // LLVM 22 takes `dereferenceable` to hold for the whole call, so nothing may free or map the memory.
        let stays_allocated = summary.behavior.contains(Behavior::NOFREE | Behavior::NOSYNC)
            && self.call_that_may_map().is_none();
        for (param, attrs) in summary.params.iter_mut().zip(&header.params) {
            // `writable` has that many bytes stored to on entry.
            if !stays_allocated || attrs.flags.contains(ValueFlags::WRITABLE) {
                param.dereferenceable = attrs.dereferenceable;
            }
            if header.ty.result == Type::Void {
                param.usage = without_means_to_keep(param.usage, summary.behavior, summary.memory);
            }
        }
        summary
    }

    fn param_usage(&self, index: usize) -> PointerUsage {
        let flags = self.body.header.params[index].flags;
        if flags.contains(ValueFlags::UNKNOWN) {
            return PointerUsage::opaque(Usage::all());
        }
        let mut own = self.pointer(Value::Param(index as u32));
        // What went elsewhere can also come back in the result.
        own |= Usage::from_captures(own.captures());
        if flags.contains(ValueFlags::IN_PLACE) {
            own |= Usage::READ | Usage::WRITE;
        }
        // `writable` stands for a store on entry, and freeing is a write.
        if flags.contains(ValueFlags::WRITABLE) || own.contains(Usage::FREE) {
            own |= Usage::WRITE;
        }
        PointerUsage { own, contents: self.usages[index].contents }
    }
}
