//! A pointer as a base and an offset.

use la_arena::Idx;

use crate::{CastOp, Gep, InstFlags, Op, RetypedBody, Value};

/// How many steps [`Address::of`] takes, so that a long chain of offsets stays linear.
const MAX_STEPS: usize = 24;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Address<I> {
    pub base: Value<I>,
    /// `None` if it is not a constant.
    pub offset: Option<i64>,
    /// Every step that may move the pointer is `inbounds`.
    pub inbounds: bool,
}

impl<S> Address<Idx<S>> {
    pub fn of(body: &RetypedBody<S>, pointer: Value<Idx<S>>) -> Self {
        Self::walk(body, pointer, |_| {})
    }

    /// The same, and shows `visit` the pointer in terms of each base on the way, itself first.
    #[inline]
    pub fn walk(
        body: &RetypedBody<S>,
        pointer: Value<Idx<S>>,
        mut visit: impl FnMut(Self),
    ) -> Self {
        let mut address = Self { base: pointer, offset: Some(0), inbounds: true };
        visit(address);
        for _ in 0..MAX_STEPS {
            let Value::Inst(inst) = address.base else { break };
            let Some(step) = Self::step(body, inst) else { break };
            let offset = address.offset.zip(step.offset).and_then(|(a, b)| a.checked_add(b));
            address = Self { base: step.base, offset, inbounds: address.inbounds && step.inbounds };
            visit(address);
        }
        address
    }

    /// The result of `inst` in terms of its first operand, if it is that pointer, moved or not.
    pub fn step(body: &RetypedBody<S>, inst: Idx<S>) -> Option<Self> {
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
