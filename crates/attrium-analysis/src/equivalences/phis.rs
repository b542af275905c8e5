//! Phis, and operations on phis as phis of operations.

use attrium_ir::order::{ENTRY, Point, Position};
use attrium_ir::{BlockId, Index, InstFlags, Op};
use rustc_hash::FxHashMap;

use super::answers::Reason;
use super::solver::{Finding, Location, PhiInput, Solver};
use super::terms::{Kind, Number, Term, Ty};
use crate::ids::{InstId, Value};
use crate::poison::is_never_undef;

/// An operation is translated through a block with no more edges than this.
const MAX_EDGES: usize = 64;
/// How deep under the operation the phis may be.
const MAX_DEPTH: u32 = 5;

/// A view of a block's start from one of its live edges.
#[derive(Clone, Copy)]
pub(super) struct Crossing {
    pub edge: usize,
    pub memory: Position,
    pub is_refined: bool,
}

impl Solver<'_> {
    pub fn pass_phi_inputs(&mut self, edge: usize) {
        for phi in self.body.phis(self.order.edges[edge].to) {
            let index = self.order.input(phi, edge);
            let number = self.steady_number(self.order.inputs[index]);
            let input = number.filter(|&it| !self.terms.holds_undef(it)).map_or(
                PhiInput::UNKNOWN,
                |plain| {
                    let refined = self.conditions.refine(plain).0;
                    let implied = self
                        .conditions
                        .replaced_by(refined)
                        .filter(|&it| self.terms.kind(it) != Kind::GroupContents);
                    PhiInput { plain, refined, implied: implied.unwrap_or(plain) }
                },
            );
            self.phi_inputs.write(index, input, &mut self.agenda);
        }
    }

    fn phi_input(&mut self, phi: InstId, edge: usize) -> PhiInput {
        *self.phi_inputs.read(self.order.input(phi, edge), &mut self.agenda)
    }

    pub fn number_phis(&mut self, block: BlockId, edges: &[(usize, Position)]) {
        if self.order.phi_count(block) == 0 {
            return;
        }
        let mut is_retried = None;
        let mut by_plain_inputs = Vec::new();
        let mut by_refined_inputs = FxHashMap::default();
        let mut inputs = Vec::with_capacity(edges.len());
        for phi in self.body.phis(block) {
            inputs.clear();
            inputs.extend(edges.iter().map(|&(edge, _)| self.phi_input(phi, edge)));
            let ty = self.terms.ty_of(&self.body.insts[phi].ty);
            let own = Term::new(Kind::Phi(phi), ty, &[]);
            let own = self.terms.intern_at(own, self.order.start(block));
            let may_vary = self.body.insts[phi].flags.contains(InstFlags::FAST_MATH);
            let finding = if self.is_sealed(block) || may_vary {
                Finding::new(own, Reason::SameInputs)
            } else if inputs.contains(&PhiInput::UNKNOWN) {
                let undef = Term::new(Kind::Undef(phi), ty, &[]);
                Finding::new(
                    self.terms.intern_at(undef, self.order.start(block)),
                    Reason::SameInputs,
                )
            } else if let Some(only) = self.only_input(block, &inputs, own) {
                Finding::new(only, Reason::OneInput)
            } else if let Some(only) = self.only_current_input(phi, edges, &inputs)
                && *is_retried.get_or_insert_with(|| self.retry(block))
            {
                self.agenda.revisit(block);
                Finding::new(only, Reason::OneInput)
            } else {
                let (mut plain, mut refined) = (Number::NONE, Number::NONE);
                for input in &inputs {
                    plain = self.terms.append(plain, input.plain);
                    refined = self.terms.append(refined, input.refined);
                }
                let first = *by_refined_inputs.entry(refined).or_insert(own);
                by_plain_inputs.push((plain, first));
                Finding::new(first, Reason::SameInputs)
            };
            self.record(phi, finding);
        }
        by_plain_inputs.sort_unstable();
        self.phis.write(block.index(), Some(by_plain_inputs.into()), &mut self.agenda);
    }

    /// The number that a phi takes from every edge but those on which it keeps its value, `own`, or
    /// becomes poison.
    fn only_input(&self, block: BlockId, inputs: &[PhiInput], own: Number) -> Option<Number> {
        let is_poison = |input: &PhiInput| self.terms.is_poison(input.plain);
        let others = || inputs.iter().filter(|input| input.plain != own && !is_poison(input));
        let Some(first) = others().next() else {
            return inputs.iter().find(|input| is_poison(input)).map(|input| input.plain);
        };
        let is_only =
            |&it: &Number| it != own && others().all(|input| input.numbers().contains(&it));
        let only = first.numbers().into_iter().find(is_only)?;
        // A number that comes by every edge is defined before the block. This one need not be.
        let defined = self.terms.latest(only);
        let is_before = || {
            defined < self.order.start(block)
                && self.prepared.dominators.dominates(self.order.block_at(defined), block)
        };
        (!inputs.iter().any(is_poison) || is_before()).then_some(only)
    }

    /// When the one input of a loop's phi changes, its backward edges still bring the old number.
    /// Taking that for a difference would split a class for good, so the new number gets its turn.
    fn only_current_input(
        &self,
        phi: InstId,
        edges: &[(usize, Position)],
        inputs: &[PhiInput],
    ) -> Option<Number> {
        let old = Some(self.findings[phi]).filter(|old| old.reason == Reason::OneInput)?.number;
        let is_stale = |edge, input: &PhiInput| self.order.is_backward(edge) && input.plain == old;
        let current =
            edges.iter().zip(inputs).filter(|&(&(edge, _), input)| !is_stale(edge, input));
        let mut numbers = current.map(|(_, input)| input.plain);
        let first = numbers.next()?;
        (first != old && numbers.all(|number| number == first)).then_some(first)
    }

    /// The block at whose start the last of the number's leaves is defined.
    pub fn merge_of(&self, number: Number) -> Option<BlockId> {
        let latest = self.terms.latest(number);
        let Point::Start(block) = self.order.point(latest) else { return None };
        let is_small = self.order.incoming(block).len() <= MAX_EDGES;
        (latest != ENTRY && is_small && !self.is_sealed(block)).then_some(block)
    }

    /// The number that an operation on phis has on every edge, or that of the phi of those numbers.
    /// `location` is where the operation reads, if it is a load.
    pub fn through_phis(&mut self, number: Number, location: Option<&Location>) -> Option<Number> {
        let block = self.merge_of(number)?;
        if matches!(self.terms.kind(number), Kind::Phi(_))
            || location.is_none() && self.order.phi_count(block) == 0
        {
            return None;
        }
        let phis = self.phis.read(block.index(), &mut self.agenda).clone();
        let (mut list, mut only) = (Some(Number::NONE), None);
        let mut all_agree = true;
        for (edge, memory) in self.live_edges(block) {
            let crossing = Crossing { edge, memory, is_refined: false };
            let (translated, reason) = self.translate(number, crossing, location)?;
            // An edge on which it keeps its value adds no other.
            all_agree &= translated == number || *only.get_or_insert(translated) == translated;
            list = list.and_then(|list| self.terms.find_appended(list, translated));
            // The same untouched bytes on every edge would have let the load's walk pass the merge.
            all_agree &= reason != Reason::SameMemory || translated == number;
            if !all_agree && list.is_none() {
                return None;
            }
        }
        if all_agree {
            return only;
        }
        let phis = phis?;
        let (_, phi) = phis[phis.binary_search_by_key(&list?, |&(list, _)| list).ok()?];
        Some(phi)
    }

    /// What `number`, whose last leaves are at the start of a block, is at the end of one edge into it.
    pub fn translate(
        &mut self,
        number: Number,
        crossing: Crossing,
        location: Option<&Location>,
    ) -> Option<(Number, Reason)> {
        let Term { kind, ty, operands: [address, ..] } = self.terms.term(number);
        match (kind, location) {
            (Kind::Load { .. }, Some(location)) => {
                let address = self.substitute(address, crossing, MAX_DEPTH)?;
                self.load(location.at_address(address), ty, crossing.memory, None)
            }
            _ => Some((self.substitute(number, crossing, MAX_DEPTH)?, Reason::SameOperation)),
        }
    }

    /// Leaves from before the block have the same value on both sides of the edge.
    fn substitute(&mut self, number: Number, crossing: Crossing, depth: u32) -> Option<Number> {
        if self.terms.latest(number) < self.order.start(self.order.edges[crossing.edge].to) {
            return Some(number);
        }
        let mut term = self.terms.term(number);
        match term.kind {
            Kind::Phi(phi) if self.body.insts[phi].flags.contains(InstFlags::FAST_MATH) => {
                return None;
            }
            Kind::Phi(phi) => {
                let input = self.phi_input(phi, crossing.edge);
                let input = if crossing.is_refined { input.refined } else { input.plain };
                return Some(input).filter(|&input| input != Number::NONE);
            }
            Kind::Load { .. }
            | Kind::Call { .. }
            | Kind::GroupContents
            | Kind::Opaque(_)
            | Kind::Undef(_) => {
                return None;
            }
            _ => {}
        }
        for operand in &mut term.operands {
            *operand = self.substitute(*operand, crossing, depth.checked_sub(1)?)?;
        }
        let [base, index, _] = term.operands;
        Some(match (term.kind, term.ty) {
            (Kind::Offset(bytes), Ty::Ptr(space)) => {
                self.terms.offset(base, bytes, self.layout.index_bits(space))
            }
            (Kind::Indexed(scale), Ty::Ptr(space)) => {
                self.terms.indexed(base, index, scale, self.layout.index_bits(space))
            }
            _ => {
                let (term, simplified) = (self.terms.ordered(term), self.terms.simplified(term));
                self.has_merged_uses |= self.terms.term(simplified) != term
                    && term.operands.iter().filter(|&&it| self.may_leave_a_choice(it)).count() > 1;
                simplified
            }
        })
    }

    /// Whether an operand of a term may be an `undef` that has arrived unseen.
    fn may_leave_a_choice(&self, operand: Number) -> bool {
        match self.terms.kind(operand) {
            Kind::List | Kind::Literal(_) | Kind::Symbol(_) => false,
            Kind::Opaque(value) => !is_never_undef(self.prepared, value),
            Kind::Phi(phi) => !is_never_undef(self.prepared, Value::Inst(phi)),
            _ => true,
        }
    }

    /// What a phi in the block that `edge` enters takes from it.
    pub fn across(&self, value: Value, edge: usize) -> Option<Value> {
        let Value::Inst(phi) = value else { return None };
        let inst = &self.body.insts[phi];
        (inst.op == Op::Phi && inst.block == self.order.edges[edge].to)
            .then(|| self.order.inputs[self.order.input(phi, edge)])
    }
}
