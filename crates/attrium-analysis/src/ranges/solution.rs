//! A function's solved ranges, and the questions that they answer.

use std::sync::Arc;

use attrium_domain::{Predicate, WrappedRange};
use attrium_ir::{BlockId, CallId, ConstId, DenseMap, Index, Lists, Op, SymbolId, Type};
use rustc_hash::FxHashMap;

use super::lemmas::Lemmas;
use super::state::{FactId, State, Store};
use crate::calls::Calls;
use crate::ids::{Body, InstId, Value};
use crate::poison::{is_never_undef, spreading_operands};
use crate::prepare::prepared::Prepared;

/// Wider integers are unknown, which keeps every operation cheap.
pub const MAX_BITS: u32 = 1024;

/// The width of the range that stands for a value of this type. A pointer has one bit, which is set
/// when it is not null.
pub fn tracked_bits(ty: &Type) -> Option<u32> {
    match *ty {
        Type::Int(bits) if bits <= MAX_BITS => Some(bits),
        Type::Ptr(_) => Some(1),
        _ => None,
    }
}

/// A place in a prepared body.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Point {
    /// On entry to the block, with its phis assigned.
    Entry(BlockId),
    Before(InstId),
    Edge(BlockId, BlockId),
}

/// All the edges from one block to another.
#[derive(Clone, Copy, Debug)]
pub(super) struct Edge {
    pub from: BlockId,
    /// The first of their places in `Body::targets`.
    pub slot: u32,
}

/// What callers may know of a function's result.
#[derive(Debug, PartialEq, Eq)]
pub struct Returned {
    pub(super) range: Option<WrappedRange>,
    /// For each field of a struct.
    pub(super) fields: Box<[Option<WrappedRange>]>,
    /// How the result compares with a `noundef` parameter.
    pub(super) relations: Box<[(Predicate, u32)]>,
    pub(super) body: Option<Box<SmallBody>>,
}

/// A body that is small enough to be solved again for the arguments of one call.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct SmallBody {
    pub function: Prepared,
    pub calls: Calls,
    /// What its own callees return. With these at hand, a caller depends on no function behind its callee.
    pub callees: Vec<(SymbolId, Arc<Returned>)>,
    /// How many instructions compute the result, here and in those callees.
    pub size: usize,
}

#[derive(Debug)]
pub struct Ranges {
    pub(super) lemmas: Lemmas,
    /// For each call that has one target.
    pub(super) returned: FxHashMap<CallId, Arc<Returned>>,
    pub(super) store: Store,
    pub(super) param_count: usize,
    /// For each local, the value whose facts it shares: itself, unless it is some kind of copy.
    pub(super) roots: Vec<Value>,
    /// The range of each local at its definition.
    pub(super) defined: Vec<FactId>,
    pub(super) constants: DenseMap<ConstId, FactId>,
    /// The state before each instruction.
    pub(super) before: DenseMap<InstId, State>,
    /// The state on each edge, by its slot.
    pub(super) edges: Vec<State>,
    /// For each entry of `Body::targets`, a terminator's or a phi's, the slot of its edge.
    pub(super) slots: Vec<u32>,
    /// The edges into each block from blocks that the entry leads to.
    pub(super) incoming: Lists<Edge>,
    /// The solver ran out of work, and fell back to one pass that knows nothing of loops.
    pub(super) exceeded_budget: bool,
}

impl Ranges {
    #[inline]
    pub(super) fn key(&self, value: Value) -> Option<usize> {
        match value {
            Value::Const(_) => None,
            Value::Param(index) => Some(index as usize),
            Value::Inst(inst) => Some(self.param_count + inst.index()),
        }
    }

    #[inline]
    pub(super) fn root(&self, value: Value) -> Value {
        self.key(value).map_or(value, |key| self.roots[key])
    }

    /// The one value that stands for all that equal `value`. It is no poison unless `value` is.
    pub(super) fn canonical(&self, body: &Body, mut value: Value) -> Value {
        // Each step leads to a value that dominates the last.
        while let Value::Inst(inst) = value {
            value = match body.insts[inst].op {
                Op::Copy => body.operands(inst)[0],
                // A pointer shares its root with other pointers into the same object.
                _ if !body.insts[inst].ty.is_pointer() && self.root(value) != value => {
                    self.root(value)
                }
                _ if let Some(leader) = self.lemmas.leader(inst) => leader,
                _ => break,
            };
        }
        value
    }

    /// A bit for `value` and for each value that it is computed from in a few steps. Values that have nothing in common
    /// seldom share a bit.
    pub(super) fn sketch(&self, function: &Prepared, value: Value) -> u128 {
        fn within(ranges: &Ranges, function: &Prepared, value: Value, depth: u32) -> u128 {
            let value = ranges.canonical(&function.body, value);
            let parts = if depth > 0 { spreading_operands(function, value) } else { &[] };
            let parts = parts.iter().take(3).filter(|it| !matches!(it, Value::Const(_)));
            parts.fold(sketch_of(&function.body, value), |all, &it| {
                all | within(ranges, function, it, depth - 1)
            })
        }
        within(self, function, value, 4)
    }

