//! A value as a mathematical integer. Signed and unsigned are two readings, with a variable each unless the sign is
//! known.

use attrium_domain::{Linear, Predicate, WrappedRange};
use attrium_ir::{Const, Type};

use super::problem::{Node, Problem, limits, number};
use crate::ids::Value;
use crate::ranges::lemmas::Relation;
use crate::ranges::solution::sketch_of;

/// Beyond these, a value is a variable with no definition.
const MAX_NODES: usize = 24;
const MAX_DEPTH: u32 = 6;
/// No sum of offsets comes near this, so it stands for the end of an address space of any width.
const FAR_ADDRESS: i128 = 1 << 96;

impl Problem<'_> {
    /// `value` must be known to be no poison.
    pub fn form(&mut self, written: Value, signed: bool) -> Option<Linear> {
        let body = self.prover.body;
        let value = self.prover.ranges.canonical(body, written);
        let bits = match *body.type_of(value) {
            Type::Int(bits @ ..=64) => Some(bits),
            Type::Ptr(0) if !signed => None,
            _ => return None,
        };
        match body.as_const(value) {
            Some(Const::Int(int)) => return number(int, signed).map(Linear::constant),
            Some(Const::Null) => return Some(Linear::constant(0)),
            Some(Const::Address { .. }) | None => {}
            Some(_) => return None,
        }
        let node = self.node(value);
        if let Some(form) =
            node.and_then(|node| self.nodes[node].forms[usize::from(signed)].clone())
        {
            return Some(form);
        }
        let range = Some(self.range(written)?.intersect(&self.range(value)?))
            .filter(|it| !it.is_empty())?;
        let [least, greatest] = bounds(&range, bits.is_none(), signed)?;
        let form = self.system.variable(least, greatest)?;
        self.step_over_hole(&form, &range, signed);
        let node = node.unwrap_or_else(|| {
            self.nodes.push(Node { value, forms: [None, None], parts: Default::default() });
            self.nodes.len() - 1
        });
        self.sketch |= sketch_of(body, value);
        self.nodes[node].forms[usize::from(signed)] = Some(form.clone());
        let has_one_variable =
            bits.is_some_and(|bits| self.join_readings(node, &range, bits, signed));
        if let Value::Inst(inst) = value
            && self.depth < MAX_DEPTH
            && self.nodes.len() < MAX_NODES
        {
            self.depth += 1;
            match self.natural_reading(inst, signed, has_one_variable) {
                natural if natural == signed || has_one_variable => {
                    _ = self.define(node, inst, natural)
                }
                natural => _ = self.form(value, natural),
            }
            self.depth -= 1;
        }
        Some(form)
    }

    /// A range that wraps in this reading is all values but a hole, which its bounds cannot show.
    fn step_over_hole(&mut self, form: &Linear, range: &WrappedRange, signed: bool) {
        if let Some((above, below)) =
            number(range.first(), signed).zip(number(range.last(), signed))
            && above > below + 1
        {
            let under = |limit| Linear::constant(limit).minus(form);
            self.rule(form.offset(-below - 1), form.offset(-above), Some(true));
            self.rule(under(above - 1), under(below), Some(false));
        }
    }

    /// Ties the new reading of a node to its other one. True if the sign is known, so that one variable does for both.
    fn join_readings(
        &mut self,
        node: usize,
        range: &WrappedRange,
        bits: u32,
        signed: bool,
    ) -> bool {
        match self.nodes[node].forms.clone() {
            [Some(unsigned), Some(signed)] => {
                self.at_least(&unsigned, &signed);
                self.rule(Some(signed.clone()), signed.minus(&unsigned), None);
                self.rule(limits(bits, true)[1].minus(&unsigned), signed.minus(&unsigned), None);
                false
            }
            _ if range.signed_min().is_negative() != range.signed_max().is_negative() => false,
            forms => {
                let gap = if range.signed_min().is_negative() { 1 << bits } else { 0 };
                let own = forms[usize::from(signed)].as_ref();
                self.nodes[node].forms[usize::from(!signed)] =
                    own.and_then(|it| it.offset(if signed { gap } else { -gap }));
                true
            }
        }
    }

    pub fn range(&self, value: Value) -> Option<WrappedRange> {
        let mut ranges =
            self.places.iter().map(|place| self.prover.ranges.lookup(place.state, value));
        let first = ranges.next()??.clone();
        ranges.try_fold(first, |all, range| Some(all.intersect(range?)))
    }

    /// Brings the bounds of every node up to date with the places.
    pub fn tighten(&mut self) {
        for Node { value, forms, .. } in self.nodes.clone() {
            let (range, is_pointer) = (
                self.range(value).filter(|it| !it.is_empty()),
                self.prover.body.type_of(value).is_pointer(),
            );
            for (signed, form) in [false, true].into_iter().zip(forms) {
                if let Some((form, bounds)) =
                    form.zip(range.as_ref().and_then(|it| bounds(it, is_pointer, signed)))
                {
                    self.at_least(&form, &Linear::constant(bounds[0]));
                    self.at_least(&Linear::constant(bounds[1]), &form);
                }
            }
        }
    }

    /// Both of its values must be known to be no poison.
    pub fn assume(&mut self, Relation { subject, predicate, other }: Relation) {
        let readings: &[bool] =
            if predicate.is_equality() { &[false, true] } else { &[predicate.is_signed()] };
        for &signed in readings {
            let forms = self.form(subject, signed).zip(self.form(other, signed));
            let Some((above, below)) = forms.and_then(|(a, b)| a.minus(&b).zip(b.minus(&a))) else {
                continue;
            };
            let rows = match predicate {
                Predicate::Eq => [Some(above), Some(below)],
                Predicate::Ne => {
                    self.rule(Some(above.clone()), above.offset(-1), Some(true));
                    self.rule(Some(below.clone()), below.offset(-1), Some(false));
                    continue;
                }
                Predicate::Uge | Predicate::Sge => [Some(above), None],
                Predicate::Ugt | Predicate::Sgt => [above.offset(-1), None],
                Predicate::Ule | Predicate::Sle => [Some(below), None],
                Predicate::Ult | Predicate::Slt => [below.offset(-1), None],
            };
            rows.into_iter().flatten().for_each(|row| self.system.assume(row));
        }
    }
}

/// `range` is not empty. That of a pointer says whether it is null.
fn bounds(range: &WrappedRange, is_pointer: bool, signed: bool) -> Option<[i128; 2]> {
    let (least, greatest) = if signed {
        (range.signed_min(), range.signed_max())
    } else {
        (range.unsigned_min(), range.unsigned_max())
    };
    Some([
        number(&least, signed)?,
        number(&greatest, signed)? * if is_pointer { FAR_ADDRESS } else { 1 },
    ])
}
