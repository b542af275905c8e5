//! What each call means for ranges, worked out once before the function is solved.

use attrium_domain::{Checked, WrappedRange};
use attrium_ir::{InstId, Value, ValueFlags};

use super::solver::{Solver, truth};
use super::tracked_bits;
use crate::{Behavior, Intrinsic, Target};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum CallEffect {
    #[default]
    Other,
    Identity,
    Assume,
    Guard,
    Fill,
    Transfer,
    /// An `llvm.*.with.overflow`, and whether it is signed.
    Checked(Checked, bool),
    Arithmetic(Intrinsic),
}

impl CallEffect {
    pub fn of(intrinsic: Intrinsic) -> Self {
        match intrinsic {
            Intrinsic::MemCopy => Self::Transfer,
            Intrinsic::MemSet => Self::Fill,
            Intrinsic::LifetimeStart
            | Intrinsic::LifetimeEnd
            | Intrinsic::InvariantStart
            | Intrinsic::Commutative => Self::Other,
            Intrinsic::Assume => Self::Assume,
            Intrinsic::Guard => Self::Guard,
            Intrinsic::Identity => Self::Identity,
            Intrinsic::SAddWithOverflow => Self::Checked(Checked::Add, true),
            Intrinsic::UAddWithOverflow => Self::Checked(Checked::Add, false),
            Intrinsic::SSubWithOverflow => Self::Checked(Checked::Sub, true),
            Intrinsic::USubWithOverflow => Self::Checked(Checked::Sub, false),
            Intrinsic::SMulWithOverflow => Self::Checked(Checked::Mul, true),
            Intrinsic::UMulWithOverflow => Self::Checked(Checked::Mul, false),
            other => Self::Arithmetic(other),
        }
    }

    pub fn is_arithmetic(self) -> bool {
        matches!(self, Self::Checked(..) | Self::Arithmetic(_))
    }
}

#[derive(Clone, Default)]
pub(super) struct CallModel {
    pub effect: CallEffect,
    pub always_returns: bool,
    /// What every possible callee returns.
    pub result: Option<WrappedRange>,
    /// The argument that the result equals.
    pub returned: Option<usize>,
}

impl Solver<'_> {
    pub fn model_calls(&mut self) {
        self.calls = vec![CallModel::default(); self.body.calls.len()];
        for (inst, data) in self.body.insts.iter() {
            if let Some(call) = data.op.call() {
                self.calls[attrium_ir::Index::index(call)] = self.model_call(inst, call);
            }
        }
    }

    fn model_call(&self, inst: InstId, id: attrium_ir::CallId) -> CallModel {
        let (call, resolved) = (&self.body.calls[id], self.function.call(id));
        let ty = &self.body.insts[inst].ty;
        let declared = (resolved.sole_target().map(Target::declared))
            .filter(|_| crate::calls::bundles_keep_callee(self.function, id));
        let behavior = Behavior::written(call.attrs)
            | declared.map_or(Behavior::empty(), |summary| summary.behavior);
        let marked = self
            .body
            .argument_attrs(call)
            .iter()
            .position(|attrs| attrs.flags.contains(ValueFlags::RETURNED));
        let returned = marked.or_else(|| Some(declared?.result.as_ref()?.returned? as usize));
        let has_type = |argument: &Value| self.body.type_of(*argument) == ty;
        // After deoptimisation the result may come from other code than the callee's.
        let is_used =
            call.bundles.is_empty() && !resolved.targets.is_empty() && !resolved.returns_twice;
        let result = tracked_bits(ty).filter(|_| is_used).map(|bits| {
            WrappedRange::hull(
                bits,
                resolved.targets.iter().map(|target| self.target_result(target, bits)),
            )
        });
        CallModel {
            effect: resolved.intrinsic.map_or(CallEffect::Other, CallEffect::of),
            always_returns: behavior.contains(Behavior::WILLRETURN | Behavior::NOUNWIND)
                && call.bundles.is_empty()
                && !self.function.is_volatile_intrinsic(inst),
            result: result.filter(|range| !range.is_full()),
            returned: returned
                .filter(|&index| self.body.arguments(inst).get(index).is_some_and(has_type)),
        }
    }

    fn target_result(&self, target: &Target, bits: u32) -> WrappedRange {
        let header = &target.function.header;
        let is_nonnull = header.ty.result.is_pointer()
            && target.declared().result.as_ref().is_some_and(|result| result.is_nonnull());
        let written =
            if is_nonnull { Some(truth(true)) } else { header.result.range.as_deref().cloned() };
        let deduced = target.definition.and_then(|callee| self.sources.result_range(callee));
        let known = written.iter().chain(deduced).filter(|range| range.bits() == bits);
        known.fold(WrappedRange::full(bits), |all, range| all.intersect(range))
    }
}
