//! A body that can be edited, on its way from one version to the next.

use std::sync::Arc;

use attrium_domain::{Alignment, Int};
use attrium_ir::{
    Block, BlockId, Body, Call, Const, ConstId, ControlFlow, FunctionHeader, Gep, Index, Inst,
    InstFlags, InstId, ListRange, Op, SymbolId, Type, ValueAttrs, VerifiedBody,
};
use la_arena::{Arena, Idx, IdxRange};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::steps::Path;

pub(super) type NodeId = Idx<Node>;
pub(super) type Operand = attrium_ir::Value<NodeId>;

/// An instruction. The ids inside its `op` mean nothing.
#[derive(Clone)]
pub(super) struct Node {
    pub op: Op,
    pub flags: InstFlags,
    pub align: Alignment,
    pub ty: Type,
    pub operands: SmallVec<[Operand; 3]>,
    /// A phi has one entry for each predecessor, however many edges come from it.
    pub targets: SmallVec<[usize; 2]>,
    pub gep: Option<Gep>,
    pub call: Option<Box<CallParts>>,
    pub result_attrs: Option<ValueAttrs>,
    /// For an instruction that can be a step.
    pub path: Option<Path>,
}

#[derive(Clone)]
pub(super) struct CallParts {
    pub call: Call,
    pub argument_attrs: Vec<ValueAttrs>,
    /// All that an indirect call may run, if that is known.
    pub callees: Vec<Operand>,
    /// It copies a fixed number of bytes within address space 0, and is not volatile.
    pub is_plain_copy: bool,
}

impl Node {
    pub fn new(op: Op, ty: Type, operands: &[Operand], targets: &[usize]) -> Self {
        let (operands, targets) = (operands.into(), targets.into());
        let (flags, align) = (InstFlags::empty(), Alignment::ONE);
        let (gep, call, result_attrs, path) = Default::default();
        Self { op, flags, align, ty, operands, targets, gep, call, result_attrs, path }
    }

    pub fn jump(to: usize) -> Self {
        Self::new(Op::Jump, Type::Void, &[], &[to])
    }

    pub fn unreachable() -> Self {
        Self::new(Op::Unreachable, Type::Void, &[], &[])
    }
}

pub(super) struct Draft {
    pub header: Arc<FunctionHeader>,
    pub personality: Option<SymbolId>,
    pub nodes: Arena<Node>,
    /// The first is the entry. One that nothing leads to may be empty.
    pub blocks: Vec<Vec<NodeId>>,
    /// The stack slots of inlined functions, which go at the start of the entry.
    pub slots: Vec<NodeId>,
    consts: Arena<(Type, Const)>,
    interned: FxHashMap<(Type, Const), ConstId>,
}

impl Draft {
    pub fn new(header: Arc<FunctionHeader>) -> Self {
        let (nodes, blocks, slots, consts, interned) = Default::default();
        Self { header, personality: None, nodes, blocks, slots, consts, interned }
    }

    pub fn constant(&mut self, ty: Type, constant: Const) -> ConstId {
        // Two of these need not be equal.
        if matches!(
            constant,
            Const::Undef | Const::Opaque | Const::Confined { .. } | Const::InlineAsm { .. }
        ) {
            return self.consts.alloc((ty, constant));
        }
        *self.interned.entry((ty, constant)).or_insert_with_key(|it| self.consts.alloc(it.clone()))
    }

    pub fn constant_of(&self, operand: Operand) -> Option<&(Type, Const)> {
        match operand {
            Operand::Const(constant) => Some(&self.consts[constant]),
            _ => None,
        }
    }

    pub fn new_slot(&mut self, size: Option<u32>) -> NodeId {
        let slot = self.nodes.alloc(Node::new(Op::Alloca { size }, Type::Ptr(0), &[], &[]));
        self.slots.push(slot);
        slot
    }

    pub fn new_block(&mut self) -> usize {
        self.blocks.push(Vec::new());
        self.blocks.len() - 1
    }

