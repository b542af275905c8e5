//! What each pointer may be based on: which kinds of object, and which one object if there is only one.

use attrium_domain::Usage;
use attrium_ir::{CastOp, Const, Op, SymbolId, Type, ValueFlags};

use super::stored::StoredValues;
use crate::ids::{InstId, Value, ValueMap};
use crate::liveness::LiveBody;
use crate::nullness::is_null_invalid;
use crate::prepare::prepared::Prepared;
use crate::summary::ObjectKinds;

/// Loops that pass pointers around for more rounds than this are given up on.
const MAX_ROUNDS: usize = 16;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Object {
    /// It is null, `undef` or poison, or no definition has reached it.
    #[default]
    None,
    /// A stack slot, a fresh allocation, or a `noalias` or `byval` parameter. Until it escapes, no other
    /// pointer reaches it.
    Local(Value),
    Global(SymbolId),
    /// Whatever the caller could have passed, which is no local.
    NonLocal,
    /// Anything but a local that has not escaped.
    Any,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Origin {
    pub kinds: ObjectKinds,
    pub object: Object,
}

impl Origin {
    const UNKNOWN: Self = Self { kinds: ObjectKinds::UNKNOWN, object: Object::Any };

    #[inline]
    fn join(self, other: Self) -> Self {
        use Object::*;
        let object = match (self.object, other.object) {
            (None, only) | (only, None) => only,
            (first, second) if first == second => first,
            (Global(_) | NonLocal, Global(_) | NonLocal) => NonLocal,
            _ => Any,
        };
        Self { kinds: self.kinds | other.kinds, object }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Origins(ValueMap<Origin>);

impl Origins {
    pub fn new(live: LiveBody<'_>, stored: &StoredValues) -> Self {
        let (body, mut origins) = (live.body, Self(ValueMap::new(live.body)));
        for (index, (ty, attrs)) in (0..).zip(body.header.ty.params.iter().zip(&body.header.params))
        {
            let param = Value::Param(index);
            // A coroutine outlives the call for which these hold.
            let is_local = attrs.flags.intersects(ValueFlags::NOALIAS | ValueFlags::BYVAL)
                && !live.prepared.is_coroutine;
            let object = if is_local { Object::Local(param) } else { Object::NonLocal };
            if ty.is_pointer() {
                origins.0.set(param, Origin { kinds: ObjectKinds::ARGUMENT, object });
            } else if ty.may_hold_pointer() {
                // LLVM's argument memory does not cover pointers inside an aggregate or a vector.
                origins.0.set(param, Origin::UNKNOWN);
            }
        }
        let mut pointers = live.insts_where(|inst| inst.ty.may_hold_pointer());
        for round in 0..MAX_ROUNDS {
            let mut has_changed = false;
            for &inst in &pointers {
                let known = origins.0.get(Value::Inst(inst));
                let joined = known.join(origins.of_result(live, stored, inst));
                has_changed |= joined != known;
                origins.0.set(Value::Inst(inst), joined);
            }
            if !has_changed {
                return origins;
            }
            if round == 0 {
                pointers.retain(|&inst| match body.insts[inst].op {
                    Op::Load { .. } => stored.stores_seen_by(inst).is_some(),
                    op => !matches!(op, Op::Alloca { .. }),
                });
                // Only a phi or a load can depend on a later instruction.
                let looks_ahead =
                    |&inst: &InstId| matches!(body.insts[inst].op, Op::Phi | Op::Load { .. });
                pointers.drain(..pointers.iter().position(looks_ahead).unwrap_or(pointers.len()));
            }
        }
        let anything = Origin { kinds: ObjectKinds::all(), object: Object::Any };
        pointers.into_iter().for_each(|inst| origins.0.set(Value::Inst(inst), anything));
        origins
    }

    #[inline]
    pub fn of(&self, prepared: &Prepared, value: Value) -> Origin {
        let Value::Const(constant) = value else { return self.0.get(value) };
        match prepared.body.consts[constant] {
            (_, Const::Address { symbol, .. }) => {
                let is_constant = prepared.object(symbol).is_constant;
                let kinds = if is_constant { ObjectKinds::CONSTANT } else { ObjectKinds::GLOBAL };
                Origin { kinds, object: Object::Global(symbol) }
            }
            (ref ty, Const::Null) if !is_null_invalid(ty, prepared.body.header.attrs) => {
                Origin { object: Object::NonLocal, ..Origin::UNKNOWN }
            }
            (_, Const::Null | Const::Undef | Const::Poison | Const::Int(_) | Const::Float(_)) => {
                Origin::default()
            }
            _ => Origin::UNKNOWN,
        }
    }

    fn of_result(&self, live: LiveBody<'_>, stored: &StoredValues, inst: InstId) -> Origin {
        let LiveBody { prepared, body, .. } = live;
        let (ty, operands) = (&body.insts[inst].ty, body.operands(inst));
        let of = |value| self.of(prepared, value);
        let join = |all: Origin, value| all.join(of(value));
        let none = Origin::default();
        match body.insts[inst].op {
            Op::Alloca { .. } => {
                Origin { kinds: ObjectKinds::STACK, object: Object::Local(Value::Inst(inst)) }
            }
            // The walk of uses lets these pointers escape, so they must come back as unknown ones.
            _ if *ty == Type::Opaque => Origin::UNKNOWN,
            Op::Phi => live.incoming(inst).map(|(_, value)| value).fold(none, join),
            Op::Select => live.arms(inst).map(|(_, value)| value).fold(none, join),
            // An offset from null is how some front ends spell an integer address.
            Op::Gep(_) | Op::Cast(CastOp::AddrSpaceCast)
                if body.as_const(operands[0]) == Some(&Const::Null) =>
            {
                Origin::UNKNOWN
            }
            Op::Cast(CastOp::BitCast) if !body.type_of(operands[0]).may_hold_pointer() => {
                Origin::UNKNOWN
            }
            Op::Gep(_) | Op::Copy | Op::Cast(CastOp::BitCast | CastOp::AddrSpaceCast) => {
                of(operands[0])
            }
            // Freezing poison yields some pointer, but one that has no provenance.
            Op::Freeze | Op::ExtractValue | Op::ExtractElement => of(operands[0]),
            Op::InsertValue | Op::InsertElement | Op::ShuffleVector => {
                join(of(operands[0]), operands[1])
            }
            Op::Load { .. } => match stored.stores_seen_by(inst).filter(|_| ty.is_pointer()) {
                Some(stores) => {
                    stores.iter().map(|&store| body.operands(store)[0]).fold(none, join)
                }
                None => Origin::UNKNOWN,
            },
            Op::Call(call) | Op::Invoke(call) => {
                let facts = live.calls.facts(call);
                let Some(result) = &facts.result else { return none };
                // The facts of such a call leave out what it hands back.
                if prepared.uses.of(Value::Inst(inst)).is_empty() {
                    return Origin::UNKNOWN;
                }
                if let Some(returned) = result.returned {
                    return of(operands[returned as usize]);
                }
                let mut kinds = result.origins - ObjectKinds::ARGUMENT;
                // A null that points to nothing for the callee may point to memory here.
                if !is_null_invalid(&Type::Ptr(0), body.header.attrs) {
                    kinds |= ObjectKinds::GLOBAL;
                }
                let object = match kinds - ObjectKinds::GLOBAL - ObjectKinds::CONSTANT {
                    _ if kinds.is_empty() => Object::None,
                    others if others.is_empty() => Object::NonLocal,
                    _ => Object::Any,
                };
                let handed_back =
                    live.calls.arguments(call).iter().zip(operands).filter(|(param, _)| {
                        result.origins.contains(ObjectKinds::ARGUMENT)
                            && param.usage.own.intersects(Usage::PROVENANCE_RETURNED)
                    });
                let origin =
                    handed_back.map(|(_, &value)| value).fold(Origin { kinds, object }, join);
                let fresh = Origin { object: Object::Local(Value::Inst(inst)), ..origin };
                if ty.is_pointer() && facts.allocates(body, inst) { fresh } else { origin }
            }
            _ => Origin::UNKNOWN,
        }
    }
}
