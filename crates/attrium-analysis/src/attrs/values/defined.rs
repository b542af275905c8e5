//! `noundef`: no source is `undef` or poison, and no step can make poison.

use attrium_ir::{Const, ConstId, FunctionFlags, Op, Type, ValueAttrs};
use smallvec::{SmallVec, smallvec};

use super::{Found, MAX_STEPS, Placed, Values, Walk};
use crate::attrs::permanent::permanent_bytes;
use crate::ids::{InstId, Value};
use crate::liveness::LiveBody;
use crate::poison::{
    adds_no_poison, is_plain_identity, is_well_defined, may_make_poison, only_spreads,
};
use crate::value_facts::Quality;

impl Values<'_> {
    pub(super) fn defined(&self, values: &[Placed]) -> Found<()> {
        let mut walk = Walk::new(values.iter().copied());
        while let Some(placed @ (value, at)) = walk.pending.pop() {
            match value {
                Value::Const(id) if self.is_defined_constant(id, &mut { MAX_STEPS }) => {}
                Value::Const(_) => return Err(placed),
                _ if self.is_defined_by_itself(placed) || !walk.is_new(&placed, placed)? => {}
                Value::Inst(inst) => walk.pending.extend(self.inputs(inst, at).ok_or(placed)?),
                Value::Param(_) => return Err(placed),
            }
        }
        Ok(())
    }

    fn is_defined_constant(&self, id: ConstId, steps: &mut usize) -> bool {
        let (LiveBody { prepared, body, .. }, value) = (self.live, Value::Const(id));
        *steps = steps.saturating_sub(1);
        match &body.consts[id].1 {
            _ if *steps == 0 => false,
            Const::Aggregate(parts) => parts.iter().all(|&it| self.is_defined_constant(it, steps)),
            &Const::Splat(element) => self.is_defined_constant(element, steps),
            Const::Bytes(_) => true,
            _ => is_well_defined(body, value) || permanent_bytes(prepared, value) > 0,
        }
    }

    fn is_defined_by_itself(&self, placed @ (value, _): Placed) -> bool {
        let LiveBody { prepared, body, .. } = self.live;
        is_well_defined(body, value)
            || self.given(value).is_defined
            || self.demanded(placed).defined
            || match value {
                Value::Param(index) => (self.param)(index).rejects_undef,
                _ => body.type_of(value).is_pointer() && permanent_bytes(prepared, value) > 0,
            }
    }

    /// The values that make `inst` well defined if they are. `None` if it may not be even then.
    fn inputs(&self, inst: InstId, at: InstId) -> Option<SmallVec<[Placed; 4]>> {
        let LiveBody { prepared, body, .. } = self.live;
        let (value, operands) = (Value::Inst(inst), body.operands(inst));
        let placed = |values: &[Value]| values.iter().map(|&it| (it, at)).collect();
        if let Some(mut choices) = self.choices(inst, at) {
            if body.insts[inst].op == Op::Select {
                choices.push((operands[0], at));
            }
            // A forwarded load keeps the `!range` or `!nonnull` that it had.
            let is_kept = |attrs: &ValueAttrs| {
                let facts = self.some_facts(&choices, |it| {
                    !matches!(it, Quality::Defined | Quality::DereferenceableOrNull)
                });
                facts.passes(attrs, || self.nullness.is_nonnull(operands[0], at))
            };
            return body.written_attrs(value).is_none_or(is_kept).then_some(choices);
        }
        match body.insts[inst].op {
            Op::InsertValue if let Some(fields) = self.inserted_fields(inst) => {
                Some(placed(&fields))
            }
            Op::Call(_) if self.only_spreads_by_call(inst) => Some(placed(body.arguments(inst))),
            Op::Call(_) => None,
            _ => only_spreads(prepared, value).then(|| placed(operands)),
        }
    }

    /// Whether a call's result is well defined if its arguments are.
    fn only_spreads_by_call(&self, inst: InstId) -> bool {
        let (LiveBody { prepared, body, .. }, value) = (self.live, Value::Inst(inst));
        let target = body.insts[inst].op.call().and_then(|call| prepared.call(call).sole_target());
        let Some(header) = target.map(|target| &target.function.header) else { return false };
        let says_so = header.attrs.flags.contains(FunctionFlags::NO_NEW_POISON)
            && body.insts[inst].flags.is_empty()
            && adds_no_poison(body, value, None);
        (says_so || only_spreads(prepared, value) || is_plain_identity(prepared, inst))
            && self.live.call(inst).is_some_and(|call| call.has_targets_result)
            && !header.params.iter().chain([&header.result]).any(may_make_poison)
    }

    /// The fields of a struct, if a chain of `insertvalue` gives every one. What it starts from is then lost.
    fn inserted_fields(&self, last: InstId) -> Option<SmallVec<[Value; 4]>> {
        let body = self.live.body;
        let Type::Struct(ty) = &body.insts[last].ty else { return None };
        let mut fields: SmallVec<[_; 4]> = smallvec![None; ty.fields.len().min(MAX_STEPS + 1)];
        let mut whole = Value::Inst(last);
        for _ in 0..MAX_STEPS {
            let Some((Op::InsertValue, &[rest, part, index])) = body.definition(whole) else {
                break;
            };
            fields.get_mut(body.as_int(index)?.to_u64()? as usize)?.get_or_insert(part);
            whole = rest;
        }
        fields.into_iter().collect()
    }
}
