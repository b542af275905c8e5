//! The optimistic fixpoint.
//!
//! An edge is dead until a visit takes it, and a phi ignores its dead edges. A block is visited again
//! whenever something that it read changes, so when the agenda is empty every assumption has been
//! confirmed, and each number is right by induction over an execution.

use std::rc::Rc;

use attrium_domain::{Int, Predicate};
use attrium_ir::order::{ENTRY, Edge, Position};
use attrium_ir::{BlockId, DataLayout, DenseMap, Index, Op};
use smallvec::SmallVec;

use super::answers::Reason;
use super::conditions::{Conditions, Fact};
use super::terms::{Number, Terms};
use super::tracked::{Agenda, Table};
use crate::calls::Role;
use crate::ids::{Body, InstId, Order, Value};
use crate::memory::{Aliasing, Bytes, merge};
use crate::prepare::prepared::Prepared;
use crate::symbols::BLOCKS_BETWEEN_CHECKS;

/// How many times over the solver may walk the body before it stops making assumptions.
const WALKS: usize = 16;
const MAX_RETRIES: u8 = 8;

/// What the last visit found out about an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Finding {
    pub number: Number,
    /// Its number without the help of conditions, which a value outside them would have.
    pub plain: Number,
    pub reason: Reason,
    /// The reason before any condition on the result itself.
    pub rule: Reason,
    pub condition: Option<InstId>,
    /// Its number rests on a [translation](Solver::has_merged_uses) that may have taken two uses of `undef` to be equal.
    pub merges_uses_on_edge: bool,
}

impl Finding {
    const NONE: Self = Self::new(Number::NONE, Reason::SameOperation);

    pub const fn new(number: Number, reason: Reason) -> Self {
        Self {
            number,
            plain: number,
            reason,
            rule: reason,
            condition: None,
            merges_uses_on_edge: false,
        }
    }
}

/// The list of each phi's inputs, with its number. Sorted.
pub(super) type PhisByInputs = Rc<[(Number, Number)]>;

/// What a phi takes from one edge.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct PhiInput {
    pub plain: Number,
    /// With the help of the conditions on the edge.
    pub refined: Number,
    /// Another number that those conditions make equal to it.
    pub implied: Number,
}

impl PhiInput {
    /// Such as `undef`, which may be another value each time.
    pub const UNKNOWN: Self =
        Self { plain: Number::NONE, refined: Number::NONE, implied: Number::NONE };

    pub fn numbers(self) -> [Number; 3] {
        [self.refined, self.plain, self.implied]
    }
}

/// The bytes that a load reads.
pub(super) type Location = Bytes<Number>;

#[derive(Clone, Default)]
struct BlockState {
    is_live: bool,
    /// What its entry edge and its assumes say.
    facts: Vec<Fact>,
    /// The facts of a dominator changed, so every block that this one dominates needs a visit.
    has_new_facts: bool,
    retries: u8,
}

pub(super) struct Solver<'a> {
    pub prepared: &'a Prepared,
    pub body: &'a Body,
    pub layout: &'a DataLayout,
    pub order: &'a Order<'a>,
    pub aliasing: &'a Aliasing<'a>,
    pub terms: Terms,
    pub conditions: Conditions,
    pub agenda: Agenda,

    /// The number of each instruction.
    pub classes: Table<Number>,
    /// For each of [`Order::inputs`].
    pub phi_inputs: Table<PhiInput>,
    /// For each block that has phis.
    pub phis: Table<Option<PhisByInputs>>,
    /// For each edge, the last write or merge before it; `None` while it is dead.
    pub edge_memory: Table<Option<Position>>,
    /// For each instruction that writes, the write or merge before it.
    pub memory_before: Table<Position>,

    /// No number rests on these.
    pub findings: DenseMap<InstId, Finding>,
    /// The numbers of the body's parameters and then of its constants, made on first use.
    pub fixed_numbers: Vec<Number>,
    /// Nothing is assumed about any backward edge.
    pub is_pessimistic: bool,
    /// Since this was last cleared, translation through a phi may have taken two uses of an `undef` to be equal.
    pub has_merged_uses: bool,
    blocks: DenseMap<BlockId, BlockState>,
    taken: Vec<bool>,
    /// The dominators whose facts are in force, each with the height of the stack below its own.
    scopes: Vec<(BlockId, usize)>,
    fuel: usize,
}

