//! A pointer as a base and an offset.

use attrium_ir::{Body, CastOp, Gep, InstFlags, InstId, Op, Value};

/// How many steps [`Address::of`] takes, so that a long chain of offsets stays linear.
const MAX_STEPS: usize = 24;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Address {
    pub base: Value,
    /// `None` if it is not a constant.
    pub offset: Option<i64>,
    /// Every step that may move the pointer is `inbounds`.
    pub inbounds: bool,
}

impl Address {
    pub fn of(body: &Body, pointer: Value) -> Self {
        let mut address = Self { base: pointer, offset: Some(0), inbounds: true };
        for _ in 0..MAX_STEPS {
            let Value::Inst(inst) = address.base else { break };
            let Some(step) = Self::step(body, inst) else { break };
            address = Self {
                base: step.base,
                offset: address.offset.zip(step.offset).and_then(|(a, b)| a.checked_add(b)),
                inbounds: address.inbounds && step.inbounds,
            };
        }
        address
    }

    /// The result of `inst` in terms of its first operand, if it is that pointer, moved or not.
    pub fn step(body: &Body, inst: InstId) -> Option<Self> {
        let data = &body.insts[inst];
        if !data.ty.is_pointer() {
            return None;
        }
        let offset = match data.op {
            Op::Copy | Op::Cast(CastOp::BitCast) => Some(0),
            Op::Gep(gep) => match &body.geps[gep] {
                // A small offset cannot wrap at any index width, even when many are added up.
                Gep::Bytes { offset, scales, index_bits, .. } if scales.is_empty() => Some(*offset)
                    .filter(|offset| match *index_bits {
                        ..16 => *offset == 0,
                        bits => offset.unsigned_abs() >> (bits.min(64) - 7) == 0,
                    }),
                _ => None,
            },
            _ => return None,
        };
        let base = body.operands(inst)[0];
        let inbounds = offset == Some(0) || data.flags.contains(InstFlags::INBOUNDS);
        body.type_of(base).is_pointer().then_some(Self { base, offset, inbounds })
    }
}
