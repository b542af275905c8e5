//! Where poison and `undef` come from, and where they go.

use attrium_domain::WrappedRange;
use attrium_ir::{BinaryOp, CastOp, Const, Gep, Inst, InstFlags, Op, Type, ValueAttrs, ValueFlags};
use la_arena::ArenaMap;
use smallvec::{SmallVec, smallvec};

use crate::ids::{Body, InstId, Value};
use crate::prepare::prepared::Prepared;
use crate::symbols::intrinsics::Intrinsic;

pub const POISON_FLAGS: InstFlags = InstFlags::NUW
    .union(InstFlags::NSW)
    .union(InstFlags::EXACT)
    .union(InstFlags::DISJOINT)
    .union(InstFlags::NNEG)
    .union(InstFlags::SAMESIGN)
    .union(InstFlags::INBOUNDS)
    .union(InstFlags::FAST_MATH);

/// How many values or uses one question looks at.
const MAX_STEPS: usize = 40;

/// Whether the result depends on the operands alone.
pub fn is_pure(op: Op) -> bool {
    matches!(
        op,
        Op::Binary(_)
            | Op::FNeg
            | Op::Cast(_)
            | Op::ICmp(_)
            | Op::FCmp(_)
            | Op::Select
            | Op::Gep(_)
            | Op::ExtractElement
            | Op::InsertElement
            | Op::ShuffleVector
            | Op::ExtractValue
            | Op::InsertValue
    )
}

/// Whether `other` turns into poison every value that `attrs` do.
fn promises_no_more(attrs: &ValueAttrs, other: &ValueAttrs) -> bool {
    let is_within =
        |range: &WrappedRange| other.range.as_ref().is_some_and(|it| range.contains_range(it));
    attrs.flags.contains(ValueFlags::NOUNDEF)
        || !attrs.flags.intersects(ValueFlags::MAY_POISON | ValueFlags::UNKNOWN)
            && other.flags.contains(attrs.flags & ValueFlags::NONNULL)
            && attrs.range.as_deref().is_none_or(is_within)
}

/// Whether the attributes or metadata of a call or a load add no poison, beyond what those of `other` do.
pub fn adds_no_poison(body: &Body, value: Value, other: Option<Value>) -> bool {
    let result = |value: Option<Value>| value.and_then(|it| body.written_attrs(it));
    let arguments = |value: Option<Value>| {
        let call = value.and_then(|value| body.definition(value)?.0.call());
        call.map_or(&[][..], |call| body.argument_attrs(&body.calls[call]))
    };
    let none = &ValueAttrs::NONE;
    let mut passed = arguments(Some(value)).iter().enumerate();
    promises_no_more(result(Some(value)).unwrap_or(none), result(other).unwrap_or(none))
        && passed.all(|(n, attrs)| promises_no_more(attrs, arguments(other).get(n).unwrap_or(none)))
}

/// Whether `inst` is a `getelementptr` whose flags also speak of addresses on the way that are not known.
pub fn has_unseen_promises(body: &Body, inst: InstId) -> bool {
    let Inst { op: Op::Gep(gep), flags, .. } = body.insts[inst] else { return false };
    flags.intersects(POISON_FLAGS)
        && !matches!(body.geps[gep], Gep::Bytes { leading_offset: Some(_), .. })
}

/// Whether `attrs` can turn a value into poison without undefined behaviour.
pub fn may_make_poison(attrs: &ValueAttrs) -> bool {
    !promises_no_more(attrs, &ValueAttrs::NONE)
}

/// Whether `inst` calls an intrinsic that hands back its argument, with no attribute that could make it poison.
pub fn is_plain_identity(prepared: &Prepared, inst: InstId) -> bool {
    let Some(call) = prepared.body.insts[inst].op.call().map(|call| prepared.call(call)) else {
        return false;
    };
    let target = call.sole_target().filter(|_| call.intrinsic == Some(Intrinsic::Identity));
    target.map(|target| &target.function.header).is_some_and(|header| {
        !header.params.iter().chain([&header.result]).any(may_make_poison)
            && adds_no_poison(&prepared.body, Value::Inst(inst), None)
            && !prepared.body.insts[inst].flags.intersects(POISON_FLAGS)
    })
}

/// Neither `undef` nor poison, whatever its operands are.
pub fn is_well_defined(body: &Body, value: Value) -> bool {
    match body.as_const(value) {
        Some(Const::Address { offset, inbounds, .. }) => *offset == 0 || !inbounds,
        Some(Const::Int(_) | Const::Float(_) | Const::Null | Const::Zero | Const::FromInt(_)) => {
            true
        }
        Some(_) => false,
        None => {
            matches!(body.definition(value), Some((Op::Freeze | Op::Alloca { .. }, _)))
                || body
                    .written_attrs(value)
                    .is_some_and(|it| it.flags.contains(ValueFlags::NOUNDEF))
        }
    }
}

/// The operands of a scalar that make it poison.
pub fn spreading_operands(prepared: &Prepared, value: Value) -> &[Value] {
    let body = &prepared.body;
    let Some((op, operands)) = body.definition(value) else { return &[] };
    let is_arithmetic =
        |value| matches!(value, Value::Inst(it) if prepared.arithmetic(it).is_some());
    match (op, operands) {
        _ if matches!(body.type_of(value), Type::Vector(_)) => &[],
        (Op::Cast(_), &[source]) if matches!(body.type_of(source), Type::Vector(_)) => &[],
        (Op::Binary(_) | Op::FNeg | Op::Cast(_) | Op::ICmp(_) | Op::FCmp(_) | Op::Gep(_), _) => {
            operands
        }
        (Op::Call(_), _) if is_arithmetic(value) => operands,
        (Op::Select, _) => &operands[..1],
        (Op::ExtractValue, &[whole, _]) if is_arithmetic(whole) => &operands[..1],
        _ => &[],
    }
}

