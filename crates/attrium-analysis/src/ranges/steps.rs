//! A value as a few operations on another, which can be applied again once more is known of that one.

use attrium_domain::WrappedRange;
use attrium_ir::{BinaryOp, CastOp, InstFlags, Op};

use super::solution::Ranges;
use super::state::State;
use crate::ids::{Body, Value};

const MAX_STEPS: usize = 3;

#[derive(Clone, Debug, PartialEq, Eq)]
enum Step {
    /// With the range of the other operand, and whether that is the left one.
    Binary(BinaryOp, InstFlags, WrappedRange, bool),
    Cast(CastOp, InstFlags, u32),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Steps(Vec<Step>);

impl Steps {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn apply(&self, source: WrappedRange) -> Option<WrappedRange> {
        self.0.iter().try_fold(source, |range, step| match step {
            Step::Binary(op, flags, other, true) => op.range(*flags, other, &range),
            Step::Binary(op, flags, other, false) => op.range(*flags, &range, other),
            Step::Cast(op, flags, bits) => op.range(*flags, &range, *bits),
        })
    }
}

impl Ranges {
    /// The first source that `value` is computed from, and how.
    pub(super) fn derivation(
        &self,
        body: &Body,
        (value, state): (Value, State),
        is_source: &dyn Fn(Value) -> bool,
    ) -> Option<(Value, Steps)> {
        let mut pending = vec![(value, Vec::new())];
        while let Some((value, mut later)) = pending.pop() {
            let value = self.root(value);
            if is_source(value) {
                later.reverse();
                return Some((value, Steps(later)));
            }
            let (Value::Inst(inst), true) = (value, later.len() < MAX_STEPS) else { continue };
            let (data, operands) = (&body.insts[inst], body.operands(inst));
            for (index, &operand) in operands.iter().enumerate().take(2).rev() {
                let step = match (data.op, body.type_of(operand).int_bits(), data.ty.int_bits()) {
                    (Op::Binary(op), Some(_), _) => self
                        .lookup(state, operands[1 - index])
                        .map(|other| Step::Binary(op, data.flags, other.clone(), index == 1)),
                    (Op::Cast(op), Some(_), Some(bits)) => Some(Step::Cast(op, data.flags, bits)),
                    _ => None,
                };
                pending.extend(step.map(|step| (operand, [&later[..], &[step]].concat())));
            }
        }
        None
    }
}
