//! Whether a leader can be poison where the value that it leads is not.
//!
//! Members of a class agree wherever neither is poison, but flags, metadata or an operand that was
//! simplified away can make one poison alone. This is a bounded search for a proof that the leader's
//! poison reaches the value; without one, the equivalence says so.

use attrium_ir::{
    BinaryOp, Body, CastOp, Const, Gep, Index, InstFlags, InstId, Op, Type, Value, ValueAttrs,
    ValueFlags,
};
use smallvec::SmallVec;

use super::Reason;
use super::calls::Role;
use super::simplify::is_commutative;
use super::solver::Solver;
use super::terms::Number;
use crate::Intrinsic;

const MAX_STEPS: u32 = 100;

const POISON_FLAGS: InstFlags = InstFlags::NUW
    .union(InstFlags::NSW)
    .union(InstFlags::EXACT)
    .union(InstFlags::DISJOINT)
    .union(InstFlags::NNEG)
    .union(InstFlags::SAMESIGN)
    .union(InstFlags::INBOUNDS)
    .union(InstFlags::FAST_MATH);

pub(super) struct Poisons {
    /// For each instruction, a leader whose poison is known to reach it.
    proven: Vec<Option<Value>>,
}

impl Poisons {
    pub fn new(body: &Body) -> Self {
        Self { proven: vec![None; body.insts.len()] }
    }

    pub fn leads(&mut self, solver: &Solver<'_>, leader: Value, inst: InstId) -> bool {
        let site = solver.findings[inst.index()].condition;
        let tested = site.and_then(|site| match solver.body.definition(Value::Inst(site))? {
            (Op::Branch | Op::Switch | Op::Call(_), operands) => Some(operands[0]),
            _ => None,
        });
        let is_safe =
            Search { tested, ..self.search(solver) }.reaches(leader, Value::Inst(inst), None);
        if is_safe {
            self.proven[inst.index()] = Some(leader);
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
        let mut search = self.search(solver);
        match translated {
            (_, Reason::Written(store)) => match solver.body.definition(Value::Inst(store)) {
                Some((Op::Store { .. }, operands)) => search.reaches(input, operands[0], None),
                _ => solver.is_well_defined(input),
            },
            (number, Reason::SameMemory) => {
                solver.is_well_defined(input) || search.is_bare_read(input, inst, number)
            }
            _ => search.reaches(input, Value::Inst(inst), Some(edge)),
        }
    }

    fn search<'s>(&'s self, solver: &'s Solver<'_>) -> Search<'s> {
        Search {
            solver,
            body: solver.body,
            proven: &self.proven,
            assumed: SmallVec::new(),
            tested: None,
            steps: 0,
        }
    }
}

