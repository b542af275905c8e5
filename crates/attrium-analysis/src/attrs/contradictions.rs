//! Written attributes that an instruction plainly breaks, as opposed to those we merely cannot prove.
//! Only direct evidence counts: the pointer is the parameter or the global itself, moved or not.

use attrium_domain::{Access, CaptureParts, Location};
use attrium_ir::{Const, FunctionFlags, InstId, Op, SymbolId, Value, ValueFlags};

use crate::{Address, Intrinsic, Prepared, Usage};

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
    pub inst: InstId,
    pub text: &'static str,
}

/// Every contradiction in the reachable code of the function `own`. The caller drops those that a
/// deduction shows to be dead.
pub fn contradictions(prepared: &Prepared, own: SymbolId) -> Vec<Contradiction> {
    let mut found = Vec::new();
    for inst in
        prepared.cfg.reverse_post_order().iter().flat_map(|&block| prepared.body.block_insts(block))
    {
        let mut check = Check { prepared, inst, found: &mut found };
        check.accesses();
        check.control(own);
    }
    found
}

struct Check<'a> {
    prepared: &'a Prepared,
    inst: InstId,
    found: &'a mut Vec<Contradiction>,
}

impl Check<'_> {
    fn report_if(
        &mut self,
        is_broken: bool,
        subject: Subject,
        keyword: &'static str,
        text: &'static str,
    ) {
        self.found.extend(is_broken.then_some(Contradiction {
            subject,
            keyword,
            inst: self.inst,
            text,
        }));
    }

    fn promises(&self, flag: FunctionFlags) -> bool {
        self.prepared.body.header.attrs.flags.contains(flag)
    }

    fn accesses(&mut self) {
        let (prepared, inst) = (self.prepared, self.inst);
        let (body, operands) = (&prepared.body, prepared.body.operands(inst));
        match body.insts[inst].op {
            Op::Load { .. } if !prepared.uses.of(Value::Inst(inst)).is_empty() => {
                self.access(operands[0], Access::READ)
            }
            Op::Store { .. } => {
                self.access(operands[1], Access::WRITE);
                let is_global = matches!(
                    body.as_const(Address::of(body, operands[1]).base),
                    Some(Const::Address { .. })
                );
                self.capture(
                    operands[0],
                    |captures| is_global && captures.other().is_empty(),
                    "it is stored in a global",
                );
            }
            Op::AtomicRmw { .. } => self.access(operands[0], Access::WRITE),
            Op::Call(call) | Op::Invoke(call) => match prepared.call(call).intrinsic {
                Some(Intrinsic::MemCopy | Intrinsic::MemSet)
                    if body.as_int(operands[2]).is_some_and(|length| !length.is_zero()) =>
                {
                    self.access(operands[0], Access::WRITE);
                }
                _ => {
                    let Some(target) = prepared.call(call).sole_target() else { return };
                    let declared = target.declared();
                    let is_deallocator = !declared.unknown_accesses.contains(Usage::FREE)
                        && target.function.builtin.is_some();
                    if is_deallocator
                        && declared
                            .params
                            .first()
                            .is_some_and(|param| param.usage.own.contains(Usage::FREE))
                    {
                        self.free(operands[0]);
                    }
                }
            },
            _ => {}
        }
    }

    fn access(&mut self, pointer: Value, access: Access) {
        let body = &self.prepared.body;
        let (base, memory) = (Address::of(body, pointer).base, body.header.attrs.memory);
        // Memory that may be written may be read back.
        let is_forbidden = |allowed: Access| !allowed.intersects(access | Access::WRITE);
        let is_read = access == Access::READ;
        if let Value::Param(index) = base {
            let allowed = body.header.params[index as usize].access;
            let keyword = if allowed.is_empty() { "readnone" } else { "readonly" };
            let text =
                if is_read { "memory is read through it" } else { "memory is written through it" };
            self.report_if(is_forbidden(allowed), Subject::Param(index), keyword, text);
            let text =
                if is_read { "argument memory is read" } else { "argument memory is written" };
            self.report_if(
                is_forbidden(memory.get(Location::Argument)),
                Subject::Function,
                "memory",
                text,
            );
        } else if let Some(&Const::Address { symbol, .. }) = body.as_const(base) {
            let allowed = memory.get(Location::Other) | memory.get(Location::Errno);
            let text = if is_read { "a global is read" } else { "a global is written" };
            self.report_if(
                is_forbidden(allowed) && !self.prepared.object(symbol).is_constant,
                Subject::Function,
                "memory",
                text,
            );
        }
    }

    fn capture(
        &mut self,
        pointer: Value,
        is_forbidden: impl Fn(attrium_domain::Captures) -> bool,
        text: &'static str,
    ) {
        let body = &self.prepared.body;
        if let Value::Param(index) = Address::of(body, pointer).base {
            self.report_if(
                is_forbidden(body.header.params[index as usize].captures),
                Subject::Param(index),
                "captures",
                text,
            );
        }
    }

    fn free(&mut self, pointer: Value) {
        if let Value::Param(index) = Address::of(&self.prepared.body, pointer).base {
            let is_nofree =
                self.prepared.body.header.params[index as usize].flags.contains(ValueFlags::NOFREE);
            self.report_if(is_nofree, Subject::Param(index), "nofree", "it is freed");
            self.report_if(
                self.promises(FunctionFlags::NOFREE),
                Subject::Function,
                "nofree",
                "an argument is freed",
            );
        }
    }

    fn control(&mut self, own: SymbolId) {
        let (body, inst) = (&self.prepared.body, self.inst);
        match body.insts[inst].op {
            Op::Ret => {
                self.report_if(
                    self.promises(FunctionFlags::NORETURN),
                    Subject::Function,
                    "noreturn",
                    "it returns",
                );
                body.operands(inst).iter().for_each(|&value| self.returned(value));
            }
            Op::Resume => self.report_if(
                self.promises(FunctionFlags::NOUNWIND),
                Subject::Function,
                "nounwind",
                "an exception leaves it",
            ),
            Op::Call(_) | Op::Invoke(_) => {
                let calls_itself =
                    body.operands(inst).last().and_then(|&callee| body.as_symbol(callee))
                        == Some(own);
                self.report_if(
                    calls_itself && self.promises(FunctionFlags::NORECURSE),
                    Subject::Function,
                    "norecurse",
                    "it calls itself",
                );
            }
            _ => self.report_if(
                self.promises(FunctionFlags::NOSYNC)
                    && super::control::synchronises(&body.insts[inst]),
                Subject::Function,
                "nosync",
                "an atomic operation orders other threads' accesses",
            ),
        }
    }

    fn returned(&mut self, value: Value) {
        let body = &self.prepared.body;
        let is_null = body.as_const(value) == Some(&Const::Null);
        self.report_if(
            is_null && body.header.result.flags.contains(ValueFlags::NONNULL),
            Subject::Result,
            "nonnull",
            "null is returned",
        );
        self.capture(
            value,
            |captures| captures.result() == CaptureParts::empty(),
            "it is returned",
        );
    }
}