impl<'a> Solver<'a> {
    pub fn new(aliasing: &'a Aliasing<'a>) -> Self {
        let &Aliasing { inputs, body, order, .. } = aliasing;
        let mut blocks = DenseMap::filled(body.blocks.len(), BlockState::default());
        blocks[body.entry()].is_live = true;
        Self {
            prepared: inputs.prepared,
            body,
            layout: inputs.symbols.data_layout(),
            order,
            aliasing,
            terms: Terms::with_capacity(body.insts.len(), aliasing.has_invariant_pointers()),
            conditions: Conditions::default(),
            agenda: Agenda::new(order, body.blocks.len()),
            classes: Table::new(body.insts.len(), Number::NONE),
            phi_inputs: Table::new(order.inputs.len(), PhiInput::UNKNOWN),
            phis: Table::new(body.blocks.len(), None),
            edge_memory: Table::new(order.edges.len(), None),
            memory_before: Table::new(body.insts.len(), ENTRY),
            findings: DenseMap::filled(body.insts.len(), Finding::NONE),
            fixed_numbers: vec![Number::NONE; body.header.params.len() + body.consts.len()],
            is_pessimistic: false,
            has_merged_uses: false,
            blocks,
            taken: vec![false; order.edges.len()],
            scopes: Vec::new(),
            fuel: WALKS * (order.len() + order.inputs.len() + order.edges.len()) + 2000,
        }
    }

    /// False if hidden edges leave dominance saying nothing about which values belong together.
    pub fn solve(&mut self) -> bool {
        if self.prepared.catches_faults || self.prepared.may_resume_stale() {
            return false;
        }
        let mut visits = 0;
        while let Some(block) = self.agenda.next_block() {
            self.visit(block);
            visits += 1;
            if visits % BLOCKS_BETWEEN_CHECKS == 0 {
                self.aliasing.inputs.symbols.stop_if_cancelled();
            }
            if self.fuel == 0 && !self.is_pessimistic {
                self.give_up_assumptions();
            }
        }
        true
    }

    /// Whether one more visit to every live block leaves all findings and edges as they are.
    pub fn is_stable(&mut self) -> bool {
        let (before, fuel) = ((self.findings.clone(), self.taken.clone()), self.fuel);
        let is_live = |block: &&BlockId| self.blocks[**block].is_live;
        let live: Vec<_> = self.order.blocks.iter().filter(is_live).copied().collect();
        live.iter().for_each(|&block| self.agenda.revisit(block));
        for _ in &live {
            if let Some(block) = self.agenda.next_block() {
                self.visit(block);
            }
        }
        self.fuel = fuel;
        self.agenda.next_block().is_none()
            && (&before.0, &before.1) == (&self.findings, &self.taken)
    }

    /// After this, no block reads from a later one, so one more sweep settles everything.
    fn give_up_assumptions(&mut self) {
        self.is_pessimistic = true;
        self.taken.fill(true);
        for &block in &self.order.blocks {
            self.blocks[block].is_live = true;
            self.agenda.revisit(block);
        }
    }

    fn spend(&mut self, work: usize) {
        self.fuel = self.fuel.saturating_sub(work);
    }

