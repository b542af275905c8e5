//! What a call returns, and what it needs of its arguments.

use attrium_domain::WrappedRange;
use attrium_ir::{CallId, Inst, ValueFlags};
use la_arena::ArenaMap;

use super::solution::tracked_bits;
use super::solver::{Solver, truth, written_range};
use super::state::State;
use crate::ids::InstId;
use crate::nullness::is_null_invalid;
use crate::poison::is_never_undef_or_poison;
use crate::prepare::targets::Target;
use crate::symbols::intrinsics::Intrinsic;

impl Solver<'_> {
    /// What the callee of each call returns, where anything is known of that.
    pub fn callee_results(&self) -> ArenaMap<CallId, WrappedRange> {
        let result = |(_, data): (InstId, &Inst)| {
            let (call, bits) = (data.op.call()?, tracked_bits(&data.ty)?);
            let facts = Some(self.calls.facts(call)).filter(|facts| facts.has_targets_result)?;
            let known = match facts.result.as_ref()?.constant.clone() {
                Some(constant) => WrappedRange::constant(constant),
                None => {
                    let targets = self.function.call(call).targets.iter();
                    WrappedRange::hull(bits, targets.map(|target| self.target_result(target, bits)))
                }
            };
            (!known.is_full()).then_some((call, known))
        };
        self.body.insts.iter().filter_map(result).collect()
    }

    fn target_result(&self, target: &Target, bits: u32) -> WrappedRange {
        let written = target.function.header.result.range.as_deref();
        let deduced = target.definition.and_then(|callee| self.sources.result_range(callee));
        let known = written.into_iter().chain(deduced).filter(|range| range.bits() == bits);
        known.fold(WrappedRange::full(bits), |all, range| all.intersect(range))
    }

    /// Adds what must have held of a call's integer arguments, and of the pointers that a length bears on.
    pub fn after_call(&mut self, inst: InstId, call: CallId, mut state: State) -> State {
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
}
