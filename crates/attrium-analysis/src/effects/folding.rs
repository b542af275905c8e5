//! Two rewrites that let constants reach the branches of inlined code.

use attrium_domain::Int;
use attrium_ir::{Atomicity, Const, InstFlags, Op, Type};
use rustc_hash::FxHashMap;

use super::draft::{Draft, Node, NodeId, Operand};
use crate::attrs::values::floats::literal_value;

/// Decides the comparisons of two floating-point literals, such as the one of `clamp`'s bounds, and says whether
/// there was one. The draft is tidy.
pub(super) fn fold_float_comparisons(draft: &mut Draft) -> bool {
    let mut has_folded = false;
    for id in draft.blocks.concat() {
        let (Op::FCmp(predicate), &[left, right]) =
            (draft.nodes[id].op, &draft.nodes[id].operands[..])
        else {
            continue;
        };
        // A target may take a subnormal number for zero.
        let value = |operand| match draft.constant_of(operand)? {
            (Type::Float(kind), Const::Float(literal)) => literal_value(*kind, literal)
                .filter(|it| *it == 0.0 || it.abs() >= f32::MIN_POSITIVE.into()),
            _ => None,
        };
        if let Some((left, right)) = value(left).zip(value(right)) {
            let bit = if left == right {
                1
            } else if left > right {
                2
            } else {
                4
            };
            let outcome = draft.integer(&Int::from_bool(predicate & bit != 0));
            draft.make_copy(id, outcome);
            has_folded = true;
        }
    }
    has_folded
}

/// Turns an integer's trip from one stack slot to another into a copy of its bytes, and says whether there was one.
///
/// A small `Option` or `Result` is returned as one integer. Forwarding sees its tag through a copy, but not through
/// that integer. The copy keeps each byte that the integer keeps, and may keep more.
pub(super) fn copy_packed_values(draft: &mut Draft) -> bool {
    let all = draft.blocks.concat();
    let is_copy = |node: &&Node| node.call.as_ref().is_some_and(|it| it.is_plain_copy);
    let Some(template) = all.iter().map(|&it| &draft.nodes[it]).find(is_copy).cloned() else {
        return false;
    };
    let Some(&(Type::Int(length_bits), _)) = draft.constant_of(template.operands[2]) else {
        return false;
    };
    let copy = |draft: &mut Draft, to: Operand, from: Operand, size: u32| {
        let mut node = template.clone();
        let length = draft.integer(&Int::new(length_bits, size.into()));
        node.operands[..3].copy_from_slice(&[to, from, length]);
        node.call.iter_mut().for_each(|it| it.argument_attrs.fill(Default::default()));
        node
    };
    let mut held = FxHashMap::<NodeId, NodeId>::default();
    for &store in &all {
        let (Op::Store { .. }, &[Operand::Inst(load), to]) =
            (draft.nodes[store].op, &draft.nodes[store].operands[..])
        else {
            continue;
        };
        let (Op::Load { size: Some(size @ 2..), .. }, &Type::Int(bits)) =
            (draft.nodes[load].op, &draft.nodes[load].ty)
        else {
            continue;
        };
        let from = draft.nodes[load].operands[0];
        let is_plain = |node: NodeId| {
            let node = &draft.nodes[node];
            node.op.atomicity() == Atomicity::NotAtomic && !node.flags.contains(InstFlags::VOLATILE)
        };
        let is_slot = |pointer| matches!(pointer, Operand::Inst(it) if matches!(draft.nodes[it].op, Op::Alloca { .. }) && draft.nodes[it].ty == Type::Ptr(0));
        if bits == 8 * size && is_plain(load) && is_plain(store) && is_slot(from) && is_slot(to) {
            // The source may change before the store, so the bytes wait in a slot of their own.
            let slot = *held.entry(load).or_insert_with(|| draft.new_slot(Some(size)));
            draft.nodes[store] = copy(draft, to, Operand::Inst(slot), size);
        }
    }
    for block in 0..draft.blocks.len() {
        for id in std::mem::take(&mut draft.blocks[block]) {
            if let (Some(&slot), Op::Load { size: Some(size), .. }) =
                (held.get(&id), draft.nodes[id].op)
            {
                let node = copy(draft, Operand::Inst(slot), draft.nodes[id].operands[0], size);
                draft.push(block, node);
            }
            draft.blocks[block].push(id);
        }
    }
    !held.is_empty()
}
