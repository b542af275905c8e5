//! Leads an edge past a branch that the edge decides.
//!
//! An inlined `Iterator::next` ends in a merge of `Some` and `None`, which its caller takes apart at once. With a copy
//! of that block for each way in, the loop's body is again dominated by the loop's own condition.

use attrium_domain::Int;
use attrium_ir::{Atomicity, CastOp, Const, DataLayout, Op, Type};
use rustc_hash::FxHashMap;

use super::draft::{Draft, Node, NodeId, Operand};

/// The most instructions, besides its phis, of a block that is copied.
const MAX_COPIED: usize = 16;
const MAX_PREDECESSORS: usize = 8;

/// Says whether anything changed. The draft is tidy before.
pub(super) fn thread_edges(draft: &mut Draft, layout: &DataLayout) -> bool {
    let order = draft.order();
    let predecessors = draft.predecessors(&order);
    let ranks: FxHashMap<usize, usize> = order.iter().copied().zip(0..).collect();
    let is_candidate = |&block: &usize| {
        let (from, nodes) = (&predecessors[block], &draft.blocks[block]);
        // A copy of a loop's header would give the loop a second entry.
        (2..=MAX_PREDECESSORS).contains(&from.len())
            && from.iter().all(|it| ranks[it] < ranks[&block])
            && nodes.len() <= draft.phis(block).len() + MAX_COPIED
            && nodes.iter().all(|&node| can_be_copied(&draft.nodes[node], layout))
            && from.iter().any(|&from| outcome(draft, from, block).is_some())
    };
    let candidates: Vec<_> = order.iter().copied().filter(is_candidate).collect();
    demote(draft, &order, &candidates, layout);
    // A later block goes first, so that its predecessors are still those that were found.
    for &block in candidates.iter().rev() {
        for &from in &predecessors[block] {
            if let Some(next) = outcome(draft, from, block) {
                copy_for_edge(draft, from, block, next);
            }
        }
    }
    !candidates.is_empty()
}

fn slot_size(ty: &Type, layout: &DataLayout) -> Option<u32> {
    let is_scalar = matches!(ty, Type::Int(_) | Type::Ptr(_) | Type::Float(_));
    layout.store_size(ty).filter(|_| is_scalar)?.try_into().ok()
}

fn can_be_copied(node: &Node, layout: &DataLayout) -> bool {
    match node.op {
        Op::Branch | Op::Switch | Op::Store { .. } => true,
        Op::Phi
        | Op::Binary(_)
        | Op::Cast(_)
        | Op::ICmp(_)
        | Op::Select
        | Op::Gep(_)
        | Op::Load { .. } => slot_size(&node.ty, layout).is_some(),
        _ => false,
    }
}

/// Where `block` goes on to when it is entered from `from`, if constants decide that.
fn outcome(draft: &Draft, from: usize, block: usize) -> Option<usize> {
    let last = &draft.nodes[*draft.blocks[from].last()?];
    if !matches!(last.op, Op::Jump | Op::Branch | Op::Switch) || !last.targets.contains(&block) {
        return None;
    }
    let mut known = FxHashMap::<NodeId, Int>::default();
    // Null has no width. As it is only ever tested against itself or converted, any will do.
    let constant = |operand| match &draft.constant_of(operand)?.1 {
        Const::Int(int) => Some(int.clone()),
        Const::Null => Some(Int::zero(1)),
        _ => None,
    };
    for &id in &draft.blocks[block] {
        let node = &draft.nodes[id];
        let operand = |index: usize| match node.operands[index] {
            Operand::Inst(inner) => known.get(&inner).cloned(),
            other => constant(other),
        };
        // Where a flag makes the result poison, the branch is undefined and may go either way.
        let value = || match node.op {
            Op::Phi => constant(node.operands[node.targets.iter().position(|&it| it == from)?]),
            Op::Binary(op) => op.fold(&operand(0)?, &operand(1)?),
            Op::ICmp(predicate) => {
                Some(Int::from_bool(predicate.holds(&operand(0)?, &operand(1)?)))
            }
            Op::Cast(CastOp::ZExt) => Some(operand(0)?.zext(node.ty.int_bits()?)),
            Op::Cast(CastOp::SExt) => Some(operand(0)?.sext(node.ty.int_bits()?)),
            Op::Cast(CastOp::Trunc) => Some(operand(0)?.trunc(node.ty.int_bits()?)),
            Op::Cast(CastOp::PtrToInt) => operand(0).and(node.ty.int_bits().map(Int::zero)),
            Op::Select => operand(1 + usize::from(operand(0)?.is_zero())),
            _ => None,
        };
        match node.op {
            Op::Branch => return Some(node.targets[usize::from(operand(0)?.is_zero())]),
            Op::Switch => {
                let tested = operand(0)?;
                let case =
                    (1..node.operands.len()).find(|&it| operand(it).as_ref() == Some(&tested));
                return Some(node.targets[case.unwrap_or(0)]);
            }
            _ => known.extend(value().map(|it| (id, it))),
        }
    }
    None
}

