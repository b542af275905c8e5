//! Whether a call fits the function that it may run.

use attrium_ir::{Call, FunctionHeader};

use crate::ids::{Body, InstId};

pub(super) fn has_signature(
    body: &Body,
    inst: InstId,
    call: &Call,
    header: &FunctionHeader,
) -> bool {
    let fixed = &body.arguments(inst)[..call.fixed_args as usize];
    header.calling_convention == call.calling_convention
        && header.ty.variadic == call.variadic
        && header.ty.result == body.insts[inst].ty
        && fixed.iter().map(|&argument| body.type_of(argument)).eq(&header.ty.params)
}
