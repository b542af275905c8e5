//! A guess, from the shape of the code alone, at which branches value facts might decide.

use attrium_ir::{BinaryOp, BlockId, Op};

use crate::ids::{Address, InstId, Value};
use crate::prepare::prepared::Prepared;
use crate::symbols::intrinsics::Intrinsic;

/// In a body of this many instructions, long shots are worth a try.
const SMALL_BODY: usize = 24;
/// A guard over more blocks than this is taken to be the way that the function usually goes.
const MOST_GUARDED_BLOCKS: usize = 3;
/// How many uses of a value are looked through for an earlier test of it.
const MAX_USES: usize = 8;
/// How far a condition is followed back.
const MAX_DEPTH: u32 = 5;

pub fn is_small(prepared: &Prepared) -> bool {
    prepared.body.insts.len() <= SMALL_BODY
}

/// Whether `block` starts a side way, behind a condition that may have one outcome.
pub fn is_guarded(prepared: &Prepared, block: BlockId) -> bool {
    let (body, &[from]) = (&prepared.body, prepared.cfg.predecessors(block)) else { return false };
    let (branch, end) = (body.terminator(from), body.terminator(block));
    let is_side_way = || {
        body.insts[end].op == Op::Unreachable
            || is_small(prepared)
            || prepared.dominators.subtree(block).len() <= MOST_GUARDED_BLOCKS
            || prepared.is_dead_end(end)
    };
    matches!(body.insts[branch].op, Op::Branch | Op::Switch)
        && is_side_way()
        && may_be_known(prepared, (body.operands(branch)[0], branch), false, MAX_DEPTH)
}

/// False for what comes from outside and meets its first test in `user`. `is_exact` if it must be known to be one
/// constant or not, which a bound seldom shows.
fn may_be_known(
    prepared: &Prepared,
    (value, user): (Value, InstId),
    is_exact: bool,
    depth: u32,
) -> bool {
    let (body, Some(depth)) = (&prepared.body, depth.checked_sub(1)) else { return false };
    let (ty, is_small) = (body.type_of(value), is_small(prepared));
    let was_tested = || {
        let is_test = |it: InstId| {
            matches!(
                body.insts[it].op,
                Op::ICmp(_) | Op::Switch | Op::Branch | Op::Binary(BinaryOp::And)
            )
        };
        (is_small || !is_exact && !ty.is_pointer())
            && prepared
                .uses
                .of(value)
                .iter()
                .take(MAX_USES)
                .any(|it| it.user < user && is_test(it.user))
    };
    let Value::Inst(inst) = value else {
        return body.written_attrs(value).is_some_and(|it| it.range.is_some()) || was_tested();
    };
    let any = |operands: &[Value], is_exact| {
        operands.iter().any(|&it| may_be_known(prepared, (it, inst), is_exact, depth))
    };
    let was_accessed = |pointer| {
        let address =
            |it| Some(Address::of(body, body.operands(it)[body.insts[it].op.access()?.0]));
        let earlier = body.insts.iter().map(|(it, _)| it).take_while(|&it| it < inst);
        earlier.filter_map(address).any(|it| it == Address::of(body, pointer))
    };
    match (body.insts[inst].op, body.operands(inst)) {
        (Op::ICmp(predicate), operands) => any(
            operands,
            predicate.is_equality() && operands.iter().any(|it| matches!(it, Value::Const(_))),
        ),
        (Op::Load { .. }, &[pointer]) if is_small => {
            was_tested()
                || was_accessed(pointer)
                || body.as_const(Address::of(body, pointer).base).is_some()
        }
        _ if ty.is_pointer() => was_tested(),
        (Op::ExtractValue, &[Value::Inst(call), _]) if prepared.arithmetic(call).is_some() => {
            body.arguments(call).iter().any(|&it| may_be_known(prepared, (it, call), false, depth))
        }
        (Op::Call(_), operands) if prepared.intrinsic(inst) == Some(Intrinsic::Identity) => {
            any(&operands[..1], is_exact)
        }
        (Op::Binary(_) | Op::Cast(_) | Op::Select, operands)
            if ty.int_bits() == Some(1) || is_exact && !is_small =>
        {
            any(operands, is_exact)
        }
        (Op::Binary(_) | Op::Cast(_) | Op::Select, _) => true,
        _ if ty.int_bits() == Some(1) => was_tested(),
        (Op::Phi, _) => !is_exact || is_small,
        (Op::Call(_), _) if is_small && !is_exact || prepared.arithmetic(inst).is_some() => true,
        _ => was_tested(),
    }
}