/// Has each value of `candidates` reach other blocks through a stack slot, so that a copy can define it too. Preparing
/// the body turns the slots back into phis.
fn demote(draft: &mut Draft, order: &[usize], candidates: &[usize], layout: &DataLayout) {
    let homes =
        candidates.iter().flat_map(|&it| draft.blocks[it].iter().map(move |&node| (node, it)));
    let homes: FxHashMap<NodeId, usize> = homes.collect();
    let mut slots = FxHashMap::<NodeId, NodeId>::default();
    for &block in order.iter().filter(|_| !homes.is_empty()) {
        for user in draft.blocks[block].clone() {
            for index in 0..draft.nodes[user].operands.len() {
                let Operand::Inst(value) = draft.nodes[user].operands[index] else { continue };
                let is_phi = draft.nodes[user].op == Op::Phi;
                let at = if is_phi { draft.nodes[user].targets[index] } else { block };
                let Some(&home) = homes.get(&value).filter(|&&home| home != at) else { continue };
                // An entry for a block that nothing leads to is dropped in the end.
                if draft.blocks[at].is_empty() {
                    continue;
                }
                let ty = draft.nodes[value].ty.clone();
                let (size, atomicity) = (slot_size(&ty, layout), Atomicity::NotAtomic);
                let slot = *slots.entry(value).or_insert_with(|| {
                    let slot = draft.new_slot(size);
                    let operands = [Operand::Inst(value), Operand::Inst(slot)];
                    let store =
                        Node::new(Op::Store { size, atomicity }, Type::Void, &operands, &[]);
                    insert_before(draft, home, None, store);
                    slot
                });
                let load = Node::new(Op::Load { size, atomicity }, ty, &[Operand::Inst(slot)], &[]);
                let load = insert_before(draft, at, (!is_phi).then_some(user), load);
                draft.nodes[user].operands[index] = Operand::Inst(load);
            }
        }
    }
}

/// Before the terminator, unless `later` is given.
fn insert_before(draft: &mut Draft, block: usize, later: Option<NodeId>, node: Node) -> NodeId {
    let (id, nodes) = (draft.nodes.alloc(node), &mut draft.blocks[block]);
    let place = nodes.iter().position(|&it| Some(it) == later).unwrap_or(nodes.len() - 1);
    nodes.insert(place, id);
    id
}

/// Has `from` go to a copy of `block` that jumps to `next`. The copy keeps its phis, as `from` may be copied later.
fn copy_for_edge(draft: &mut Draft, from: usize, block: usize, next: usize) {
    let (copy, mut copies) = (draft.new_block(), FxHashMap::default());
    let renamed = |copies: &FxHashMap<NodeId, NodeId>, operand: Operand| {
        operand.renumbered(|node| copies.get(&node).copied().unwrap_or(node))
    };
    let nodes = draft.blocks[block].clone();
    for &id in &nodes[..nodes.len() - 1] {
        let mut node = draft.nodes[id].clone();
        if node.op != Op::Phi {
            node.operands.iter_mut().for_each(|it| *it = renamed(&copies, *it));
        }
        copies.insert(id, draft.push(copy, node));
    }
    draft.push(copy, Node::jump(next));
    for phi in draft.phis(next) {
        let node = &mut draft.nodes[phi];
        let entry = node.targets.iter().position(|&it| it == block).expect("it has an entry");
        node.operands.push(renamed(&copies, node.operands[entry]));
        node.targets.push(copy);
    }
    let last = *draft.blocks[from].last().expect("a block has a terminator");
    draft.nodes[last].targets.iter_mut().filter(|it| **it == block).for_each(|it| *it = copy);
}