    fn visit(&mut self, block: BlockId) {
        let (body, order) = (self.body, self.order);
        let incoming = order.incoming(block);
        self.spend(body.block_insts(block).len() + incoming.len() * (1 + order.phi_count(block)));
        self.enter_scope(block);
        let height = self.conditions.height();
        if incoming.len() == 1 {
            self.assume_edge(order.edges[incoming.start]);
        }
        let edges = self.live_edges(block);
        // Memory SSA is built on the way.
        let incoming = edges.iter().map(|&(_, memory)| memory);
        let mut memory = if self.is_sealed(block) {
            order.start(block)
        } else {
            merge(order.start(block), incoming)
        };
        self.number_phis(block, &edges);
        let mut is_left = true;
        for inst in body.block_insts(block).skip(order.phi_count(block)) {
            if let Some(finding) = self.evaluate(inst, memory) {
                self.record(inst, finding);
            }
            self.assume_defined(inst);
            if self.aliasing.writes(inst) {
                self.memory_before.write(inst.index(), memory, &mut self.agenda);
                memory = order.position(inst);
            }
            if self.aliasing.role(inst) == Role::Assume {
                let condition = body.arguments(inst)[0];
                is_left &= !self.constant_here(condition).is_some_and(Int::is_zero);
                self.assume_outcome(condition, true, inst);
            }
        }
        self.save_facts(block, height);
        self.leave(block, memory, is_left);
    }

    pub fn record(&mut self, inst: InstId, finding: Finding) {
        self.findings[inst] = finding;
        self.classes.write(inst.index(), finding.number, &mut self.agenda);
    }

    /// Puts in force the facts of exactly the blocks that strictly dominate `block`.
    fn enter_scope(&mut self, block: BlockId) {
        let dominators = &self.prepared.dominators;
        while let Some(&(top, height)) = self.scopes.last()
            && (top == block || !dominators.dominates(top, block))
        {
            self.conditions.truncate(height);
            self.scopes.pop();
        }
        let top = self.scopes.last().map(|&(top, _)| top);
        let ancestors = std::iter::successors(dominators.parent(block), |&b| dominators.parent(b));
        let missing: Vec<_> = ancestors.take_while(|&above| Some(above) != top).collect();
        for above in missing.into_iter().rev() {
            self.spend(1 + self.blocks[above].facts.len());
            self.scopes.push((above, self.conditions.height()));
            self.blocks[above].facts.iter().for_each(|&fact| self.conditions.push(fact));
        }
        self.scopes.push((block, self.conditions.height()));
    }

    /// Once solving is over, runs `ask` under the conditions of a live edge, while there is fuel.
    pub fn on_edge<T>(
        &mut self,
        edge: usize,
        ask: impl FnOnce(&mut Self) -> Option<T>,
    ) -> Option<T> {
        let edge = Some(self.order.edges[edge]).filter(|_| self.fuel > 0)?;
        self.enter_scope(edge.from);
        let facts = &self.blocks[edge.from].facts;
        facts.iter().for_each(|&fact| self.conditions.push(fact));
        self.spend(facts.len() + self.body.operands(self.body.terminator(edge.from)).len());
        let height = self.conditions.height();
        self.assume_edge(edge);
        let answer = ask(self);
        self.conditions.truncate(height);
        answer
    }

    /// Whether the block may once more be visited on the strength of inputs that are out of date.
    pub fn retry(&mut self, block: BlockId) -> bool {
        let retries = &mut self.blocks[block].retries;
        *retries = retries.saturating_add(1);
        *retries <= MAX_RETRIES
    }

    /// Facts are read by every block in their scope, so a change revisits all of those.
    fn save_facts(&mut self, block: BlockId, height: usize) {
        let state = &mut self.blocks[block];
        let has_changed = !self.conditions.above(height).eq(state.facts.iter().copied());
        if has_changed {
            state.facts = self.conditions.above(height).collect();
        }
        if std::mem::take(&mut state.has_new_facts) || has_changed {
            let children = self.prepared.dominators.children(block);
            self.spend(children.len());
            for &child in children {
                if self.blocks[child].is_live {
                    self.blocks[child].has_new_facts = true;
                    self.agenda.revisit(child);
                }
            }
        }
    }

    fn assume_outcome(&mut self, condition: Value, holds: bool, site: InstId) {
        if let Some(condition) = self.number_of(condition) {
            let outcome = self.terms.bool(holds);
            self.conditions.assume((Predicate::Eq, condition, outcome), site, &mut self.terms);
        }
    }

