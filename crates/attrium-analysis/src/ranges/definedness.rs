//! Whether a value is certainly not `undef`, and certainly not poison.

use attrium_ir::{BinaryOp, CastOp, Const, Index, InstId, Op, Value, ValueFlags};
use smallvec::SmallVec;

use super::calls::CallEffect;
use crate::Prepared;

/// How many instructions one question may look at.
const MAX_VISITS: usize = 32;

/// Whether every use of `value` sees the same bits, unless it is poison.
pub(crate) fn is_never_undef(function: &Prepared, value: Value) -> bool {
    is_built_from_defined(function, value, true)
}

pub(crate) fn is_never_undef_or_poison(function: &Prepared, value: Value) -> bool {
    is_built_from_defined(function, value, false)
}

/// For each instruction, whether an `undef` in the text of this function can influence its result.
pub(super) fn influenced_by_undef(function: &Prepared) -> Vec<bool> {
    let body = &*function.body;
    let mut influenced = vec![false; body.insts.len()];
    if !body.consts.values().any(|(_, constant)| *constant == Const::Undef) {
        return influenced;
    }
    let is_undef = |&value: &Value| body.as_const(value) == Some(&Const::Undef);
    let insts = body.insts.iter().map(|(inst, _)| inst);
    let mut pending: Vec<InstId> =
        insts.filter(|&inst| body.operands(inst).iter().any(is_undef)).collect();
    while let Some(inst) = pending.pop() {
        let passes_it_on = match body.insts[inst].op {
            Op::Freeze | Op::Load { .. } => false,
            op => op.call().is_none() || function.intrinsic(inst).is_some(),
        };
        if passes_it_on && !std::mem::replace(&mut influenced[inst.index()], true) {
            pending.extend(function.uses.of(Value::Inst(inst)).iter().map(|each| each.user));
        }
    }
    influenced
}

fn is_built_from_defined(function: &Prepared, value: Value, allow_poison: bool) -> bool {
    let body = &*function.body;
    let mut pending: SmallVec<[Value; 8]> = SmallVec::from_elem(value, 1);
    // A cycle of phis brings in nothing that its other inputs do not.
    let mut visited: SmallVec<[InstId; MAX_VISITS]> = SmallVec::new();
    while let Some(value) = pending.pop() {
        if body.written_attrs(value).is_some_and(|attrs| attrs.flags.contains(ValueFlags::NOUNDEF))
        {
            continue;
        }
        let is_defined = match value {
            Value::Param(_) => false,
            Value::Const(constant) => match body.consts[constant].1 {
                Const::Int(_)
                | Const::Null
                | Const::Float(_)
                | Const::Address { offset: 0, .. } => true,
                Const::Poison | Const::Address { .. } => allow_poison,
                _ => false,
            },
            Value::Inst(inst) if visited.contains(&inst) => true,
            Value::Inst(inst) if matches!(body.insts[inst].op, Op::Freeze | Op::Alloca { .. }) => {
                true
            }
            Value::Inst(inst) => {
                let operands = body.operands(inst);
                let is_affordable = visited.len() < MAX_VISITS && operands.len() <= MAX_VISITS;
                visited.push(inst);
                pending.extend(operands.iter().copied().take(MAX_VISITS));
                is_affordable && keeps_definedness(function, inst, allow_poison)
            }
        };
        if !is_defined {
            return false;
        }
    }
    true
}

fn keeps_definedness(function: &Prepared, inst: InstId, allow_poison: bool) -> bool {
    let body = &*function.body;
    let may_make_poison = match body.insts[inst].op {
        Op::Binary(BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr) => body
            .as_int(body.operands(inst)[1])
            .and_then(|amount| amount.to_shift_amount())
            .is_none(),
        Op::Cast(CastOp::FpToSi | CastOp::FpToUi | CastOp::AddrSpaceCast) => true,
        // A forwarded load keeps the `!range` or `!nonnull` that it had.
        Op::Copy => body.written_attrs(Value::Inst(inst)).is_some(),
        Op::Binary(_)
        | Op::Cast(_)
        | Op::ICmp(_)
        | Op::FCmp(_)
        | Op::Select
        | Op::Phi
        | Op::Gep(_) => false,
        Op::Call(_)
            if function
                .intrinsic(inst)
                .is_some_and(|each| CallEffect::of(each).is_arithmetic()) =>
        {
            true
        }
        Op::ExtractValue => false,
        _ => return false,
    };
    allow_poison || !may_make_poison && body.insts[inst].flags.is_empty()
}