    pub(super) fn edges_into(&self, block: BlockId) -> &[Edge] {
        self.incoming.get(block.index())
    }

    /// The edges into `block` that can be taken, each with its state.
    pub(super) fn live_edges(&self, block: BlockId) -> impl Iterator<Item = (Edge, State)> {
        let edges =
            self.edges_into(block).iter().map(|&edge| (edge, self.edges[edge.slot as usize]));
        edges.filter(|(_, state)| state.is_reachable())
    }

    #[inline]
    pub(super) fn fact(&self, state: State, value: Value) -> FactId {
        match self.root(value) {
            Value::Const(constant) => self.constants[constant],
            Value::Param(index) => self.fact_by_key(state, index as usize),
            Value::Inst(inst) => self.fact_by_key(state, self.param_count + inst.index()),
        }
    }

    #[inline]
    pub(super) fn fact_by_key(&self, state: State, key: usize) -> FactId {
        match self.store.get(state, key) {
            FactId::NONE => self.defined[key],
            fact => fact,
        }
    }

    /// `None` for a type that has no ranges. `state` must be reachable.
    #[inline]
    pub(super) fn lookup(&self, state: State, value: Value) -> Option<&WrappedRange> {
        let fact = self.fact(state, value);
        (fact != FactId::NONE).then(|| &self.store.fact(fact).range)
    }

    /// Each incoming value of `phi`, with its block and the state on its edge.
    pub(super) fn phi_inputs<'a>(
        &'a self,
        body: &'a Body,
        phi: InstId,
    ) -> impl Iterator<Item = (BlockId, Value, State)> + 'a {
        let slots = &self.slots[body.insts[phi].targets.indices()];
        body.incoming(phi).zip(slots).map(|((from, value), &slot)| {
            (from, value, self.edges.get(slot as usize).copied().unwrap_or(State::UNREACHABLE))
        })
    }

    pub(super) fn entry_state(&self, body: &Body, block: BlockId) -> State {
        self.before[body.block_insts(block).start()]
    }

    pub(super) fn state(&self, body: &Body, point: Point) -> State {
        match point {
            Point::Entry(block) => self.entry_state(body, block),
            Point::Before(inst) => self.before[inst],
            Point::Edge(from, to) => {
                let (successors, incoming) = (body.successors(from), self.incoming.get(to.index()));
                // Either list can be very long.
                let slot = if successors.len() <= incoming.len() {
                    let first = body.insts[body.terminator(from)].targets.start as usize;
                    successors.iter().position(|&target| target == to).map(|index| first + index)
                } else {
                    incoming.iter().find(|edge| edge.from == from).map(|edge| edge.slot as usize)
                };
                slot.map_or(State::UNREACHABLE, |slot| self.edges[slot])
            }
        }
    }

    /// Each distinct successor of `block`, with the state on the way there.
    pub(super) fn outgoing<'a>(
        &'a self,
        body: &'a Body,
        block: BlockId,
    ) -> impl Iterator<Item = (BlockId, State)> + 'a {
        let slots = body.insts[body.terminator(block)].targets.indices();
        slots
            .filter(|&slot| self.slots[slot] as usize == slot)
            .map(|slot| (body.targets[slot], self.edges[slot]))
    }

    /// False only if no defined execution gets to `point`.
    pub fn is_reachable(&self, function: &Prepared, point: Point) -> bool {
        self.state(&function.body, point).is_reachable()
    }

    /// What `value` can be at `point`, unless it is poison. `None` if its type has no ranges, or if it
    /// is not defined on every path to `point`.
    pub fn range(&self, function: &Prepared, value: Value, point: Point) -> Option<WrappedRange> {
        let state = self.state(&function.body, point);
        let bits = tracked_bits(function.body.type_of(value))?;
        if !state.is_reachable() {
            return Some(WrappedRange::empty(bits));
        }
        is_available(function, value, point).then(|| self.lookup(state, value).cloned())?
    }

    /// The outcome of an `icmp` of two values that are available at a reachable `point`, by their ranges.
    pub(super) fn compare_ranges(
        &self,
        function: &Prepared,
        predicate: Predicate,
        [left, right]: [Value; 2],
        point: Point,
    ) -> Option<bool> {
        let (body, state) = (&function.body, self.state(&function.body, point));
        if left == right && is_never_undef(function, left) {
            return Some(predicate.holds_when_equal());
        }
        let is_pointer = body.type_of(left).is_pointer();
        let test =
            |left: &WrappedRange, right: &WrappedRange| compare(is_pointer, predicate, left, right);
        let (left_range, right_range) = (self.lookup(state, left)?, self.lookup(state, right)?);
        test(left_range, right_range)
            .or_else(|| {
                self.on_every_path(function, left, point, &|range| test(range, right_range))
            })
            .or_else(|| {
                self.on_every_path(function, right, point, &|range| test(left_range, range))
            })
    }

    /// Like [`Self::compare`], with a range in place of the second value.
    pub fn compare_with(
        &self,
        function: &Prepared,
        predicate: Predicate,
        value: Value,
        other: &WrappedRange,
        point: Point,
    ) -> Option<bool> {
        let range = self.range(function, value, point)?;
        if range.is_empty() || range.bits() != other.bits() {
            return None;
        }
        let is_pointer = function.body.type_of(value).is_pointer();
        let test = |range: &WrappedRange| compare(is_pointer, predicate, range, other);
        test(&range).or_else(|| self.on_every_path(function, value, point, &test))
    }

    /// The answer of `test`, if it is the same on each edge into the nearest merge above `point`, or
    /// for each input of the phi that `value` is. A merged range can have a hole that none of them has.
    pub(super) fn on_every_path(
        &self,
        function: &Prepared,
        value: Value,
        point: Point,
        test: &dyn Fn(&WrappedRange) -> Option<bool>,
    ) -> Option<bool> {
        const MAX_STEPS: usize = 8;
        let (body, value) = (&*function.body, self.root(value));
        let agreed = |inputs: &mut dyn Iterator<Item = (Value, State)>| {
            let ranges = inputs
                .filter(|(_, state)| state.is_reachable())
                .map(|(value, state)| self.lookup(state, value));
            let mut outcomes = ranges
                .filter(|range| !range.is_some_and(WrappedRange::is_empty))
                .map(|range| test(range?));
            let first = outcomes.next()??;
            outcomes.all(|outcome| outcome == Some(first)).then_some(first)
        };
        let home = match value {
            Value::Const(_) => return None,
            Value::Param(_) => body.entry(),
            Value::Inst(inst) => body.insts[inst].block,
        };
        let blocks = std::iter::successors(Some(block_of(body, point)), |&block| {
            function.dominators.parent(block)
        });
        let above = blocks.take(MAX_STEPS).take_while(|&block| block != home);
        let mut merges = above.filter(|&block| self.is_forward_merge(function, block));
        if let Some(outcome) = merges.next().and_then(|merge| {
            let edges = self.incoming.get(merge.index()).iter();
            agreed(&mut edges.map(|edge| (value, self.edges[edge.slot as usize])))
        }) {
            return Some(outcome);
        }
        match value {
            Value::Inst(phi)
                if body.insts[phi].op == Op::Phi && self.is_forward_merge(function, home) =>
            {
                agreed(&mut self.phi_inputs(body, phi).map(|(_, input, state)| (input, state)))
            }
            _ => None,
        }
    }

    /// Whether a moderate number of edges meet at `block`, all of which are solved before it.
    pub(super) fn is_forward_merge(&self, function: &Prepared, block: BlockId) -> bool {
        const MAX_EDGES: usize = 64;
        let edges = self.incoming.get(block.index());
        (2..=MAX_EDGES).contains(&edges.len())
            && edges.iter().all(|edge| !function.cfg.is_retreating(edge.from, block))
    }
}

