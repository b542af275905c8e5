//! Reads the constant formats that calls pass.

use attrium_ir::{Const, Constant, Type};

use super::prepared::Prepared;
use crate::ids::{InstId, Value};
use crate::symbols::Symbols;
use crate::variadic::{Conversion, conversions};

/// A call that may take a format is the only one of its site.
pub(super) fn read_formats(prepared: &mut Prepared, symbols: &dyn Symbols) {
    for site in 0..prepared.sites.all.len() {
        if let Some(format) = format_of(prepared, symbols, prepared.sites.all[site].first) {
            prepared.sites.all[site].resolved.format = Some(format);
        }
    }
}

fn format_of(
    prepared: &Prepared,
    symbols: &dyn Symbols,
    inst: InstId,
) -> Option<Box<[Conversion]>> {
    let (body, id) = (&prepared.body, prepared.body.insts[inst].op.call()?);
    let (target, arguments) = (prepared.call(id).sole_target()?, body.arguments(inst));
    let (fixed, variadic) = arguments.split_at(body.calls[id].fixed_args as usize);
    let list = target.declared().variadic.and_then(|it| it.list);
    let is_wanted = list.is_some() || variadic.iter().any(|&it| body.type_of(it).is_pointer());
    let place =
        list.map_or(fixed.len(), |list| list as usize).checked_sub(1).filter(|_| is_wanted)?;
    let format = conversions(constant_text(prepared, symbols, fixed[place])?)?;
    let fits = format.len() <= variadic.len()
        && format
            .iter()
            .zip(variadic)
            .all(|(conversion, &it)| conversion.can_take(body.type_of(it)));
    (list.is_some() || fits).then_some(format)
}

/// The bytes from `pointer` to the end of the constant that it points into.
pub(crate) fn constant_text<'a>(
    prepared: &Prepared,
    symbols: &'a dyn Symbols,
    pointer: Value,
) -> Option<&'a [u8]> {
    let &Const::Address { symbol, offset, .. } = prepared.body.as_const(pointer)? else {
        return None;
    };
    let text = Constant::of(
        prepared.object(symbol).has_known_contents.then(|| symbols.initializer(symbol))??,
    );
    let (Type::Array(_), Const::Bytes(bytes)) = &text.parts[text.id] else { return None };
    bytes.get(usize::try_from(offset).ok()?..)
}
