//! Instructions that compute a value from their operands alone.

use attrium_domain::{Int, Predicate};
use attrium_syntax::{Token, TokenKind};

use super::Builder;
use crate::parse::cursor::Parsed;
use crate::parse::typing::cast_between;
use crate::{BinaryOp, CastOp, Const, InstFlags, Op, Quoted, SequenceType, Type};

/// By their bits in [`Op::FCmp`].
const FLOAT_PREDICATES: [&str; 16] = [
    "false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "uno", "ueq", "ugt", "uge", "ult",
    "ule", "une", "true",
];

fn is_integer(ty: &Type) -> bool {
    matches!(ty.scalar(), Type::Int(_))
}

fn is_float(ty: &Type) -> bool {
    matches!(ty.scalar(), Type::Float(_))
}

fn is_vector(ty: &Type) -> bool {
    ty.lanes().is_some()
}

pub(super) fn allowed_flags(op: BinaryOp) -> InstFlags {
    use BinaryOp::*;
    match op {
        Add | Sub | Mul | Shl => InstFlags::NUW | InstFlags::NSW,
        UDiv | SDiv | LShr | AShr => InstFlags::EXACT,
        Or => InstFlags::DISJOINT,
        URem | SRem | And | Xor => InstFlags::empty(),
        FAdd | FSub | FMul | FDiv | FRem => InstFlags::FAST_MATH,
    }
}

