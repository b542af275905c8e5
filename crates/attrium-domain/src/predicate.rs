//! The conditions of `icmp`.

use std::fmt;

use crate::Int;

#[derive(Clone, Copy, Debug, PartialEq, std::cmp::Eq, Hash, PartialOrd, Ord)]
pub enum Predicate {
    Eq,
    Ne,
    Ugt,
    Uge,
    Ult,
    Ule,
    Sgt,
    Sge,
    Slt,
    Sle,
}

use Predicate::{Eq, Ne, Sge, Sgt, Sle, Slt, Uge, Ugt, Ule, Ult};

impl Predicate {
    pub const ALL: [Self; 10] = [Eq, Ne, Ugt, Uge, Ult, Ule, Sgt, Sge, Slt, Sle];

    pub fn keyword(self) -> &'static str {
        ["eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle"][self as usize]
    }

    pub fn from_keyword(keyword: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|predicate| predicate.keyword() == keyword)
    }

    /// The same test with the operands exchanged.
    #[must_use]
    pub fn swapped(self) -> Self {
        [Eq, Ne, Ult, Ule, Ugt, Uge, Slt, Sle, Sgt, Sge][self as usize]
    }

    /// The test that holds exactly when this one does not.
    #[must_use]
    pub fn inverse(self) -> Self {
        [Ne, Eq, Ule, Ult, Uge, Ugt, Sle, Slt, Sge, Sgt][self as usize]
    }

    /// The signed form of an unsigned test, and the reverse.
    #[must_use]
    pub fn with_other_signedness(self) -> Self {
        [Eq, Ne, Sgt, Sge, Slt, Sle, Ugt, Uge, Ult, Ule][self as usize]
    }

    pub fn is_equality(self) -> bool {
        matches!(self, Eq | Ne)
    }

    pub fn is_signed(self) -> bool {
        matches!(self, Sgt | Sge | Slt | Sle)
    }

    pub fn holds_when_equal(self) -> bool {
        matches!(self, Eq | Uge | Ule | Sge | Sle)
    }

    /// Whether `other` holds of every pair of operands that `self` holds of.
    pub fn implies(self, other: Self) -> bool {
        self == other
            || self == Eq && other.holds_when_equal()
            || matches!(
                (self, other),
                (Ugt, Uge | Ne) | (Ult, Ule | Ne) | (Sgt, Sge | Ne) | (Slt, Sle | Ne)
            )
    }

    pub fn holds(self, left: &Int, right: &Int) -> bool {
        let order =
            if self.is_signed() { left.signed_cmp(right) } else { left.unsigned_cmp(right) };
        match self {
            Eq => order.is_eq(),
            Ne => order.is_ne(),
            Ugt | Sgt => order.is_gt(),
            Uge | Sge => order.is_ge(),
            Ult | Slt => order.is_lt(),
            Ule | Sle => order.is_le(),
        }
    }
}

impl fmt::Display for Predicate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.keyword())
    }
}
