//! The bits of a term that are the same on every execution, for integers of up to 64 bits.

use attrium_ir::{BinaryOp, CastOp, Const};

use super::terms::{Kind, Number, Term, Terms, Ty};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct KnownBits {
    pub zeros: u64,
    pub ones: u64,
}

/// The lowest `count` bits.
pub(super) fn low_bits(count: u32) -> u64 {
    u64::MAX.checked_shl(count).map_or(u64::MAX, |high| !high)
}

impl KnownBits {
    pub const NONE: Self = Self { zeros: 0, ones: 0 };

    fn exactly(value: u64) -> Self {
        Self { zeros: !value, ones: value }
    }

    /// At most `limit`, with the lowest `trailing_zeros` bits clear.
    fn bounded(limit: u64, trailing_zeros: u32) -> Self {
        let zeros = !low_bits(u64::BITS - limit.leading_zeros()) | low_bits(trailing_zeros);
        Self { zeros, ones: 0 }
    }

    /// The largest unsigned value at this width.
    pub fn max(self, bits: u32) -> u64 {
        !self.zeros & low_bits(bits)
    }

    pub fn trailing_zeros(self) -> u32 {
        self.zeros.trailing_ones()
    }

    /// The value, if all of its bits are known.
    pub fn value(self, bits: u32) -> Option<u64> {
        (bits <= 64 && self.zeros | self.ones == low_bits(bits)).then_some(self.ones)
    }

    fn shifted_right_signed(self, bits: u32, amount: u32) -> Self {
        let shift = |mask: u64| ((mask << (64 - bits)) as i64 >> (64 - bits) >> amount) as u64;
        Self { zeros: shift(self.zeros), ones: shift(self.ones) }
    }

    /// From the known bits of the term's operands. Bits above the width are in neither mask.
    pub fn of(term: &Term, terms: &Terms) -> Self {
        let Ty::Int(bits @ ..=64) = term.ty else { return Self::NONE };
        let [first, second, third] = term.operands;
        let known = match term.kind {
            Kind::Literal(index) => match terms.literal_at(index) {
                Const::Int(int) => int.to_u64().map_or(Self::NONE, Self::exactly),
                _ => Self::NONE,
            },
            Kind::Binary(op) => Self::of_binary(op, bits, terms.known(first), terms.known(second)),
            Kind::Cast(op) => Self::of_cast(op, first, terms),
            Kind::Select => {
                let (a, b) = (terms.known(second), terms.known(third));
                Self { zeros: a.zeros & b.zeros, ones: a.ones & b.ones }
            }
            _ => Self::NONE,
        };
        Self { zeros: known.zeros & low_bits(bits), ones: known.ones & low_bits(bits) }
    }

    fn of_cast(op: CastOp, source: Number, terms: &Terms) -> Self {
        let known = terms.known(source);
        match (op, terms.ty(source)) {
            (CastOp::Trunc, _) => known,
            (CastOp::ZExt, Ty::Int(from)) => Self { zeros: known.zeros | !low_bits(from), ..known },
            (CastOp::SExt, Ty::Int(from @ 1..=64)) => known.shifted_right_signed(from, 0),
            _ => Self::NONE,
        }
    }

    fn of_binary(op: BinaryOp, bits: u32, a: Self, b: Self) -> Self {
        let amount = b.value(bits).filter(|&amount| amount < bits.into()).map(|n| n as u32);
        match (op, amount) {
            (BinaryOp::And, _) => Self { zeros: a.zeros | b.zeros, ones: a.ones & b.ones },
            (BinaryOp::Or, _) => Self { zeros: a.zeros & b.zeros, ones: a.ones | b.ones },
            (BinaryOp::Xor, _) => Self {
                zeros: a.zeros & b.zeros | a.ones & b.ones,
                ones: a.zeros & b.ones | a.ones & b.zeros,
            },
            (BinaryOp::Add, _) => Self::of_sum(a, b, 0),
            (BinaryOp::Sub, _) => Self::of_sum(a, Self { zeros: b.ones, ones: b.zeros }, 1),
            (BinaryOp::Mul, _) => {
                let limit = a.max(bits).saturating_mul(b.max(bits));
                Self::bounded(limit, a.trailing_zeros() + b.trailing_zeros())
            }
            (BinaryOp::UDiv, _) => Self::bounded(a.max(bits) / b.ones.max(1), 0),
            (BinaryOp::URem, _) => Self::bounded(a.max(bits).min(b.max(bits).wrapping_sub(1)), 0),
            (BinaryOp::Shl, Some(n)) => {
                Self { zeros: a.zeros << n | low_bits(n), ones: a.ones << n }
            }
            (BinaryOp::Shl, None) => Self::bounded(u64::MAX, a.trailing_zeros()),
            (BinaryOp::LShr, Some(n)) => Self { zeros: !(a.max(bits) >> n), ones: a.ones >> n },
            (BinaryOp::LShr, None) => Self::bounded(a.max(bits), 0),
            (BinaryOp::AShr, Some(n)) => a.shifted_right_signed(bits, n),
            _ => Self::NONE,
        }
    }

    /// A carry is known where the smallest and the largest sum agree on it.
    fn of_sum(a: Self, b: Self, carry: u64) -> Self {
        let carries = |a: u64, b: u64| a.wrapping_add(b).wrapping_add(carry) ^ a ^ b;
        let (least, most) = (carries(a.ones, b.ones), carries(!a.zeros, !b.zeros));
        let known = (a.zeros | a.ones) & (b.zeros | b.ones) & !(least ^ most);
        let sum = a.ones ^ b.ones ^ least;
        Self { zeros: !sum & known, ones: sum & known }
    }
}
