//! The forms that are read. Each asks what the parser asks, in the same order.

use attrium_domain::{Alignment, Int, Predicate};
use attrium_syntax::{Token, TokenKind};
use smallvec::SmallVec;

use super::Shortcut;
use crate::parse::body::values::allowed_flags;
use crate::parse::gep::{GepIndex, gep_shape};
use crate::parse::opcode::Opcode;
use crate::parse::typing::cast_between;
use crate::{
    Atomicity, BinaryOp, Call, CastOp, Const, FunctionAttrs, FunctionFlags, Gep, InstFlags,
    ListRange, Op, TailKind, Type, ValueAttrs,
};

type Read = Option<(Op, Type)>;

impl<'a> Shortcut<'_, 'a> {
    #[inline(always)]
    pub(super) fn instruction(&mut self) -> Read {
        let (op, ty) = match self.opcode()? {
            // These add to pools that cannot shrink, so they find the end themselves.
            Opcode::GetElementPtr => return self.gep(),
            Opcode::Call => return self.call(false),
            Opcode::Invoke => return self.call(true),
            Opcode::Load => self.load()?,
            Opcode::Store => self.store()?,
            Opcode::Br => (self.branch()?, Type::Void),
            Opcode::ICmp => self.icmp()?,
            Opcode::Binary(op) => self.binary(op)?,
            Opcode::Cast(op) => self.cast(op)?,
            Opcode::Phi => self.phi()?,
            Opcode::Alloca => self.alloca()?,
            Opcode::ExtractValue => self.extract_value()?,
            _ => return None,
        };
        self.end(matches!(op, Op::Jump | Op::Branch))?;
        Some((op, ty))
    }

    /// Not a `tail` call's.
    #[inline(always)]
    fn opcode(&mut self) -> Option<Opcode> {
        // Trying the commonest first saves finding where the word ends.
        if self.text.eat(b"load ") {
            Some(Opcode::Load)
        } else if self.text.eat(b"getelementptr ") {
            Some(Opcode::GetElementPtr)
        } else if self.text.eat(b"br ") {
            Some(Opcode::Br)
        } else if self.text.eat(b"store ") {
            Some(Opcode::Store)
        } else if self.text.eat(b"call ") {
            Some(Opcode::Call)
        } else {
            Opcode::from_keyword(self.word()?).filter(|opcode| !matches!(opcode, Opcode::Call))
        }
    }

    /// A word and the space after it.
    #[inline(always)]
    fn word(&mut self) -> Option<&'a str> {
        let start = self.text.offset();
        let length = self.text.name()?.len();
        self.text.expect(b" ")?;
        self.builder.p.text.get(start..start + length)
    }

    #[inline(always)]
    fn flag<const N: usize>(&mut self, keyword: &[u8; N], flags: InstFlags) {
        if self.text.eat(keyword) {
            self.builder.flags |= flags;
        }
    }

    #[inline(always)]
    fn alignment(&mut self) -> Option<()> {
        self.text.expect(b", align ")?;
        let bytes = self.text.number().filter(|bytes| bytes.is_power_of_two())?;
        self.builder.align = Alignment::of_bytes(bytes.into());
        Some(())
    }

    #[inline(always)]
    fn load(&mut self) -> Read {
        let ty = self.ty()?;
        self.pointer_operand()?;
        self.alignment()?;
        Some((
            Op::Load { size: self.builder.access_size(&ty), atomicity: Atomicity::NotAtomic },
            ty,
        ))
    }

    #[inline(always)]
    fn store(&mut self) -> Read {
        let ty = self.typed_operand()?;
        self.pointer_operand()?;
        self.alignment()?;
        Some((
            Op::Store { size: self.builder.access_size(&ty), atomicity: Atomicity::NotAtomic },
            Type::Void,
        ))
    }

    fn alloca(&mut self) -> Read {
        let ty = self.ty()?;
        self.alignment()?;
        let size = self.builder.p.layout().size(&ty).and_then(|size| size.try_into().ok());
        Some((Op::Alloca { size }, Type::Ptr(0)))
    }

    fn gep(&mut self) -> Read {
        self.flag(b"inbounds ", InstFlags::INBOUNDS | InstFlags::NSW);
        self.flag(b"nuw ", InstFlags::NUW);
        let source = self.ty()?;
        self.pointer_operand()?;
        let mut indices = SmallVec::<[(Type, Option<Int>); 2]>::new();
        while self.text.rest().starts_with(b", i") {
            self.text.expect(b", ")?;
            let ty = self.ty()?;
            self.text.expect(b" ")?;
            let constant = if self.text.rest().starts_with(b"%") {
                self.operand(&ty).map(|()| None)?
            } else {
                Some(self.integer(ty.int_bits()?)?)
            };
            indices.push((ty, constant));
        }
        let steps =
            indices.iter().map(|(ty, constant)| GepIndex { ty, constant: constant.as_ref() });
        let shape = gep_shape(self.builder.p.layout(), &source, &Type::Ptr(0), steps);
        let Ok((ty, gep @ Gep::Bytes { .. })) = shape else { return None };
        self.end(false)?;
        Some((Op::Gep(self.builder.body.geps.alloc(gep)), ty))
    }

    #[inline(always)]
    fn branch(&mut self) -> Option<Op> {
        if self.text.eat(b"label ") {
            return self.target().map(|()| Op::Jump);
        }
        self.text.expect(b"i1 ")?;
        self.operand(&Type::Int(1))?;
        for _ in 0..2 {
            self.text.expect(b", label ")?;
            self.target()?;
        }
        Some(Op::Branch)
    }

    /// `type lhs, rhs`
    #[inline(always)]
    fn operand_pair(&mut self, accepts: fn(&Type) -> bool) -> Option<Type> {
        let ty = self.ty().filter(accepts)?;
        self.text.expect(b" ")?;
        self.operand(&ty)?;
        self.text.expect(b", ")?;
        self.operand(&ty)?;
        Some(ty)
    }

    fn icmp(&mut self) -> Read {
        let predicate = Predicate::from_keyword(self.word()?)?;
        self.operand_pair(|ty| matches!(ty, Type::Int(_) | Type::Ptr(_)))?;
        Some((Op::ICmp(predicate), Type::Int(1)))
    }

    fn binary(&mut self, op: BinaryOp) -> Read {
        let allowed = allowed_flags(op);
        if allowed.contains(InstFlags::NUW | InstFlags::NSW) {
            self.flag(b"nuw ", InstFlags::NUW);
            self.flag(b"nsw ", InstFlags::NSW);
        }
        let ty = match allowed == InstFlags::FAST_MATH {
            true => self.operand_pair(|ty| matches!(ty, Type::Float(_)))?,
            false => self.operand_pair(|ty| matches!(ty, Type::Int(_)))?,
        };
        Some((Op::Binary(op), ty))
    }

    fn cast(&mut self, op: CastOp) -> Read {
        let from = self.typed_operand()?;
        self.text.expect(b" to ")?;
        let to = self.ty()?;
        Some((Op::Cast(cast_between(op, &from, &to)?), to))
    }

    fn phi(&mut self) -> Read {
        let ty = self.ty()?;
        self.text.expect(b" [ ")?;
        loop {
            self.operand(&ty)?;
            self.text.expect(b", ")?;
            self.target()?;
            self.text.expect(b" ]")?;
            if !self.text.eat(b", [ ") {
                return Some((Op::Phi, ty));
            }
        }
    }

    fn extract_value(&mut self) -> Read {
        let aggregate = self.typed_operand()?;
        self.text.expect(b", ")?;
        let (start, index) = (self.text.offset(), self.text.number()?);
        let member = aggregate.member(index.into())?.clone();
        self.builder.push_const(
            &Type::Int(32),
            Const::Int(Int::new(32, index.into())),
            self.range_from(start),
        );
        Some((Op::ExtractValue, member))
    }

    /// A direct call with no calling convention, function type or bundles.
    fn call(&mut self, is_invoke: bool) -> Read {
        let mut result_attrs = self.value_attrs()?;
        let result = if self.text.eat(b"void") { Type::Void } else { self.ty()? };
        self.fit_attrs(&mut result_attrs, &result)?;
        self.text.expect(b" ")?;
        if !self.text.rest().starts_with(b"@") || self.text.rest().starts_with(b"@llvm.dbg.") {
            return None;
        }
        let (start, symbol) = (self.text.offset(), self.parsed(|p| p.symbol())?);
        let callee_range = self.range_from(start);
        let args = self.arguments()?;
        let mut attrs =
            if self.text.eat(b" #") { self.attribute_group()? } else { FunctionAttrs::default() };
        attrs.flags -= FunctionFlags::STATES_MEMORY;
        if is_invoke {
            self.text.expect(b"\n          to label ")?;
            self.target()?;
            self.text.expect(b" unwind label ")?;
            self.target()?;
        }
        self.end(is_invoke)?;
        let callee_type = Type::Ptr(self.builder.p.layout().program_space);
        let callee = Const::Address { symbol, offset: 0, inbounds: true };
        self.builder.push_const(&callee_type, callee, callee_range);
        self.builder.result_attrs = result_attrs;
        let call = self.builder.body.calls.alloc(Call {
            attrs,
            calling_convention: 0,
            tail: TailKind::None,
            fixed_args: args.end - args.start,
            variadic: false,
            args,
            bundles: Box::default(),
            callees: ListRange::default(),
        });
        Some((if is_invoke { Op::Invoke(call) } else { Op::Call(call) }, result))
    }

    fn arguments(&mut self) -> Option<ListRange> {
        let start = self.builder.body.argument_attrs.len() as u32;
        self.text.expect(b"(")?;
        let mut is_closed = self.text.eat(b")");
        while !is_closed {
            let ty = self.ty()?;
            self.text.expect(b" ")?;
            let mut attrs = self.value_attrs()?;
            self.fit_attrs(&mut attrs, &ty)?;
            self.operand(&ty)?;
            self.builder.body.argument_attrs.push(attrs);
            is_closed = self.text.eat(b")");
            if !is_closed {
                self.text.expect(b", ")?;
            }
        }
        Some(ListRange { start, end: self.builder.body.argument_attrs.len() as u32 })
    }

    #[inline(always)]
    fn fit_attrs(&mut self, attrs: &mut ValueAttrs, ty: &Type) -> Option<()> {
        self.builder.p.fit_attrs(attrs, ty, Token::new(TokenKind::Unknown, 0, 0)).ok()
    }

    fn attribute_group(&mut self) -> Option<FunctionAttrs> {
        let (number, p) = (self.text.number()?, &mut self.builder.p);
        // An undefined group is not remembered, since the parser warns only of one that is new to it.
        if let Some(&known) = p.attribute_groups.get(&number) {
            return known;
        }
        let group = p.resolver.attribute_group(number)?;
        p.attribute_groups.insert(number, Some(group));
        Some(group)
    }
}
