//! Retraces the walk over uses, forwards from a pointer to the use that did the harm.

use attrium_ir::{CastOp, InstFlags, InstId, Op, Use, Value};

use super::{Cause, Defect, Next, Search};
use crate::calls::may_hold_pointer;
use crate::{Address, Span, Usage};

/// What to look for in a derived pointer, whose null test may be its source's address leak.
fn before_displacing(mut usage: Usage) -> Usage {
    usage.set(Usage::NULLNESS_LEAKS, usage.intersects(Usage::ADDRESS_LEAKS));
    usage.set(Usage::NULLNESS_RETURNED, usage.intersects(Usage::ADDRESS_RETURNED));
    usage
}

/// What an instruction that only hands its operand on does, in words.
fn derivation(op: Op) -> Option<&'static str> {
    Some(match op {
        Op::Gep(_) => "a pointer is derived from it",
        Op::Phi | Op::Select => "it may be chosen here",
        Op::Copy => "it is loaded back from its stack slot",
        Op::Freeze | Op::Cast(CastOp::BitCast | CastOp::AddrSpaceCast) => "it is converted",
        Op::InsertValue | Op::InsertElement | Op::ShuffleVector => "it is put into an aggregate",
        Op::ExtractValue | Op::ExtractElement => "it is taken out again",
        _ => return None,
    })
}

