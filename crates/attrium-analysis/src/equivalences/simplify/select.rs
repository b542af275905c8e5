//! `select`.

use attrium_domain::Predicate;
use attrium_ir::BinaryOp;

use crate::equivalences::terms::{Kind, Number, Term, Terms, Ty};

impl Terms {
    pub(super) fn simpler_select(
        &mut self,
        ty: Ty,
        condition: Number,
        if_true: Number,
        if_false: Number,
    ) -> Option<Number> {
        if let Some(condition) = self.as_lane(condition) {
            return Some(if condition.is_zero() { if_false } else { if_true });
        }
        if if_true == if_false || self.is_poison(if_false) {
            return Some(if_true);
        }
        if self.is_zero(condition) || self.is_poison(if_true) {
            return Some(if_false);
        }
        let select = |terms: &mut Self, operands: [Number; 3]| {
            Some(terms.simplified(Term::new(Kind::Select, ty, &operands)))
        };
        if let Some(opposite) = self.as_not(condition) {
            return select(self, [opposite, if_false, if_true]);
        }
        // An arm that asks the same question again has the same answer.
        let arm = |arm, taken: usize| match self.term(arm) {
            Term { kind: Kind::Select, operands, .. } if operands[0] == condition => {
                operands[taken]
            }
            _ => arm,
        };
        let arms = (arm(if_true, 1), arm(if_false, 2));
        if arms != (if_true, if_false) {
            return select(self, [condition, arms.0, arms.1]);
        }
        if ty == Ty::BOOL
            && let Some(simpler) = self.logical(condition, if_true, if_false)
        {
            return Some(simpler);
        }
        let comparison @ Term { kind: Kind::ICmp(predicate), .. } = self.term(condition) else {
            return None;
        };
        // Equal pointers may differ in provenance, so only integers can stand in for each other.
        let [left, right, _] = comparison.operands;
        if predicate.is_equality()
            && matches!(ty, Ty::Int(_))
            && [(left, right), (right, left)].contains(&(if_true, if_false))
        {
            return Some(if predicate == Predicate::Eq { if_false } else { if_true });
        }
        // One of a comparison and its inverse is preferred, so that swapped arms make no difference.
        if ty == Ty::BOOL
            || !matches!(
                predicate,
                Predicate::Ne | Predicate::Uge | Predicate::Ule | Predicate::Sge | Predicate::Sle
            )
        {
            return None;
        }
        let inverse = self.simplified(Term { kind: Kind::ICmp(predicate.inverse()), ..comparison });
        select(self, [inverse, if_false, if_true])
    }

    /// A `select` that spells `and` or `or` stays one, since it hides poison in the arm not taken.
    fn logical(&mut self, condition: Number, if_true: Number, if_false: Number) -> Option<Number> {
        let constant = |arm, when_condition: bool| match self.as_int(arm) {
            Some(int) => Some(int.is_one()),
            None => (arm == condition).then_some(when_condition),
        };
        match (constant(if_true, true), constant(if_false, false)) {
            (Some(if_true), Some(if_false)) => Some(self.by_boolean(condition, if_true, if_false)),
            (None, Some(false)) => self.joined_conditions(true, condition, if_true),
            (Some(true), None) => self.joined_conditions(false, condition, if_false),
            _ => None,
        }
    }

    /// The two conditions that both have the outcome `holds` wherever `condition` has it.
    pub fn conjuncts(&self, condition: Number, holds: bool) -> Option<(Number, Number)> {
        let Term { kind, operands: [first, second, third], .. } = self.term(condition);
        let is = |number, value: bool| self.as_int(number).is_some_and(|int| int.is_one() == value);
        match (kind, holds) {
            (Kind::Binary(BinaryOp::And), true) | (Kind::Binary(BinaryOp::Or), false) => {
                Some((first, second))
            }
            (Kind::Select, true) if is(third, false) => Some((first, second)),
            (Kind::Select, false) if is(second, true) => Some((first, third)),
            _ => None,
        }
    }
}
