//! The ranges of the integer intrinsics.

use attrium_domain::{Int, NoWrap, Predicate, WrappedRange};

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
        let bits = tracked_bits(&self.body.insts[call].ty)?;
        let poison_flag = || argument(1) == Some(&truth(true));
        Some(match operation {
            Intrinsic::Abs => first.abs(poison_flag()),
            Intrinsic::Ctlz => first.leading_zeros(poison_flag()),
            Intrinsic::Cttz => first.trailing_zeros(poison_flag()),
            Intrinsic::Ctpop => first.count_ones(),
            Intrinsic::Bswap => permuted(first, Int::swap_bytes)?,
            Intrinsic::BitReverse => permuted(first, Int::reverse_bits)?,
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
            Intrinsic::UCmp => three_way(first, Predicate::Ult, argument(1)?, bits),
            Intrinsic::SCmp => three_way(first, Predicate::Slt, argument(1)?, bits),
            Intrinsic::Fshl => funnel(first, argument(1)?, argument(2)?, true)?,
            Intrinsic::Fshr => funnel(first, argument(1)?, argument(2)?, false)?,
            _ => return None,
        })
    }
}

/// Moving bits about keeps a constant constant, and a set bit set.
fn permuted(range: &WrappedRange, permute: fn(&Int) -> Int) -> Option<WrappedRange> {
    match range.as_constant() {
        Some(value) => Some(WrappedRange::constant(permute(value))),
        None => (!range.unsigned_min().is_zero()).then(|| WrappedRange::non_zero(range.bits())),
    }
}

fn three_way(
    left: &WrappedRange,
    less: Predicate,
    right: &WrappedRange,
    bits: u32,
) -> WrappedRange {
    let outcomes = [(less, -1), (Predicate::Eq, 0), (less.swapped(), 1)].into_iter();
    let possible = outcomes.filter(|&(predicate, _)| left.compare(predicate, right) != Some(false));
    WrappedRange::hull(
        bits,
        possible.map(|(_, result)| WrappedRange::constant(Int::from_i128(bits, result))),
    )
}

fn funnel(
    high: &WrappedRange,
    low: &WrappedRange,
    amount: &WrappedRange,
    leftwards: bool,
) -> Option<WrappedRange> {
    let bits = high.bits();
    let amount = (amount.as_constant()?.to_u128()? % u128::from(bits)) as u32;
    if amount == 0 {
        return Some(if leftwards { high } else { low }.clone());
    }
    let up = if leftwards { amount } else { bits - amount };
    let by = |amount: u32| WrappedRange::constant(Int::new(bits, amount.into()));
    Some(high.shl(&by(up), NoWrap::NONE).or(&low.lshr(&by(bits - up), false), true))
}
