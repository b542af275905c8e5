//! Comparisons, and conditions joined by `and` or `or`.

use attrium_domain::{Int, Predicate, WrappedRange};
use attrium_ir::{BinaryOp, CastOp};

use crate::equivalences::terms::{Kind, Number, Term, Terms, Ty};

// The outcomes of comparing two floats. A predicate is the set for which it holds.
const EQUAL: u8 = 0b0001;
const GREATER: u8 = 0b0010;
const LESS: u8 = 0b0100;
const UNORDERED: u8 = 0b1000;
pub const FCMP_ANY: u8 = EQUAL | GREATER | LESS | UNORDERED;

pub fn swapped_fcmp(outcomes: u8) -> u8 {
    outcomes & (EQUAL | UNORDERED) | (outcomes & GREATER) << 1 | (outcomes & LESS) >> 1
}

impl Terms {
    /// The values that an integer term can take anywhere.
    pub fn range(&self, number: Number) -> Option<WrappedRange> {
        let Term { kind, ty: Ty::Int(bits), operands: [first, second, _] } = self.term(number)
        else {
            return None;
        };
        if let Some(int) = self.as_int(number) {
            return Some(WrappedRange::constant(int.clone()));
        }
        let by_bits = |number, bits| {
            let known = self.known(number, bits);
            WrappedRange::inclusive(known.ones.clone(), known.max())
        };
        Some(match (kind, self.ty(first), self.as_int(second)) {
            (Kind::Cast(CastOp::ZExt), Ty::Int(from), _) => by_bits(first, from).zext(bits),
            (Kind::Cast(CastOp::SExt), Ty::Int(from), _) => by_bits(first, from).sext(bits),
            (Kind::Binary(BinaryOp::URem), _, Some(divisor)) => {
                WrappedRange::half_open(Int::zero(bits), divisor.clone())
            }
            _ => by_bits(number, bits),
        })
    }

    pub(super) fn simpler_icmp(
        &mut self,
        predicate: Predicate,
        left: Number,
        right: Number,
    ) -> Option<Number> {
        if let Some(outcome) = self.decided(predicate, left, right) {
            return Some(self.bool(outcome));
        }
        // `decided` has dealt with the bounds that cannot move.
        let strict = match (predicate, self.as_int(right)) {
            (Predicate::Ule, Some(bound)) => Some((Predicate::Ult, bound.successor())),
            (Predicate::Sle, Some(bound)) => Some((Predicate::Slt, bound.successor())),
            (Predicate::Uge, Some(bound)) => Some((Predicate::Ugt, bound.predecessor())),
            (Predicate::Sge, Some(bound)) => Some((Predicate::Sgt, bound.predecessor())),
            _ => None,
        };
        if let Some((strict, bound)) = strict {
            let bound = self.int(bound);
            return Some(self.simplified(Term::new(Kind::ICmp(strict), Ty::BOOL, &[left, bound])));
        }
        // A test of a boolean, or of a widened one, is the boolean or its complement.
        let constant = self.as_int(right)?;
        let (boolean, if_true) = match self.term(left) {
            Term { ty: Ty::BOOL, .. } => (left, Int::from_bool(true)),
            Term { kind: Kind::Cast(CastOp::ZExt), operands: [inner, ..], .. } => {
                (inner, Int::one(constant.bits()))
            }
            Term { kind: Kind::Cast(CastOp::SExt), operands: [inner, ..], .. } => {
                (inner, Int::all_ones(constant.bits()))
            }
            Term { kind: Kind::Select, operands: [condition, if_true, if_false], .. } => {
                let if_true = self.decided(predicate, if_true, right)?;
                let if_false = self.decided(predicate, if_false, right)?;
                return Some(self.by_boolean(condition, if_true, if_false));
            }
            _ => return None,
        };
        let if_true = predicate.holds(&if_true, constant);
        let if_false = predicate.holds(&Int::zero(constant.bits()), constant);
        (self.ty(boolean) == Ty::BOOL).then(|| self.by_boolean(boolean, if_true, if_false))
    }

