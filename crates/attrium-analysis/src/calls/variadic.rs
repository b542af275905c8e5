//! What one call does with variadic arguments: its own, or those in a `va_list` that it passes.

use attrium_domain::Usage;
use attrium_ir::ValueFlags;

use super::facts::CallFacts;
use crate::ids::InstId;
use crate::prepare::prepared::Prepared;
use crate::variadic::{BY_ANY_FORMAT, Conversion, Variadic};

/// What the call's constant format takes the argument at `index` for. `Some(None)` if it takes fewer.
pub fn conversion_of(
    prepared: &Prepared,
    inst: InstId,
    index: usize,
) -> Option<Option<Conversion>> {
    let call = prepared.body.insts[inst].op.call()?;
    let place = index.checked_sub(prepared.body.calls[call].fixed_args as usize)?;
    Some(prepared.call(call).format.as_ref()?.get(place).copied())
}

/// For an argument that is passed through `...`. `None` if nothing is known.
pub(super) fn variadic_usage(
    prepared: &Prepared,
    inst: InstId,
    facts: &CallFacts,
    index: usize,
) -> Option<Usage> {
    let (body, variadic) = (&prepared.body, facts.variadic.filter(|it| it.list.is_none())?);
    let attrs = &body.argument_attrs(&body.calls[body.insts[inst].op.call()?])[index];
    // The callee finds the parts of any other among its arguments.
    let is_plain = body.type_of(body.arguments(inst)[index]).is_pointer()
        && !attrs.flags.intersects(ValueFlags::BYVAL | ValueFlags::IN_PLACE);
    let printed = match conversion_of(prepared, inst, index) {
        _ if !variadic.is_printed => Usage::empty(),
        Some(conversion) => conversion.map(Conversion::usage).unwrap_or_default(),
        None => BY_ANY_FORMAT,
    };
    is_plain.then_some(variadic.usage | printed)
}

/// For any pointer in the `va_list` that `inst` passes to a callee with these facts.
pub fn listed_usage(prepared: &Prepared, inst: InstId, variadic: Variadic) -> Usage {
    let format =
        prepared.body.insts[inst].op.call().and_then(|call| prepared.call(call).format.as_ref());
    // An argument is read as what it was passed as, unless that is an integer of its width.
    let may_take_pointer = |it: &&Conversion| match it {
        Conversion::Float => false,
        Conversion::Int => prepared.address_bits.is_none_or(|bits| bits <= 32),
        _ => true,
    };
    let printed = match format {
        _ if !variadic.is_printed => Usage::empty(),
        Some(format) => format.iter().filter(may_take_pointer).map(|it| it.usage()).collect(),
        None => BY_ANY_FORMAT,
    };
    variadic.usage | printed
}
