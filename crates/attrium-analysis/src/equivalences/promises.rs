//! What the flags and attributes of an instruction's own operands promise.
//!
//! A broken promise makes that operand poison, and with it the comparison. These rules look at
//! instructions and never at numbers, since another member of the class may promise less.

use attrium_domain::{Int, Predicate, WrappedRange};
use attrium_ir::{
    Atomicity, BinaryOp, CastOp, Const, FunctionFlags, InstFlags, InstId, Op, SymbolId, Type,
    Value, ValueFlags,
};

use super::calls::Role;
use super::simplify::implied;
use super::solver::Solver;
use super::terms::{Kind, Number, Term, Ty};
use crate::Address;

/// How many copies and addresses are followed back to a promise.
const MAX_STEPS: usize = 8;

impl Solver<'_> {
    /// Neither `undef` nor poison.
    pub fn is_well_defined(&self, value: Value) -> bool {
        let is_promised = |flags: ValueFlags| flags.contains(ValueFlags::NOUNDEF);
        match self.body.as_const(value) {
            Some(Const::Address { offset, inbounds, .. }) => *offset == 0 || !inbounds,
            Some(
                Const::Int(_) | Const::Float(_) | Const::Null | Const::Zero | Const::FromInt(_),
            ) => true,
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
            let Term { kind, operands: [source, ..], .. } = self.terms.term(number);
            let is_object = match kind {
                Kind::Opaque(leaf) => self.is_non_null(leaf),
                Kind::Symbol(symbol) => self.has_address(symbol, self.body.type_of(value)),
                Kind::Cast(CastOp::IntToPtr) if *self.body.type_of(value) == Type::Ptr(0) => {
                    let fits =
                        |int: &Int| Some(int.active_bits()) <= self.layout.plain_pointer_bits(0);
                    self.terms.as_int(source).is_some_and(|int| !int.is_zero() && fits(int))
                }
                _ => {
                    self.null_is_invalid(self.body.type_of(value))
                        && self.aliasing.object_around(number, true, &self.terms).is_some()
                }
            };
            if self.terms.is_zero(other) && (is_object || self.is_non_null(value)) {
                return Some(if self.body.type_of(a) == &Type::Ptr(0) {
                    relation
                } else {
                    Predicate::Ne
                });
            }
        }
        self.aliasing.address_relation(first, second, &self.terms)
    }

    /// The term that stands for what a load or a store with `!invariant.group` accesses.
    pub fn group_contents(&mut self, access: InstId, ty: Ty) -> Option<Number> {
        if self.body.insts[access].flags != InstFlags::INVARIANT_GROUP {
            return None;
        }
        // The promise is tied to the operand itself, and not to whatever equals it.
        let mut operand = *self.body.operands(access).last()?;
        while let Value::Inst(inst) = operand
            && self.body.insts[inst].op != Op::Copy
            && let Some(Address { base, offset: Some(0), .. }) = Address::step(self.body, inst)
        {
            operand = base;
        }
        let number = self.number_of(operand)?;
        let pointer = match operand {
            Value::Inst(inst) => {
                let own = Term::new(Kind::Opaque(operand), self.terms.ty(number), &[]);
                self.terms.intern_at(own, self.order.position(inst))
            }
            _ => number,
        };
        Some(self.terms.intern(Term::new(Kind::GroupContents, ty, &[pointer])))
    }

    /// Adds what the code after a load or a store may conclude from its having been defined.
    pub fn assume_accessed(&mut self, access: InstId) -> Option<()> {
        let body = self.body;
        let (accessed, size) = match body.insts[access].op {
            Op::Load { size, atomicity: Atomicity::NotAtomic } => (Value::Inst(access), size),
            Op::Store { size, atomicity: Atomicity::NotAtomic } => (body.operands(access)[0], size),
            _ => return None,
        };
        if body.insts[access].flags.contains(InstFlags::INVARIANT_GROUP) {
            let value = self.number_of(accessed)?;
            let contents = self.group_contents(access, self.terms.ty(value))?;
            self.conditions.equate(contents, value, access);
        }
        let mut pointer = *body.operands(access).last()?;
        if let Value::Inst(field) = pointer
            && body.insts[field].flags.contains(InstFlags::INBOUNDS)
        {
            pointer = body.operands(field)[0];
        }
        // Most pointers are never compared, and would only lengthen the stack of facts.
        let mut uses = self.inputs.prepared.uses.of(pointer).iter().take(MAX_STEPS);
        if size? > 0
            && !self.aliasing.is_volatile(access)
            && self.null_is_invalid(body.type_of(pointer))
            && uses.any(|it| matches!(body.insts[it.user].op, Op::ICmp(_)))
        {
            let (pointer, null) = (self.number_of(pointer)?, self.terms.zero(Ty::Ptr(0)));
            self.conditions.assume((Predicate::Ne, pointer, null), access, &mut self.terms);
        }
        Some(())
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
