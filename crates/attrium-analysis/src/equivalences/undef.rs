//! Which values have more choices than their number, and so cannot lead its other members.
//!
//! An `undef` may arrive unseen in an argument, a result or memory, and each use of it picks afresh. So
//! `add %u, %u` may be odd although it has the number of `shl %u, 1`, and only the shift can replace the other.

use attrium_ir::Op;
use la_arena::ArenaMap;

use super::answers::Reason;
use super::solver::Solver;
use super::terms::{Kind, Number};
use crate::ids::{InstId, Value};
use crate::poison::{is_never_undef_or_poison, is_pure, is_well_defined};

/// How deep two computations are compared.
const MAX_DEPTH: u32 = 4;

pub(super) struct UndefChoices {
    tainted: ArenaMap<InstId, ()>,
}

impl UndefChoices {
    pub fn new(solver: &Solver<'_>) -> Self {
        let (body, uses) = (solver.body, &solver.prepared.uses);
        let insts = || body.insts.iter().map(|(inst, _)| inst);
        let mut pending: Vec<InstId> = insts().filter(|&inst| merges_uses(solver, inst)).collect();
        let (mut tainted, mut is_in_memory) = (ArenaMap::new(), false);
        while let Some(inst) = pending.pop() {
            let (value, number) = (Value::Inst(inst), solver.findings[inst].number);
            if number == Number::NONE
                || solver.terms.kind(number) == Kind::Opaque(value)
                || is_well_defined(solver.body, value)
                || tainted.insert(inst, ()).is_some()
            {
                continue;
            }
            for used in uses.of(value) {
                let op = body.insts[used.user].op;
                let is_stored = matches!(op, Op::Store { .. }) && used.operand == 0;
                if (is_stored || op.call().is_some()) && !std::mem::replace(&mut is_in_memory, true)
                {
                    pending.extend(insts().filter(|&inst| is_forwarded_load(solver, inst)));
                }
                // An address that leaves a choice cannot be read through.
                if !matches!(op, Op::Load { .. }) {
                    pending.push(used.user);
                }
            }
        }
        Self { tainted }
    }

    pub fn has_more_choices(&self, value: Value) -> bool {
        matches!(value, Value::Inst(inst) if self.tainted.contains_idx(inst))
    }

    /// Whether `value` may be whatever `leader` may be, given that they have one number.
    pub fn allows(&self, solver: &Solver<'_>, leader: Value, value: Value) -> bool {
        self.allows_within(solver, leader, value, MAX_DEPTH)
    }

    fn allows_within(&self, solver: &Solver<'_>, leader: Value, value: Value, depth: u32) -> bool {
        if leader == value || !self.has_more_choices(leader) {
            return true;
        }
        let Some(depth) = depth.checked_sub(1) else { return false };
        let allows = |leader, value| self.allows_within(solver, leader, value, depth);
        let body = solver.body;
        let original = match body.definition(value) {
            Some((Op::Phi, [first, rest @ ..])) if rest.iter().all(|it| it == first) => {
                Some(*first)
            }
            _ => solver.passed_on(value),
        };
        if let Some(original) = original {
            return solver.share_number(leader, original) && allows(leader, original);
        }
        let (Some((first, left)), Some((second, right))) =
            (body.definition(leader), body.definition(value))
        else {
            return false;
        };
        let is_same_operation = match (first, second) {
            (Op::Copy, _) => return allows(left[0], value),
            (Op::Gep(first), Op::Gep(second)) => body.geps[first] == body.geps[second],
            _ => first == second && is_pure(first),
        };
        is_same_operation
            && left.len() == right.len()
            && left.iter().zip(right).all(|(&a, &b)| solver.share_number(a, b) && allows(a, b))
    }
}

/// Whether the rule that numbered `inst` may have taken two uses of one `undef` to be equal.
fn merges_uses(solver: &Solver<'_>, inst: InstId) -> bool {
    let is_variable = |&&operand: &&Value| match operand {
        Value::Const(_) => false,
        _ => {
            solver.terms.as_literal(solver.settled_number(operand)).is_none()
                && !is_never_undef_or_poison(solver.prepared, operand)
        }
    };
    matches!(solver.findings[inst].reason, Reason::Simplified | Reason::PhiOfOps)
        && solver.passed_on(Value::Inst(inst)).is_none()
        && solver.body.operands(inst).iter().filter(is_variable).count() > 1
}

fn is_forwarded_load(solver: &Solver<'_>, inst: InstId) -> bool {
    matches!(solver.body.insts[inst].op, Op::Load { .. })
        && solver.findings[inst].reason != Reason::SameMemory
}

impl Solver<'_> {
    fn settled_number(&self, value: Value) -> Number {
        match value {
            Value::Inst(inst) => self.findings[inst].number,
            _ => self.fixed_number(value),
        }
    }

    fn share_number(&self, a: Value, b: Value) -> bool {
        let number = self.settled_number(a);
        a == b || number != Number::NONE && number == self.settled_number(b)
    }
}
