//! The tables that the solver builds before it looks at any block.

use std::rc::Rc;

use attrium_domain::WrappedRange;
use attrium_ir::{BlockId, CastOp, Const, DenseMap, Index, Lists, Loops, Op, Type};
use la_arena::ArenaMap;

use super::lemmas::Lemmas;
use super::plan::Plan;
use super::relevance::Relevance;
use super::solution::{Edge, Point, Ranges, tracked_bits};
use super::solver::{Premises, Solver, truth, written_range};
use super::state::{Cause, FactId, State, Store};
use crate::equivalences::Equivalence;
use crate::ids::{Address, Body, InstId, Value};
use crate::nullness::{is_nonnull_by_definition, is_nonnull_constant, shares_nullness};
use crate::poison::is_plain_identity;
use crate::prepare::prepared::Prepared;

/// Numbers the distinct edges, and lists them by target.
fn number_edges(function: &Prepared) -> (Vec<u32>, Lists<Edge>) {
    let body = &*function.body;
    let mut slots = vec![u32::MAX; body.targets.len()];
    let mut latest: DenseMap<BlockId, Option<(BlockId, u32)>> =
        DenseMap::filled(body.blocks.len(), None);
    let mut edges = Vec::with_capacity(body.targets.len());
    for &from in function.cfg.reverse_post_order() {
        for slot in body.insts[body.terminator(from)].targets.indices() {
            let to = body.targets[slot];
            slots[slot] = latest[to]
                .filter(|&(seen, _)| seen == from)
                .map_or(slot as u32, |(_, first)| first);
            if slots[slot] == slot as u32 {
                latest[to] = Some((from, slots[slot]));
                edges.push((to.index() as u32, Edge { from, slot: slots[slot] }));
            }
        }
    }
    let incoming = Lists::grouped(body.blocks.len(), &edges);
    let mut slot_from = DenseMap::filled(body.blocks.len(), u32::MAX);
    for &block in function.cfg.reverse_post_order() {
        for edge in incoming.get(block.index()) {
            slot_from[edge.from] = edge.slot;
        }
        for entry in body.phis(block).flat_map(|phi| body.insts[phi].targets.indices()) {
            slots[entry] = slot_from[body.targets[entry]];
        }
    }
    (slots, incoming)
}

impl<'a> Solver<'a> {
    /// Solves every value.
    pub fn solve(premises: Premises<'a>, equivalences: &[Equivalence]) -> Self {
        let mut solver = Self::new(premises);
        solver.ranges.lemmas = solver.lemmas_of(equivalences);
        solver.start(premises.arguments, &Relevance::Everything);
        solver
    }

    /// Solves only the values that bear on what other functions read. The rest are unknown. No caller keeps
    /// the result, so it is not shrunk.
    pub fn solve_for_others(premises: Premises<'a>) -> Ranges {
        let mut solver = Self::new(premises);
        let relevance = Relevance::to_others(&solver);
        solver.start(premises.arguments, &relevance);
        solver.ranges
    }

    fn start(&mut self, arguments: &[Option<WrappedRange>], relevance: &Relevance) {
        self.define_leaves(arguments);
        self.link_values(relevance);
        self.make_plan(relevance);
        self.first_mark = self.ranges.store.mark();
        self.run();
    }

    /// Solves the function anew, for lemmas that have gained bounds or invariants.
    pub fn solve_again(&mut self) {
        self.ranges.store.rewind(self.first_mark);
        self.ranges.store.work = 0;
        self.ranges.before.fill(State::UNREACHABLE);
        self.ranges.edges.fill(State::UNREACHABLE);
        self.plan.forget_definitions(&mut self.ranges);
        self.run();
    }

    pub fn finish(mut self) -> Ranges {
        self.ranges.store.shrink_to_fit();
        self.ranges
    }

    fn new(Premises { function, calls, sources, globals, .. }: Premises<'a>) -> Self {
        let body: &Body = &function.body;
        let (slots, incoming) = number_edges(function);
        let mut store = Store::new(body.local_count());
        let unknown =
            std::array::from_fn(|power| store.add_definition(WrappedRange::full(1 << power)));
        let (known_true, first_mark) = (store.add_definition(truth(true)), store.mark());
        let params = (0..body.header.params.len() as u32).map(Value::Param);
        let ranges = Ranges {
            lemmas: Lemmas::default(),
            returned: Default::default(),
            store,
            param_count: params.len(),
            roots: params
                .clone()
                .chain(body.insts.iter().map(|(inst, _)| Value::Inst(inst)))
                .collect(),
            defined: vec![FactId::NONE; body.local_count()],
            constants: DenseMap::filled(body.consts.len(), FactId::NONE),
            before: DenseMap::filled(body.insts.len(), State::UNREACHABLE),
            edges: vec![State::UNREACHABLE; body.targets.len()],
            slots,
            incoming,
            exceeded_budget: false,
        };
        let mut solver = Self {
            globals,
            small_calls: Default::default(),
            function,
            body,
            sources,
            ranges,
            calls,
            callee_results: ArenaMap::new(),
            dependents: Lists::grouped(0, &[]),
            plan: Plan::new(body),
            loops: Rc::new(Loops::new(&function.cfg, &function.dominators, |_, _| true)),
            first_mark,
            known_true,
            table_hulls: Default::default(),
            table_budget: (1 << 16) + 64 * body.insts.len() as u64,
            unknown,
            may_resume_stale: function.may_resume_stale(),

            point: Point::Entry(body.entry()),
            cause: Cause::Definition,
            fuel: 0,
        };
        solver.read_callees();
        solver
    }