impl Builder<'_> {
    /// Reads any of the `allowed` flags.
    #[inline]
    pub fn flags(&mut self, allowed: InstFlags) {
        loop {
            let flag = match self.p.word() {
                "nuw" => InstFlags::NUW,
                "nsw" => InstFlags::NSW,
                "exact" => InstFlags::EXACT,
                "disjoint" => InstFlags::DISJOINT,
                "nneg" => InstFlags::NNEG,
                "samesign" => InstFlags::SAMESIGN,
                "volatile" => InstFlags::VOLATILE,
                "fast" | "nnan" | "ninf" | "nsz" | "arcp" | "contract" | "reassoc" | "afn" => {
                    InstFlags::FAST_MATH
                }
                _ => return,
            };
            if !allowed.contains(flag) {
                return;
            }
            self.flags |= flag;
            self.p.bump();
        }
    }

    /// `type lhs, rhs`
    #[inline]
    fn operand_pair(&mut self, what: &str, accepts: fn(&Type) -> bool) -> Parsed<Type> {
        let ty = self.operand_of_kind(what, accepts)?;
        self.comma()?;
        self.operand(&ty)?;
        Ok(ty)
    }

    pub fn binary(&mut self, op: BinaryOp) -> Parsed<(Op, Type)> {
        let allowed = allowed_flags(op);
        self.flags(allowed);
        let ty = match allowed == InstFlags::FAST_MATH {
            true => self.operand_pair("floating-point operands", is_float)?,
            false => self.operand_pair("integer operands", is_integer)?,
        };
        Ok((Op::Binary(op), ty))
    }

    pub fn fneg(&mut self) -> Parsed<(Op, Type)> {
        self.flags(InstFlags::FAST_MATH);
        Ok((Op::FNeg, self.operand_of_kind("a floating-point operand", is_float)?))
    }

    pub fn cast(&mut self, op: CastOp, keyword: Token) -> Parsed<(Op, Type)> {
        self.flags(match op {
            CastOp::Trunc => InstFlags::NUW | InstFlags::NSW,
            CastOp::ZExt => InstFlags::NNEG,
            CastOp::UiToFp => InstFlags::NNEG | InstFlags::FAST_MATH,
            CastOp::FpTrunc | CastOp::FpExt | CastOp::SiToFp => InstFlags::FAST_MATH,
            _ => InstFlags::empty(),
        });
        let (from, _) = self.typed_operand()?;
        self.p.expect_word("to")?;
        let to = self.p.ty()?;
        let op =
            cast_between(op, &from, &to).ok_or_else(|| self.p.invalid_cast(keyword, &from, &to))?;
        Ok((Op::Cast(op), to))
    }

    pub fn icmp(&mut self) -> Parsed<(Op, Type)> {
        self.flags(InstFlags::SAMESIGN);
        let predicate = Predicate::from_keyword(self.p.word());
        let predicate =
            predicate.ok_or_else(|| self.p.expected("a predicate such as `eq` or `slt`"))?;
        self.p.bump();
        let ty = self.operand_pair("integers or pointers", |ty| {
            matches!(ty.scalar(), Type::Int(_) | Type::Ptr(_))
        })?;
        Ok((Op::ICmp(predicate), ty.with_scalar(Type::Int(1))))
    }

    pub fn fcmp(&mut self) -> Parsed<(Op, Type)> {
        self.flags(InstFlags::FAST_MATH);
        let predicate = FLOAT_PREDICATES.iter().position(|&keyword| keyword == self.p.word());
        let predicate =
            predicate.ok_or_else(|| self.p.expected("a predicate such as `oeq` or `ult`"))?;
        self.p.bump();
        let ty = self.operand_pair("floating-point operands", is_float)?;
        Ok((Op::FCmp(predicate as u8), ty.with_scalar(Type::Int(1))))
    }

    pub fn select(&mut self) -> Parsed<(Op, Type)> {
        self.flags(InstFlags::FAST_MATH);
        let condition =
            self.operand_of_kind("an `i1` condition", |ty| *ty.scalar() == Type::Int(1))?;
        self.comma()?;
        let fits = |ty: &Type| !is_vector(&condition) || condition.lanes() == ty.lanes();
        let ty = self.operand_of_kind("a vector as long as the condition", fits)?;
        self.comma()?;
        self.operand_of_type(&ty)?;
        Ok((Op::Select, ty))
    }

    pub fn phi(&mut self) -> Parsed<(Op, Type)> {
        self.flags(InstFlags::FAST_MATH);
        let ty = self.p.ty()?;
        // A phi in a block with no predecessors has no entries.
        let mut has_entry = self.p.at(TokenKind::LeftBracket);
        while has_entry {
            self.p.expect(TokenKind::LeftBracket)?;
            self.operand(&ty)?;
            self.comma()?;
            self.target()?;
            self.p.expect(TokenKind::RightBracket)?;
            has_entry = self.list_goes_on();
        }
        Ok((Op::Phi, ty))
    }

    fn lane_index(&mut self) -> Parsed {
        self.comma()?;
        self.operand_of_kind("an integer index", |ty| ty.int_bits().is_some()).map(drop)
    }

    pub fn extract_element(&mut self) -> Parsed<(Op, Type)> {
        let vector = self.operand_of_kind("a vector", is_vector)?;
        self.lane_index()?;
        Ok((Op::ExtractElement, vector.scalar().clone()))
    }

    pub fn insert_element(&mut self) -> Parsed<(Op, Type)> {
        let vector = self.operand_of_kind("a vector", is_vector)?;
        self.comma()?;
        self.operand_of_type(vector.scalar())?;
        self.lane_index()?;
        Ok((Op::InsertElement, vector))
    }

    pub fn shuffle_vector(&mut self) -> Parsed<(Op, Type)> {
        let vector = self.operand_of_kind("a vector", is_vector)?;
        self.comma()?;
        self.operand_of_type(&vector)?;
        self.comma()?;
        let is_mask = |ty: &Type| matches!(ty, Type::Vector(mask) if matches!(**mask, SequenceType { element: Type::Int(32), .. }));
        let mask = self.operand_of_kind("a vector of `i32`", is_mask)?;
        if self.p.previous.kind == TokenKind::Local {
            return Err(self.p.error(self.p.previous.range(), "a mask must be a constant"));
        }
        Ok((Op::ShuffleVector, mask.with_scalar(vector.scalar().clone())))
    }

    /// Reads `, index, ...` and gives the type of the member that they lead to.
    fn member_path(&mut self, aggregate: &Type) -> Parsed<Type> {
        let mut current = aggregate;
        self.comma()?;
        loop {
            let range = self.p.token.range();
            let index: u32 = self.p.unsigned()?;
            let missing = format_args!("has no member {index}");
            current = current
                .member(index.into())
                .ok_or_else(|| self.p.error(range, format!("{} {missing}", Quoted(current))))?;
            self.push_const(&Type::Int(32), Const::Int(Int::new(32, index.into())), range);
            if !self.list_goes_on() {
                return Ok(current.clone());
            }
        }
    }

    pub fn extract_value(&mut self) -> Parsed<(Op, Type)> {
        let (aggregate, _) = self.typed_operand()?;
        Ok((Op::ExtractValue, self.member_path(&aggregate)?))
    }

    pub fn insert_value(&mut self) -> Parsed<(Op, Type)> {
        let (aggregate, _) = self.typed_operand()?;
        self.comma()?;
        let (element, range) = self.typed_operand()?;
        let member = self.member_path(&aggregate)?;
        self.p.require_type(range, &element, &member)?;
        Ok((Op::InsertValue, aggregate))
    }
}
