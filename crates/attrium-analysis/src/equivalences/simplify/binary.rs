//! Arithmetic and bitwise operations.

use attrium_domain::Int;
use attrium_ir::BinaryOp::{self, *};

use super::compare::FCMP_ANY;
use crate::equivalences::terms::{Kind, Number, Term, Terms, Ty};

pub fn is_commutative(op: BinaryOp) -> bool {
    matches!(op, Add | Mul | And | Or | Xor | FAdd | FMul)
}

impl Terms {
    pub(super) fn simpler_binary(
        &mut self,
        op: BinaryOp,
        ty: Ty,
        left: Number,
        right: Number,
    ) -> Option<Number> {
        // Signed zeros and NaNs leave floating point without identities.
        if matches!(op, FAdd | FSub | FMul | FDiv | FRem) {
            return None;
        }
        if let Some(identity) = self.identity(op, ty, left, right) {
            return Some(identity);
        }
        let Ty::Int(bits) = ty else { return None };
        let by_operands = match self.as_int(right).cloned() {
            Some(constant) => self.with_constant(op, left, constant),
            None => self
                .cancelled(op, left, right)
                .or_else(|| is_commutative(op).then(|| self.cancelled(op, right, left))?),
        };
        by_operands.or_else(|| self.by_known_bits(op, bits, left, right))
    }

    /// The rules that hold in each lane of a vector too. Division by zero is undefined, so a
    /// divisor is taken not to be zero.
    fn identity(&mut self, op: BinaryOp, ty: Ty, left: Number, right: Number) -> Option<Number> {
        let lane = self.as_lane(right);
        let (is_one, is_all_ones) =
            (lane.is_some_and(Int::is_one), lane.is_some_and(Int::is_all_ones));
        let is_zero = self.is_zero(right);
        match op {
            Add | Sub | Or | Xor | Shl | LShr | AShr if is_zero => Some(left),
            Mul | And if is_zero => Some(right),
            Mul | UDiv | SDiv if is_one => Some(left),
            And if is_all_ones => Some(left),
            Or if is_all_ones => Some(right),
            URem | SRem if is_one => Some(self.zero(ty)),
            SRem if is_all_ones => Some(self.zero(ty)),
            And | Or if left == right => Some(left),
            Sub | Xor | URem | SRem if left == right => Some(self.zero(ty)),
            UDiv | SDiv | URem | SRem | Shl | LShr | AShr if self.is_zero(left) => Some(left),
            AShr if self.as_lane(left).is_some_and(Int::is_all_ones) => Some(left),
            _ => None,
        }
    }

    fn with_constant(&mut self, op: BinaryOp, left: Number, constant: Int) -> Option<Number> {
        let bits = constant.bits();
        if matches!(op, Shl | LShr | AShr) && constant.to_shift_amount().is_none() {
            return Some(self.poison(Ty::Int(bits)));
        }
        if let Some(left) = self.as_int(left) {
            return op.fold(left, &constant).map(|int| self.int(int));
        }
        if is_commutative(op)
            && let Some((inner, first)) = self.as_binary_int(left, op)
        {
            return Some(self.binary_int(op, inner, op.fold(&first, &constant)?));
        }
        let log2 = || Int::new(bits, constant.trailing_zeros().into());
        match op {
            Sub => Some(self.binary_int(Add, left, constant.neg())),
            Add if bits == 1 => Some(self.binary_int(Xor, left, constant)),
            Add => {
                let (minuend, subtrahend) = self.as_binary(left, Sub)?;
                let minuend = self.int(self.as_int(minuend)?.add(&constant));
                Some(self.binary(Sub, minuend, subtrahend))
            }
            Mul if constant.is_power_of_two() => Some(self.binary_int(Shl, left, log2())),
            UDiv if constant.is_power_of_two() => Some(self.binary_int(LShr, left, log2())),
            URem if constant.is_power_of_two() => {
                Some(self.binary_int(And, left, constant.predecessor()))
            }
            URem | SRem => (self.as_binary_int(left, op)?.1 == constant).then_some(left),
            // Shifting there and back clears the bits that fell off.
            Shl | LShr => {
                let (inner, amount) =
                    self.as_binary_int(left, if op == Shl { LShr } else { Shl })?;
                let mask = op.fold(&Int::all_ones(bits), &constant)?;
                (amount == constant).then(|| self.binary_int(And, inner, mask))
            }
            Xor if bits == 1 => {
                let term = self.term(left);
                let kind = match term.kind {
                    Kind::ICmp(predicate) => Kind::ICmp(predicate.inverse()),
                    Kind::FCmp(outcomes) => Kind::FCmp(outcomes ^ FCMP_ANY),
                    _ => return None,
                };
                Some(self.simplified(Term { kind, ..term }))
            }
            And => self.masked(left, &constant),
            _ => None,
        }
    }

