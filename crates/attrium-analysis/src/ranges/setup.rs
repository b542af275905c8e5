//! The tables that the solver builds before it looks at any block.

use attrium_domain::WrappedRange;
use attrium_ir::{
    BlockId, Body, CastOp, Const, FunctionFlags, Index, Inst, InstFlags, InstId, Lists, Op, Type,
    Value, ValueAttrs, ValueFlags,
};

use super::RangeSources;
use super::solution::{Edge, Point, Ranges, tracked_bits};
use super::solver::{Solver, truth};
use super::state::{Cause, FactId, State, Store};
use crate::Prepared;

/// Numbers the distinct edges, and lists them by target.
fn number_edges(function: &Prepared) -> (Vec<u32>, Lists<Edge>) {
    let body = &*function.body;
    let mut slots = vec![u32::MAX; body.targets.len()];
    let mut latest: Vec<Option<(BlockId, u32)>> = vec![None; body.blocks.len()];
    let mut edges = Vec::new();
    for &from in function.cfg.reverse_post_order() {
        for slot in body.insts[body.terminator(from)].targets.indices() {
            let to = body.targets[slot].index();
            slots[slot] = latest[to]
                .filter(|&(seen, _)| seen == from)
                .map_or(slot as u32, |(_, first)| first);
            if slots[slot] == slot as u32 {
                latest[to] = Some((from, slots[slot]));
                edges.push((to as u32, Edge { from, slot: slots[slot] }));
            }
        }
    }
    let incoming = Lists::grouped(body.blocks.len(), &edges);
    let mut slot_from = vec![u32::MAX; body.blocks.len()];
    for &block in function.cfg.reverse_post_order() {
        for edge in incoming.get(block.index()) {
            slot_from[edge.from.index()] = edge.slot;
        }
        for entry in body.phis(block).flat_map(|phi| body.insts[phi].targets.indices()) {
            slots[entry] = slot_from[body.targets[entry].index()];
        }
    }
    (slots, incoming)
}

/// Whether a call that returns twice can itself run again, by a loop or by a second such call.
fn may_resume_stale(function: &Prepared) -> bool {
    let body = &function.body;
    let returns_twice =
        |inst: &&Inst| inst.op.call().is_some_and(|call| function.call(call).returns_twice);
    let mut calls = body.insts.values().filter(|_| function.has_hidden_edges).filter(returns_twice);
    let Some(first) = calls.next() else { return false };
    let (mut seen, mut pending) =
        (vec![false; body.blocks.len()], body.successors(first.block).to_vec());
    while let Some(block) = pending.pop() {
        if !std::mem::replace(&mut seen[block.index()], true) {
            pending.extend(body.successors(block));
        }
    }
    seen[first.block.index()] || calls.next().is_some()
}

impl<'a> Solver<'a> {
    pub fn new(
        function: &'a Prepared,
        sources: &'a dyn RangeSources,
        arguments: &[Option<WrappedRange>],
    ) -> Self {
        let body: &Body = &function.body;
        let (slots, incoming) = number_edges(function);
        let mut store = Store::new(body.local_count());
        let unknown = std::array::from_fn(|power| {
            store.add(WrappedRange::full(1 << power), Cause::Definition, FactId::NONE)
        });
        let params = (0..body.header.params.len() as u32).map(Value::Param);
        let ranges = Ranges {
            store,
            param_count: params.len(),
            roots: params
                .clone()
                .chain(body.insts.iter().map(|(inst, _)| Value::Inst(inst)))
                .collect(),
            defined: vec![FactId::NONE; body.local_count()],
            constants: vec![FactId::NONE; body.consts.len()],
            before: vec![State::UNREACHABLE; body.insts.len()],
            edges: vec![State::UNREACHABLE; body.targets.len()],
            slots,
            incoming,
            exceeded_budget: false,
        };
        let mut solver = Self {
            function,
            body,
            sources,
            ranges,
            calls: Vec::new(),
            dependents: Lists::grouped(0, &[]),
            table_loads: Default::default(),
            table_budget: (1 << 16) + 64 * body.insts.len() as u64,
            unknown,
            may_resume_stale: may_resume_stale(function),
            influenced_by_undef: super::definedness::influenced_by_undef(function),
            null_is_valid: body.header.attrs.flags.contains(FunctionFlags::NULL_POINTER_IS_VALID),
            point: Point::Entry(body.entry()),
            cause: Cause::Definition,
            fuel: 0,
        };
        solver.model_calls();
        solver.link_values();
        for (id, (ty, constant)) in body.consts.iter() {
            if let Some(bits) = tracked_bits(ty) {
                solver.define(Value::Const(id), solver.constant_range(constant, ty, bits));
            }
        }
        for (index, param) in params.enumerate() {
            if let Some(bits) = tracked_bits(body.type_of(param)) {
                let passed =
                    arguments.get(index).cloned().flatten().filter(|range| range.bits() == bits);
                solver.define(
                    param,
                    solver.with_promises(param, passed.unwrap_or(WrappedRange::full(bits))),
                );
            }
        }
        solver
    }

