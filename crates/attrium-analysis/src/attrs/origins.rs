//! Which kinds of object each pointer may be based on.

use attrium_ir::{CastOp, Const, ConstId, Inst, InstId, Op, Type, Value};

use super::Deduction;
use crate::calls::may_hold_pointer;
use crate::summary::is_null_invalid;
use crate::{Origins, Usage};

/// Loops that pass pointers around for more rounds than this are given up on.
const MAX_ROUNDS: usize = 12;

impl Deduction<'_> {
    pub(super) fn find_origins(&self) -> Vec<Origins> {
        let mut origins = vec![Origins::empty(); self.body.local_count()];
        let params = &self.body.header.ty.params;
        for (origin, ty) in origins.iter_mut().zip(params) {
            // LLVM's argument memory does not cover pointers inside an aggregate or a vector.
            *origin = if ty.is_pointer() { Origins::ARGUMENT } else { Origins::UNKNOWN };
        }
        let holds_pointer = |inst: &Inst| may_hold_pointer(&inst.ty);
        let mut pointers = self.live_insts_where(holds_pointer);
        for round in 0..MAX_ROUNDS {
            let mut changed = false;
            for &inst in &pointers {
                let index = params.len() + attrium_ir::Index::index(inst);
                let found = self.origins_from_operands(inst, &origins);
                changed |= !origins[index].contains(found);
                origins[index] |= found;
            }
            if !changed {
                return origins;
            }
            if round == 0 {
                let is_settled = |inst: InstId| match self.body.insts[inst].op {
                    Op::Load { .. } => self.stored.stores_seen_by(inst).is_none(),
                    op => matches!(op, Op::Alloca { .. }),
                };
                pointers.retain(|&inst| !is_settled(inst));
                // Only a phi or a load can depend on a later instruction.
                let looks_ahead =
                    |&inst: &InstId| matches!(self.body.insts[inst].op, Op::Phi | Op::Load { .. });
                pointers.drain(..pointers.iter().position(looks_ahead).unwrap_or(pointers.len()));
            }
        }
        for inst in pointers {
            origins[params.len() + attrium_ir::Index::index(inst)] = Origins::all();
        }
        origins
    }

    pub(super) fn origins(&self, value: Value) -> Origins {
        self.origins_in(&self.origins, value)
    }

    fn origins_in(&self, table: &[Origins], value: Value) -> Origins {
        match value {
            Value::Const(constant) => self.origins_of_constant(constant),
            _ if !may_hold_pointer(self.body.type_of(value)) => Origins::empty(),
            _ => self.body.local_index(value).map_or(Origins::UNKNOWN, |index| table[index]),
        }
    }

    fn origins_of_constant(&self, constant: ConstId) -> Origins {
        let (ty, constant) = &self.body.consts[constant];
        match constant {
            Const::Address { symbol, .. } if self.prepared.object(*symbol).is_constant => {
                Origins::CONSTANT
            }
            Const::Address { .. } => Origins::GLOBAL,
            Const::Null if is_null_invalid(ty, self.body.header.attrs) => Origins::empty(),
            Const::Undef | Const::Poison | Const::Int(_) | Const::Float(_) => Origins::empty(),
            _ => Origins::UNKNOWN,
        }
    }

    fn origins_from_operands(&self, inst: InstId, table: &[Origins]) -> Origins {
        let (ty, operands) = (&self.body.insts[inst].ty, self.body.operands(inst));
        let of = |value: Value| self.origins_in(table, value);
        match self.body.insts[inst].op {
            Op::Alloca { .. } => Origins::STACK,
            // The walk of uses lets these pointers escape, so they must come back as unknown ones.
            _ if *ty == Type::Opaque => Origins::UNKNOWN,
            Op::Load { .. } if !ty.is_pointer() => Origins::UNKNOWN,
            Op::Phi => {
                self.liveness.incoming(self.prepared, inst).map(|(_, value)| of(value)).collect()
            }
            Op::Select => [1, 2]
                .into_iter()
                .filter(|&n| !self.is_never_selected(inst, n))
                .map(|n| of(operands[n as usize]))
                .collect(),
            // An offset from null is how some front ends spell an integer address.
            Op::Gep(_) | Op::Cast(CastOp::AddrSpaceCast)
                if self.body.as_const(operands[0]) == Some(&Const::Null) =>
            {
                Origins::UNKNOWN
            }
            Op::Cast(CastOp::BitCast) if !may_hold_pointer(self.body.type_of(operands[0])) => {
                Origins::UNKNOWN
            }
            Op::Gep(_) | Op::Copy | Op::Cast(CastOp::BitCast | CastOp::AddrSpaceCast) => {
                of(operands[0])
            }
            // Freezing poison yields some pointer, but one that has no provenance.
            Op::Freeze | Op::ExtractValue | Op::ExtractElement => of(operands[0]),
            Op::InsertValue | Op::InsertElement | Op::ShuffleVector => {
                of(operands[0]) | of(operands[1])
            }
            Op::Load { .. } => match self.stored.stores_seen_by(inst) {
                Some(stores) => {
                    stores.iter().map(|&store| of(self.body.operands(store)[0])).collect()
                }
                None => Origins::UNKNOWN,
            },
            Op::Call(call) | Op::Invoke(call) => {
                let Some(result) = &self.calls.facts(call).result else { return Origins::empty() };
                if let Some(returned) = result.returned {
                    return of(operands[returned as usize]);
                }
                let arguments = self.arguments(inst).iter().zip(operands);
                let handed_back = arguments.filter(|(facts, _)| {
                    result.origins.contains(Origins::ARGUMENT)
                        && facts.usage.own.intersects(Usage::PROVENANCE_RETURNED)
                });
                let mut own = result.origins - Origins::ARGUMENT;
                // A null that points to nothing for the callee may point to memory here.
                if !is_null_invalid(&Type::Ptr(0), self.body.header.attrs) {
                    own |= Origins::GLOBAL;
                }
                handed_back.fold(own, |all, (_, &value)| all | of(value))
            }
            _ => Origins::UNKNOWN,
        }
    }
}
