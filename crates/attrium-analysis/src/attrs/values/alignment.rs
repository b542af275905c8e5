//! `align`: from slots, globals and attributes, through offsets, and from accesses that have run.

use attrium_domain::Alignment;
use attrium_ir::{Const, Op};

use super::{Found, Placed, Values, Walk};
use crate::ids::{Address, InstId, Value};
use crate::liveness::LiveBody;

impl Values<'_> {
    pub(super) fn alignment(&self, values: &[Placed]) -> Found<Alignment> {
        let LiveBody { prepared, body, .. } = self.live;
        // Each value comes with the alignment that is known of a pointer made from it, whatever its own is.
        let mut walk = Walk::new(values.iter().map(|&placed| (placed, Alignment::ONE)));
        let mut least = Alignment::ANY;
        while let Some(item @ (placed @ (value, at), floor)) = walk.pending.pop() {
            let known = floor.max(match value {
                Value::Const(constant) => match &body.consts[constant].1 {
                    Const::Null | Const::Poison => Alignment::ANY,
                    &Const::Address { symbol, offset, .. } => {
                        prepared.object(symbol).align.min(Alignment::of_offset(offset))
                    }
                    _ => Alignment::ONE,
                },
                _ if !walk.is_new(&item, placed)? => continue,
                _ => self.own_alignment(placed),
            });
            if known >= least {
                continue;
            }
            let reached = match value {
                Value::Inst(inst) if let Some(choices) = self.choices(inst, at) => {
                    walk.pending.extend(choices.into_iter().map(|choice| (choice, known)));
                    continue;
                }
                Value::Inst(inst) if let Some((base, kept)) = self.base_of(inst) => {
                    walk.pending.extend((kept > known).then_some(((base, at), known)));
                    kept.max(known)
                }
                _ => known,
            };
            least = least.min(reached);
            if least == Alignment::ONE {
                return Err(placed);
            }
        }
        Ok(least)
    }

    /// What is known of a parameter or an instruction without a look at its operands.
    fn own_alignment(&self, placed @ (value, _): Placed) -> Alignment {
        let defined = match value {
            Value::Param(index) => (self.param)(index).align,
            _ if let Some(slot) = self.live.prepared.as_slot(value) => {
                return self.live.body.insts[slot].align;
            }
            _ => Alignment::ONE,
        };
        defined.max(self.given(value).align).max(self.demanded(placed).align)
    }

    /// A pointer that `inst` moves or hands back, and the most alignment that it keeps.
    fn base_of(&self, inst: InstId) -> Option<(Value, Alignment)> {
        let body = self.live.body;
        if let Some(call) = self.live.call(inst) {
            let index = call.result.as_ref()?.returned?;
            return Some((body.arguments(inst)[index as usize], Alignment::ANY));
        }
        let kept = match body.insts[inst].op {
            Op::Gep(gep) => body.geps[gep].kept_alignment(),
            _ => Alignment::ANY,
        };
        Some((Address::step(body, inst)?.base, kept))
    }
}
