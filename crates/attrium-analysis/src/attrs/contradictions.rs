//! Written attributes that an instruction plainly breaks, as opposed to those we merely cannot prove.
//! Only direct evidence counts: the pointer is the parameter or the global itself, moved or not.

use std::cell::LazyCell;

use attrium_domain::{Access, CaptureParts, Captures, Location, Usage};
use attrium_ir::{Const, FunctionFlags, Op, SymbolId, ValueAttrs, ValueFlags};
use rustc_hash::FxHashSet;

use super::stages::Deduction;
use crate::behavior::synchronises;
use crate::ids::{Address, Body, InstId, Value};
use crate::memory::shared_access;
use crate::prepare::prepared::Prepared;
use crate::prepare::targets::Target;
use crate::symbols::intrinsics::Intrinsic;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Subject {
    Function,
    Result,
    Param(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Contradiction {
    pub subject: Subject,
    /// The attribute's keyword.
    pub keyword: &'static str,
    /// In the body as written.
    pub inst: attrium_ir::InstId,
    pub text: &'static str,
}

/// The first live instruction that breaks each attribute of the function `own`. Nearly every function has none, and
/// so need not wait for its `deduction`.
pub fn contradictions<'a>(
    prepared: &'a Prepared,
    own: SymbolId,
    deduction: impl FnOnce() -> &'a Deduction,
) -> Vec<Contradiction> {
    let (mut found, deduction) = (Vec::<Contradiction>::new(), LazyCell::new(deduction));
    let mut reported = FxHashSet::default();
    for &block in prepared.cfg.reverse_post_order() {
        for inst in prepared.body.block_insts(block) {
            let mut report = |subject, keyword, text| {
                if deduction.stages(prepared).live.is_live(inst)
                    && reported.insert((subject, keyword))
                {
                    found.extend(prepared.original(inst).map(|inst| Contradiction {
                        subject,
                        keyword,
                        inst,
                        text,
                    }));
                }
            };
            Check { prepared, body: &prepared.body, report: &mut report }.instruction(inst, own);
        }
    }
    found
}

struct Check<'a> {
    prepared: &'a Prepared,
    body: &'a Body,
    report: &'a mut dyn FnMut(Subject, &'static str, &'static str),
}

impl<'a> Check<'a> {
    fn instruction(&mut self, inst: InstId, own: SymbolId) {
        let (prepared, body, operands) = (self.prepared, self.body, self.body.operands(inst));
        match body.insts[inst].op {
            Op::Load { .. } if !prepared.uses.of(Value::Inst(inst)).is_empty() => {
                self.access(operands[0], Access::READ)
            }
            Op::Store { .. } => {
                self.access(operands[1], Access::WRITE);
                if let Some(Const::Address { .. }) =
                    body.as_const(Address::of(body, operands[1]).base)
                {
                    self.capture(operands[0], Captures::other, "it is stored in a global");
                }
            }
            Op::AtomicRmw { .. } => self.access(operands[0], Access::WRITE),
            Op::Call(call) | Op::Invoke(call) => {
                let call = prepared.call(call);
                let is_transfer =
                    matches!(call.intrinsic, Some(Intrinsic::MemCopy | Intrinsic::MemSet));
                if is_transfer && body.literal_length(inst) > Some(0) {
                    self.access(operands[0], Access::WRITE);
                }
                if call.sole_target().is_some_and(is_deallocator) {
                    self.free(operands[0]);
                }
                if operands.last().and_then(|&callee| body.as_symbol(callee)) == Some(own) {
                    self.breaks(FunctionFlags::NORECURSE, "norecurse", "it calls itself");
                }
            }
            Op::Ret => {
                self.breaks(FunctionFlags::NORETURN, "noreturn", "it returns");
                let Some(&value) = operands.first() else { return };
                let is_null = body.as_const(value) == Some(&Const::Null);
                if is_null && body.header.result.flags.contains(ValueFlags::NONNULL) {
                    (self.report)(Subject::Result, "nonnull", "null is returned");
                }
                self.capture(value, Captures::result, "it is returned");
            }
            Op::Resume => {
                self.breaks(FunctionFlags::NOUNWIND, "nounwind", "an exception leaves it")
            }
            _ => {}
        }
        if synchronises(&body.insts[inst]) {
            let text = "an atomic operation orders other threads' accesses";
            self.breaks(FunctionFlags::NOSYNC, "nosync", text);
        }
    }

    fn breaks(&mut self, flag: FunctionFlags, keyword: &'static str, text: &'static str) {
        if self.body.header.attrs.flags.contains(flag) {
            (self.report)(Subject::Function, keyword, text);
        }
    }

    fn param(&self, pointer: Value) -> Option<(Subject, &'a ValueAttrs)> {
        let Value::Param(index) = Address::of(self.body, pointer).base else { return None };
        Some((Subject::Param(index), &self.body.header.params[index as usize]))
    }

    fn access(&mut self, pointer: Value, access: Access) {
        let (body, memory) = (self.body, self.body.header.attrs.memory);
        // Memory that may be written may be read back.
        let is_forbidden = |allowed: Access| !allowed.intersects(access | Access::WRITE);
        let [through_it, argument, global] = match access {
            Access::READ => {
                ["memory is read through it", "argument memory is read", "a global is read"]
            }
            _ => [
                "memory is written through it",
                "argument memory is written",
                "a global is written",
            ],
        };
        if let Some((subject, attrs)) = self.param(pointer) {
            if is_forbidden(attrs.access) {
                let keyword = if attrs.access.is_empty() { "readnone" } else { "readonly" };
                (self.report)(subject, keyword, through_it);
            }
            if is_forbidden(memory.get(Location::Argument)) {
                (self.report)(Subject::Function, "memory", argument);
            }
        } else if let Some(&Const::Address { symbol, .. }) =
            body.as_const(Address::of(body, pointer).base)
            && is_forbidden(shared_access(memory))
            && !self.prepared.object(symbol).is_constant
        {
            (self.report)(Subject::Function, "memory", global);
        }
    }

    fn capture(
        &mut self,
        pointer: Value,
        allowed: fn(Captures) -> CaptureParts,
        text: &'static str,
    ) {
        if let Some((subject, _)) =
            self.param(pointer).filter(|it| allowed(it.1.captures).is_empty())
        {
            (self.report)(subject, "captures", text);
        }
    }

    fn free(&mut self, pointer: Value) {
        let Some((subject, attrs)) = self.param(pointer) else { return };
        if attrs.flags.contains(ValueFlags::NOFREE) {
            (self.report)(subject, "nofree", "it is freed");
        }
        self.breaks(FunctionFlags::NOFREE, "nofree", "an argument is freed");
    }
}

/// A library function that frees its first argument and nothing else.
fn is_deallocator(target: &Target) -> bool {
    let declared = target.declared();
    target.function.builtin.is_some()
        && !declared.unknown_accesses.contains(Usage::FREE)
        && declared.params.first().is_some_and(|param| param.usage.own.contains(Usage::FREE))
}