    pub fn push(&mut self, block: usize, node: Node) -> NodeId {
        let id = self.nodes.alloc(node);
        self.blocks[block].push(id);
        id
    }

    pub fn successors(&self, block: usize) -> &[usize] {
        self.blocks[block].last().map_or(&[], |&last| &self.nodes[last].targets)
    }

    pub fn phis(&self, block: usize) -> Vec<NodeId> {
        let nodes = self.blocks[block].iter().copied();
        nodes.take_while(|&node| self.nodes[node].op == Op::Phi).collect()
    }

    /// The blocks that the entry leads to, in reverse post-order.
    pub fn order(&self) -> Vec<usize> {
        let (mut is_seen, mut order) = (vec![false; self.blocks.len()], Vec::new());
        let mut stack = vec![(0, self.successors(0))];
        is_seen[0] = true;
        while let Some((block, unvisited)) = stack.last_mut() {
            let Some((&next, rest)) = unvisited.split_last() else {
                order.push(*block);
                stack.pop();
                continue;
            };
            *unvisited = rest;
            if !std::mem::replace(&mut is_seen[next], true) {
                stack.push((next, self.successors(next)));
            }
        }
        order.reverse();
        order
    }

    /// For each block, one entry for each edge from the blocks of `order`.
    pub fn predecessors(&self, order: &[usize]) -> Vec<SmallVec<[usize; 2]>> {
        let mut all = vec![SmallVec::new(); self.blocks.len()];
        for &block in order {
            self.successors(block).iter().for_each(|&next| all[next].push(block));
        }
        all
    }

    /// What `operand` is a copy of. Copies follow dominance, so in reachable code they form no circle.
    pub fn source(&self, mut operand: Operand) -> Operand {
        while let Operand::Inst(node) = operand
            && self.nodes[node].op == Op::Copy
        {
            operand = self.nodes[node].operands[0];
        }
        operand
    }

    pub fn make_copy(&mut self, node: NodeId, of: Operand) {
        self.nodes[node] = Node::new(Op::Copy, self.nodes[node].ty.clone(), &[of], &[]);
    }

    /// Joins straight lines of blocks, and takes fields straight from where they were put into an aggregate. No copy
    /// is left.
    pub fn tidy(&mut self) {
        let order = self.order();
        let predecessors = self.predecessors(&order);
        for &block in &order {
            let phis = self.phis(block);
            if let [from] = predecessors[block][..] {
                for phi in phis {
                    let entry = self.nodes[phi].targets.iter().position(|&it| it == from);
                    self.make_copy(phi, self.nodes[phi].operands[entry.expect("it has an entry")]);
                }
            }
            for index in 0..self.blocks[block].len() {
                let node = self.blocks[block][index];
                if let Some(field) = self.inserted_field(node) {
                    self.make_copy(node, field);
                }
            }
        }
        for &block in &order {
            while let Some(&last) = self.blocks[block].last()
                && let (Op::Jump, &[next]) = (self.nodes[last].op, &self.nodes[last].targets[..])
                && predecessors[next].len() == 1
            {
                let moved = std::mem::take(&mut self.blocks[next]);
                self.blocks[block].pop();
                self.blocks[block].extend(moved);
                for phi in
                    self.successors(block).iter().flat_map(|&it| self.phis(it)).collect::<Vec<_>>()
                {
                    let entries = self.nodes[phi].targets.iter_mut();
                    entries.filter(|from| **from == next).for_each(|from| *from = block);
                }
            }
        }
        for block in order {
            let mut nodes = std::mem::take(&mut self.blocks[block]);
            nodes.retain(|&node| self.nodes[node].op != Op::Copy);
            for &node in &nodes {
                let sources = self.nodes[node].operands.iter().map(|&it| self.source(it)).collect();
                self.nodes[node].operands = sources;
            }
            self.blocks[block] = nodes;
        }
    }