/// Whether `value` is an operation that is poison only if an operand is.
pub fn only_spreads(prepared: &Prepared, value: Value) -> bool {
    use Intrinsic::{Abs, Ctlz, Cttz, SShlSat, UShlSat};
    let (Value::Inst(inst), body) = (value, &prepared.body) else { return false };
    let is_total = match body.insts[inst].op {
        Op::Binary(BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr) => {
            let amount = body.as_int(body.operands(inst)[1]);
            amount.is_some_and(|amount| amount.to_shift_amount().is_some())
        }
        Op::Cast(CastOp::FpToSi | CastOp::FpToUi | CastOp::AddrSpaceCast) => false,
        // One poison bit makes the whole result poison.
        Op::Cast(CastOp::ByteCast) => false,
        // One poison lane makes every lane that takes its bits poison.
        Op::Cast(CastOp::BitCast) => {
            !matches!(body.type_of(body.operands(inst)[0]), Type::Vector(_))
        }
        Op::ExtractElement | Op::InsertElement | Op::ShuffleVector => false,
        Op::Call(_) => {
            let is_total = |it| !matches!(it, Abs | Ctlz | Cttz | SShlSat | UShlSat);
            prepared.arithmetic(inst).is_some_and(is_total) && adds_no_poison(body, value, None)
        }
        op => is_pure(op),
    };
    is_total && !body.insts[inst].flags.intersects(POISON_FLAGS)
}

/// Whether every use of `value` sees the same bits, unless it is poison.
pub fn is_never_undef(prepared: &Prepared, value: Value) -> bool {
    let body = &prepared.body;
    holds_throughout(value, |value| match (value, body.definition(value)) {
        _ if is_well_defined(body, value) => Some(&[]),
        (Value::Inst(inst), Some((op, operands))) => {
            let computes = is_pure(op) || prepared.arithmetic(inst).is_some();
            (computes || matches!(op, Op::Phi | Op::Copy)).then_some(operands)
        }
        _ => matches!(body.as_const(value)?, Const::Poison | Const::Address { .. }).then_some(&[]),
    })
}

pub fn is_never_undef_or_poison(prepared: &Prepared, value: Value) -> bool {
    let body = &prepared.body;
    holds_throughout(value, |value| match (value, body.definition(value)) {
        _ if is_well_defined(body, value) => Some(&[]),
        // A forwarded load keeps the `!range` or `!nonnull` that it had.
        (Value::Inst(inst), Some((Op::Phi | Op::Copy, operands))) => {
            let is_plain = !body.insts[inst].flags.intersects(POISON_FLAGS);
            (is_plain && adds_no_poison(body, value, None)).then_some(operands)
        }
        (_, definition) => Some(definition?.1).filter(|_| only_spreads(prepared, value)),
    })
}

/// Whether `step` accepts `value` and all the values that it leads on to. A cycle of phis brings in nothing that
/// its other inputs do not.
pub fn holds_throughout<'a>(value: Value, step: impl Fn(Value) -> Option<&'a [Value]>) -> bool {
    let mut seen: SmallVec<[Value; 8]> = smallvec![value];
    for index in 0..MAX_STEPS {
        let Some(&value) = seen.get(index) else { return true };
        let Some(next) = step(value).filter(|next| next.len() < MAX_STEPS) else { break };
        for &value in next {
            match value {
                Value::Const(_) if step(value).is_none() => return false,
                Value::Const(_) => {}
                _ => seen.extend((!seen.contains(&value)).then_some(value)),
            }
        }
    }
    false
}

/// Whether a use that is undefined for poison has run before `here`.
pub fn was_relied_on(prepared: &Prepared, value: Value, here: InstId) -> bool {
    is_relied_on(prepared, value, |user| prepared.dominates(user, here))
}

/// Whether one of the instructions that `has_run` is undefined if `value` is poison.
pub fn is_relied_on(prepared: &Prepared, value: Value, has_run: impl Fn(InstId) -> bool) -> bool {
    let mut pending: SmallVec<[_; 8]> = prepared.uses.of(value).iter().take(MAX_STEPS).collect();
    for index in 0..MAX_STEPS {
        let Some(&&it) = pending.get(index) else { break };
        let is_strict = match prepared.body.insts[it.user].op {
            Op::Load { .. } | Op::Branch | Op::Switch => true,
            Op::Store { .. } => it.operand == 1,
            _ => prepared.intrinsic(it.user) == Some(Intrinsic::Assume) && it.operand == 0,
        };
        if is_strict && has_run(it.user) {
            return true;
        }
        let user = Value::Inst(it.user);
        if (it.operand as usize) < spreading_operands(prepared, user).len() {
            pending.extend(prepared.uses.of(user).iter().take(MAX_STEPS));
        }
    }
    false
}

/// The instructions whose results an `undef` in the text of this function can influence.
pub fn influenced_by_undef(prepared: &Prepared) -> ArenaMap<InstId, ()> {
    let body = &*prepared.body;
    let mut influenced = ArenaMap::new();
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
            op => op.call().is_none() || prepared.intrinsic(inst).is_some(),
        };
        if passes_it_on && influenced.insert(inst, ()).is_none() {
            pending.extend(prepared.uses.of(Value::Inst(inst)).iter().map(|each| each.user));
        }
    }
    influenced
}