    pub(super) fn by_boolean(&mut self, boolean: Number, if_true: bool, if_false: bool) -> Number {
        if if_true == if_false {
            return self.bool(if_true);
        }
        self.binary_int(BinaryOp::Xor, boolean, Int::from_bool(if_false))
    }

    pub(super) fn decided(
        &self,
        predicate: Predicate,
        left: Number,
        right: Number,
    ) -> Option<bool> {
        if left == right {
            return Some(predicate.holds_when_equal());
        }
        for (known, left, right) in [(predicate, left, right), (predicate.swapped(), right, left)] {
            if let Some(relation) = self.relation(left, right)
                && let Some(outcome) = implied(relation, known)
            {
                return Some(outcome);
            }
        }
        self.range(left)?.compare(predicate, &self.range(right)?)
    }

    /// What the form of `left` says about it and `right`, which is another number.
    fn relation(&self, left: Number, right: Number) -> Option<Predicate> {
        if let Ty::Ptr(_) = self.ty(left) {
            if self.is_zero(left) {
                return Some(Predicate::Ule).filter(|_| self.ty(left) == Ty::Ptr(0));
            }
            return (self.split_offset(left).0 == self.split_offset(right).0)
                .then_some(Predicate::Ne);
        }
        let addend_of = |number| match self.as_binary(number, BinaryOp::Add) {
            Some((addend, constant)) if self.as_int(constant).is_some() => (addend, constant),
            _ => (number, Number::NONE),
        };
        let ((left_addend, left_step), (right_addend, right_step)) =
            (addend_of(left), addend_of(right));
        if left_addend == right_addend && !self.is_zero(left_step) && !self.is_zero(right_step) {
            return Some(Predicate::Ne);
        }
        let Term { kind, operands: [first, second, _], .. } = self.term(left);
        match kind {
            Kind::Binary(BinaryOp::And) if first == right || second == right => {
                Some(Predicate::Ule)
            }
            Kind::Binary(BinaryOp::Or) if first == right || second == right => Some(Predicate::Uge),
            Kind::Binary(BinaryOp::URem) if second == right => Some(Predicate::Ult),
            Kind::Binary(BinaryOp::LShr | BinaryOp::UDiv | BinaryOp::URem) if first == right => {
                Some(Predicate::Ule)
            }
            _ => {
                let Ty::Int(bits) = self.ty(left) else { return None };
                (self.has_known_bits(left)
                    && self.has_known_bits(right)
                    && self.known(left, bits).differs_from(&self.known(right, bits)))
                .then_some(Predicate::Ne)
            }
        }
    }

    pub(super) fn simpler_fcmp(
        &mut self,
        holds: u8,
        left: Number,
        right: Number,
    ) -> Option<Number> {
        let possible = if left == right { EQUAL | UNORDERED } else { FCMP_ANY };
        (holds & possible == 0 || holds & possible == possible)
            .then(|| self.bool(holds & possible != 0))
    }

    /// The outcome of the condition `asked` wherever `given` has the outcome `holds`.
    fn implied_by(&self, given: Number, holds: bool, asked: Number) -> Option<bool> {
        let (given, asked) = (self.term(given), self.term(asked));
        let (Kind::ICmp(known), Kind::ICmp(predicate)) = (given.kind, asked.kind) else {
            return None;
        };
        let known = if holds { known } else { known.inverse() };
        if given.operands == asked.operands {
            return implied(known, predicate);
        }
        let constant =
            |term: Term| self.as_int(term.operands[1]).cloned().map(WrappedRange::constant);
        if given.operands[0] != asked.operands[0] {
            return None;
        }
        WrappedRange::allowed_by(known, &constant(given)?).compare(predicate, &constant(asked)?)
    }

    /// `first` and, or or, `second`, where the first settles the second whenever that matters.
    pub(super) fn joined_conditions(
        &mut self,
        is_and: bool,
        first: Number,
        second: Number,
    ) -> Option<Number> {
        let second = self.implied_by(first, is_and, second)?;
        Some(if second == is_and { first } else { self.bool(second) })
    }
}

/// The outcome of `asked` for two operands of which `known` holds.
pub fn implied(known: Predicate, asked: Predicate) -> Option<bool> {
    (known.implies(asked).then_some(true)).or(known.implies(asked.inverse()).then_some(false))
}
