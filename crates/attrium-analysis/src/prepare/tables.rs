//! What loads from constant globals yield.

use attrium_domain::Int;
use attrium_ir::{
    Body, Const, ConstId, DataLayout, Gep, Initializer, InstFlags, InstId, Op, SymbolId, Type,
    Value,
};

use super::{Address, Prepared};
use crate::Symbols;

/// One element of a constant, of exactly the type that is loaded.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TableEntry {
    Int(Int),
    Null,
    Symbol(SymbolId),
}

pub(crate) fn table_entry(
    initializer: &Initializer,
    layout: &DataLayout,
    mut offset: u64,
    wanted: &Type,
) -> Option<TableEntry> {
    let mut constant: ConstId = initializer.root;
    loop {
        let (ty, data) = &initializer.consts[constant];
        let is_it = offset == 0 && ty == wanted;
        match (data, wanted) {
            (Const::Aggregate(elements), _) => {
                let index = match ty {
                    Type::Array(array) => offset.checked_div(layout.size(&array.element)?)?,
                    Type::Struct(structure) => {
                        let starts = &structure.layout.as_ref()?.offsets;
                        starts.partition_point(|&start| start <= offset).checked_sub(1)? as u64
                    }
                    _ => return None,
                };
                constant = *elements.get(usize::try_from(index).ok()?)?;
                offset -= layout.member_offset(ty, index)?;
                continue;
            }
            (Const::Int(int), _) if is_it => return Some(TableEntry::Int(int.clone())),
            (Const::Null, _) if is_it => return Some(TableEntry::Null),
            (&Const::Address { symbol, offset: 0, .. }, _) if is_it => {
                return Some(TableEntry::Symbol(symbol));
            }
            (Const::Bytes(bytes), Type::Int(8)) => {
                let byte = bytes.get(usize::try_from(offset).ok()?)?;
                return Some(TableEntry::Int(Int::new(8, u128::from(*byte))));
            }
            (Const::Zero, _)
                if offset.checked_add(layout.store_size(wanted)?)? <= layout.store_size(ty)? =>
            {
                return match wanted {
                    Type::Int(bits) => Some(TableEntry::Int(Int::zero(*bits))),
                    Type::Ptr(0) => Some(TableEntry::Null),
                    _ => None,
                };
            }
            _ => return None,
        }
    }
}

/// What a load of type `ty` yields at `offset`, or with a `stride` at every offset inside the constant
/// that differs from it by a multiple. `None` if one is unknown, or there are more than `limit`.
fn table_entries(
    initializer: &Initializer,
    layout: &DataLayout,
    offset: i64,
    stride: Option<u64>,
    ty: &Type,
    limit: usize,
) -> Option<Vec<TableEntry>> {
    let Some(stride) = stride else {
        return Some(vec![table_entry(initializer, layout, offset.try_into().ok()?, ty)?]);
    };
    let last = layout
        .size(&initializer.consts[initializer.root].0)?
        .checked_sub(layout.store_size(ty)?)?;
    let first = offset.checked_rem_euclid(stride.try_into().ok()?)? as u64;
    if last / stride >= limit as u64 {
        return None;
    }
    let offsets = (first..=last).step_by(stride.try_into().ok()?);
    offsets.map(|offset| table_entry(initializer, layout, offset, ty)).collect()
}

pub(crate) fn greatest_common_divisor(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { greatest_common_divisor(b, a % b) }
}

/// One step that wraps lets the steps after it start anywhere. `pointer` is an [`Address`] from a constant.
pub(crate) fn any_step_may_wrap(body: &Body, mut pointer: Value) -> bool {
    while let Value::Inst(inst) = pointer {
        let data = &body.insts[inst];
        if matches!(data.op, Op::Gep(_))
            && !data.flags.intersects(InstFlags::NSW | InstFlags::INBOUNDS)
        {
            return true;
        }
        pointer = body.operands(inst)[0];
    }
    false
}

/// What a load may yield, if it reads a constant whose contents are known.
pub(super) fn loaded_entries(
    prepared: &Prepared,
    symbols: &dyn Symbols,
    load: InstId,
    limit: usize,
) -> Option<Vec<TableEntry>> {
    let body = &prepared.body;
    let mut pointer = body.operands(load)[0];
    let &Const::Address { symbol, mut offset, .. } =
        body.as_const(Address::of(body, pointer).base)?
    else {
        return None;
    };
    if body.insts[load].flags.contains(InstFlags::VOLATILE)
        || !prepared.object(symbol).has_known_contents
    {
        return None;
    }
    let starts_inside = (0..=prepared.object(symbol).size.into()).contains(&offset);
    let may_wrap = !starts_inside || any_step_may_wrap(body, pointer);
    let mut stride = 0;
    while let Value::Inst(inst) = pointer {
        if let Op::Gep(gep) = body.insts[inst].op {
            let Gep::Bytes { offset: step, scales, .. } = &body.geps[gep] else { return None };
            offset = offset.checked_add(*step)?;
            for scale in scales.iter().map(|scale| scale.unsigned_abs()).filter(|&scale| scale != 0)
            {
                // A product that wraps keeps only its factors of two.
                stride = greatest_common_divisor(
                    stride,
                    if may_wrap { 1 << scale.trailing_zeros() } else { scale },
                );
            }
        }
        pointer = body.operands(inst)[0];
    }
    let stride = Some(stride).filter(|&stride| stride != 0);
    if stride.is_some() && limit < 2 {
        return None;
    }
    table_entries(
        symbols.initializer(symbol)?,
        symbols.data_layout(),
        offset,
        stride,
        &body.insts[load].ty,
        limit,
    )
}

pub(super) fn constant_loads(prepared: &Prepared, symbols: &dyn Symbols) -> Box<[(InstId, Int)]> {
    if !prepared.objects.iter().any(|(_, object)| object.has_known_contents) {
        return Box::default();
    }
    let loads = prepared
        .body
        .insts
        .iter()
        .filter(|(_, inst)| matches!((inst.op, &inst.ty), (Op::Load { .. }, Type::Int(_))));
    let known =
        loads.filter_map(|(load, _)| match loaded_entries(prepared, symbols, load, 1)?.pop()? {
            TableEntry::Int(int) => Some((load, int)),
            _ => None,
        });
    known.collect()
}