impl Search<'_> {
    fn live_uses(&self, value: Value) -> Vec<Use> {
        let uses = self.deduction.prepared.uses.of(value).iter().copied();
        uses.filter(|used| self.deduction.is_live(used.user)).collect()
    }

    pub(super) fn pointer(&mut self, value: Value, usage: Usage) {
        let own = self.deduction.usage(value).own;
        let before = self.found.len();
        if let Some(load) =
            self.deduction.prepared.forwarded_read(value).filter(|_| usage.contains(Usage::READ))
        {
            self.end_at(load, "memory is read through it");
        }
        self.direct(value, usage);
        let copies =
            (own & Usage::WRITABLE_COPY).with_copies(self.deduction.effects.unknown_accesses);
        if copies.intersects(usage & Usage::ACCESSES) {
            let text = "a copy escapes, and the function may use it when it goes through a pointer of unknown origin";
            self.found.push(Cause {
                inst: None,
                text,
                next: Next::Here(Defect::Direct(value, Usage::WRITABLE_COPY)),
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
        for used in self.live_uses(value) {
            if self.deduction.usage_by(used).own.intersects(usage) {
                self.direct_use(used, usage);
            }
        }
    }

    fn direct_use(&mut self, Use { user, operand }: Use, usage: Usage) {
        let deduction = self.deduction;
        let data = &deduction.body.insts[user];
        let text = match data.op {
            _ if data.flags.contains(InstFlags::VOLATILE) => {
                "a volatile access shows it to the outside, which may read and write there"
            }
            op if let Some(text) = derivation(op).filter(|_| may_hold_pointer(&data.ty)) => {
                return self.continue_at(
                    user,
                    text,
                    Defect::Direct(Value::Inst(user), before_displacing(usage)),
                );
            }
            Op::Store { .. } if operand == 0 => match deduction.slot_target(user) {
                Some(target) => {
                    let next = Defect::Stored(
                        Value::Inst(target.slot),
                        target.span,
                        before_displacing(usage),
                    );
                    return self.continue_at(user, "it is stored in a stack slot", next);
                }
                None => "it is stored in memory that other code can read",
            },
            op if op.call().is_some() => return self.argument(user, operand, usage),
            Op::Store { .. } => "memory is written through it",
            Op::Load { .. } => "memory is read through it",
            Op::CmpXchg { .. } | Op::AtomicRmw { .. } | Op::VaArg if operand == 0 => {
                "memory is read and written through it"
            }
            Op::CmpXchg { .. } | Op::AtomicRmw { .. } => "it is the value of an atomic operation",
            Op::ICmp(_) => "comparing it reveals something of its address",
            Op::Cast(CastOp::PtrToAddr) => "its address becomes an integer",
            Op::Cast(_) => "it becomes an integer, from which it can be made again",
            Op::Ret => "it is returned",
            Op::Resume => "it is thrown",
            _ => "this instruction may do anything with it",
        };
        self.end_at(user, text);
    }

    pub(super) fn argument(&mut self, inst: InstId, index: u32, usage: Usage) {
        let body = self.deduction.body;
        let Some(facts) = self.deduction.arguments(inst).get(index as usize) else {
            let is_callee = index as usize + 1 == body.operands(inst).len();
            let text = if is_callee {
                "it is called, which reads the code there"
            } else {
                "it is the operand of a bundle"
            };
            return self.end_at(inst, text);
        };
        let is_fixed =
            body.insts[inst].op.call().is_some_and(|call| index < body.calls[call].fixed_args);
        let is_callees_doing = (facts.usage.own - Usage::RETURNED).intersects(usage);
        let is_done_later =
            self.deduction.usage(Value::Inst(inst)).own.intersects(before_displacing(usage));
        if facts.usage.own.intersects(Usage::RETURNED) && (is_done_later || !is_callees_doing) {
            self.through_result(inst, "the callee may hand it back", usage);
            if !is_callees_doing {
                return;
            }
        }
        if is_fixed {
            let usage =
                if (usage - Usage::RETURNED).is_empty() { usage } else { usage - Usage::RETURNED };
            self.blame_callees(
                inst,
                "it is passed to {}",
                Defect::Pointer(Value::Param(index), usage),
            );
        } else {
            self.end_at(inst, "it is a variadic argument, of which no callee promises anything");
        }
    }

    fn through_result(&mut self, call: InstId, text: &'static str, usage: Usage) {
        let (result, usage) = (Value::Inst(call), before_displacing(usage));
        let is_followed = self.deduction.usage(result).own.intersects(usage);
        if is_followed {
            self.continue_at(call, text, Defect::Direct(result, usage));
        } else {
            self.end_at(call, text);
        }
    }

    pub(super) fn stored(&mut self, holder: Value, span: Span, usage: Usage) {
        for used in self.live_uses(holder) {
            if self.deduction.usage_by(used).contents.at(span).intersects(usage) {
                self.use_of_holder(used, span, usage);
            }
        }
    }

    fn use_of_holder(&mut self, Use { user, operand }: Use, span: Span, usage: Usage) {
        let deduction = self.deduction;
        let (data, result) = (&deduction.body.insts[user], Value::Inst(user));
        let argument = deduction.arguments(user).get(operand as usize);
        let in_callee = argument.map(|facts| facts.usage.contents.at(span));
        match (data.op, deduction.slot_target(user)) {
            _ if data.flags.contains(InstFlags::VOLATILE) => {
                self.end_at(user, "a volatile access shows the memory that holds it");
            }
            (Op::Load { .. }, _) if data.ty.is_pointer() => {
                self.continue_at(user, "it is loaded back", Defect::Direct(result, usage));
            }
            (Op::Load { .. }, _) => {
                self.end_at(user, "its bytes are loaded as something other than a pointer");
            }
            (op, _) if derivation(op).is_some() && may_hold_pointer(&data.ty) => {
                let next = Defect::Stored(result, self.seen_from(user, span), usage);
                self.continue_at(user, "a pointer to the memory that holds it is derived", next);
            }
            (Op::Call(_), Some(target)) if operand == 1 => {
                let next = Defect::Stored(Value::Inst(target.slot), Span::ANY, usage);
                self.continue_at(user, "it is copied to another stack slot", next);
            }
            _ if in_callee.is_some_and(|there| (there - Usage::RETURNED).intersects(usage)) => {
                let defect = Defect::Stored(Value::Param(operand), span, usage - Usage::RETURNED);
                self.blame_callees(user, "the memory that holds it is passed to {}", defect);
            }
            _ if in_callee.is_some() => {
                let text = "the callee may hand back the memory that holds it, or what is there";
                self.through_result(user, text, usage);
            }
            _ => self.end_at(user, "the address of the memory that holds it goes out of sight"),
        }
    }

    /// The bytes of `span`, measured from the pointer that `derived` makes.
    fn seen_from(&self, derived: InstId, span: Span) -> Span {
        let body = self.deduction.body;
        let moved = match body.insts[derived].op {
            Op::Gep(_) => Address::step(body, derived).and_then(|step| step.offset),
            _ => Some(0),
        };
        let offset = span.offset.zip(moved).and_then(|(offset, moved)| offset.checked_sub(moved));
        Span { offset: offset.filter(|&offset| offset >= 0), ..span }
    }
}