    /// What an `extractvalue` of one index gives, if an `insertvalue` put it there.
    fn inserted_field(&self, node: NodeId) -> Option<Operand> {
        let (Op::ExtractValue, &[mut aggregate, index]) =
            (self.nodes[node].op, &self.nodes[node].operands[..])
        else {
            return None;
        };
        loop {
            let Operand::Inst(inner) = self.source(aggregate) else { return None };
            match (self.nodes[inner].op, &self.nodes[inner].operands[..]) {
                (Op::InsertValue, &[_, field, at]) if at == index => return Some(field),
                (Op::InsertValue, &[rest, _, at, ..]) if at != index => aggregate = rest,
                _ => return None,
            }
        }
    }

    pub fn integer(&mut self, int: &Int) -> Operand {
        Operand::Const(self.constant(Type::Int(int.bits()), Const::Int(int.clone())))
    }

    /// The body of a tidy draft, and the path of each of its instructions that has one.
    pub fn finish(mut self) -> (VerifiedBody, Arc<[Option<Path>]>) {
        let slots = std::mem::take(&mut self.slots);
        self.blocks[0].splice(..0, slots);
        let order = self.order();
        let predecessors = self.predecessors(&order);
        let (mut block_ids, mut inst_ids) = (FxHashMap::default(), vec![None; self.nodes.len()]);
        block_ids.extend(order.iter().enumerate().map(|(id, &block)| (block, BlockId::at(id))));
        for (id, node) in order.iter().flat_map(|&block| &self.blocks[block]).enumerate() {
            inst_ids[node.index()] = Some(InstId::at(id));
        }
        let value = |operand: Operand| {
            operand
                .renumbered(|node| inst_ids[node.index()].expect("a definition dominates its use"))
        };
        let (blocks, insts, calls, geps, operands, targets, argument_attrs, result_attrs) =
            Default::default();
        let (header, consts, personality) = (self.header, self.consts, self.personality);
        let mut body = Body {
            header,
            blocks,
            insts,
            consts,
            calls,
            geps,
            operands,
            targets,
            argument_attrs,
            result_attrs,
            personality,
        };
        let mut paths = Vec::new();
        for &block in &order {
            let start = InstId::at(body.insts.len());
            for &node in &self.blocks[block] {
                let mut node = std::mem::replace(&mut self.nodes[node], Node::unreachable());
                if node.op == Op::Phi {
                    let entries: FxHashMap<_, _> =
                        node.targets.iter().copied().zip(node.operands.iter().copied()).collect();
                    node.operands = predecessors[block].iter().map(|it| entries[it]).collect();
                    node.targets = predecessors[block].clone();
                }
                paths.push(node.path);
                let call = node.call.map(|parts| {
                    let args = ListRange::push(&mut body.argument_attrs, parts.argument_attrs);
                    let callees = parts.callees.into_iter().map(value);
                    let callees = ListRange::push(&mut body.operands, callees);
                    body.calls.alloc(Call { args, callees, ..parts.call })
                });
                let op = match (node.op, call, node.gep) {
                    (Op::Call(_), Some(call), _) => Op::Call(call),
                    (Op::Invoke(_), Some(call), _) => Op::Invoke(call),
                    (_, _, Some(gep)) => Op::Gep(body.geps.alloc(gep)),
                    (op, ..) => op,
                };
                let targets = node.targets.iter().map(|it| block_ids[it]);
                let inst = body.insts.alloc(Inst {
                    op,
                    flags: node.flags,
                    align: node.align,
                    ty: node.ty,
                    block: block_ids[&block],
                    operands: ListRange::push(
                        &mut body.operands,
                        node.operands.into_iter().map(value),
                    ),
                    targets: ListRange::push(&mut body.targets, targets),
                });
                body.result_attrs.extend(node.result_attrs.map(|attrs| (inst, attrs)));
            }
            body.blocks.alloc(Block { insts: IdxRange::new(start..InstId::at(body.insts.len())) });
        }
        (VerifiedBody { flow: ControlFlow::new(&body), body: Arc::new(body) }, paths.into())
    }
}
