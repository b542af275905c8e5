//! Compares the claims about a body's values with what they are in a run.

use attrium_ir::{InstFlags, InstId, Value};

use super::frame::Frame;
use super::integer::compare;
use super::judge::can_replace;
use super::memory::width;
use super::value::{Datum, Scalar, State};
use super::{Machine, Stop};
use crate::claims::{Claim, Fact, FunctionClaims, Operand, ValueClaim};

impl<'a> Machine<'a> {
    pub(super) fn operand(&mut self, frame: &Frame<'a>, operand: &Operand) -> Result<Datum, Stop> {
        Ok(match *operand {
            Operand::Value(value) => self.datum(frame, value)?,
            Operand::NewPhi(index) => frame.locals[frame.body.local_count() + index].clone(),
            Operand::Bits(bits) => Scalar::new(bits).into(),
            Operand::Address(symbol, offset) => self.address_of(symbol, offset).into(),
            Operand::Poison => Scalar::POISON.into(),
        })
    }

    pub(super) fn check(
        &mut self,
        frame: &Frame<'a>,
        at: InstId,
        select: impl Fn(&'a FunctionClaims) -> Option<&'a Vec<ValueClaim>>,
    ) -> Result<(), Stop> {
        for claim @ (value, fact) in frame.claims.and_then(select).into_iter().flatten() {
            if *fact == Fact::Unreached || !self.holds(frame, *value, fact)? {
                let actual = frame
                    .body
                    .local_index(*value)
                    .and_then(|index| frame.locals[index].as_scalar());
                let actual = actual.filter(|scalar| scalar.is_defined()).map(|scalar| scalar.bits);
                self.refute(frame.function, Claim::Value { at, claim: claim.clone(), actual });
            }
        }
        Ok(())
    }

    fn holds(&mut self, frame: &Frame<'a>, value: Value, fact: &Fact) -> Result<bool, Stop> {
        let (actual, ty) = (self.datum(frame, value)?, frame.body.type_of(value));
        Ok(match (fact, actual.as_scalar()) {
            (Fact::Defined, _) => actual.state() == State::Defined,
            (_, Some(scalar)) if scalar.state == State::Poison => true,
            (Fact::Aligned(bytes), Some(pointer)) => self.is_aligned(pointer, *bytes),
            (Fact::DereferenceableOrNull(size), Some(pointer)) => {
                pointer == Scalar { provenance: pointer.provenance, ..Scalar::new(0) }
                    || self.place(pointer, (*size).into()).is_ok()
            }
            (Fact::Within(range), Some(scalar)) => range.admits(scalar),
            (Fact::Dereferenceable(size), Some(pointer)) => {
                self.place(pointer, (*size).into()).is_ok()
            }
            (Fact::Compares(predicate, other, outcome), Some(left)) => match self
                .operand(frame, other)?
            {
                Datum::Scalar(right) if left.state.max(right.state) <= State::Unsettled => {
                    let holds =
                        compare(*predicate, InstFlags::empty(), left.bits, right.bits, width(ty)?);
                    holds == Some((*outcome).into())
                }
                _ => true,
            },
            (Fact::Equals(other) | Fact::EqualsUnlessPoison(other), _) => {
                let other = self.operand(frame, other)?;
                matches!(fact, Fact::EqualsUnlessPoison(_)) && other.state() == State::Poison
                    || is_equal(&actual, &other, !ty.is_pointer())
            }
            _ => true,
        })
    }
}

fn is_equal(value: &Datum, other: &Datum, is_integer: bool) -> bool {
    match (value, other) {
        (Datum::Aggregate(values), Datum::Aggregate(others)) => {
            values.iter().zip(&**others).all(|(value, other)| is_equal(value, other, is_integer))
        }
        (Datum::Aggregate(values), _) => {
            values.iter().all(|value| is_equal(value, other, is_integer))
        }
        (Datum::Scalar(value), _) => {
            other.as_scalar().is_some_and(|other| can_replace(*value, other, is_integer))
        }
    }
}