struct Search<'s> {
    solver: &'s Solver<'s>,
    body: &'s Body,
    proven: &'s [Option<Value>],
    /// The pairs of a phi and a value that are being proven by induction.
    assumed: SmallVec<[(Value, Value); 4]>,
    /// What a dominating branch, switch or assume tested, which was therefore not poison.
    tested: Option<Value>,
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
        let is_known = source == value
            || self.assumed.contains(&(source, value))
            || matches!(value, Value::Inst(inst) if self.proven[inst.index()] == Some(source));
        if edge.is_none() && is_known
            || self.body.as_const(value) == Some(&Const::Poison)
            || self.solver.is_well_defined(source)
            || self.was_tested(source)
        {
            return true;
        }
        if let Some(original) = self.passed_on(source).filter(|_| !self.adds_poison(source)) {
            return self.reaches(original, value, edge);
        }
        if let Some(original) = self.passed_on(value) {
            return self.reaches(source, original, edge);
        }
        let by_both_arms = |search: &mut Self| {
            matches!(search.body.definition(value), Some((Op::Select, &[_, if_true, if_false]))
                if search.reaches(source, if_true, edge) && search.reaches(source, if_false, edge))
        };
        self.is_twin(source, value, edge)
            || by_both_arms(self)
            || self.spreading_operands(value).iter().any(|&it| self.is_near(source, it, edge))
            || edge.is_none() && self.by_edges(source, value)
            || self.only_spreads(source)
                && self.operands(source).iter().all(|&it| self.reaches(it, value, edge))
            || self.spreading_operands(value).iter().any(|&it| self.reaches(source, it, edge))
    }

    /// Whether the condition behind the equivalence has shown that `source` is not poison.
    fn was_tested(&self, source: Value) -> bool {
        let mut pending: SmallVec<[Value; 8]> = self.tested.into_iter().collect();
        for _ in 0..MAX_STEPS / 4 {
            match pending.pop() {
                Some(value) if value == source => return true,
                Some(value) => pending.extend(self.spreading_operands(value)),
                None => break,
            }
        }
        false
    }

    /// A cheap first look, which keeps the search from spending its steps on a far operand.
    fn is_near(&self, source: Value, operand: Value, edge: Option<usize>) -> bool {
        edge.is_none()
            && (source == operand
                || matches!(operand, Value::Inst(it) if self.proven[it.index()] == Some(source)))
    }

    fn operands(&self, value: Value) -> SmallVec<[Value; 4]> {
        self.body.definition(value).map_or(&[][..], |(_, operands)| operands).into()
    }

    /// The value that a copy, a call or a load hands on unchanged.
    fn passed_on(&self, value: Value) -> Option<Value> {
        let Value::Inst(inst) = value else { return None };
        match (self.body.insts[inst].op, self.solver.findings[inst.index()].reason) {
            (Op::Copy, _) => Some(self.body.operands(inst)[0]),
            (Op::Gep(gep), _) => {
                let is_zero = matches!(self.body.geps[gep], Gep::Bytes { offset: 0, .. });
                Some(self.body.operands(inst))
                    .filter(|all| is_zero && all.len() == 1)
                    .map(|all| all[0])
            }
            (Op::Load { .. }, Reason::Written(store)) => {
                let (op, operands) = self.body.definition(Value::Inst(store))?;
                matches!(op, Op::Store { .. }).then(|| operands[0])
            }
            (Op::ExtractValue, _) => {
                let &[mut aggregate, field] = self.body.operands(inst) else { return None };
                for _ in 0..MAX_STEPS {
                    let (Op::InsertValue, &[rest, part, inserted]) =
                        self.body.definition(aggregate)?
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
            _ => match self.solver.inputs.calls.of(self.body, inst)?.role {
                Role::Returns(index) => Some(self.body.arguments(inst)[index as usize]),
                _ => None,
            },
        }
    }

    /// Whether attributes or metadata can make a call or a load poison.
    fn adds_poison(&self, value: Value) -> bool {
        let poisons = |attrs: &ValueAttrs| {
            let flags = ValueFlags::NONNULL | ValueFlags::MAY_POISON | ValueFlags::UNKNOWN;
            !attrs.flags.contains(ValueFlags::NOUNDEF)
                && (attrs.flags.intersects(flags) || attrs.range.is_some())
        };
        let call = self.body.definition(value).and_then(|(op, _)| op.call());
        self.body.written_attrs(value).is_some_and(poisons)
            || call.is_some_and(|call| {
                self.body.argument_attrs(&self.body.calls[call]).iter().any(poisons)
            })
    }

    /// Whether `source` is a load of the bytes `number` that promises no more of them than `other`.
    fn is_bare_read(&self, source: Value, other: InstId, number: Number) -> bool {
        let Value::Inst(load) = source else { return false };
        let finding = self.solver.findings[load.index()];
        (finding.reason, finding.plain) == (Reason::SameMemory, number)
            && (!self.adds_poison(source)
                || self.body.written_attrs(source) == self.body.written_attrs(Value::Inst(other)))
    }

    /// The same operation, with no more flags, on operands that are equal and no more poisonous.
    fn is_twin(&mut self, source: Value, value: Value, edge: Option<usize>) -> bool {
        let (Value::Inst(first), Value::Inst(second)) = (source, value) else { return false };
        let (a, b) = (&self.body.insts[first], &self.body.insts[second]);
        let finding = self.solver.findings[second.index()];
        let is_same_op = match (a.op, b.op) {
            (Op::Load { .. }, Op::Load { .. }) => {
                return edge.is_none()
                    && self.is_bare_read(source, second, finding.plain)
                    && matches!(finding.reason, Reason::SameMemory | Reason::Condition);
            }
            (Op::Gep(a), Op::Gep(b)) => self.body.geps[a] == self.body.geps[b],
            (Op::Call(_) | Op::Invoke(_), Op::Call(_) | Op::Invoke(_)) => {
                let is_same_call = self.solver.findings[first.index()].plain == finding.plain;
                is_same_call && edge.is_none() && !self.adds_poison(source)
            }
            (Op::Phi | Op::Unknown, _) => false,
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
        let commutes = matches!(a.op, Op::Binary(op) if is_commutative(op));
        if commutes && !all_agree(self, &left) {
            left.reverse();
        }
        all_agree(self, &left) && left.iter().zip(&right).all(|(&a, &b)| self.reaches(a, b, edge))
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
                let finding = self.solver.findings[inst.index()];
                [finding.number, finding.plain]
            }
            _ => [self.solver.fixed_number(value); 2],
        };
        let others = numbers(value);
        source == value || numbers(source).iter().any(|n| *n != Number::NONE && others.contains(n))
    }

    /// The operation on integers that defines `value`.
    fn intrinsic(&self, value: Value) -> Option<Intrinsic> {
        let Value::Inst(inst) = value else { return None };
        match self.solver.inputs.calls.of(self.body, inst)?.role {
            Role::Intrinsic(intrinsic) => Some(intrinsic),
            _ => None,
        }
    }

    /// The operands of a scalar that make it poison.
    fn spreading_operands(&self, value: Value) -> SmallVec<[Value; 4]> {
        let mut operands = self.operands(value);
        operands.truncate(match self.body.definition(value) {
            _ if matches!(self.body.type_of(value), Type::Vector(_)) => 0,
            Some((
                Op::Binary(_) | Op::FNeg | Op::Cast(_) | Op::ICmp(_) | Op::FCmp(_) | Op::Gep(_),
                _,
            )) => usize::MAX,
            Some((Op::Select, _)) => 1,
            Some((Op::ExtractValue, &[whole, _])) if self.intrinsic(whole).is_some() => 1,
            Some((Op::Call(_), _)) if self.intrinsic(value).is_some() => usize::MAX,
            _ => 0,
        });
        operands
    }

    /// Whether `value` is poison only if an operand is.
    fn only_spreads(&self, value: Value) -> bool {
        let Value::Inst(inst) = value else { return false };
        let is_total = match self.body.insts[inst].op {
            Op::Binary(BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr) => {
                let amount = self.body.as_int(self.body.operands(inst)[1]);
                amount.is_some_and(|amount| amount.to_shift_amount().is_some())
            }
            Op::Cast(CastOp::FpToSi | CastOp::FpToUi) => false,
            Op::ExtractElement | Op::InsertElement | Op::ShuffleVector => false,
            Op::Call(_) => {
                use Intrinsic::{Abs, Ctlz, Cttz, SShlSat, UShlSat};
                let is_total = |it| !matches!(it, Abs | Ctlz | Cttz | SShlSat | UShlSat);
                self.intrinsic(value).is_some_and(is_total) && !self.adds_poison(value)
            }
            op => is_pure(op),
        };
        is_total && !self.body.insts[inst].flags.intersects(POISON_FLAGS)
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
        // Before the edge, the test was about earlier values.
        let tested = self.tested.take();
        self.assumed.push((source, value));
        let holds = order.incoming(block).all(|edge| {
            let source = self.solver.across(source, edge).unwrap_or(source);
            !self.solver.is_taken(edge) || self.reaches(source, value, Some(edge))
        });
        self.assumed.pop();
        self.tested = tested;
        holds
    }
}

/// Whether the result depends on the operands alone.
fn is_pure(op: Op) -> bool {
    matches!(
        op,
        Op::Binary(_)
            | Op::FNeg
            | Op::Cast(_)
            | Op::ICmp(_)
            | Op::FCmp(_)
            | Op::Select
            | Op::Gep(_)
            | Op::ExtractElement
            | Op::InsertElement
            | Op::ShuffleVector
            | Op::ExtractValue
            | Op::InsertValue
    )
}
