//! How many bytes behind a pointer belong to a stack slot or a global, which nothing can free.

use attrium_ir::{Const, Gep, Op};

use crate::ids::{Address, InstId, Value};
use crate::prepare::prepared::Prepared;

/// Zero for a pointer that may be poison, since `dereferenceable` implies `noundef`.
pub fn permanent_bytes(prepared: &Prepared, pointer: Value) -> u32 {
    let address = Address::of(&prepared.body, pointer);
    let (size, start) =
        match (prepared.body.definition(address.base), prepared.body.as_const(address.base)) {
            // A coroutine's slots move to the heap.
            (Some((Op::Alloca { size }, _)), _)
                if address.base < Value::Inst(prepared.end_of_fixed_slots)
                    && !prepared.is_coroutine =>
            {
                (size.unwrap_or(0), 0)
            }
            (_, Some(&Const::Address { symbol, offset: offset @ 0.., .. })) => {
                (prepared.object(symbol).size, offset)
            }
            _ => return 0,
        };
    let mut reached = pointer;
    while let Value::Inst(step) = reached
        && reached != address.base
    {
        if !only_moves_forwards(prepared, step) {
            return 0;
        }
        reached = prepared.body.operands(step)[0];
    }
    let offset = address.offset.and_then(|offset| u32::try_from(offset.checked_add(start)?).ok());
    offset.map_or(0, |offset| size.saturating_sub(offset))
}

/// Such steps cannot have left an object that they end in, so no flag of theirs makes poison.
fn only_moves_forwards(prepared: &Prepared, step: InstId) -> bool {
    match prepared.body.insts[step].op {
        Op::Gep(gep) => {
            matches!(
                prepared.body.geps[gep],
                Gep::Bytes { offset: 0.., leading_offset: Some(_), .. }
            )
        }
        // A forwarded load keeps the `!align` that it had.
        _ => prepared.body.written_attrs(Value::Inst(step)).is_none(),
    }
}
