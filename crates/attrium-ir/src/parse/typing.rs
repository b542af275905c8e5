//! Rules about types that instructions and constants share.

use attrium_syntax::Token;
use text_size::TextRange;

use super::cursor::{Parsed, Parser, Reported};
use crate::{CastOp, Quoted, Type};

impl Parser<'_> {
    #[inline]
    pub fn require_type(&mut self, range: TextRange, actual: &Type, expected: &Type) -> Parsed {
        if actual == expected { Ok(()) } else { Err(self.wrong_type(range, actual, expected)) }
    }

    #[cold]
    fn wrong_type(&mut self, range: TextRange, actual: &Type, expected: &Type) -> Reported {
        self.error(range, format!("expected type {}, found {}", Quoted(expected), Quoted(actual)))
    }

    /// Reports that the operand at `range` should have been `what`, unless `holds`.
    #[inline]
    pub fn require(&mut self, holds: bool, range: TextRange, what: &str, actual: &Type) -> Parsed {
        if holds { Ok(()) } else { Err(self.wrong_kind(range, what, actual)) }
    }

    #[cold]
    fn wrong_kind(&mut self, range: TextRange, what: &str, actual: &Type) -> Reported {
        self.error(range, format!("expected {what}, found type {}", Quoted(actual)))
    }

    pub fn invalid_cast(&mut self, keyword: Token, from: &Type, to: &Type) -> Reported {
        let name = Quoted(keyword.text(self.text));
        self.error(
            keyword.range(),
            format!("{name} cannot convert {} to {}", Quoted(from), Quoted(to)),
        )
    }
}

/// The conversion that the keyword for `op` stands for between these types, if it is valid.
pub(super) fn cast_between(op: CastOp, from: &Type, to: &Type) -> Option<CastOp> {
    let is_bytes = |ty: &Type| matches!(ty.scalar(), Type::Byte(_));
    let has_bytes = op == CastOp::BitCast && (is_bytes(from) || is_bytes(to));
    // LLVM leaves it to the data layout whether a pointer and some bytes have one size.
    let is_valid = (has_bytes && (from.scalar().is_pointer() || to.scalar().is_pointer()))
        || is_valid_cast(op, from, to);
    is_valid.then_some(if has_bytes { CastOp::ByteCast } else { op })
}

fn is_valid_cast(op: CastOp, from: &Type, to: &Type) -> bool {
    use Type::{Float, Int, Ptr};
    let is_scalar_valid = match (op, from.scalar(), to.scalar()) {
        (CastOp::BitCast, ..) => return is_valid_bitcast(from, to),
        (CastOp::Trunc, Int(from), Int(to)) => from > to,
        (CastOp::ZExt | CastOp::SExt, Int(from), Int(to)) => from < to,
        (CastOp::FpTrunc, Float(from), Float(to)) => from.bits() > to.bits(),
        (CastOp::FpExt, Float(from), Float(to)) => from.bits() < to.bits(),
        (CastOp::AddrSpaceCast, Ptr(from), Ptr(to)) => from != to,
        (CastOp::FpToUi | CastOp::FpToSi, Float(_), Int(_))
        | (CastOp::UiToFp | CastOp::SiToFp, Int(_), Float(_))
        | (CastOp::PtrToInt | CastOp::PtrToAddr, Ptr(_), Int(_))
        | (CastOp::IntToPtr, Int(_), Ptr(_)) => true,
        _ => false,
    };
    is_scalar_valid && from.lanes() == to.lanes()
}

fn is_valid_bitcast(from: &Type, to: &Type) -> bool {
    let shape = |ty: &Type| {
        let (lanes, scalable) = ty.lanes().unwrap_or((1, false));
        match ty.scalar() {
            Type::Int(bits) | Type::Byte(bits) => Some((lanes * u64::from(*bits), scalable, None)),
            Type::Float(kind) => Some((lanes * u64::from(kind.bits()), scalable, None)),
            Type::Ptr(space) => Some((lanes, scalable, Some(*space))),
            _ => None,
        }
    };
    // `x86_amx` and a target's own types have sizes that we do not know.
    *from == Type::Opaque
        || *to == Type::Opaque
        || (shape(from).is_some() && shape(from) == shape(to))
}
