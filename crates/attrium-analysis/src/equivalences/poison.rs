//! Whether a leader can be poison where the value that it leads is not.
//!
//! Members of a class agree wherever neither is poison, but flags, metadata or an operand that was
//! simplified away can make one poison alone. This is a bounded search for a proof that the leader's
//! poison reaches the value; without one, the equivalence says so.

use attrium_domain::Int;
use attrium_ir::{BinaryOp, Const, Gep, InstFlags, Op};
use la_arena::ArenaMap;
use smallvec::{SmallVec, smallvec};

use super::answers::Reason;
use super::simplify::is_commutative;
use super::solver::Solver;
use super::terms::Number;
use crate::calls::Role;
use crate::ids::{Body, InstId, Value};
use crate::poison::{
    POISON_FLAGS, adds_no_poison, has_unseen_promises, is_pure, is_well_defined, only_spreads,
    spreading_operands, was_relied_on,
};
use crate::symbols::intrinsics::Intrinsic;

const MAX_STEPS: u32 = 100;
const MAX_NEARBY: usize = 12;
const MAX_CLIMB: usize = 4;

#[derive(Default)]
pub(super) struct Poisons {
    /// For each instruction, a leader whose poison is known to reach it.
    proven: ArenaMap<InstId, Value>,
}

impl Poisons {
    pub fn leads(&mut self, solver: &Solver<'_>, leader: Value, inst: InstId) -> bool {
        let mut search = Search { here: Some(inst), ..self.search(solver) };
        let is_safe = search.reaches(leader, Value::Inst(inst), None) || solver.is_exact(leader);
        if is_safe {
            self.proven.insert(inst, leader);
        }
        is_safe
    }

    /// The same for the `input` of a new phi on `edge`, where `inst` was `translated` to that number.
    pub fn feeds(
        &self,
        solver: &Solver<'_>,
        input: Value,
        inst: InstId,
        edge: usize,
        translated: (Number, Reason),
    ) -> bool {
        let here = Some(solver.body.terminator(solver.order.edges[edge].from));
        let mut search = Search { here, ..self.search(solver) };
        let is_proven = match translated {
            (_, Reason::Written(store)) => matches!(solver.body.definition(Value::Inst(store)),
                Some((Op::Store { .. }, operands)) if search.reaches(input, operands[0], None)),
            (number, Reason::SameMemory) => search.is_bare_read(input, inst, number),
            _ => search.reaches(input, Value::Inst(inst), Some(edge)),
        };
        is_proven || search.is_never_poison(input) || solver.is_exact(input)
    }

    fn search<'s>(&'s self, solver: &'s Solver<'_>) -> Search<'s> {
        Search {
            solver,
            body: solver.body,
            proven: &self.proven,
            assumed: SmallVec::new(),
            here: None,
            steps: 0,
        }
    }
}

struct Search<'s> {
    solver: &'s Solver<'s>,
    body: &'s Body,
    proven: &'s ArenaMap<InstId, Value>,
    /// The pairs of a phi and a value that are being proven by induction.
    assumed: SmallVec<[(Value, Value); 4]>,
    /// Where the sources are seen from, until a phi takes the search back in time.
    here: Option<InstId>,
    steps: u32,
}

