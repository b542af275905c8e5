//! What the flags and attributes of an instruction's own operands promise.
//!
//! A broken promise makes that operand poison, and with it the comparison. These rules look at
//! instructions and never at numbers, since another member of the class may promise less.

use attrium_domain::{Predicate, WrappedRange};
use attrium_ir::{
    BinaryOp, Const, FunctionFlags, InstFlags, Op, SymbolId, Type, Value, ValueFlags,
};

use super::calls::Role;
use super::simplify::implied;
use super::solver::Solver;
use super::terms::Kind;

/// How many copies and addresses are followed back to a promise.
const MAX_STEPS: usize = 8;

impl Solver<'_> {
    /// Neither `undef` nor poison.
    pub fn is_well_defined(&self, value: Value) -> bool {
        let is_promised = |flags: ValueFlags| flags.contains(ValueFlags::NOUNDEF);
        match self.body.as_const(value) {
            Some(Const::Address { offset, inbounds, .. }) => *offset == 0 || !inbounds,
            Some(Const::Int(_) | Const::Float(_) | Const::Null | Const::Zero) => true,
            Some(_) => false,
            None => {
                matches!(self.body.definition(value), Some((Op::Freeze | Op::Alloca { .. }, _)))
                    || self.body.written_attrs(value).is_some_and(|attrs| is_promised(attrs.flags))
            }
        }
    }

    pub fn promised_outcome(&mut self, predicate: Predicate, a: Value, b: Value) -> Option<bool> {
        let (a, b) = (self.copied(a), self.copied(b));
        if self.body.type_of(a).is_pointer() {
            return implied(self.pointer_relation(a, b)?, predicate);
        }
        [(predicate, a, b), (predicate.swapped(), b, a)].into_iter().find_map(|(asked, a, b)| {
            if let Some(relation) = self.step_relation(a, b, asked.is_signed()) {
                return implied(relation, asked);
            }
            let range = self.body.written_attrs(a)?.range.as_deref()?;
            let other = self.number_of(b)?;
            let other = self.terms.range(other).filter(|other| other.bits() == range.bits())?;
            WrappedRange::compare(range, asked, &other)
        })
    }

    fn copied(&self, mut value: Value) -> Value {
        for _ in 0..MAX_STEPS {
            let Some((Op::Copy, &[source])) = self.body.definition(value) else { break };
            value = source;
        }
        value
    }

    /// How `sum` compares with `start`, when it adds a constant to it without wrapping.
    fn step_relation(&mut self, sum: Value, start: Value, signed: bool) -> Option<Predicate> {
        let Value::Inst(inst) = sum else { return None };
        let (Op::Binary(BinaryOp::Add), &[addend, step]) = self.body.definition(sum)? else {
            return None;
        };
        let step = self.body.as_int(step).filter(|step| !step.is_zero())?;
        let flags = self.body.insts[inst].flags;
        let relation = match signed {
            true if !flags.contains(InstFlags::NSW) => return None,
            true if step.is_negative() => Predicate::Slt,
            true => Predicate::Sgt,
            false if flags.contains(InstFlags::NUW) => Predicate::Ugt,
            false => return None,
        };
        (self.number_of(addend)? == self.number_of(start)?).then_some(relation)
    }

    fn pointer_relation(&mut self, a: Value, b: Value) -> Option<Predicate> {
        let (first, second) = (self.number_of(a)?, self.number_of(b)?);
        for (value, number, other, relation) in
            [(a, first, second, Predicate::Ugt), (b, second, first, Predicate::Ult)]
        {
            let is_object = match self.terms.kind(number) {
                Kind::Opaque(leaf) => self.is_non_null(leaf),
                Kind::Symbol(symbol) => self.has_address(symbol, self.body.type_of(value)),
                _ => false,
            };
            if self.terms.is_zero(other) && (is_object || self.is_non_null(value)) {
                return Some(if self.body.type_of(a) == &Type::Ptr(0) {
                    relation
                } else {
                    Predicate::Ne
                });
            }
        }
        self.aliasing.have_distinct_addresses(first, second, &self.terms).then_some(Predicate::Ne)
    }

    fn null_is_invalid(&self, ty: &Type) -> bool {
        *ty == Type::Ptr(0)
            && !self.body.header.attrs.flags.contains(FunctionFlags::NULL_POINTER_IS_VALID)
    }

    fn has_address(&self, symbol: SymbolId, ty: &Type) -> bool {
        self.null_is_invalid(ty) && self.aliasing.global(symbol).is_nonnull
    }

    fn is_non_null(&self, mut value: Value) -> bool {
        let null_is_invalid = self.null_is_invalid(self.body.type_of(value));
        for _ in 0..MAX_STEPS {
            if let Some(attrs) = self.body.written_attrs(value)
                && (attrs.flags.contains(ValueFlags::NONNULL)
                    || null_is_invalid && attrs.dereferenceable > 0)
            {
                return true;
            }
            let Value::Inst(inst) = value else {
                let symbol = self.body.as_symbol(value);
                return symbol.is_some_and(|s| self.has_address(s, self.body.type_of(value)));
            };
            let is_inbounds = self.body.insts[inst].flags.contains(InstFlags::INBOUNDS);
            value = match self.body.insts[inst].op {
                Op::Alloca { .. } => return null_is_invalid,
                Op::Gep(_) if is_inbounds && null_is_invalid => self.body.operands(inst)[0],
                Op::Copy => self.body.operands(inst)[0],
                _ => match self.inputs.calls.of(self.body, inst).map(|call| call.role) {
                    Some(Role::Returns(index)) => self.body.arguments(inst)[index as usize],
                    _ => return false,
                },
            };
        }
        false
    }
}
