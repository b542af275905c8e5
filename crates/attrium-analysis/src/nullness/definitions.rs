//! What a pointer's definition says about null, wherever it is used.

use attrium_domain::Int;
use attrium_ir::{CastOp, Const, InstFlags, Op, SymbolId, Type, ValueFlags};

use super::written::{is_null_invalid, is_written_nonnull};
use crate::calls::Calls;
use crate::ids::{Address, Body, InstId, Value};
use crate::prepare::prepared::Prepared;
use crate::symbols::ObjectFacts;

/// `object` gives the facts of a symbol that the constant names.
pub fn is_nonnull_constant(
    prepared: &Prepared,
    (ty, constant): (&Type, &Const),
    object: impl FnOnce(SymbolId) -> ObjectFacts,
) -> bool {
    match *constant {
        Const::FromInt(ref address) => is_nonzero_address(prepared, ty, address),
        Const::Address { symbol, offset, inbounds } => {
            let object = object(symbol);
            let stays_inside = (0..=i64::from(object.size)).contains(&offset) || inbounds;
            object.is_nonnull && stays_inside && is_null_invalid(ty, prepared.body.header.attrs)
        }
        _ => false,
    }
}

/// No pointer is narrower than a byte. Where its width is in doubt, null may also be all ones.
fn is_nonzero_address(prepared: &Prepared, ty: &Type, address: &Int) -> bool {
    let is_set_within = |int: &Int, bits| !int.is_zero() && int.trailing_zeros() < bits;
    match prepared.address_bits.filter(|_| *ty == Type::Ptr(0)) {
        Some(bits) => is_set_within(address, bits),
        None => is_set_within(address, 8) && is_set_within(&address.not(), 8),
    }
}

pub fn is_nonnull_by_definition(prepared: &Prepared, calls: &Calls, value: Value) -> bool {
    let body = &prepared.body;
    let ty = body.type_of(value);
    let is_null_invalid = is_null_invalid(ty, body.header.attrs);
    let is_promised = body.written_attrs(value).is_some_and(|attrs| {
        let is_an_object =
            attrs.flags.intersects(ValueFlags::BYVAL | ValueFlags::IN_PLACE | ValueFlags::SRET)
                && !attrs.flags.contains(ValueFlags::NO_BYTES);
        is_written_nonnull(attrs, ty, body.header.attrs) || (is_an_object && is_null_invalid)
    });
    is_promised
        || match value {
            Value::Param(_) => false,
            Value::Const(id) => {
                is_nonnull_constant(prepared, (ty, &body.consts[id].1), |it| prepared.object(it))
            }
            Value::Inst(inst) => match body.insts[inst].op {
                Op::Alloca { .. } => is_null_invalid,
                // From null, such a step is poison.
                Op::Gep(_) => Address::step(body, inst).is_some_and(|step| {
                    step.offset.is_some_and(|offset| offset != 0)
                        && cannot_reach_null(body, inst, step)
                }),
                Op::Cast(CastOp::IntToPtr) => (body.as_int(body.operands(inst)[0]))
                    .is_some_and(|address| is_nonzero_address(prepared, ty, address)),
                Op::Call(call) | Op::Invoke(call) => {
                    calls.facts(call).result.as_ref().is_some_and(|result| result.is_nonnull())
                }
                _ => false,
            },
        }
}

/// Whether a pointer is null exactly when its base is. Only null is in bounds of null, and null is in bounds of
/// nothing else.
pub fn shares_nullness(body: &Body, address: Address) -> bool {
    address.offset == Some(0)
        || address.inbounds && is_null_invalid(body.type_of(address.base), body.header.attrs)
}

fn cannot_reach_null(body: &Body, inst: InstId, step: Address) -> bool {
    shares_nullness(body, step) || body.insts[inst].flags.contains(InstFlags::NUW)
}

/// A pointer that `inst` copies, moves or hands back, such that `inst` is not null unless that one is.
pub fn source_of_nullness(body: &Body, calls: &Calls, inst: InstId) -> Option<Value> {
    match calls.of(body, inst) {
        Some(call) => Some(body.arguments(inst)[call.result.as_ref()?.returned? as usize]),
        None => {
            let step = Address::step(body, inst)?;
            cannot_reach_null(body, inst, step).then_some(step.base)
        }
    }
}
