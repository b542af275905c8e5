//! Follows an integer that was made from a pointer, to see whether a pointer can be made of it again.
//!
//! The result of an `inttoptr` is based on the pointers that contribute to its operand. An integer that only decides
//! branches, lengths and the places of accesses contributes to none, just as a comparison of pointers does not.

use attrium_domain::Usage;
use attrium_ir::{BinaryOp, CastOp, Const, InstFlags, Op, Type};
use smallvec::{SmallVec, smallvec};

use super::objects::are_in_one_object;
use crate::ids::{InstId, Use, Value};
use crate::liveness::LiveBody;
use crate::symbols::intrinsics::Intrinsic;

/// How many uses are followed.
const MAX_USES: usize = 96;

/// What becomes of the pointers that contribute to the result of `inst`.
pub fn usage_as_integer(live: LiveBody<'_>, inst: InstId) -> Usage {
    let mut usage = Usage::ADDRESS_LEAKS | Usage::EXPOSED;
    let (mut found, mut next, mut steps): (SmallVec<[InstId; 8]>, _, _) = (smallvec![inst], 0, 0);
    while let Some(&integer) = found.get(next) {
        next += 1;
        for used in live.uses(Value::Inst(integer)) {
            steps += 1;
            match flow(live, used, integer == inst) {
                _ if steps > MAX_USES => return Usage::ESCAPES,
                Flow::Ends => {}
                Flow::Continues if found.contains(&used.user) => {}
                Flow::Continues => found.push(used.user),
                Flow::Returned => usage |= Usage::RETURNED,
                Flow::Lost => return Usage::ESCAPES,
            }
        }
    }
    usage
}

enum Flow {
    Ends,
    /// Into the user's result.
    Continues,
    Returned,
    Lost,
}

/// `is_first` says that the value used is the integer itself, and not one computed from it.
fn flow(live: LiveBody<'_>, Use { user, operand }: Use, is_first: bool) -> Flow {
    let LiveBody { prepared, body, .. } = live;
    let (data, operands) = (&body.insts[user], body.operands(user));
    let as_pointer = |value| match body.definition(value) {
        Some((Op::Cast(CastOp::PtrToInt), &[pointer])) => Some(pointer),
        _ => None,
    };
    match data.op {
        Op::ICmp(_) | Op::Branch | Op::Switch => Flow::Ends,
        // The distance between two places in one object says nothing of where that is.
        Op::Binary(BinaryOp::Sub)
            if is_first
                && let (Some(first), Some(second)) =
                    (as_pointer(operands[0]), as_pointer(operands[1]))
                && are_in_one_object(live, [first, second], user) =>
        {
            Flow::Ends
        }
        // The result is based on the pointer operand, and stays in its object. Its address still holds the integer.
        Op::Gep(_)
            if data.flags.contains(InstFlags::INBOUNDS)
                && body
                    .as_const(operands[0])
                    .is_none_or(|it| matches!(it, Const::Address { .. })) =>
        {
            Flow::Continues
        }
        Op::Load { .. } | Op::Store { .. }
            if !data.flags.contains(InstFlags::VOLATILE)
                && data.op.access().is_some_and(|access| access.0 == operand as usize) =>
        {
            Flow::Ends
        }
        Op::Binary(_) | Op::Phi | Op::Select | Op::Copy | Op::Freeze | Op::ExtractValue => {
            Flow::Continues
        }
        Op::Cast(CastOp::Trunc | CastOp::ZExt | CastOp::SExt | CastOp::PtrToInt) => Flow::Continues,
        Op::Ret if matches!(body.type_of(operands[0]), Type::Int(_)) => Flow::Returned,
        Op::Store { .. }
            if !data.flags.contains(InstFlags::VOLATILE)
                && prepared.is_unread_slot(operands[1]) =>
        {
            Flow::Ends
        }
        Op::Call(call) if body.calls[call].bundles.is_empty() => match prepared.intrinsic(user) {
            Some(it) if it.is_arithmetic() || it == Intrinsic::Identity => Flow::Continues,
            Some(Intrinsic::MemCopy | Intrinsic::MemSet) if operand == 2 => Flow::Ends,
            _ if body.type_of(operands[operand as usize]).is_pointer()
                && live.arguments(user).get(operand as usize).is_some_and(|it| {
                    !it.usage.own.intersects(Usage::ESCAPES | Usage::RETURNED | Usage::BEHIND)
                }) =>
            {
                Flow::Ends
            }
            _ => Flow::Lost,
        },
        _ => Flow::Lost,
    }
}
