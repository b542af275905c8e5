//! What must have held for an instruction to have defined behaviour, and for control to get past it.

use attrium_domain::WrappedRange;
use attrium_ir::BinaryOp::{SDiv, SRem, UDiv, URem};
use attrium_ir::{CallId, Op, ValueFlags};

use super::solution::tracked_bits;
use super::solver::{Solver, truth, written_range};
use super::state::State;
use crate::ids::{InstId, Value};
use crate::nullness::is_null_invalid;
use crate::poison::is_never_undef_or_poison;
use crate::symbols::intrinsics::Intrinsic;

impl Solver<'_> {
    /// Whether [`Self::after_executing`] has anything to add. The plan skips it elsewhere, so each of its cases is here.
    pub fn constrains(&self, inst: InstId) -> bool {
        use Intrinsic::{Assume, Guard, MemCopy, MemSet};
        let body = self.body;
        match body.insts[inst].op {
            Op::Binary(UDiv | SDiv | URem | SRem) => {
                body.as_const(body.operands(inst)[1]).is_none()
            }
            Op::Call(call) | Op::Invoke(call) | Op::CallBr(call) => {
                let mut passed = body.argument_attrs(&body.calls[call]).iter();
                self.calls.facts(call).result.is_none()
                    || matches!(
                        self.function.call(call).intrinsic,
                        Some(Assume | Guard | MemCopy | MemSet)
                    )
                    || passed.any(|it| it.range.is_some() && it.flags.contains(ValueFlags::NOUNDEF))
            }
            _ => false,
        }
    }

    /// Adds what must have held of integers for a division or a call to have defined behaviour and to be passed.
    pub fn after_executing(&mut self, inst: InstId, state: State) -> State {
        let data = &self.body.insts[inst];
        match data.op {
            Op::Call(call) if self.calls.facts(call).result.is_none() => State::UNREACHABLE,
            Op::Call(call) | Op::Invoke(call) | Op::CallBr(call) => {
                self.after_call(inst, call, state)
            }
            Op::Binary(UDiv | SDiv | URem | SRem) if let Some(bits) = tracked_bits(&data.ty) => {
                self.learn_if_possible(
                    state,
                    self.body.operands(inst)[1],
                    &WrappedRange::non_zero(bits),
                )
            }
            _ => state,
        }
    }

    /// Adds what must have held of a call's integer arguments, and of the pointers that a length bears on.
    fn after_call(&mut self, inst: InstId, call: CallId, mut state: State) -> State {
        let (body, resolved) = (self.body, self.function.call(call));
        let arguments = body.arguments(inst);
        for (&argument, attrs) in arguments.iter().zip(body.argument_attrs(&body.calls[call])) {
            if attrs.flags.contains(ValueFlags::NOUNDEF)
                && let Some(range) = written_range(attrs, body.type_of(argument))
            {
                state = self.learn_if_possible(state, argument, range);
            }
        }
        match (resolved.intrinsic, arguments) {
            (Some(Intrinsic::Assume | Intrinsic::Guard), &[condition, ..]) => {
                self.learn(state, condition, &truth(true))
            }
            (Some(transfer @ (Intrinsic::MemSet | Intrinsic::MemCopy)), &[.., length, _])
                if !resolved.is_volatile
                    && (self.ranges.lookup(state, length)).is_some_and(|length| {
                        !length.is_empty() && !length.unsigned_min().is_zero()
                    })
                    && is_never_undef_or_poison(self.function, length) =>
            {
                let pointers = &arguments[..if transfer == Intrinsic::MemCopy { 2 } else { 1 }];
                let accessed = pointers
                    .iter()
                    .filter(|&&it| is_null_invalid(body.type_of(it), body.header.attrs));
                accessed.fold(state, |state, &it| self.learn_if_possible(state, it, &truth(true)))
            }
            _ => state,
        }
    }

    /// Code that crashes on purpose keeps its ranges: the contradiction is not followed up.
    pub fn learn_if_possible(&mut self, state: State, value: Value, range: &WrappedRange) -> State {
        Some(self.learn(state, value, range)).filter(|state| state.is_reachable()).unwrap_or(state)
    }
}
