//! Where the bits of a NaN show. Each operation that makes one picks its sign and payload afresh, so two equal
//! computations may give results that such a place tells apart.

use attrium_ir::{CastOp, Op, Type};

use crate::ids::InstId;
use crate::prepare::prepared::Prepared;

/// An aggregate inside another is taken to hold one.
pub fn may_hold_float(ty: &Type) -> bool {
    let may_be_one =
        |part: &Type| matches!(part.scalar(), Type::Float(_) | Type::Struct(_) | Type::Array(_));
    match ty.scalar() {
        Type::Struct(of) => of.fields.iter().any(may_be_one),
        Type::Array(of) => may_be_one(&of.element),
        scalar => matches!(scalar, Type::Float(_)),
    }
}

/// Whether the result of a cast, an intrinsic or a library function can depend on which NaN its operand is.
pub fn shows_nan_bits(prepared: &Prepared, inst: InstId) -> bool {
    let (body, data) = (&*prepared.body, &prepared.body.insts[inst]);
    let shows = match data.op.call() {
        Some(call) => prepared.call(call).targets.iter().any(|it| {
            it.function.is_known && (it.function.copies_sign || !may_hold_float(&data.ty))
        }),
        None => data.op == Op::Cast(CastOp::BitCast),
    };
    shows && body.operands(inst).iter().any(|&it| may_hold_float(body.type_of(it)))
}

/// Whether it puts a float where a load of another type can see its bits.
pub fn stores_float(prepared: &Prepared, inst: InstId) -> bool {
    let body = &*prepared.body;
    matches!(body.insts[inst].op, Op::Store { .. })
        && may_hold_float(body.type_of(body.operands(inst)[0]))
}