    fn assume_edge(&mut self, edge: Edge) {
        let site = self.body.terminator(edge.from);
        let operands = self.body.operands(site);
        let (predicate, cases) = match (self.body.insts[site].op, edge.target) {
            (Op::Branch, Some(target)) => {
                return self.assume_outcome(operands[0], target == 0, site);
            }
            (Op::Switch, Some(0)) => (Predicate::Ne, &operands[1..]),
            (Op::Switch, Some(case)) => (Predicate::Eq, &operands[case as usize..][..1]),
            _ => return,
        };
        for &case in cases {
            if let (Some(value), Some(case)) = (self.number_of(operands[0]), self.number_of(case)) {
                self.conditions.assume((predicate, value, case), site, &mut self.terms);
            }
        }
    }

    fn constant_here(&mut self, value: Value) -> Option<&Int> {
        let number = self.number_of(value)?;
        self.terms.as_int(self.conditions.refine(number).0)
    }

    /// The successor that a constant condition picks. With `undef` or poison, either may be taken.
    fn only_successor(&mut self, block: BlockId) -> Option<BlockId> {
        let (body, site) = (self.body, self.body.terminator(block));
        let (Op::Branch | Op::Switch, operands) = body.definition(Value::Inst(site))? else {
            return None;
        };
        Some(body.successor_for(site, self.constant_here(operands[0])?))
    }

    /// Hands the memory and the phi inputs to each edge that can be taken. None can unless the block
    /// `is_left`, which a false assume rules out.
    fn leave(&mut self, block: BlockId, memory: Position, is_left: bool) {
        let order = self.order;
        let only = self.only_successor(block);
        for index in order.outgoing(block).iter().map(|&index| index as usize) {
            let edge = order.edges[index];
            self.spend(1 + order.phi_count(edge.to));
            if is_left && only.is_none_or(|only| only == edge.to) {
                self.take(index);
            }
            if !self.taken[index] {
                continue;
            }
            self.edge_memory.write(index, Some(memory), &mut self.agenda);
            if order.phi_count(edge.to) > 0 {
                let height = self.conditions.height();
                self.assume_edge(edge);
                self.pass_phi_inputs(index);
                self.conditions.truncate(height);
            }
        }
    }

    /// Every live block stays reachable by forward edges alone, which irreducible loops could
    /// otherwise avoid. Hence what dominates a point over live edges has a lower position.
    fn take(&mut self, edge: usize) {
        let to = self.order.edges[edge].to;
        self.taken[edge] = true;
        if !std::mem::replace(&mut self.blocks[to].is_live, true) {
            self.agenda.revisit(to);
            if self.order.is_backward(edge) {
                self.force_path_to(to);
            }
        }
    }

    fn force_path_to(&mut self, mut block: BlockId) {
        loop {
            // The first edge into a block is a forward one.
            let edge = self.order.incoming(block).start;
            self.taken[edge] = true;
            block = self.order.edges[edge].from;
            self.agenda.revisit(block);
            if std::mem::replace(&mut self.blocks[block].is_live, true) {
                return;
            }
        }
    }

    /// For use after solving: a visit must ask [`Self::live_edges`].
    pub fn is_taken(&self, edge: usize) -> bool {
        self.taken[edge]
    }

    /// Whether the solver refuses to look at the edges into `block`.
    pub fn is_sealed(&self, block: BlockId) -> bool {
        // The last edge into a block is a backward one if any is.
        self.is_pessimistic
            && self.order.incoming(block).last().is_some_and(|edge| self.order.is_backward(edge))
    }

    /// The edges into `block` that are live, each with its memory.
    pub fn live_edges(&mut self, block: BlockId) -> SmallVec<[(usize, Position); 4]> {
        let edges = self.order.incoming(block);
        edges.filter_map(|e| Some((e, (*self.edge_memory.read(e, &mut self.agenda))?))).collect()
    }
}
