//! Follows a pointer back through phis, calls and slots to the tests and accesses that show it not to be null.

use attrium_domain::Access;
use attrium_ir::{BlockId, Const, Op, ValueFlags};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::conditions::{nonnull_if, nonnull_on_edge};
use super::definitions::{is_nonnull_by_definition, source_of_nullness};
use super::demands::demands_of;
use crate::ids::{InstId, Value};
use crate::liveness::LiveBody;
use crate::pointers::StoredValues;
use crate::poison::is_never_undef;
use crate::prepare::nearby::repeated_value;
use crate::prepare::prepared::Prepared;
use crate::summary::{Behavior, ParamSet, param_set};

/// How far one question looks up the dominator tree, and along a use list.
const MAX_DOMINATORS: usize = 128;
const MAX_USES: usize = 64;

/// Values, each with the instruction before which it must not be null.
type Questions = SmallVec<[(Value, InstId); 4]>;

/// A value that could not be shown non-null, and the instruction that passes it on.
#[derive(Clone, Copy, Debug)]
pub struct MaybeNull {
    pub value: Value,
    pub at: InstId,
}

#[derive(Clone, Copy)]
pub struct Nullness<'a> {
    pub live: LiveBody<'a>,
    pub stored: &'a StoredValues,
}

impl Nullness<'_> {
    /// Whether a pointer is not null just before `at`, whatever the arguments are.
    pub fn is_nonnull(&self, value: Value, at: InstId) -> bool {
        self.live.body.type_of(value).is_pointer()
            && self.nonnull_given([(value, at)]).is_ok_and(|params| params.is_empty())
    }

    /// The parameters that must be non-null for each value to be so just before its instruction.
    pub fn nonnull_given(
        &self,
        values: impl IntoIterator<Item = (Value, InstId)>,
    ) -> Result<ParamSet, MaybeNull> {
        let LiveBody { prepared, body, calls, .. } = self.live;
        let mut pending: Questions = values.into_iter().collect();
        let mut steps_left = 256 + 4 * pending.len();
        let (mut seen, mut params) = (FxHashSet::default(), ParamSet::new());
        while let Some((value, at)) = pending.pop() {
            let failure = MaybeNull { value, at };
            // Meeting a question again is meeting a loop, which brings no new pointer.
            if is_nonnull_by_definition(prepared, calls, value)
                || body.as_const(value) == Some(&Const::Poison)
                || !seen.insert((value, at))
                || self.is_checked_before(value, at)
            {
                continue;
            }
            steps_left = steps_left.checked_sub(1).ok_or(failure)?;
            match value {
                Value::Const(_) => return Err(failure),
                // It is the address of a copy, whatever was passed.
                Value::Param(index)
                    if body.header.params[index as usize].flags.contains(ValueFlags::BYVAL) =>
                {
                    return Err(failure);
                }
                Value::Param(index) => params.push(index),
                Value::Inst(inst) => {
                    steps_left =
                        steps_left.checked_sub(body.operands(inst).len() / 4).ok_or(failure)?;
                    self.sources(inst, at, &mut pending).ok_or(failure)?
                }
            }
        }
        Ok(param_set(params.into_iter()))
    }

    /// Adds the questions on which that about `inst` rests. `None` if it may be null of itself.
    fn sources(&self, inst: InstId, at: InstId, pending: &mut Questions) -> Option<()> {
        let live @ LiveBody { prepared, body, calls, .. } = self.live;
        let (data, operands) = (&body.insts[inst], body.operands(inst));
        match data.op {
            Op::Phi => {
                for (from, value) in live.incoming(inst) {
                    let mut is_tested = false;
                    nonnull_on_edge(prepared, from, data.block, &mut |it| is_tested |= it == value);
                    pending.extend((!is_tested).then_some((value, body.terminator(from))));
                }
            }
            Op::Select => {
                for (outcome, value) in live.arms(inst) {
                    let mut is_tested = false;
                    nonnull_if(prepared, operands[0], outcome, &mut |it| is_tested |= it == value);
                    // An undefined pointer may pass the test and still be null.
                    pending.extend(
                        (!(is_tested && is_never_undef(prepared, value))).then_some((value, at)),
                    );
                }
            }
            Op::Call(call) | Op::Invoke(call) => {
                let Some(result) = &calls.facts(call).result else { return Some(()) };
                let returned = result.returned.as_ref().map(std::slice::from_ref);
                let needed =
                    result.nonnull_given.as_deref().or(returned)?.iter().map(|&it| it as usize);
                let undecided = needed.filter(|&index| !calls.arguments(call)[index].rejects_null);
                pending.extend(undecided.map(|index| (operands[index], inst)));
            }
            Op::Load { .. } => {
                let is_quiet = |call| {
                    live.call(call).is_some_and(|it| {
                        !it.memory.any().contains(Access::WRITE)
                            && it.behavior.contains(Behavior::NOSYNC)
                    })
                };
                let stored = self.stored.value(prepared, inst);
                pending.push((stored.or_else(|| repeated_value(prepared, inst, &is_quiet))?, at))
            }
            _ => pending.push((source_of_nullness(body, calls, inst)?, at)),
        }
        Some(())
    }

    /// Whether every path to `at` tests or accesses the pointer.
    fn is_checked_before(&self, pointer: Value, at: InstId) -> bool {
        let LiveBody { prepared, body, calls, liveness } = self.live;
        // After a second return, an instruction's result may be that of a later run of it.
        if matches!(pointer, Value::Const(_))
            || (prepared.has_hidden_edges && matches!(pointer, Value::Inst(_)))
        {
            return false;
        }
        let Prepared { cfg, dominators, uses, .. } = prepared;
        let (mut found, mut is_compared) = (false, false);
        let direct = uses.of(pointer).iter().take(MAX_USES).map(|used| used.user);
        let derived = direct
            .clone()
            .filter(|&user| matches!(body.insts[user].op, Op::Gep(_) | Op::ICmp(_) | Op::Cast(_)));
        let indirect = derived
            .flat_map(|user| uses.of(Value::Inst(user)).iter().take(4).map(|used| used.user));
        for user in direct.chain(indirect) {
            is_compared |= matches!(body.insts[user].op, Op::ICmp(_));
            if prepared.dominates(user, at) {
                demands_of(prepared, calls, user, &mut |demand| {
                    found |= demand.nonnull && demand.base == pointer
                });
                if found {
                    return true;
                }
            }
        }
        let sole_way_into = |block| {
            let predecessors = Some(cfg.predecessors(block)).filter(|all| all.len() <= MAX_USES)?;
            let mut live = predecessors.iter().filter(|&&from| liveness.is_edge_live(from, block));
            live.next().copied().filter(|_| live.next().is_none())
        };
        let earlier = |&block: &BlockId| sole_way_into(block).or(dominators.parent(block));
        let above = std::iter::successors(Some(body.insts[at].block), earlier);
        for block in above.take(if is_compared { MAX_DOMINATORS } else { 0 }) {
            if let Some(from) = sole_way_into(block) {
                nonnull_on_edge(prepared, from, block, &mut |tested| found |= tested == pointer);
            }
            if found {
                break;
            }
        }
        found
    }
}