    fn constant_range(&self, constant: &Const, ty: &Type, bits: u32) -> WrappedRange {
        match *constant {
            Const::Int(ref value) => WrappedRange::constant(value.clone()),
            Const::Null => truth(false),
            // No pointer is narrower than a byte, so these bits survive the cast.
            Const::FromInt(ref address)
                if *ty == Type::Ptr(0) && address.trailing_zeros() < address.bits().min(8) =>
            {
                truth(true)
            }
            Const::Poison => WrappedRange::empty(bits),
            Const::Address { symbol, offset, inbounds }
                if self.is_null_special(ty)
                    && (inbounds || offset == 0)
                    && self.function.object(symbol).is_nonnull =>
            {
                truth(true)
            }
            _ => WrappedRange::full(bits),
        }
    }

    /// Whether `ty` is a pointer type in which no object lies at null.
    pub fn is_null_special(&self, ty: &Type) -> bool {
        *ty == Type::Ptr(0) && !self.null_is_valid
    }

    /// The range outside which attributes make a value poison, or worse.
    pub fn promised_by(&self, attrs: &ValueAttrs, ty: &Type) -> Option<WrappedRange> {
        let is_object = attrs.dereferenceable > 0 || attrs.flags.contains(ValueFlags::BYVAL);
        if ty.is_pointer() {
            (attrs.flags.contains(ValueFlags::NONNULL) || is_object && self.is_null_special(ty))
                .then(|| truth(true))
        } else {
            attrs.range.as_deref().filter(|range| Some(range.bits()) == tracked_bits(ty)).cloned()
        }
    }

    pub fn with_promises(&self, value: Value, range: WrappedRange) -> WrappedRange {
        let attrs = self.body.written_attrs(value);
        match attrs.and_then(|attrs| self.promised_by(attrs, self.body.type_of(value))) {
            Some(promised) => range.intersect(&promised),
            None => range,
        }
    }

    /// The operand that `inst` has the same range as, wherever `inst` is not poison.
    fn copied_operand(&self, inst: InstId) -> Option<Value> {
        let data = &self.body.insts[inst];
        let is_copy = match data.op {
            Op::Copy => self
                .body
                .written_attrs(Value::Inst(inst))
                .is_none_or(|attrs| self.promised_by(attrs, &data.ty).is_none()),
            Op::Cast(CastOp::BitCast) => true,
            // Only null is in bounds of null, and null is in bounds of nothing else.
            Op::Gep(_) => {
                data.flags.contains(InstFlags::INBOUNDS) && self.is_null_special(&data.ty)
            }
            op => op.call().is_some_and(|call| self.function.is_plain_identity(inst, call)),
        };
        let operand = *self.body.operands(inst).first().filter(|_| is_copy)?;
        (*self.body.type_of(operand) == data.ty).then_some(operand)
    }

    fn link_values(&mut self) {
        let mut dependents = Vec::new();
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
            } else if self.is_function_of_operands(inst) {
                let keys = self
                    .body
                    .operands(inst)
                    .iter()
                    .filter_map(|&operand| self.ranges.key(self.ranges.root(operand)));
                dependents.extend(keys.map(|key| (key as u32, inst)));
            }
        }
        self.dependents = Lists::grouped(self.body.local_count(), &dependents);
    }
}
