//! The ranges of the integer intrinsics.

use attrium_domain::{Int, Predicate, WrappedRange};

use super::solution::tracked_bits;
use super::solver::{Solver, truth};
use super::state::State;
use crate::ids::InstId;
use crate::symbols::intrinsics::Intrinsic;

impl Solver<'_> {
    /// `None` is unknown.
    pub fn intrinsic_range(&self, call: InstId, state: State) -> Option<WrappedRange> {
        let operation = self.function.arithmetic(call)?;
        let argument =
            |index: usize| self.ranges.lookup(state, *self.body.arguments(call).get(index)?);
        let first = argument(0)?;
        if let Some((operation, signed)) = operation.checked() {
            return first.overflows(operation, signed, argument(1)?).map(truth);
        }
        intrinsic_range(operation, tracked_bits(&self.body.insts[call].ty)?, argument)
    }
}

/// For an operation whose result is an integer of `bits`. `None` is unknown.
pub fn intrinsic_range<'a>(
    operation: Intrinsic,
    bits: u32,
    argument: impl Fn(usize) -> Option<&'a WrappedRange>,
) -> Option<WrappedRange> {
    let first = argument(0)?;
    let poison_flag = || argument(1) == Some(&truth(true));
    Some(match operation {
        Intrinsic::Abs => first.abs(poison_flag()),
        Intrinsic::Ctlz => first.leading_zeros(poison_flag()),
        Intrinsic::Cttz => first.trailing_zeros(poison_flag()),
        Intrinsic::Ctpop => first.count_ones(),
        Intrinsic::Bswap => first.permuted(Int::swap_bytes)?,
        Intrinsic::BitReverse => first.permuted(Int::reverse_bits)?,
        Intrinsic::UMin => first.umin(argument(1)?),
        Intrinsic::UMax => first.umax(argument(1)?),
        Intrinsic::SMin => first.smin(argument(1)?),
        Intrinsic::SMax => first.smax(argument(1)?),
        Intrinsic::UAddSat => first.uadd_sat(argument(1)?),
        Intrinsic::USubSat => first.usub_sat(argument(1)?),
        Intrinsic::SAddSat => first.sadd_sat(argument(1)?),
        Intrinsic::SSubSat => first.ssub_sat(argument(1)?),
        Intrinsic::UShlSat => first.ushl_sat(argument(1)?),
        Intrinsic::SShlSat => first.sshl_sat(argument(1)?),
        Intrinsic::UCmp => first.three_way(Predicate::Ult, argument(1)?, bits),
        Intrinsic::SCmp => first.three_way(Predicate::Slt, argument(1)?, bits),
        Intrinsic::Fshl => first.funnel(argument(1)?, argument(2)?, true)?,
        Intrinsic::Fshr => first.funnel(argument(1)?, argument(2)?, false)?,
        _ => return None,
    })
}
