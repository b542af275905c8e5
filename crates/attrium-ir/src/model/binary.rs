//! The binary operations, on integers and on their known bits.

use attrium_domain::{Int, KnownBits};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BinaryOp {
    Add,
    Sub,
    Mul,
    UDiv,
    SDiv,
    URem,
    SRem,
    Shl,
    LShr,
    AShr,
    And,
    Or,
    Xor,
    FAdd,
    FSub,
    FMul,
    FDiv,
    FRem,
}

impl BinaryOp {
    /// From the known bits of the operands, those of the result.
    pub fn on_known_bits(self) -> Option<fn(&KnownBits, &KnownBits) -> KnownBits> {
        Some(match self {
            Self::And => KnownBits::and,
            Self::Or => KnownBits::or,
            Self::Xor => KnownBits::xor,
            Self::Add => KnownBits::add,
            Self::Sub => KnownBits::sub,
            Self::Mul => KnownBits::mul,
            Self::UDiv => KnownBits::udiv,
            Self::URem => KnownBits::urem,
            Self::Shl => KnownBits::shl,
            Self::LShr => KnownBits::lshr,
            Self::AShr => KnownBits::ashr,
            _ => return None,
        })
    }

    /// `None` where the operation is undefined or poison whatever its flags, or is not on integers.
    pub fn fold(self, left: &Int, right: &Int) -> Option<Int> {
        use BinaryOp::*;
        match self {
            Add => Some(left.add(right)),
            Sub => Some(left.sub(right)),
            Mul => Some(left.mul(right)),
            UDiv => left.udiv(right),
            SDiv => left.sdiv(right),
            URem => left.urem(right),
            SRem => left.srem(right),
            Shl => Some(left.shl(right.to_shift_amount()?)),
            LShr => Some(left.lshr(right.to_shift_amount()?)),
            AShr => Some(left.ashr(right.to_shift_amount()?)),
            And => Some(left.and(right)),
            Or => Some(left.or(right)),
            Xor => Some(left.xor(right)),
            FAdd | FSub | FMul | FDiv | FRem => None,
        }
    }
}
