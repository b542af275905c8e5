//! Finds the instructions that defeat an attribute of a function or of its result.

use attrium_domain::{Access, Location, MemoryEffects};
use attrium_ir::{Const, InstFlags, InstId, Op, Value};

use super::{Cause, Defect, Next, Search};
use crate::attrs::effects::Effects;
use crate::{Behavior, Usage};

impl Search<'_> {
    pub(super) fn memory(&mut self, unwanted: MemoryEffects) {
        let deduction = self.deduction;
        let overlaps = |effects: MemoryEffects| effects & unwanted != MemoryEffects::NONE;
        for inst in
            deduction.live_insts().filter(|&inst| overlaps(deduction.effects_of(inst).memory))
        {
            let Some(call) = deduction.call(inst) else {
                self.end_at(inst, self.describe_access(inst));
                continue;
            };
            let before = self.found.len();
            let usage = Usage::from_access(unwanted.any()) | Usage::ORDERED;
            self.blame_arguments(inst, usage, |effects| overlaps(effects.memory));
            if overlaps(call.memory.without(Location::Argument)) || self.found.len() == before {
                self.blame_callees(
                    inst,
                    "it calls {}",
                    Defect::Memory(unwanted.without(Location::Argument)),
                );
            }
        }
        let through_arguments = Usage::from_access(unwanted.get(Location::Argument));
        self.blame_parameters(through_arguments);
        let is_unplaced = |&inst: &InstId| {
            deduction
                .effects_of(inst)
                .unknown_accesses
                .intersects(through_arguments | Usage::ORDERED)
        };
        if deduction.body.header.ty.variadic && !through_arguments.is_empty() {
            let text =
                "this goes through a pointer of unknown origin, which may be a variadic argument";
            for inst in deduction.live_insts().filter(is_unplaced) {
                self.end_at(inst, text);
            }
        }
    }

    fn describe_access(&self, inst: InstId) -> &'static str {
        let (data, memory) =
            (&self.deduction.body.insts[inst], self.deduction.effects_of(inst).memory);
        let is_argument = memory.get(Location::Other).is_empty();
        match (data.op, is_argument) {
            _ if data.flags.contains(InstFlags::VOLATILE) => {
                "a volatile access may read and write its location, and state outside the program"
            }
            _ if !self.deduction.behavior_of(inst).contains(Behavior::NOSYNC) => {
                "synchronising makes other threads' writes visible, to any memory"
            }
            (Op::Load { .. } | Op::Store { .. }, _) if memory.any() == Access::all() => {
                "an ordered atomic access counts as a read and a write"
            }
            (Op::Load { .. }, true) => "it reads memory through an argument",
            (Op::Load { .. }, false) => {
                "it reads memory that may be neither local nor an argument's"
            }
            (Op::Store { .. }, true) => "it writes memory through an argument",
            (Op::Store { .. }, false) => {
                "it writes memory that may be neither local nor an argument's"
            }
            _ => "this instruction reads and writes memory",
        }
    }

    /// Goes on with each argument of a call through which it has an unwanted effect.
    fn blame_arguments(
        &mut self,
        inst: InstId,
        usage: Usage,
        is_unwanted: impl Fn(Effects) -> bool,
    ) {
        let deduction = self.deduction;
        for (index, (facts, &value)) in
            (0..).zip(deduction.arguments(inst).iter().zip(deduction.body.operands(inst)))
        {
            let mut effects = Effects::NONE;
            effects.add_access(deduction.origins(value), facts.usage.own);
            if is_unwanted(effects) {
                self.blame_callees(
                    inst,
                    "it passes a pointer to {}",
                    Defect::Pointer(Value::Param(index), usage),
                );
            }
        }
    }

    /// An access through a copy of a parameter, or one that its attributes imply.
    fn blame_parameters(&mut self, usage: Usage) {
        let stays_in_cycle = |cause: &Cause| matches!(cause.next, Next::Callee(callee, _) if self.summaries.is_in_cycle(callee));
        if !self.found.iter().all(stays_in_cycle) {
            return;
        }
        for index in 0..self.deduction.body.header.params.len() {
            if self.deduction.param_usage(index).own.intersects(usage) {
                self.pointer(Value::Param(index as u32), usage);
            }
        }
    }

    pub(super) fn frees(&mut self) {
        let deduction = self.deduction;
        for inst in deduction.live_insts().filter(|&inst| deduction.effects_of(inst).frees) {
            let Some(call) = deduction.call(inst) else {
                let text = match deduction.behavior_of(inst).contains(Behavior::NO_SIGNAL_FENCE) {
                    true => "this instruction may free memory",
                    false => "it synchronises with another thread, which may have freed memory",
                };
                self.end_at(inst, text);
                continue;
            };
            let before = self.found.len();
            self.blame_arguments(inst, Usage::FREE, |effects| effects.frees);
            if call.unknown_accesses.contains(Usage::FREE) || self.found.len() == before {
                self.blame_callees(inst, "it calls {}", Defect::Breaks(Behavior::NOFREE));
            }
        }
        self.blame_parameters(Usage::FREE);
    }

    pub(super) fn breaks(&mut self, promise: Behavior) {
        let deduction = self.deduction;
        for inst in
            deduction.live_insts().filter(|&inst| !deduction.behavior_of(inst).contains(promise))
        {
            let data = &deduction.body.insts[inst];
            let text = match (deduction.call(inst), promise) {
                (Some(call), Behavior::WILLRETURN) if call.is_recursive => {
                    "this call may be recursive, and nothing bounds the depth"
                }
                (Some(call), Behavior::NORECURSE) if call.is_recursive => {
                    "this call may lead back to the function"
                }
                (Some(_), _) => {
                    let needed =
                        if promise == Behavior::NORECURSE { Behavior::NOCALLBACK } else { promise };
                    let is_invoke =
                        promise == Behavior::NOUNWIND && matches!(data.op, Op::Invoke(_));
                    let text = if is_invoke {
                        "it invokes {}, and the handler does not catch everything"
                    } else {
                        "it calls {}"
                    };
                    self.blame_callees(inst, text, Defect::Breaks(needed));
                    continue;
                }
                _ if data.op == Op::Unknown => "this instruction is unknown, so it may do anything",
                (_, Behavior::NOUNWIND) => "an exception leaves the function here",
                (_, Behavior::WILLRETURN) => "execution need not go on after a volatile access",
                _ if data.flags.contains(InstFlags::VOLATILE) => {
                    "a volatile access may synchronise"
                }
                _ => "this operation may synchronise with another thread",
            };
            self.end_at(inst, text);
        }
        if promise == Behavior::WILLRETURN
            && let Some(branch) = deduction.endless_loop()
        {
            self.end_at(branch, "nothing shows that this loop ends");
        }
    }

    pub(super) fn returns(&mut self) {
        for inst in self.deduction.live_returns() {
            self.end_at(inst, "it can return here");
        }
    }

    fn returned_values(&mut self) -> Vec<(Value, InstId)> {
        let returned = self.deduction.returned_values().unwrap_or_default();
        if returned.is_empty() {
            self.end_at_header("it has no `ret` of a value that can run");
        }
        returned
    }

    pub(super) fn null_result(&mut self) {
        let deduction = self.deduction;
        for (value, ret) in self.returned_values() {
            match deduction.nonnull_given([(value, ret)]) {
                Ok(params) if params.is_empty() => {}
                Ok(_) => self.end_at(ret, "the result is null if an argument is"),
                Err(failure) => match failure.value {
                    Value::Inst(inst) if deduction.call(inst).is_some() => {
                        self.blame_callees(inst, "the result comes from {}", Defect::NullResult)
                    }
                    Value::Inst(inst) => {
                        self.end_at(inst, "the result comes from here, and may be null")
                    }
                    constant if deduction.body.as_const(constant) == Some(&Const::Null) => {
                        self.end_at(failure.at, "null becomes the result here")
                    }
                    _ => self
                        .end_at(failure.at, "a constant that may be null becomes the result here"),
                },
            }
        }
    }

    pub(super) fn shared_result(&mut self) {
        let deduction = self.deduction;
        for (value, ret) in self.returned_values() {
            match deduction.first_shared_result([value].into_iter()) {
                None => {}
                Some(Value::Inst(inst)) => self.shared_source(inst),
                Some(_) => self.end_at(
                    ret,
                    "the result may be an argument or a global, which the caller can reach",
                ),
            }
        }
    }

    fn shared_source(&mut self, inst: InstId) {
        match self.deduction.call(inst) {
            Some(call) if call.result.as_ref().is_some_and(|result| result.noalias) => {
                let escapes =
                    Defect::Direct(Value::Inst(inst), Usage::ESCAPES - Usage::NULLNESS_LEAKS);
                self.continue_at(inst, "the result is allocated here", escapes);
            }
            Some(_) => self.blame_callees(inst, "the result comes from {}", Defect::SharedResult),
            None => self.end_at(inst, "the result comes from here, not from a fresh allocation"),
        }
    }

    pub(super) fn other_result(&mut self, index: u32) {
        for (value, ret) in self.returned_values() {
            if self.deduction.returned_param([value].into_iter()) != Some(index) {
                self.end_at(ret, "something else may be returned here");
            }
        }
    }

    /// The first place where the function may stop before it has accessed the pointer.
    pub(super) fn unaccessed(&mut self, index: u32) {
        let deduction = self.deduction;
        let certain = deduction.certain_accesses(deduction.behavior())[index as usize];
        if let Some(call) = deduction.call_that_may_map().filter(|_| certain.dereferenceable > 0) {
            return self.end_at(call, "it is accessed, but this call may map or unmap its memory");
        }
        if certain.rejects_null {
            let text = match certain.dereferenceable {
                0 => "it is not null, but no access at a known offset from it is certain to run",
                _ => {
                    "it is accessed, but the memory may not stay allocated: the function is not known to be nofree and nosync"
                }
            };
            return self.end_at_header(text);
        }
        let stop = deduction.live_insts().find(|&inst| !deduction.passes_control(inst));
        let text = match stop.map(|inst| deduction.body.insts[inst].op) {
            Some(Op::Ret) => "it can return without having accessed the pointer",
            Some(_) => {
                "execution may not get past this, and no access to the pointer is certain before it"
            }
            None => "no access to the pointer is certain to run",
        };
        self.found.push(Cause { inst: stop, text, next: Next::End });
    }
}
