//! From numbers to answers: the constant, dominating value or new phi that each instruction equals.

use std::ops::Range;

use attrium_domain::Int;
use attrium_ir::order::Position;
use attrium_ir::{BlockId, Const, Op, Type};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::answers::{Equivalence, Leader, Operand, Reason};
use super::phis::Crossing;
use super::poison::Poisons;
use super::solver::{Finding, Location, Solver};
use super::terms::{Kind, Number, Ty};
use super::undef::UndefChoices;
use crate::ids::{InstId, Value};

/// A new phi lists dead and repeated edges too, but no more than this.
const MAX_WRITTEN_EDGES: usize = 256;

/// A value of the text, and the positions at which it can be used.
#[derive(Clone)]
struct Member {
    value: Value,
    scope: Range<Position>,
}

struct Leaders<'s, 'a> {
    solver: &'s mut Solver<'a>,
    /// For each number, the members that no other dominates, in the order of their scopes.
    members: Vec<SmallVec<[Member; 1]>>,
    /// The latest member of a class that is not poison where its leader may be.
    safer_members: FxHashMap<Number, Member>,
    poisons: Poisons,
    choices: UndefChoices,
}

/// In the order of the text.
pub(super) fn equivalences(solver: &mut Solver<'_>) -> Vec<Equivalence> {
    let (body, order) = (solver.body, solver.order);
    let members = vec![SmallVec::new(); solver.terms.len()];
    let (poisons, choices) = (Poisons::default(), UndefChoices::new(solver));
    let mut leaders =
        Leaders { solver, members, safer_members: FxHashMap::default(), poisons, choices };
    let mut found = Vec::new();
    let mut unled = Vec::with_capacity(body.insts.len());
    for &block in &order.blocks {
        if let Some(invoke) = leaders.invoke_that_returns_to(block) {
            leaders.add(invoke, order.dominated_by(block));
        }
        for inst in body.block_insts(block).filter(|&inst| body.insts[inst].ty != Type::Token) {
            let finding = leaders.solver.findings[inst];
            if finding.number == Number::NONE || leaders.original(inst).is_none() {
                continue;
            }
            let scope = order.position(inst) + 1..order.dominated_by(block).end;
            let is_terminator = inst == body.terminator(block);
            match leaders.leader(inst, finding) {
                Some((leader, leader_may_be_poison)) => {
                    if leader_may_be_poison && !is_terminator {
                        let member = Member { value: Value::Inst(inst), scope: scope.clone() };
                        leaders.safer_members.insert(finding.number, member);
                    }
                    found.extend(leaders.row(inst, Leader::Existing(leader), leader_may_be_poison));
                }
                None => unled.push(inst),
            }
            if !is_terminator {
                leaders.add(inst, scope);
            }
        }
    }
    // A new phi may take values that come later in the walk.
    for inst in unled {
        leaders.solver.has_merged_uses = false;
        if let Some((phi, leader_may_be_poison)) = leaders.new_phi(inst) {
            let has_more_choices = leaders.solver.has_merged_uses;
            let row = leaders.row(inst, phi, leader_may_be_poison);
            found.extend(
                row.map(|row| Equivalence { is_exact: row.is_exact && !has_more_choices, ..row }),
            );
        }
    }
    found.sort_unstable_by_key(|equivalence| equivalence.value);
    found
}

impl Leaders<'_, '_> {
    /// `None` for a phi that slot promotion made, which has no name.
    fn original(&self, inst: InstId) -> Option<attrium_ir::InstId> {
        self.solver.prepared.original(inst)
    }

    fn operand(&self, value: Value) -> Option<Operand> {
        match value {
            Value::Param(index) => Some(Operand::Param(index)),
            Value::Inst(inst) => self.original(inst).map(Operand::Inst),
            Value::Const(_) => None,
        }
    }

    fn row(&self, inst: InstId, leader: Leader, leader_may_be_poison: bool) -> Option<Equivalence> {
        let finding = self.solver.findings[inst];
        let reason = match (&leader, finding.reason) {
            (Leader::Phi { .. }, Reason::StackSlot) => Reason::StackSlot,
            (Leader::Phi { .. }, _) => Reason::PhiOfOps,
            (_, reason) => reason,
        };
        let condition = finding.condition.and_then(|site| self.original(site));
        Some(Equivalence {
            value: self.original(inst)?,
            leader,
            leader_may_be_poison,
            is_exact: self.choices.is_exact(self.solver, inst),
            reason,
            write: if let Reason::Written(write) = reason { self.original(write) } else { None },
            condition,
        })
    }

    /// An `invoke` has a result only on its normal edge.
    fn invoke_that_returns_to(&self, block: BlockId) -> Option<InstId> {
        let (body, order) = (self.solver.body, self.solver.order);
        let &[edge] = &order.edges[order.incoming(block)] else { return None };
        let terminator = body.terminator(edge.from);
        let is_normal =
            matches!(body.insts[terminator].op, Op::Invoke(_)) && edge.target == Some(0);
        is_normal.then_some(terminator)
    }

    fn add(&mut self, inst: InstId, scope: Range<Position>) {
        let Finding { number, plain, .. } = self.solver.findings[inst];
        for number in [number, plain].into_iter().filter(|&number| number != Number::NONE) {
            let members = &mut self.members[number.index()];
            if members.last().is_none_or(|last| last.scope.end <= scope.start) {
                members.push(Member { value: Value::Inst(inst), scope: scope.clone() });
            }
        }
    }

