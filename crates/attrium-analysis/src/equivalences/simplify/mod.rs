//! Constant folding, algebraic identities and canonical forms.
//!
//! Every rule here is about terms, so it holds without flags and wherever the term is computed.

mod address;
mod aggregate;
mod binary;
mod cast;
mod compare;
mod intrinsic;
mod select;
#[cfg(test)]
mod tests;

use attrium_domain::Int;
use attrium_ir::{BinaryOp, CastOp};

use super::terms::{Kind, Number, Term, Terms, Ty};

pub(super) use binary::is_commutative;
pub(super) use compare::{FCMP_ANY, implied, swapped_fcmp};

/// Rules build on other rules no deeper than this.
const MAX_NESTING: u32 = 6;

impl Terms {
    /// The number of the simplest form of `term`. It must not be a load, a call or an address.
    pub fn simplified(&mut self, term: Term) -> Number {
        let term = self.ordered(term);
        if self.nesting < MAX_NESTING {
            self.nesting += 1;
            let simpler = self.simpler(term);
            self.nesting -= 1;
            if let Some(number) = simpler {
                return number;
            }
        }
        let number = self.intern(term);
        if let Ty::Int(bits) = term.ty
            && self.has_known_bits(number)
            && let Some(value) = self.known(number, bits).value()
        {
            return self.int(value.clone());
        }
        number
    }

    /// Puts the operands of commutative operations and comparisons in one order.
    pub fn ordered(&self, term: Term) -> Term {
        let [left, right, third] = term.operands;
        let swapped = match term.kind {
            Kind::Binary(op) if is_commutative(op) => term.kind,
            Kind::Intrinsic(intrinsic) if intrinsic::is_commutative(intrinsic) => term.kind,
            Kind::ICmp(predicate) => Kind::ICmp(predicate.swapped()),
            Kind::FCmp(outcomes) => Kind::FCmp(swapped_fcmp(outcomes)),
            _ => return term,
        };
        if self.rank(left) > self.rank(right) {
            return Term { kind: swapped, operands: [right, left, third], ..term };
        }
        term
    }

    fn simpler(&mut self, term: Term) -> Option<Number> {
        let Term { kind, ty, operands: [first, second, third] } = term;
        let spreads_poison =
            matches!(kind, Kind::Binary(_) | Kind::Cast(_) | Kind::ICmp(_) | Kind::FCmp(_));
        if spreads_poison && (self.is_poison(first) || self.is_poison(second)) {
            return Some(self.poison(ty));
        }
        match kind {
            Kind::Binary(op) => self.simpler_binary(op, ty, first, second),
            Kind::Cast(op) => self.simpler_cast(op, ty, first),
            Kind::ICmp(predicate) if ty == Ty::BOOL => self.simpler_icmp(predicate, first, second),
            Kind::FCmp(outcomes) if ty == Ty::BOOL => self.simpler_fcmp(outcomes, first, second),
            Kind::Select => self.simpler_select(ty, first, second, third),
            Kind::FNeg => (self.kind(first) == Kind::FNeg).then(|| self.term(first).operands[0]),
            Kind::ExtractValue(field) => self.simpler_extract_value(ty, first, field),
            Kind::InsertValue(field) => self.simpler_insert_value(first, second, field),
            Kind::ExtractElement => self.simpler_extract_element(ty, first, second),
            Kind::Intrinsic(intrinsic) => self.simpler_intrinsic(intrinsic, term),
            _ => None,
        }
    }

    pub fn binary(&mut self, op: BinaryOp, left: Number, right: Number) -> Number {
        self.simplified(Term::new(Kind::Binary(op), self.ty(left), &[left, right]))
    }

    pub fn binary_int(&mut self, op: BinaryOp, left: Number, right: Int) -> Number {
        let right = self.int(right);
        self.binary(op, left, right)
    }

    pub fn cast(&mut self, op: CastOp, source: Number, ty: Ty) -> Number {
        self.simplified(Term::new(Kind::Cast(op), ty, &[source]))
    }

    /// An integer at another width, by truncation or by `extension`.
    pub fn resized(&mut self, source: Number, extension: CastOp, bits: u32) -> Number {
        match self.ty(source) {
            Ty::Int(from) if from == bits => source,
            Ty::Int(from) if from > bits => self.cast(CastOp::Trunc, source, Ty::Int(bits)),
            _ => self.cast(extension, source, Ty::Int(bits)),
        }
    }

    /// The value whose complement `number` is.
    pub fn as_not(&self, number: Number) -> Option<Number> {
        let (inner, mask) = self.as_binary(number, BinaryOp::Xor)?;
        self.as_lane(mask)?.is_all_ones().then_some(inner)
    }

    /// The other operand, if `number` applies the commutative `op` to `operand`.
    fn partner(&self, number: Number, op: BinaryOp, operand: Number) -> Option<Number> {
        let (left, right) = self.as_binary(number, op)?;
        (left == operand).then_some(right).or((right == operand).then_some(left))
    }
}