    /// Drops the operand of an `or` that `mask` clears.
    fn masked(&mut self, value: Number, mask: &Int) -> Option<Number> {
        let (left, right) = self.as_binary(value, Or)?;
        let (_, rest) = [(left, right), (right, left)]
            .into_iter()
            .find(|&(cleared, _)| self.known(cleared, mask.bits()).max().and(mask).is_zero())?;
        Some(self.binary_int(And, rest, mask.clone()))
    }

    /// The rules in which `right` undoes or repeats a part of `left`.
    fn cancelled(&mut self, op: BinaryOp, left: Number, right: Number) -> Option<Number> {
        let Ty::Int(bits) = self.ty(left) else { return None };
        if matches!(op, Add | And | Or | Xor) && self.as_not(left) == Some(right) {
            return Some(self.int(if op == And { Int::zero(bits) } else { Int::all_ones(bits) }));
        }
        match op {
            Add if left == right => Some(self.binary_int(Mul, left, Int::new(bits, 2))),
            Add => {
                if let Some((minuend, subtrahend)) = self.as_binary(left, Sub) {
                    if subtrahend == right {
                        return Some(minuend);
                    }
                    if self.is_zero(minuend) {
                        return Some(self.binary(Sub, right, subtrahend));
                    }
                }
                None
            }
            Sub => self.difference(left, right),
            Xor => self.partner(left, Xor, right),
            And | Or => {
                let dual = if op == And { Or } else { And };
                (self.partner(left, op, right).map(|_| left))
                    .or_else(|| self.partner(left, dual, right).map(|_| right))
                    .or_else(|| self.joined_conditions(op == And, left, right))
            }
            UDiv | SDiv if left == right => Some(self.int(Int::one(bits))),
            URem | SRem => (self.as_binary(left, op)?.1 == right).then_some(left),
            _ => None,
        }
    }

    fn difference(&mut self, left: Number, right: Number) -> Option<Number> {
        if let Some(rest) = self.partner(left, Add, right) {
            return Some(rest);
        }
        if let Some(rest) = self.partner(right, Add, left) {
            let zero = self.zero(self.ty(left));
            return Some(self.binary(Sub, zero, rest));
        }
        if let Some((minuend, subtrahend)) = self.as_binary(right, Sub)
            && minuend == left
        {
            return Some(subtrahend);
        }
        if let Some((first, second)) = self.as_binary(left, Add) {
            for (shared, rest) in [(first, second), (second, first)] {
                if let Some(other) = self.partner(right, Add, shared) {
                    return Some(self.binary(Sub, rest, other));
                }
            }
        }
        None
    }

    fn by_known_bits(&mut self, op: BinaryOp, bits: u32, a: Number, b: Number) -> Option<Number> {
        let within = |inner, outer| self.known(inner, bits).is_within(&self.known(outer, bits));
        match op {
            And if within(a, b) => Some(a),
            And if within(b, a) => Some(b),
            Or if within(a, b) => Some(b),
            Or if within(b, a) => Some(a),
            URem if self.known(a, bits).max().ult(&self.known(b, bits).ones) => Some(a),
            _ => None,
        }
    }
}