    fn member_at(&self, number: Number, position: Position) -> Option<Value> {
        if let Kind::Opaque(parameter @ Value::Param(_)) = self.solver.terms.kind(number) {
            return Some(parameter);
        }
        let members = self.members.get(number.index())?;
        let started = members.partition_point(|member| member.scope.start <= position);
        let member = members[..started].last()?;
        member.scope.contains(&position).then_some(member.value)
    }

    /// Whether the text could use `value` at `position`. A store that every live path passes need not dominate,
    /// and then neither need what it stored.
    fn is_available(&self, value: Value, position: Position) -> bool {
        let Value::Inst(inst) = value else { return true };
        let (body, order) = (self.solver.body, self.solver.order);
        let block = body.insts[inst].block;
        if inst != body.terminator(block) {
            return (order.position(inst) + 1..order.dominated_by(block).end).contains(&position);
        }
        body.targets(inst).first().is_some_and(|&normal| {
            self.invoke_that_returns_to(normal) == Some(inst)
                && order.dominated_by(normal).contains(&position)
        })
    }

    /// With whether the leader may be poison where `inst` is not.
    fn leader(&mut self, inst: InstId, finding: Finding) -> Option<(Operand, bool)> {
        if let Some(constant) = self.solver.terms.as_constant(finding.number) {
            return Some((Operand::Constant(constant), false));
        }
        let position = self.solver.order.position(inst);
        let safer = self.safer_members.get(&finding.number).filter(|m| m.scope.contains(&position));
        let is_member = |&value: &Value| {
            matches!(value, Value::Inst(it) if self.solver.findings[it].number == finding.number)
                && self.operand(value).is_some()
                && self.is_available(value, position)
        };
        let candidates = [
            self.member_at(finding.number, position),
            safer.map(|member| member.value),
            self.solver.passed_on(Value::Inst(inst)).filter(is_member),
            self.member_at(finding.plain, position).filter(|_| finding.plain != finding.number),
        ];
        let is_allowed =
            |&leader: &Value| self.choices.allows(self.solver, leader, Value::Inst(inst));
        let mut candidates = candidates.into_iter().flatten().filter(is_allowed);
        let first = candidates.clone().next()?;
        let safe = candidates.find(|&leader| self.poisons.leads(self.solver, leader, inst));
        let leader = safe.unwrap_or(first);
        debug_assert!(self.is_available(leader, position), "a leader dominates its value");
        Some((self.operand(leader)?, safe.is_none()))
    }

    /// What a new phi for `inst` can take from one edge, and whether that is no more poisonous.
    fn available_input(
        &mut self,
        inst: InstId,
        crossing: Crossing,
        location: Option<&Location>,
    ) -> Option<(Operand, bool)> {
        let number = self.solver.findings[inst].number;
        let (input, reason) = self.solver.translate(number, crossing, location)?;
        if let Reason::Written(write) = reason {
            self.solver.has_merged_uses |= self.choices.may_be_left_by(self.solver, write);
        }
        if let Some(constant) = self.solver.terms.as_constant(input) {
            return (constant != Const::Poison).then_some((Operand::Constant(constant), true));
        }
        let order = self.solver.order;
        let member = self.member_at(input, order.end(order.edges[crossing.edge].from))?;
        if self.choices.has_more_choices(member) {
            return None;
        }
        let is_safe = self.poisons.feeds(self.solver, member, inst, crossing.edge, (input, reason));
        Some((self.operand(member)?, is_safe))
    }

    /// The outcome of a comparison that the conditions on one edge decide.
    fn decided_input(&mut self, number: Number, crossing: Crossing) -> Option<Operand> {
        if !matches!(self.solver.terms.kind(number), Kind::ICmp(_) | Kind::FCmp(_)) {
            return None;
        }
        let (input, _) = self.solver.translate(number, crossing, None)?;
        let comparison = Some(self.solver.terms.term(input)).filter(|term| term.ty == Ty::BOOL)?;
        let (outcome, _) = (self.solver)
            .on_edge(crossing.edge, |solver| solver.conditions.decide(comparison, &solver.terms))?;
        Some(Operand::Constant(Const::Int(Int::from_bool(outcome))))
    }

    fn new_phi(&mut self, inst: InstId) -> Option<(Leader, bool)> {
        let Finding { number, reason, .. } = self.solver.findings[inst];
        let (body, prepared) = (self.solver.body, self.solver.prepared);
        let block = self.solver.merge_of(number)?;
        if body.insts[inst].op == Op::Phi
            || !prepared.dominators.dominates(block, body.insts[inst].block)
        {
            return None;
        }
        let location = self
            .solver
            .aliasing
            .plain_load(inst, Number::NONE)
            .filter(|_| reason == Reason::SameMemory);
        let mut inputs: SmallVec<[(BlockId, Operand); 4]> = SmallVec::new();
        let mut may_be_poison = false;
        for (edge, memory) in self.solver.live_edges(block) {
            let from = self.solver.order.edges[edge].from;
            let crossings = [false, true].map(|is_refined| Crossing { edge, memory, is_refined });
            let mut available = |crossing| self.available_input(inst, crossing, location.as_ref());
            let (input, is_safe) = (crossings.into_iter().find_map(&mut available))
                .or_else(|| Some((self.decided_input(number, crossings[1])?, true)))?;
            inputs.push((from, input));
            may_be_poison |= !is_safe;
        }
        let input_from = |&from: &BlockId| {
            let live = inputs.iter().find(|(live, _)| *live == from);
            (from, live.map_or(Operand::Constant(Const::Poison), |(_, input)| input.clone()))
        };
        let edges = prepared.cfg.predecessors(block);
        (edges.len() <= MAX_WRITTEN_EDGES).then(|| {
            (Leader::Phi { block, incoming: edges.iter().map(input_from).collect() }, may_be_poison)
        })
    }
}
