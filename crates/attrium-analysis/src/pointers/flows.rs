//! Where function addresses go, roughly: the evidence for the likely targets of an indirect call. No fact rests on it.
//!
//! Bodies keep no struct names, so a field is known by its offset alone.

use attrium_ir::{CastOp, Const, Constant, DataLayout, Gep, Initializer, Op, SymbolId, Type};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::ids::{Address, Value};
use crate::prepare::prepared::Prepared;

/// How many values the search for the sources of one visits.
const MAX_VISITED: usize = 64;

/// A place that a function's address can be in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Holder {
    /// The address itself, which may be that of any symbol.
    Address(SymbolId),
    Param(SymbolId, u32),
    Result(SymbolId),
    /// At an offset, or at any.
    Global(SymbolId, Option<i64>),
    /// At this offset in any struct.
    Field(i64),
}

/// What the body of `function` stores, passes and returns, each as (to, from). Sorted.
pub fn flows(prepared: &Prepared, function: SymbolId) -> Vec<(Holder, Holder)> {
    let (body, mut found) = (&*prepared.body, Vec::new());
    let mut add = |to, value| {
        if body.type_of(value).is_pointer() {
            found.extend(holders(prepared, function, value).into_iter().map(|from| (to, from)));
        }
    };
    let mut is_unread = FxHashMap::default();
    for (inst, data) in body.insts.iter() {
        match (data.op, body.operands(inst)) {
            (Op::Store { .. }, &[value, pointer])
                if !*is_unread
                    .entry(pointer)
                    .or_insert_with(|| prepared.is_unread_slot(pointer)) =>
            {
                add(place(prepared, pointer), value)
            }
            (Op::Ret, &[value]) => add(Holder::Result(function), value),
            (op, _) => {
                let targets = op.call().into_iter().flat_map(|call| &prepared.call(call).targets);
                for target in targets.filter(|target| target.function.is_definition) {
                    let passed = (0..).zip(body.arguments(inst));
                    passed.for_each(|(index, &it)| add(Holder::Param(target.symbol, index), it));
                }
            }
        }
    }
    found.sort_unstable();
    found.dedup();
    found
}

/// Where a value of `function` comes from.
pub fn holders(prepared: &Prepared, function: SymbolId, value: Value) -> Vec<Holder> {
    let (body, mut found) = (&*prepared.body, Vec::new());
    let (mut seen, mut pending) = (FxHashSet::default(), vec![value]);
    while let Some(value) = pending.pop().filter(|_| seen.len() < MAX_VISITED) {
        match (value, body.definition(value)) {
            _ if !seen.insert(value) => {}
            (Value::Param(index), _) => found.push(Holder::Param(function, index)),
            (_, Some((Op::Phi | Op::Copy | Op::Cast(CastOp::BitCast), operands))) => {
                pending.extend(operands)
            }
            (_, Some((Op::Select, operands))) => pending.extend(&operands[1..]),
            (_, Some((Op::Load { .. }, operands))) => found.push(place(prepared, operands[0])),
            (_, Some((op, _))) => {
                let targets = op.call().into_iter().flat_map(|call| &prepared.call(call).targets);
                found.extend(targets.map(|target| Holder::Result(target.symbol)));
            }
            _ => found.extend(body.as_symbol(value).map(Holder::Address)),
        }
    }
    found
}

fn place(prepared: &Prepared, pointer: Value) -> Holder {
    let body = &*prepared.body;
    let address = Address::of(body, pointer);
    if let Some(&Const::Address { symbol, offset, .. }) = body.as_const(address.base) {
        return Holder::Global(symbol, address.offset.and_then(|it| it.checked_add(offset)));
    }
    Holder::Field(match body.definition(pointer) {
        Some((Op::Gep(gep), _)) if let Gep::Bytes { offset, .. } = body.geps[gep] => offset,
        _ => 0,
    })
}

/// The addresses in the initializer of `global`, each as (to, from).
pub fn initial_flows(
    global: SymbolId,
    initializer: &Initializer,
    layout: &DataLayout,
) -> Vec<(Holder, Holder)> {
    let (parts, mut found) = (Constant::of(initializer).parts, Vec::new());
    let mut pending = vec![(initializer.root, 0_i64, None)];
    while let Some((part, offset, field)) = pending.pop() {
        match &parts[part] {
            (_, Const::Address { symbol, offset: 0, .. }) => {
                let places = field.map(Holder::Field).into_iter();
                let places = places.chain([Holder::Global(global, Some(offset))]);
                found.extend(places.map(|to| (to, Holder::Address(*symbol))));
            }
            (ty, Const::Aggregate(members)) => {
                // A C++ vtable is an array in a struct, and objects point past the entries that lead it.
                let is_vtable = matches!(ty, Type::Array(_))
                    && field.is_some()
                    && members.len() > 2
                    && parts[members[0]].1.as_symbol().is_none();
                for (index, &member) in members.iter().enumerate() {
                    let Some(start) = member_offset(ty, index, layout) else { continue };
                    let field = match ty {
                        Type::Struct(_) => start,
                        _ if is_vtable => start - member_offset(ty, 2, layout).unwrap_or(0),
                        _ => 0,
                    };
                    pending.push((member, offset.saturating_add(start), Some(field)));
                }
            }
            _ => {}
        }
    }
    found
}

fn member_offset(ty: &Type, index: usize, layout: &DataLayout) -> Option<i64> {
    let offset = match ty {
        Type::Struct(structure) => *structure.layout.as_ref()?.offsets.get(index)?,
        Type::Array(array) => layout.size(&array.element)?.checked_mul(index as u64)?,
        _ => return None,
    };
    offset.try_into().ok()
}

/// The offset of the byte at `offset` in the innermost struct of `ty` that holds it.
pub fn field_at(mut ty: &Type, offset: i64, layout: &DataLayout) -> Option<i64> {
    let (mut offset, mut field) = (u64::try_from(offset).ok()?, None);
    loop {
        match ty {
            Type::Array(array) => {
                (ty, offset) = (&array.element, offset.checked_rem(layout.size(&array.element)?)?)
            }
            Type::Struct(structure) => {
                let starts = &structure.layout.as_ref()?.offsets;
                let index = starts.partition_point(|&start| start <= offset).checked_sub(1)?;
                field = offset.try_into().ok();
                (ty, offset) = (&structure.fields[index], offset - starts[index]);
            }
            _ => return field,
        }
    }
}