impl Search<'_> {
    /// Whether `value` is poison whenever `source` is. With an `edge`, `source` is seen before that
    /// edge and `value` after it.
    fn reaches(&mut self, source: Value, value: Value, mut edge: Option<usize>) -> bool {
        self.steps += 1;
        if self.steps > MAX_STEPS {
            return false;
        }
        let order = self.solver.order;
        if let Some(crossed) = edge {
            if let Some(input) = self.solver.across(value, crossed) {
                return self.reaches(source, input, None);
            }
            let start = order.start(order.edges[crossed].to);
            edge = edge.filter(|_| matches!(value, Value::Inst(it) if order.position(it) > start));
        }
        if edge.is_none() && self.flows_into(source, value)
            || self.body.as_const(value) == Some(&Const::Poison)
            || is_well_defined(self.solver.body, source)
        {
            return true;
        }
        let solver = self.solver;
        if let Some(original) = solver.passed_on(value)
            && self.reaches(source, original, edge)
        {
            return true;
        }
        if let Some(original) = solver.passed_on(source)
            && solver.passes_on_without_poison(source)
            && self.reaches(original, value, edge)
        {
            return true;
        }
        let by_both_arms = |search: &mut Self| {
            matches!(search.body.definition(value), Some((Op::Select, &[_, if_true, if_false]))
                if search.reaches(source, if_true, edge) && search.reaches(source, if_false, edge))
        };
        self.is_twin(source, value, edge)
            || self.is_never_poison(source)
            || by_both_arms(self)
            || self.is_respelled(source, value, edge)
            || self.is_same_climb(source, value, edge)
            || edge.is_none() && self.by_edges(source, value)
            || only_spreads(solver.prepared, source)
                && self.operands(source).iter().all(|&it| self.reaches(it, value, edge))
            || spreading_operands(solver.prepared, value)
                .iter()
                .any(|&it| self.reaches(source, it, edge))
    }

    fn is_never_poison(&self, source: Value) -> bool {
        is_well_defined(self.solver.body, source)
            || self.here.is_some_and(|here| was_relied_on(self.solver.prepared, source, here))
    }

    /// A look at the nearest operands, which keeps the search from spending its steps on a far one.
    fn flows_into(&self, source: Value, value: Value) -> bool {
        let mut nearby: SmallVec<[Value; 16]> = smallvec![value];
        for index in 0..MAX_NEARBY {
            let Some(&value) = nearby.get(index) else { break };
            if source == value
                || self.assumed.contains(&(source, value))
                || matches!(value, Value::Inst(inst) if self.proven.get(inst) == Some(&source))
            {
                return true;
            }
            let operands = spreading_operands(self.solver.prepared, value).iter().copied();
            nearby.extend(
                operands
                    .chain(self.solver.passed_on(value))
                    .filter(|it| !matches!(it, Value::Const(_))),
            );
        }
        false
    }

    fn operands(&self, value: Value) -> SmallVec<[Value; 4]> {
        self.body.definition(value).map_or(&[][..], |(_, operands)| operands).into()
    }

    /// Whether `source` is a load of the bytes `number` that promises no more of them than `other`.
    fn is_bare_read(&self, source: Value, other: InstId, number: Number) -> bool {
        let Value::Inst(load) = source else { return false };
        let finding = self.solver.findings[load];
        (finding.reason, finding.plain) == (Reason::SameMemory, number)
            && adds_no_poison(self.body, source, Some(Value::Inst(other)))
    }

    /// The same operation, with no more flags, on operands that are equal and no more poisonous.
    fn is_twin(&mut self, source: Value, value: Value, edge: Option<usize>) -> bool {
        let (Value::Inst(first), Value::Inst(second)) = (source, value) else { return false };
        let (a, b) = (&self.body.insts[first], &self.body.insts[second]);
        let finding = self.solver.findings[second];
        let is_same_op = match (a.op, b.op) {
            (Op::Load { .. }, Op::Load { .. }) => {
                return edge.is_none()
                    && self.is_bare_read(source, second, finding.plain)
                    && matches!(finding.reason, Reason::SameMemory | Reason::Condition);
            }
            (Op::Gep(a), Op::Gep(b)) => {
                self.body.geps[a] == self.body.geps[b] && !has_unseen_promises(self.body, first)
            }
            (Op::Call(_) | Op::Invoke(_), Op::Call(_) | Op::Invoke(_)) => {
                // Calls that share only their result's number may have read different memory.
                let role = self.solver.aliasing.role(first);
                let is_same_call = self.solver.findings[first].plain == finding.plain
                    && !matches!(role, Role::Returns(_) | Role::Yields);
                is_same_call && edge.is_none() && adds_no_poison(self.body, source, Some(value))
            }
            (Op::ICmp(first), Op::ICmp(second)) if first == second.swapped() => true,
            (first, second) => first == second && is_pure(a.op),
        };
        let (mut left, right) = (self.operands(source), self.operands(value));
        if !is_same_op
            || a.ty != b.ty
            || left.len() != right.len()
            || !b.flags.contains(a.flags & POISON_FLAGS)
        {
            return false;
        }
        let all_agree = |search: &Self, left: &[Value]| {
            left.iter().zip(&right).all(|(&a, &b)| search.agree(a, b, edge))
        };
        let commutes = matches!(a.op, Op::Binary(op) if is_commutative(op))
            || matches!(a.op, Op::ICmp(predicate) if predicate.is_equality())
            || self.solver.prepared.intrinsic(first) == Some(Intrinsic::Commutative);
        let is_swapped = matches!(a.op, Op::ICmp(_)) && a.op != b.op;
        if is_swapped || commutes && !all_agree(self, &left) {
            left.swap(0, 1);
        }
        let mut pairs = left.iter().zip(&right);
        all_agree(self, &left)
            && pairs.all(|(&a, &b)| self.reaches(a, b, edge) || self.solver.is_exact(a))
    }

    /// `sub` for `add`, or `shl` for `mul`, with a constant for which their flags mean the same.
    fn is_respelled(&mut self, source: Value, value: Value, edge: Option<usize>) -> bool {
        let body = self.body;
        let canonical = |value| {
            let (Value::Inst(inst), (Op::Binary(op), &[left, right])) =
                (value, body.definition(value)?)
            else {
                return None;
            };
            let (flags, constant) = (body.insts[inst].flags, body.as_int(right)?);
            let (op, constant, flags) = match op {
                BinaryOp::Sub if flags.contains(InstFlags::NUW) => return None,
                BinaryOp::Sub => (BinaryOp::Add, constant.neg(), flags),
                BinaryOp::Shl => (
                    BinaryOp::Mul,
                    Int::one(constant.bits()).shl(constant.to_shift_amount()?),
                    flags,
                ),
                _ => (op, constant.clone(), flags),
            };
            (!constant.is_signed_min()).then_some(((op, constant), left, flags))
        };
        let (Some((first, left, flags)), Some((second, right, others))) =
            (canonical(source), canonical(value))
        else {
            return false;
        };
        first == second
            && others.contains(flags)
            && self.agree(left, right, edge)
            && self.reaches(left, right, edge)
    }

    /// Two runs of constant, forward `getelementptr` from equal pointers to one offset. If the steps
    /// of `value` keep their promises, then so does every step in between.
    fn is_same_climb(&mut self, source: Value, value: Value, edge: Option<usize>) -> bool {
        let body = self.body;
        // Each base, with the bytes climbed from it, and the flags of some and of all of those steps.
        let bases = |top: Value| {
            let first = (top, 0_i64, InstFlags::empty(), InstFlags::all());
            let below = move |&(value, bytes, some, all): &(Value, i64, InstFlags, InstFlags)| {
                let (Value::Inst(inst), (Op::Gep(gep), &[base])) = (value, body.definition(value)?)
                else {
                    return None;
                };
                let &Gep::Bytes { offset: offset @ 0.., .. } = &body.geps[gep] else { return None };
                let flags =
                    Some(body.insts[inst].flags).filter(|_| !has_unseen_promises(body, inst))?;
                Some((base, bytes.checked_add(offset)?, some | flags, all & flags))
            };
            std::iter::successors(Some(first), below).skip(1).take(MAX_CLIMB)
        };
        bases(source).any(|(left, climbed, promised, _)| {
            bases(value).any(|(right, bytes, _, kept)| {
                climbed == bytes
                    && kept.contains(promised)
                    && self.agree(left, right, edge)
                    && self.reaches(left, right, edge)
            })
        })
    }

    /// Whether two operands are equal wherever neither is poison.
    fn agree(&self, source: Value, mut value: Value, edge: Option<usize>) -> bool {
        if let Some(edge) = edge {
            let order = self.solver.order;
            while let Some((Op::Copy, &[copied])) = self.body.definition(value)
                && !matches!(self.body.definition(copied), Some((Op::Copy, _)))
            {
                value = copied;
            }
            let start = order.start(order.edges[edge].to);
            match self.solver.across(value, edge) {
                Some(input) => value = input,
                None if matches!(value, Value::Inst(it) if order.position(it) > start) => {
                    return false;
                }
                None => {}
            }
        }
        let numbers = |value| match value {
            Value::Inst(inst) => {
                let finding = self.solver.findings[inst];
                [finding.number, finding.plain]
            }
            _ => [self.solver.fixed_number(value); 2],
        };
        let others = numbers(value);
        source == value || numbers(source).iter().any(|n| *n != Number::NONE && others.contains(n))
    }

    /// Takes a phi on either side apart, edge by edge.
    fn by_edges(&mut self, source: Value, value: Value) -> bool {
        let order = self.solver.order;
        let position = |value| match value {
            Value::Inst(inst) => order.position(inst),
            _ => 0,
        };
        let block_of_phi = |value| match value {
            Value::Inst(inst) if self.body.insts[inst].op == Op::Phi => {
                Some(self.body.insts[inst].block)
            }
            _ => None,
        };
        let later = block_of_phi(value).filter(|&block| position(source) < order.start(block));
        let Some(block) = later.or(block_of_phi(source)) else { return false };
        let here = self.here.take();
        self.assumed.push((source, value));
        let holds = order.incoming(block).all(|edge| {
            let source = self.solver.across(source, edge).unwrap_or(source);
            !self.solver.is_taken(edge) || self.reaches(source, value, Some(edge))
        });
        self.assumed.pop();
        self.here = here;
        holds
    }
}
