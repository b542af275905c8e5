//! Integer intrinsics.

use attrium_domain::{Int, Predicate};
use attrium_ir::BinaryOp;

use crate::equivalences::terms::{Kind, Number, Term, Terms};
use crate::symbols::intrinsics::Intrinsic::{self, *};

pub(super) fn is_commutative(intrinsic: Intrinsic) -> bool {
    matches!(intrinsic, SMin | SMax | UMin | UMax | SAddSat | UAddSat)
        || checked(intrinsic).is_some_and(|(op, _)| op != BinaryOp::Sub)
}

type Overflows = fn(&Int, &Int) -> bool;

fn checked(intrinsic: Intrinsic) -> Option<(BinaryOp, Overflows)> {
    Some(match intrinsic {
        SAddWithOverflow => (BinaryOp::Add, Int::sadd_overflows),
        UAddWithOverflow => (BinaryOp::Add, Int::uadd_overflows),
        SSubWithOverflow => (BinaryOp::Sub, Int::ssub_overflows),
        USubWithOverflow => (BinaryOp::Sub, Int::usub_overflows),
        SMulWithOverflow => (BinaryOp::Mul, Int::smul_overflows),
        UMulWithOverflow => (BinaryOp::Mul, Int::umul_overflows),
        _ => return None,
    })
}

fn fold(intrinsic: Intrinsic, first: &Int, second: Option<&Int>) -> Option<Int> {
    let count = |count: u32| Int::new(first.bits(), count.into());
    Some(match intrinsic {
        Abs => first.abs(),
        Ctpop => count(first.count_ones()),
        Ctlz => count(first.leading_zeros()),
        Cttz => count(first.trailing_zeros()),
        BitReverse => first.reverse_bits(),
        Bswap => first.swap_bytes(),
        SMin => first.smin(second?),
        SMax => first.smax(second?),
        UMin => first.umin(second?),
        UMax => first.umax(second?),
        UAddSat => first.uadd_sat(second?),
        SAddSat => first.sadd_sat(second?),
        USubSat => first.usub_sat(second?),
        SSubSat => first.ssub_sat(second?),
        _ => return None,
    })
}

impl Terms {
    pub(super) fn simpler_intrinsic(&mut self, intrinsic: Intrinsic, term: Term) -> Option<Number> {
        let [first, second, third] = term.operands;
        if let Some(int) = self.as_int(first)
            && let Some(folded) = fold(intrinsic, int, self.as_int(second))
        {
            return Some(self.int(folded));
        }
        let is_repeated = self.kind(first) == Kind::Intrinsic(intrinsic);
        match intrinsic {
            SMin => self.picked(Predicate::Sle, first, second),
            SMax => self.picked(Predicate::Sge, first, second),
            UMin => self.picked(Predicate::Ule, first, second),
            UMax => self.picked(Predicate::Uge, first, second),
            UAddSat | SAddSat | USubSat | SSubSat if self.is_zero(second) => Some(first),
            Fshl if self.is_zero(third) => Some(first),
            Fshr if self.is_zero(third) => Some(second),
            BitReverse | Bswap if is_repeated => Some(self.term(first).operands[0]),
            _ => None,
        }
    }

    /// The operand that always satisfies `predicate` against the other.
    fn picked(&mut self, predicate: Predicate, first: Number, second: Number) -> Option<Number> {
        [(first, second), (second, first)].into_iter().find_map(|(picked, other)| {
            (self.decided(predicate, picked, other) == Some(true)).then_some(picked)
        })
    }

    /// A field of the result of `llvm.*.with.overflow`.
    pub(super) fn field_of_checked(
        &mut self,
        intrinsic: Intrinsic,
        left: Number,
        right: Number,
        field: u32,
    ) -> Option<Number> {
        let (op, overflows) = checked(intrinsic)?;
        if field == 0 {
            return Some(self.binary(op, left, right));
        }
        let cannot = self.is_zero(right) || op == BinaryOp::Sub && left == right;
        let outcome = !cannot && overflows(self.as_int(left)?, self.as_int(right)?);
        Some(self.bool(outcome))
    }
}
