//! Instructions that address, allocate or access memory.

use std::sync::Arc;

use attrium_domain::Alignment;
use attrium_syntax::{Token, TokenKind};
use smallvec::SmallVec;

use super::Builder;
use super::operands::{Operand, Source};
use crate::parse::cursor::Parsed;
use crate::parse::gep::{GepIndex, gep_shape};
use crate::{Atomicity, Const, Gep, InstFlags, Op, Quoted, Type};

const RMW_OPERATIONS: [&str; 23] = [
    "xchg",
    "add",
    "sub",
    "and",
    "nand",
    "or",
    "xor",
    "max",
    "min",
    "umax",
    "umin",
    "fadd",
    "fsub",
    "fmax",
    "fmin",
    "fmaximum",
    "fminimum",
    "fmaximumnum",
    "fminimumnum",
    "uinc_wrap",
    "udec_wrap",
    "usub_cond",
    "usub_sat",
];

impl Builder<'_> {
    #[inline]
    fn pointer_operand(&mut self) -> Parsed {
        self.operand_of_kind("a pointer", Type::is_pointer).map(drop)
    }

    #[inline]
    pub fn access_size(&self, ty: &Type) -> Option<u32> {
        self.p.layout().store_size(ty)?.try_into().ok()
    }

    /// `, align N`
    #[inline]
    fn optional_alignment(&mut self) -> Parsed {
        if self.list_goes_on() {
            self.p.expect_word("align")?;
            self.align = self.p.alignment()?;
        }
        Ok(())
    }

    /// What a `cmpxchg` or an `atomicrmw` has if it names no alignment.
    fn align_as_atomic(&mut self, ty: &Type) {
        let size = self.access_size(ty).filter(|it| it.is_power_of_two());
        self.align = size.map_or(Alignment::ONE, |it| Alignment::of_bytes(it.into()));
    }

    /// What a load, a store or a slot has if it names no alignment.
    fn align_as(&mut self, ty: &Type) {
        self.align = self.p.layout().alignment(ty).map_or(Alignment::ONE, Alignment::of_bytes);
    }

    pub fn gep(&mut self, keyword: Token) -> Parsed<(Op, Type)> {
        self.flags = self.p.gep_flags();
        let source = self.p.any_type()?;
        self.comma()?;
        let (base, _) = self.typed_operand()?;
        let mut indices = SmallVec::<[(Type, Operand); 3]>::new();
        while self.list_goes_on() {
            let ty = self.p.ty()?;
            let index = self.read_operand(&ty)?;
            indices.push((ty, index));
        }
        let steps = indices.iter().map(|(ty, index)| GepIndex {
            ty,
            constant: if let Source::Const(Const::Int(int)) = &index.source {
                Some(int)
            } else {
                None
            },
        });
        let shape = gep_shape(self.p.layout(), &source, &base, steps);
        let (ty, gep) =
            shape.map_err(|message| self.p.error(self.p.range_from(keyword), message))?;
        for (ty, index) in indices {
            if matches!(gep, Gep::Opaque) || !matches!(index.source, Source::Const(Const::Int(_))) {
                self.push_operand(index, &ty);
            }
        }
        Ok((Op::Gep(self.body.geps.alloc(gep)), ty))
    }

    pub fn alloca(&mut self) -> Parsed<(Op, Type)> {
        while self.p.eat_word("inalloca") || self.p.eat_word("swifterror") {
            self.flags |= InstFlags::SPECIAL_SLOT;
        }
        let ty = self.p.ty()?;
        self.align_as(&ty);
        let (mut count, mut space, mut may_have_count) = (Some(1), 0, true);
        while self.list_goes_on() {
            if self.p.eat_word("align") {
                self.align = self.p.alignment()?;
            } else if let Some(written) = self.p.address_space()? {
                space = written;
            } else if may_have_count {
                count = self.element_count()?;
            } else {
                return Err(self.p.expected("`align` or `addrspace`"));
            }
            may_have_count = false;
        }
        let size =
            count.and_then(|count| self.p.layout().size(&ty)?.checked_mul(count)?.try_into().ok());
        Ok((Op::Alloca { size }, Type::Ptr(space)))
    }

    /// A constant count, or `None` after making the count an operand.
    fn element_count(&mut self) -> Parsed<Option<u64>> {
        let first = self.p.token;
        let ty = self.p.ty()?;
        self.p.require(
            ty.int_bits().is_some(),
            self.p.range_from(first),
            "an integer count",
            &ty,
        )?;
        let count = self.read_operand(&ty)?;
        if let Source::Const(Const::Int(int)) = &count.source {
            return Ok(int.to_u64());
        }
        self.push_operand(count, &ty);
        Ok(None)
    }

    fn sync_scope(&mut self) -> Parsed {
        if self.p.eat_word("syncscope") && self.p.parenthesized(|p| p.string())? == "singlethread" {
            self.flags |= InstFlags::SINGLE_THREAD;
        }
        Ok(())
    }

    fn ordering(&mut self, forbidden: &[Atomicity]) -> Parsed<Atomicity> {
        let word = self.p.word();
        let ordering = match word {
            "unordered" => Atomicity::Unordered,
            "monotonic" => Atomicity::Monotonic,
            "acquire" => Atomicity::Acquire,
            "release" => Atomicity::Release,
            "acq_rel" => Atomicity::AcqRel,
            "seq_cst" => Atomicity::SeqCst,
            _ => return Err(self.p.expected("an atomic ordering such as `seq_cst`")),
        };
        let token = self.p.bump();
        if forbidden.contains(&ordering) {
            return Err(self.p.error(
                token.range(),
                format!("the ordering {} is not allowed here", Quoted(word)),
            ));
        }
        Ok(ordering)
    }

    /// The end of a load or a store.
    #[inline]
    fn access_suffix(&mut self, is_atomic: bool, forbidden: Atomicity) -> Parsed<Atomicity> {
        let mut atomicity = Atomicity::NotAtomic;
        if is_atomic {
            self.sync_scope()?;
            atomicity = self.ordering(&[forbidden, Atomicity::AcqRel])?;
        }
        self.optional_alignment()?;
        Ok(atomicity)
    }

    pub fn load(&mut self) -> Parsed<(Op, Type)> {
        let is_atomic = self.p.eat_word("atomic");
        self.flags(InstFlags::VOLATILE);
        let ty = self.p.ty()?;
        self.comma()?;
        self.pointer_operand()?;
        self.align_as(&ty);
        let atomicity = self.access_suffix(is_atomic, Atomicity::Release)?;
        Ok((Op::Load { size: self.access_size(&ty), atomicity }, ty))
    }

    pub fn store(&mut self) -> Parsed<(Op, Type)> {
        let is_atomic = self.p.eat_word("atomic");
        self.flags(InstFlags::VOLATILE);
        let (ty, _) = self.typed_operand()?;
        self.comma()?;
        self.pointer_operand()?;
        self.align_as(&ty);
        let atomicity = self.access_suffix(is_atomic, Atomicity::Acquire)?;
        Ok((Op::Store { size: self.access_size(&ty), atomicity }, Type::Void))
    }

    pub fn cmpxchg(&mut self) -> Parsed<(Op, Type)> {
        self.p.eat_word("weak");
        self.flags(InstFlags::VOLATILE);
        self.pointer_operand()?;
        self.comma()?;
        let ty = self.operand_of_kind("an integer or a pointer", |ty| {
            matches!(ty.scalar(), Type::Int(_) | Type::Ptr(_))
        })?;
        self.comma()?;
        self.operand_of_type(&ty)?;
        self.sync_scope()?;
        let success = self.ordering(&[Atomicity::Unordered])?;
        let failure =
            self.ordering(&[Atomicity::Unordered, Atomicity::Release, Atomicity::AcqRel])?;
        self.align_as_atomic(&ty);
        self.optional_alignment()?;
        let op = Op::CmpXchg { size: self.access_size(&ty), success, failure };
        let pair = self.p.layout().struct_type([ty, Type::Int(1)].into(), false);
        Ok((op, Type::Struct(Arc::new(pair))))
    }

    pub fn atomic_rmw(&mut self) -> Parsed<(Op, Type)> {
        self.flags(InstFlags::VOLATILE);
        // Each lane is then atomic by itself, and no analysis relies on more.
        self.p.eat_word("elementwise");
        if self.p.at_type() || !self.p.at(TokenKind::Word) {
            return Err(self.p.expected("an operation such as `add` or `xchg`"));
        }
        let operation = self.p.bump();
        if !RMW_OPERATIONS.contains(&operation.text(self.p.text)) {
            self.p.warn(
                operation.range(),
                "unknown `atomicrmw` operation, taken to store any value".into(),
            );
        }
        self.pointer_operand()?;
        self.comma()?;
        let ty = match operation.text(self.p.text) {
            name if name.starts_with('f') => self
                .operand_of_kind("a floating-point operand", |ty| {
                    matches!(ty.scalar(), Type::Float(_))
                })?,
            _ => self.typed_operand()?.0,
        };
        self.sync_scope()?;
        let atomicity = self.ordering(&[Atomicity::Unordered])?;
        self.align_as_atomic(&ty);
        self.optional_alignment()?;
        Ok((Op::AtomicRmw { size: self.access_size(&ty), atomicity }, ty))
    }

    pub fn fence(&mut self) -> Parsed<(Op, Type)> {
        self.sync_scope()?;
        Ok((Op::Fence(self.ordering(&[Atomicity::Unordered, Atomicity::Monotonic])?), Type::Void))
    }

    pub fn va_arg(&mut self) -> Parsed<(Op, Type)> {
        self.typed_operand()?;
        self.comma()?;
        Ok((Op::VaArg, self.p.ty()?))
    }
}