/// Compares two ranges. Of two pointers we know only whether they are null.
pub(super) fn compare(
    is_pointer: bool,
    predicate: Predicate,
    left: &WrappedRange,
    right: &WrappedRange,
) -> Option<bool> {
    let is_null = |range: &WrappedRange| range.as_constant().is_some_and(|bit| bit.is_zero());
    if is_pointer && (predicate.is_signed() || !is_null(left) && !is_null(right)) {
        return None;
    }
    left.compare(predicate, right)
}

/// The bit of one value in a [sketch](Ranges::sketch).
pub(super) fn sketch_of(body: &Body, value: Value) -> u128 {
    body.local_index(value).map_or(0, |index| 1 << (index % 128))
}

pub(super) fn block_of(body: &Body, point: Point) -> BlockId {
    match point {
        Point::Entry(block) | Point::Edge(block, _) => block,
        Point::Before(inst) => body.insts[inst].block,
    }
}

/// The first point at which `value` can be used.
pub fn definition_point(body: &Body, value: Value) -> Point {
    let Value::Inst(inst) = value else { return Point::Entry(body.entry()) };
    let block = body.insts[inst].block;
    match body.successors(block).first() {
        _ if body.insts[inst].op == Op::Phi => Point::Entry(block),
        _ if inst != body.terminator(block) => Point::Before(InstId::at(inst.index() + 1)),
        Some(&normal) => Point::Edge(block, normal),
        None => Point::Before(inst),
    }
}

/// Whether every path to `point` passes the definition of `value`.
pub fn is_available(function: &Prepared, value: Value, point: Point) -> bool {
    let Value::Inst(defined) = value else { return true };
    let body = &function.body;
    let (home, block) = (body.insts[defined].block, block_of(body, point));
    match point {
        _ if home != block => function.dominators.dominates(home, block),
        Point::Edge(..) => true,
        Point::Entry(_) => body.insts[defined].op == Op::Phi,
        Point::Before(inst) => defined < inst || body.insts[defined].op == Op::Phi,
    }
}
