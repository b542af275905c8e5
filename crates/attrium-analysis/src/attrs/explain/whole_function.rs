//! Finds the instructions that defeat an attribute of a function or of its result.

use attrium_domain::{Location, MemoryEffects, Usage};
use attrium_ir::{Const, Op};

use super::defect::{Cause, Defect, Next, Obstacle};
use super::search::Search;
use crate::attrs::certain::{call_that_may_map, certain_accesses};
use crate::attrs::control::behavior;
use crate::attrs::effects::{Effects, effects_of};
use crate::attrs::results::{
    Sharing, first_shared_result, live_returns, returned_param, returned_values,
};
use crate::attrs::summarize::param_usage;
use crate::attrs::termination::endless_loop;
use crate::behavior::{Blame, breaches, passes_control};
use crate::ids::{InstId, Value};
use crate::summary::Behavior;

impl Search<'_> {
    /// Follows the blame for each unwanted effect. `in_callee` and `through_argument` are what to look for there.
    fn effects(
        &mut self,
        is_unwanted: impl Fn(Effects) -> bool,
        in_callee: Defect,
        through_argument: Usage,
    ) {
        for inst in self.live.insts() {
            let before = self.found.len();
            effects_of(self.live, self.stages.origins, inst, |effects, blame| match blame {
                _ if !is_unwanted(effects) => {}
                Blame::Instruction(text) if self.found.len() == before => self.end_at(inst, text),
                Blame::Instruction(_) => {}
                Blame::Callee(text) => self.blame_callees(inst, text, in_callee),
                Blame::Argument(index) if self.is_variadic(inst, index) => {
                    self.variadic_argument(inst, index, through_argument)
                }
                Blame::Argument(index) => {
                    let defect = Defect::Pointer(Value::Param(index), through_argument);
                    self.blame_callees(inst, "it passes a pointer to {}", defect)
                }
            });
        }
    }

    pub(super) fn memory(&mut self, unwanted: MemoryEffects) {
        self.effects(
            |effects| effects.memory & unwanted != MemoryEffects::NONE,
            Defect::Memory(unwanted.without(Location::Argument)),
            Usage::from_access(unwanted.any()) | Usage::ORDERED,
        );
        let through_arguments = Usage::from_access(unwanted.get(Location::Argument));
        self.blame_parameters(through_arguments);
        if self.live.body.header.ty.variadic && !through_arguments.is_empty() {
            let text =
                "this goes through a pointer of unknown origin, which may be a variadic argument";
            for inst in self.live.insts() {
                effects_of(self.live, self.stages.origins, inst, |effects, _| {
                    if effects.unknown_accesses.intersects(through_arguments | Usage::ORDERED) {
                        self.end_at(inst, text);
                    }
                });
            }
        }
    }

    /// An access through a copy of a parameter, or one that its attributes imply.
    fn blame_parameters(&mut self, usage: Usage) {
        let stays_in_cycle = |cause: &Cause| matches!(cause.next, Next::Callee(callee, _) if self.summaries.is_in_cycle(callee));
        if !self.found.iter().all(stays_in_cycle) {
            return;
        }
        for index in 0..self.live.body.header.params.len() {
            if param_usage(self.stages, index).own.intersects(usage) {
                self.pointer(Value::Param(index as u32), usage);
            }
        }
    }

    pub(super) fn frees(&mut self) {
        self.effects(|effects| effects.frees, Defect::Breaks(Behavior::NOFREE), Usage::FREE);
        self.blame_parameters(Usage::FREE);
    }

    pub(super) fn breaks(&mut self, promise: Behavior) {
        let needed = if promise == Behavior::NORECURSE { Behavior::NOCALLBACK } else { promise };
        let ending_calls = &self.live.liveness.proofs.ending_calls;
        for inst in self
            .live
            .insts()
            .filter(|it| promise != Behavior::WILLRETURN || !ending_calls.contains(it))
        {
            let mut first = None;
            breaches(self.live.body, self.live.calls, inst, |broken, blame| {
                first = first.or(broken.contains(promise).then_some(blame));
            });
            let is_recursive = self.live.call(inst).is_some_and(|call| call.is_recursive);
            match first {
                Some(Blame::Instruction(text))
                    if is_recursive && promise == Behavior::WILLRETURN =>
                {
                    self.give_up_at(inst, text, Obstacle::Recursion)
                }
                Some(Blame::Instruction(text)) => self.end_at(inst, text),
                Some(Blame::Callee(text)) => self.blame_callees(inst, text, Defect::Breaks(needed)),
                Some(Blame::Argument(_)) | None => {}
            }
        }
        if promise == Behavior::WILLRETURN
            && let Some(branch) = endless_loop(self.live)
        {
            self.give_up_at(branch, "nothing shows that this loop ends", Obstacle::Loop);
        }
    }

    pub(super) fn returns(&mut self) {
        live_returns(self.live).for_each(|inst| self.end_at(inst, "it can return here"));
    }

    pub(super) fn returned_values(&mut self) -> Vec<(Value, InstId)> {
        let returned = returned_values(self.live).unwrap_or_default();
        if returned.is_empty() {
            self.end_at_header("it has no `ret` of a value that can run");
        }
        returned
    }

    pub(super) fn null_result(&mut self) {
        for (value, ret) in self.returned_values() {
            match self.stages.nullness().nonnull_given([(value, ret)]) {
                Ok(params) if params.is_empty() => {}
                Ok(_) => self.end_at(ret, "the result is null if an argument is"),
                Err(failure) => match failure.value {
                    Value::Inst(inst) if self.live.call(inst).is_some() => {
                        self.blame_callees(inst, "the result comes from {}", Defect::NullResult)
                    }
                    Value::Inst(inst) => {
                        self.end_at(inst, "the result comes from here, and may be null")
                    }
                    constant if self.live.body.as_const(constant) == Some(&Const::Null) => {
                        self.end_at(failure.at, "null becomes the result here")
                    }
                    _ => self
                        .end_at(failure.at, "a constant that may be null becomes the result here"),
                },
            }
        }
    }

    pub(super) fn shared_result(&mut self) {
        for (value, ret) in self.returned_values() {
            match first_shared_result(self.stages, [value].into_iter()) {
                None => {}
                Some(Sharing::Reachable) => self.end_at(
                    ret,
                    "the result may be an argument or a global, which the caller can reach",
                ),
                Some(Sharing::NotFresh(inst)) if self.live.call(inst).is_some() => {
                    self.blame_callees(inst, "the result comes from {}", Defect::SharedResult)
                }
                Some(Sharing::NotFresh(inst)) => {
                    self.end_at(inst, "the result comes from here, not from a fresh allocation")
                }
                Some(Sharing::Leaks(inst, leaks)) => self.continue_at(
                    inst,
                    "the result is allocated here",
                    Defect::Direct(Value::Inst(inst), leaks),
                ),
            }
        }
    }

    pub(super) fn other_result(&mut self, index: u32) {
        for (value, ret) in self.returned_values() {
            if returned_param(self.stages, [value].into_iter()) != Some(index) {
                self.end_at(ret, "something else may be returned here");
            }
        }
    }

    /// The first place where the function may stop before it has accessed the pointer.
    pub(super) fn unaccessed(&mut self, index: u32) {
        let live = self.live;
        let certain =
            certain_accesses(live, behavior(live).contains(Behavior::WILLRETURN))[index as usize];
        if let Some(call) = call_that_may_map(live).filter(|_| certain.dereferenceable > 0) {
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
        let stop = live.insts().find(|&inst| !passes_control(live.body, live.calls, inst));
        let text = match stop.map(|inst| self.live.body.insts[inst].op) {
            Some(Op::Ret) => "it can return without having accessed the pointer",
            Some(_) => {
                "execution may not get past this, and no access to the pointer is certain before it"
            }
            None => "no access to the pointer is certain to run",
        };
        self.found.push(Cause { inst: stop, text, next: Next::End });
    }
}
