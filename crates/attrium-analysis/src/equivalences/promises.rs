//! What the flags and attributes of an instruction's own operands promise.
//!
//! A broken promise makes that operand poison, and with it the comparison. These rules look at
//! instructions and never at numbers, since another member of the class may promise less.

use attrium_domain::{Predicate, WrappedRange};
use attrium_ir::{Atomicity, BinaryOp, InstFlags, Op, Type};

use super::simplify::implied;
use super::solver::Solver;
use super::terms::{Kind, Number, Term, Ty};
use crate::ids::{Address, InstId, Value};
use crate::nullness::{
    demands_of, is_nonnull_by_definition, is_nonnull_constant, is_null_invalid, source_of_nullness,
};

/// How many copies and addresses are followed back to a promise.
const MAX_STEPS: usize = 8;

impl Solver<'_> {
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
            let ty = self.body.type_of(value);
            let is_object = match (self.terms.kind(number), self.terms.as_constant(number)) {
                (Kind::Opaque(leaf), _) => self.is_nonnull(leaf),
                (_, Some(constant)) => is_nonnull_constant(self.prepared, (ty, &constant), |it| {
                    self.aliasing.global(it)
                }),
                _ => {
                    is_null_invalid(ty, self.body.header.attrs)
                        && self.aliasing.object_around(number, true, &self.terms).is_some()
                }
            };
            if self.terms.is_zero(other) && (is_object || self.is_nonnull(value)) {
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
        for _ in 0..MAX_STEPS {
            if let Value::Inst(inst) = operand
                && self.body.insts[inst].op != Op::Copy
                && let Some(Address { base, offset: Some(0), .. }) = Address::step(self.body, inst)
            {
                operand = base;
            }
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

    /// Adds what the code after `inst` may conclude from its having been defined.
    pub fn assume_defined(&mut self, inst: InstId) {
        let (prepared, body) = (self.prepared, self.body);
        if body.insts[inst].op.only_computes() {
            return;
        }
        self.assume_group_contents(inst);
        demands_of(prepared, &self.aliasing.inputs.calls.calls, inst, &mut |demand| {
            // Most pointers are never compared, and would only lengthen the stack of facts.
            let mut uses = prepared.uses.of(demand.base).iter().take(MAX_STEPS);
            if demand.nonnull
                && uses.any(|it| matches!(body.insts[it.user].op, Op::ICmp(_)))
                && let Some(pointer) = self.number_of(demand.base)
            {
                let null = self.terms.zero(self.terms.ty(pointer));
                self.conditions.assume((Predicate::Ne, pointer, null), inst, &mut self.terms);
            }
        });
    }

    fn assume_group_contents(&mut self, access: InstId) -> Option<()> {
        let accessed = match self.body.insts[access].op {
            _ if !self.body.insts[access].flags.contains(InstFlags::INVARIANT_GROUP) => {
                return None;
            }
            Op::Load { atomicity: Atomicity::NotAtomic, .. } => Value::Inst(access),
            Op::Store { atomicity: Atomicity::NotAtomic, .. } => self.body.operands(access)[0],
            _ => return None,
        };
        let value = self.number_of(accessed)?;
        let contents = self.group_contents(access, self.terms.ty(value))?;
        self.conditions.equate(contents, value, access);
        Some(())
    }

    fn is_nonnull(&self, value: Value) -> bool {
        let calls = &self.aliasing.inputs.calls.calls;
        let source = |&value: &Value| match value {
            Value::Inst(inst) => source_of_nullness(self.body, calls, inst),
            _ => None,
        };
        let mut sources = std::iter::successors(Some(value), source).take(MAX_STEPS);
        sources.any(|value| is_nonnull_by_definition(self.prepared, calls, value))
    }
}