    fn define_leaves(&mut self, arguments: &[Option<WrappedRange>]) {
        let body = self.body;
        for (id, (ty, constant)) in body.consts.iter() {
            if let Some(bits) = tracked_bits(ty) {
                self.define(Value::Const(id), self.constant_range(ty, constant, bits));
            }
        }
        for (index, param) in (0..body.header.params.len() as u32).map(Value::Param).enumerate() {
            if let Some(bits) = tracked_bits(body.type_of(param)) {
                let passed =
                    arguments.get(index).cloned().flatten().filter(|range| range.bits() == bits);
                self.define(
                    param,
                    self.with_promises(param, passed.unwrap_or(WrappedRange::full(bits))),
                );
            }
        }
    }

    pub fn constant_range(&self, ty: &Type, constant: &Const, bits: u32) -> WrappedRange {
        let object = |symbol| self.function.object_or(symbol, self.sources.symbols());
        match constant {
            Const::Int(value) => WrappedRange::constant(value.clone()),
            Const::Null => truth(false),
            Const::Poison => WrappedRange::empty(bits),
            _ if is_nonnull_constant(self.function, (ty, constant), object) => truth(true),
            _ => WrappedRange::full(bits),
        }
    }

    /// The range outside which the definition of a parameter or an instruction makes it poison, or worse.
    fn promised(&self, value: Value) -> Option<WrappedRange> {
        match self.body.type_of(value) {
            Type::Ptr(_) => {
                is_nonnull_by_definition(self.function, self.calls, value).then(|| truth(true))
            }
            ty => written_range(self.body.written_attrs(value)?, ty).cloned(),
        }
    }

    pub fn with_promises(&self, value: Value, range: WrappedRange) -> WrappedRange {
        match self.promised(value) {
            Some(promised) => range.intersect(&promised),
            None => range,
        }
    }

    /// The operand that `inst` has the same range as, wherever `inst` is not poison.
    fn copied_operand(&self, inst: InstId) -> Option<Value> {
        let data = &self.body.insts[inst];
        let is_copy = match data.op {
            Op::Cast(CastOp::BitCast) => true,
            Op::Gep(_) => {
                Address::step(self.body, inst).is_some_and(|step| shares_nullness(self.body, step))
            }
            op => {
                (op == Op::Copy || is_plain_identity(self.function, inst))
                    && self.promised(Value::Inst(inst)).is_none()
            }
        };
        let operand = *self.body.operands(inst).first().filter(|_| is_copy)?;
        (*self.body.type_of(operand) == data.ty).then_some(operand)
    }

    fn link_values(&mut self, relevance: &Relevance) {
        let (mut dependents, mut followers) =
            (Vec::with_capacity(self.body.insts.len()), Vec::new());
        for inst in self
            .function
            .cfg
            .reverse_post_order()
            .iter()
            .flat_map(|&block| self.body.block_insts(block))
        {
            if let Some(operand) = self.copied_operand(inst) {
                self.ranges.roots[self.ranges.param_count + inst.index()] =
                    self.ranges.root(operand);
            } else if relevance.includes(Value::Inst(inst)) && self.is_function_of_operands(inst) {
                let keys = self
                    .body
                    .operands(inst)
                    .iter()
                    .filter_map(|&operand| self.ranges.key(self.ranges.root(operand)));
                dependents.extend(keys.map(|key| (key as u32, inst)));
            }
            let is_own_root = self.ranges.root(Value::Inst(inst)) == Value::Inst(inst);
            let leader = self
                .ranges
                .lemmas
                .leader(inst)
                .filter(|_| is_own_root && self.body.insts[inst].op != Op::Freeze);
            followers.extend(
                leader
                    .and_then(|it| self.ranges.key(self.ranges.root(it)))
                    .map(|key| (key as u32, inst)),
            );
        }
        dependents.append(&mut followers);
        self.dependents = Lists::grouped(self.body.local_count(), &dependents);
    }
}
