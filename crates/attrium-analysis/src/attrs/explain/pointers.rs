//! Retraces the walk over uses, forwards from a pointer to the use that did the harm.

use attrium_domain::{Span, Usage};

use super::defect::{Cause, Defect, Next};
use super::search::Search;
use crate::ids::{InstId, Use, Value};
use crate::pointers::{SlotTarget, UseKind};
use crate::symbols::intrinsics::Intrinsic;

/// What to look for in a derived pointer, whose null test may be its source's address leak.
fn before_displacing(mut usage: Usage) -> Usage {
    usage.set(Usage::NULLNESS_LEAKS, usage.intersects(Usage::ADDRESS_LEAKS));
    usage.set(Usage::NULLNESS_RETURNED, usage.intersects(Usage::ADDRESS_RETURNED));
    usage
}

impl Search<'_> {
    pub(super) fn pointer(&mut self, value: Value, usage: Usage) {
        let own = self.stages.uses.of(value).own;
        let before = self.found.len();
        if let Some(load) =
            self.live.prepared.forwarded_read(value).filter(|_| usage.contains(Usage::READ))
        {
            self.end_at(load, "memory is read through it");
        }
        self.direct(value, usage);
        let copies = (own & Usage::WRITABLE_COPY).with_copies(self.stages.through_copies(value));
        if copies.intersects(usage & Usage::ACCESSES) {
            let text = "a copy escapes, and the function may use it when it goes through a pointer of unknown origin";
            self.found.push(Cause {
                inst: None,
                text,
                next: Next::Here(Defect::Direct(value, Usage::WRITABLE_COPY - Usage::EXPOSED)),
            });
        }
        if !own.intersects(usage) && usage.intersects(Usage::RETURNED) {
            self.direct(value, Usage::ESCAPES);
        }
        if self.found.len() == before {
            let text = "an attribute of the parameter, such as `writable` or `inalloca`, counts as an access";
            self.end_at_header(text);
        }
    }

    pub(super) fn direct(&mut self, value: Value, usage: Usage) {
        for used @ Use { user, operand } in self.live.uses(value) {
            let (found, kind) = self.stages.uses.by(self.live, used);
            match kind {
                _ if !found.own.intersects(usage) => {}
                UseKind::Unused => {}
                UseKind::Derived { how, .. } => self.continue_at(
                    user,
                    how,
                    Defect::Direct(Value::Inst(user), before_displacing(usage)),
                ),
                UseKind::StoredInSlot(SlotTarget { slot, span }) => {
                    let next = Defect::Stored(Value::Inst(slot), span, before_displacing(usage));
                    self.continue_at(user, "it is stored in a stack slot", next)
                }
                UseKind::Argument | UseKind::CopiedToSlot(_) => self.argument(user, operand, usage),
                UseKind::Read { .. } => self.end_at(user, "memory is read through it"),
                UseKind::Written => self.end_at(user, "memory is written through it"),
                UseKind::Compared => {
                    self.end_at(user, "comparing it reveals something of its address")
                }
                UseKind::Returned => self.end_at(user, "it is returned"),
                UseKind::Other(text) => self.end_at(user, text),
            }
        }
    }

    pub(super) fn argument(&mut self, inst: InstId, index: u32, usage: Usage) {
        let Some(facts) = self.live.arguments(inst).get(index as usize) else { return };
        if self.follow_into_slot(Use { user: inst, operand: index }, None, usage) {
            return;
        }
        let is_callees_doing = (facts.usage.own - Usage::RETURNED).intersects(usage);
        // Whatever escapes counts as handed back too, and to follow that would hide the cause.
        if facts.usage.own.intersects(Usage::RETURNED) && !is_callees_doing {
            return self.through_result(inst, "the callee may hand it back", usage);
        }
        if !self.is_variadic(inst, index) {
            let usage =
                if (usage - Usage::RETURNED).is_empty() { usage } else { usage - Usage::RETURNED };
            self.blame_callees(
                inst,
                "it is passed to {}",
                Defect::Pointer(Value::Param(index), usage),
            );
        } else {
            self.variadic_argument(inst, index, usage);
        }
    }

    /// False unless the callee stores the pointer in a slot, from which it has `usage`.
    fn follow_into_slot(&mut self, used: Use, span: Option<Span>, usage: Usage) -> bool {
        let found = self.stages.uses.slot_filled_with(self.live, used, span, usage);
        found.is_some_and(|slot| {
            let next = Defect::Stored(Value::Inst(slot), Span::ANY, before_displacing(usage));
            self.continue_at(used.user, "the callee stores it in a stack slot", next);
            true
        })
    }

    fn through_result(&mut self, call: InstId, text: &'static str, usage: Usage) {
        let (result, usage) = (Value::Inst(call), before_displacing(usage));
        let is_followed = self.stages.uses.of(result).own.intersects(usage);
        if is_followed {
            self.continue_at(call, text, Defect::Direct(result, usage));
        } else {
            self.end_at(call, text);
        }
    }

    pub(super) fn stored(&mut self, holder: Value, span: Span, usage: Usage) {
        for used @ Use { user, operand } in self.live.uses(holder) {
            let ((found, kind), result) = (self.stages.uses.by(self.live, used), Value::Inst(user));
            match kind {
                _ if !found.contents.at(span).intersects(usage) => {}
                UseKind::Read { as_pointer: true } => {
                    self.continue_at(user, "it is loaded back", Defect::Direct(result, usage))
                }
                UseKind::Read { .. } => {
                    self.end_at(user, "its bytes are loaded as something other than a pointer")
                }
                UseKind::Derived { offset: moved, .. } => {
                    let offset =
                        span.offset.zip(moved).and_then(|(at, moved)| at.checked_sub(moved));
                    let span = Span { offset: offset.filter(|&offset| offset >= 0), ..span };
                    let text = "a pointer to the memory that holds it is derived";
                    self.continue_at(user, text, Defect::Stored(result, span, usage));
                }
                UseKind::CopiedToSlot(target) => {
                    let next = Defect::Stored(Value::Inst(target.slot), Span::ANY, usage);
                    self.continue_at(user, "it is copied to another stack slot", next);
                }
                UseKind::Argument if self.is_variadic(user, operand) => self.end_at(
                    user,
                    "the memory that holds it is a variadic argument, which the callee may read",
                ),
                UseKind::Argument
                    if self.live.prepared.intrinsic(user) == Some(Intrinsic::MemCopy) =>
                {
                    self.end_at(user, "it is copied to memory that other code can read")
                }
                UseKind::Argument if self.follow_into_slot(used, Some(span), usage) => {}
                UseKind::Argument => {
                    let in_callee =
                        self.live.arguments(user)[operand as usize].usage.contents.at(span);
                    if (in_callee - Usage::RETURNED).intersects(usage) {
                        let defect =
                            Defect::Stored(Value::Param(operand), span, usage - Usage::RETURNED);
                        self.blame_callees(
                            user,
                            "the memory that holds it is passed to {}",
                            defect,
                        );
                    } else {
                        let text =
                            "the callee may hand back the memory that holds it, or what is there";
                        self.through_result(user, text, usage);
                    }
                }
                _ => self.end_at(user, "the address of the memory that holds it goes out of sight"),
            }
        }
    }
}
