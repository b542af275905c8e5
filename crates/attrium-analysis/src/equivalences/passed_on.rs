//! What the numbering has shown one value to hand on from another.

use attrium_ir::{Gep, Op};

use super::answers::Reason;
use super::solver::Solver;
use super::terms::Kind;
use crate::calls::Role;
use crate::ids::Value;
use crate::poison::{
    POISON_FLAGS, adds_no_poison, has_unseen_promises, holds_throughout, is_plain_identity,
    is_well_defined,
};

/// How many insertions are looked through for a field.
const MAX_STEPS: usize = 24;

impl Solver<'_> {
    /// The value that a copy, a load, a call or the like hands on unchanged.
    pub fn passed_on(&self, value: Value) -> Option<Value> {
        let Value::Inst(inst) = value else { return None };
        let (finding, operands) = (self.findings[inst], self.body.operands(inst));
        let accessed = |access| match self.body.definition(Value::Inst(access))? {
            (Op::Store { .. }, operands) => Some(operands[0]),
            (Op::Load { .. }, _) => adds_no_poison(self.body, Value::Inst(access), Some(value))
                .then_some(Value::Inst(access)),
            _ => None,
        };
        match (self.body.insts[inst].op, finding.reason, operands) {
            (Op::Copy, ..) => Some(operands[0]),
            (Op::Gep(gep), _, &[base]) => {
                matches!(self.body.geps[gep], Gep::Bytes { offset: 0, .. }).then_some(base)
            }
            (Op::Load { .. }, Reason::Written(store), _) => accessed(store),
            (Op::Load { .. }, Reason::Promised, _) => accessed(finding.condition?),
            (Op::Select, _, &[condition, if_true, if_false]) => {
                Some(if self.body.as_int(condition)?.is_one() { if_true } else { if_false })
            }
            (Op::ExtractValue, _, &[aggregate, field]) => self.inserted_into(aggregate, field),
            _ => match self.aliasing.role(inst) {
                Role::Returns(index) => Some(operands[index as usize]),
                _ => None,
            },
        }
    }

    /// Whether `value` is poison only if what it [passes on](Self::passed_on) is. A function that returns its
    /// argument may still return poison instead.
    pub(super) fn passes_on_without_poison(&self, value: Value) -> bool {
        let Value::Inst(inst) = value else { return false };
        let is_faithful = match self.body.insts[inst].op.call() {
            Some(_) => is_plain_identity(self.prepared, inst),
            None => !has_unseen_promises(self.body, inst),
        };
        is_faithful && adds_no_poison(self.body, value, None)
    }

    fn inserted_into(&self, mut aggregate: Value, field: Value) -> Option<Value> {
        for _ in 0..MAX_STEPS {
            let (Op::InsertValue, &[rest, part, inserted]) = self.body.definition(aggregate)?
            else {
                break;
            };
            if inserted == field {
                return Some(part);
            }
            aggregate = rest;
        }
        None
    }

    /// Whether `value` is all that its number denotes, and so poison only if its whole class is.
    pub(super) fn is_exact(&self, value: Value) -> bool {
        holds_throughout(value, |value| {
            let Value::Inst(inst) = value else {
                let is_parameter = matches!(value, Value::Param(_));
                return (is_parameter || is_well_defined(self.body, value)).then_some(&[][..]);
            };
            let (data, finding) = (&self.body.insts[inst], self.findings[inst]);
            if is_well_defined(self.body, value)
                || self.terms.kind(finding.number) == Kind::Opaque(value)
            {
                return Some(&[]);
            }
            if data.flags.intersects(POISON_FLAGS) || !adds_no_poison(self.body, value, None) {
                return None;
            }
            match (data.op, finding.reason) {
                (Op::Load { .. }, Reason::SameMemory) => Some(&[]),
                (Op::Phi | Op::Copy, _) | (_, Reason::SameOperation | Reason::SameCall) => {
                    Some(self.body.operands(inst))
                }
                _ => None,
            }
        })
    }
}
