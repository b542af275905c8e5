//! Loads, stores and atomic operations.

use attrium_ir::domain::Predicate;
use attrium_ir::{Atomicity, Index, InstFlags, InstId, Op, Type, Value};

use super::frame::Frame;
use super::value::{Datum, Scalar};
use super::{LangRef, Machine, Stop};

impl<'a> Machine<'a> {
    pub(super) fn order(&mut self, flags: InstFlags, atomicity: Atomicity) -> Result<(), Stop> {
        if atomicity <= Atomicity::Monotonic {
            return Ok(());
        }
        // Within one thread, a signal handler takes the other thread's part.
        let is_single_thread = flags.contains(InstFlags::SINGLE_THREAD);
        if is_single_thread {
            self.changes += 1;
        } else {
            self.observe_synchronization();
        }
        if atomicity != Atomicity::Release {
            self.let_another_thread_write();
            if !is_single_thread && self.choose().bool() {
                self.let_another_thread_call_the_library()?;
            }
        }
        Ok(())
    }

    /// In LLVM 22 only a volatile store may be how a program stops. In 23 any volatile access may trap.
    pub(super) fn may_trap(&mut self, is_store: bool) -> Result<(), Stop> {
        let traps = (is_store || self.langref == LangRef::Llvm23) && self.choose().u8(..8) == 0;
        if traps {
            self.observe_fault();
        }
        if traps { Err(Stop::Halted) } else { Ok(()) }
    }

    pub(super) fn access(&mut self, frame: &Frame<'a>, id: InstId) -> Result<Datum, Stop> {
        let (body, inst, operands) = (frame.body, &frame.body.insts[id], frame.body.operands(id));
        let address = match inst.op {
            Op::Load { .. } | Op::AtomicRmw { .. } | Op::CmpXchg { .. } => operands[0],
            Op::Store { .. } => operands[1],
            _ => return Err(Stop::Unsupported),
        };
        let pointer = self.scalar(frame, address)?;
        if !self.is_aligned(pointer, inst.align.bytes()) {
            return Err(Stop::Undefined("misaligned access"));
        }
        let is_volatile = inst.flags.contains(InstFlags::VOLATILE);
        if is_volatile {
            self.observe_volatile(pointer);
        }
        if is_volatile || inst.op.atomicity() != Atomicity::NotAtomic {
            let (size, writes) =
                (inst.op.access().and_then(|it| it.1), !matches!(inst.op, Op::Load { .. }));
            self.observe_special_write(pointer, size.filter(|_| writes).unwrap_or(0).into())?;
        }
        if let Some(tag) = self.program.symbol(frame.function).type_tags.get(&id) {
            let ty = if inst.ty == Type::Void { body.type_of(operands[0]) } else { &inst.ty };
            self.access_as(pointer, self.program.store_size(ty)?, tag)?;
        }
        let is_used = self.program.symbol(frame.function).is_used[id.index()];
        let (result, atomicity) = match inst.op {
            Op::Load { atomicity, .. } => {
                let mut loaded = self.load(pointer, &inst.ty, is_used)?;
                if let (true, &Type::Int(width)) = (is_volatile && self.choose().bool(), &inst.ty) {
                    loaded = Scalar::new(self.any_integer(width)).into();
                }
                if let Some(attrs) = body.written_attrs(Value::Inst(id)) {
                    self.constrain(attrs, &mut loaded)?;
                }
                (loaded, atomicity)
            }
            Op::Store { atomicity, .. } => {
                let stored = self.datum(frame, operands[0])?;
                self.store(pointer, body.type_of(operands[0]), &stored)?;
                (Datum::NOTHING, atomicity)
            }
            // The model does not keep the operation, so no analysis can tell it from `xchg`.
            Op::AtomicRmw { atomicity, .. } => {
                let (old, new) =
                    (self.load(pointer, &inst.ty, true)?, self.datum(frame, operands[1])?);
                self.store(pointer, &inst.ty, &new)?;
                (old, atomicity)
            }
            Op::CmpXchg { success, failure, .. } => {
                let ty = body.type_of(operands[1]);
                let old = self.load(pointer, ty, true)?.as_scalar().ok_or(Stop::Unsupported)?;
                let (expected, width) = self.used(frame, operands[1])?;
                let is_equal =
                    self.compare(Predicate::Eq, InstFlags::empty(), old, expected, width);
                if !is_equal.is_defined() {
                    return Err(Stop::Undefined("cmpxchg of an undefined value"));
                }
                if is_equal.bits == 1 {
                    let new = self.datum(frame, operands[2])?;
                    self.store(pointer, ty, &new)?;
                }
                (Datum::pair(old, is_equal), if is_equal.bits == 1 { success } else { failure })
            }
            _ => return Err(Stop::Unsupported),
        };
        if is_volatile {
            self.may_trap(matches!(inst.op, Op::Store { .. }))?;
        }
        self.order(inst.flags, atomicity)?;
        Ok(result)
    }
}
