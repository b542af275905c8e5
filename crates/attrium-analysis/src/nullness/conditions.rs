//! The pointers that a condition shows not to be null.

use attrium_domain::Predicate;
use attrium_ir::{BinaryOp, BlockId, CastOp, Const, Op, Type};

use crate::ids::Value;
use crate::prepare::prepared::Prepared;
use crate::symbols::intrinsics::Intrinsic;

const MAX_CONDITION_DEPTH: u32 = 5;

/// Reports the pointers that cannot be null when the edge is taken.
pub fn nonnull_on_edge(
    prepared: &Prepared,
    from: BlockId,
    to: BlockId,
    report: &mut dyn FnMut(Value),
) {
    let branch = prepared.body.terminator(from);
    if let (Op::Branch, &[if_true, if_false]) =
        (prepared.body.insts[branch].op, prepared.body.targets(branch))
        && if_true != if_false
    {
        nonnull_if(prepared, prepared.body.operands(branch)[0], to == if_true, report);
    }
}

/// Reports the pointers that cannot be null when `condition` is `holds`.
pub fn nonnull_if(
    prepared: &Prepared,
    condition: Value,
    holds: bool,
    report: &mut dyn FnMut(Value),
) {
    nonnull_within(prepared, condition, holds, MAX_CONDITION_DEPTH, report);
}

/// `condition` is an integer of any width, and holds when it is not zero.
fn nonnull_within(
    prepared: &Prepared,
    condition: Value,
    holds: bool,
    depth: u32,
    report: &mut dyn FnMut(Value),
) {
    let (Value::Inst(inst), Some(depth)) = (condition, depth.checked_sub(1)) else { return };
    let (data, operands) = (&prepared.body.insts[inst], prepared.body.operands(inst));
    let is_zero = |value| {
        prepared
            .body
            .as_const(value)
            .is_some_and(|c| *c == Const::Null || matches!(c, Const::Int(int) if int.is_zero()))
    };
    let is_true =
        |value| prepared.body.as_int(value).is_some_and(|int| int.bits() == 1 && int.is_one());
    let mut inside = |value, holds| nonnull_within(prepared, value, holds, depth, report);
    match (data.op, operands) {
        (Op::ICmp(predicate), &[left, right])
            if predicate.is_equality() && (is_zero(left) || is_zero(right)) =>
        {
            let (tested, differs) =
                (if is_zero(left) { right } else { left }, holds == (predicate == Predicate::Ne));
            if !prepared.body.type_of(tested).is_pointer() {
                inside(tested, differs);
            } else if differs {
                report(tested);
            }
        }
        // `nonnull` speaks only of the address. A wide pointer has other bits, and null need not be zero.
        (Op::Cast(CastOp::PtrToInt | CastOp::PtrToAddr), &[pointer])
            if holds
                && prepared.address_bits.is_some()
                && *prepared.body.type_of(pointer) == Type::Ptr(0) =>
        {
            report(pointer)
        }
        (Op::Cast(CastOp::ZExt | CastOp::SExt) | Op::Copy, &[source]) => inside(source, holds),
        (Op::Binary(BinaryOp::Xor), &[source, mask]) if is_true(mask) => inside(source, !holds),
        (Op::Binary(BinaryOp::And), &[left, right]) if holds => {
            [left, right].into_iter().for_each(|part| inside(part, true))
        }
        (Op::Binary(BinaryOp::Or), &[left, right]) if !holds => {
            [left, right].into_iter().for_each(|part| inside(part, false))
        }
        (Op::Select, &[first, second, other]) if holds && is_zero(other) => {
            [first, second].into_iter().for_each(|part| inside(part, true))
        }
        (Op::Select, &[first, other, second]) if !holds && is_true(other) => {
            [first, second].into_iter().for_each(|part| inside(part, false))
        }
        (Op::Call(_), _) if prepared.intrinsic(inst) == Some(Intrinsic::Identity) => {
            inside(operands[0], holds)
        }
        _ => {}
    }
}
