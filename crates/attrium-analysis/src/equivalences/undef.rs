//! Which values have more choices than their number, and so cannot lead its other members.
//!
//! An `undef` may arrive unseen in an argument, a result or memory, and each use of it picks afresh. So
//! `add %u, %u` may be odd although it has the number of `shl %u, 1`, and only the shift can replace the other.

use std::cell::LazyCell;

use attrium_ir::{Index, InstFlags, Lists, Op};
use la_arena::ArenaMap;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::answers::Reason;
use super::picks::merges_picks;
use super::solver::Solver;
use super::terms::{Kind, Number};
use crate::calls::Role;
use crate::ids::{InstId, Value};
use crate::poison::{is_never_undef, is_never_undef_or_poison, is_pure, is_well_defined};

/// How deep two computations are compared.
const MAX_DEPTH: u32 = 4;
/// How many accesses through one pointer are kept.
const MAX_ACCESSES: usize = 6;

pub(super) struct UndefChoices {
    tainted: ArenaMap<InstId, ()>,
    /// Some such value is stored, or passed to a call.
    is_in_memory: bool,
    merges_picks: bool,
}

impl UndefChoices {
    pub fn new(solver: &Solver<'_>) -> Self {
        let (body, uses) = (solver.body, &solver.prepared.uses);
        let insts = || body.insts.iter().map(|(inst, _)| inst);
        let accesses = LazyCell::new(|| accesses_by_base(solver));
        // An access through an address that leaves a choice is undefined.
        let was_accessed = |pointer: Value, here: InstId| {
            let base = || solver.terms.split_offset(solver.settled_number(pointer)).0;
            let dominates = |&access: &InstId| solver.prepared.dominates(access, here);
            body.type_of(pointer).is_pointer()
                && accesses.get(&base()).is_some_and(|all| all.iter().any(dominates))
        };
        let mut pending: Vec<InstId> = insts()
            .filter(|&inst| merges_uses(solver, inst, |it| was_accessed(it, inst)))
            .collect();
        let readers = LazyCell::new(|| {
            let pairs = insts()
                .filter_map(|load| Some((write_read_by(solver, load)?.index() as u32, load)));
            Lists::grouped(body.insts.len(), &pairs.collect::<Vec<_>>())
        });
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
                if is_stored || op.call().is_some() {
                    pending.extend(readers.get(used.user.index()));
                }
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
        Self { tainted, is_in_memory, merges_picks: merges_picks(solver) }
    }

    /// Whether a store, a fill or a copy may leave a value that has more choices than its number.
    pub fn may_be_left_by(&self, solver: &Solver<'_>, write: InstId) -> bool {
        match solver.body.definition(Value::Inst(write)) {
            Some((Op::Store { .. }, operands)) => self.has_more_choices(operands[0]),
            _ => self.is_in_memory,
        }
    }

    pub fn has_more_choices(&self, value: Value) -> bool {
        matches!(value, Value::Inst(inst) if self.tainted.contains_idx(inst))
    }

    /// Whether `inst` is all that its number says, and nothing else.
    pub fn is_exact(&self, solver: &Solver<'_>, inst: InstId) -> bool {
        let value = Value::Inst(inst);
        !self.merges_picks
            && (!self.has_more_choices(value) || is_never_undef(solver.prepared, value))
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
fn merges_uses(solver: &Solver<'_>, inst: InstId, has_no_choice: impl Fn(Value) -> bool) -> bool {
    let body = solver.body;
    // A field of an `llvm.*.with.overflow` is simplified from the operands of the call.
    let operands = match (body.insts[inst].op, body.operands(inst)) {
        (Op::ExtractValue, &[Value::Inst(call), _])
            if solver.prepared.arithmetic(call).is_some() =>
        {
            body.arguments(call)
        }
        (_, operands) => operands,
    };
    let is_variable = |&&operand: &&Value| {
        !matches!(operand, Value::Const(_))
            && solver.terms.as_literal(solver.settled_number(operand)).is_none()
            && !is_never_undef_or_poison(solver.prepared, operand)
            && !has_no_choice(operand)
    };
    let may_simplify = match (solver.findings[inst].rule, body.insts[inst].op) {
        (Reason::Promised, Op::ICmp(_)) => !body.type_of(operands[0]).is_pointer(),
        (rule, _) => matches!(rule, Reason::Simplified | Reason::PhiOfOps),
    };
    solver.findings[inst].merges_uses_on_edge
        || may_simplify
            && solver.passed_on(Value::Inst(inst)).is_none()
            && operands.iter().filter(is_variable).count() > 1
}

/// The first few loads and stores at a constant offset from each pointer.
fn accesses_by_base(solver: &Solver<'_>) -> FxHashMap<Number, SmallVec<[InstId; MAX_ACCESSES]>> {
    let mut all = FxHashMap::<_, SmallVec<_>>::default();
    for (inst, data) in
        solver.body.insts.iter().filter(|(_, it)| !it.flags.contains(InstFlags::VOLATILE))
    {
        let Some((address, Some(1..))) = data.op.access() else { continue };
        let address = solver.settled_number(solver.body.operands(inst)[address]);
        let accesses = all.entry(solver.terms.split_offset(address).0).or_default();
        accesses.extend((address != Number::NONE && accesses.len() < MAX_ACCESSES).then_some(inst));
    }
    all
}

/// The store or fill whose operand a load reads.
fn write_read_by(solver: &Solver<'_>, load: InstId) -> Option<InstId> {
    let Reason::Written(write) = solver.findings[load].rule else { return None };
    (solver.aliasing.role(write) != Role::Copies).then_some(write)
}

/// Whether it is a load that got its number from some write that is not on record.
fn is_forwarded_load(solver: &Solver<'_>, inst: InstId) -> bool {
    let finding = solver.findings[inst];
    matches!(solver.body.insts[inst].op, Op::Load { .. })
        && !matches!(finding.rule, Reason::SameMemory | Reason::Initializer)
        && write_read_by(solver, inst).is_none()
}

impl Solver<'_> {
    fn share_number(&self, a: Value, b: Value) -> bool {
        let number = self.settled_number(a);
        a == b || number != Number::NONE && number == self.settled_number(b)
    }
}
