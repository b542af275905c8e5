//! Whether an argument is the only way to its object during a call, as `noalias` on a parameter promises.

use std::cell::OnceCell;

use attrium_domain::Usage;
use attrium_ir::{InstFlags, Op, ValueFlags};
use smallvec::{SmallVec, smallvec};

use crate::ids::{Address, InstId, Use, Value};
use crate::liveness::LiveBody;

/// How many uses of an object one question looks at.
const MAX_USES: usize = 128;

/// What leaves a way to the object behind.
pub const KEEPS: Usage = Usage::READABLE_COPY.union(Usage::PROVENANCE_RETURNED);

/// What must also hold for an argument to be the only way to its object.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Conditions {
    /// This parameter of the caller is the only way to it too.
    pub param: Option<u32>,
    /// The callee does not keep the pointer, which it may have been passed before.
    pub is_repeated: bool,
}

pub struct Exclusive<'a> {
    live: LiveBody<'a>,
    /// By rank, whether an edge that goes backwards spans a block. No path leads back to any other.
    is_in_loop: OnceCell<Vec<bool>>,
}

impl<'a> Exclusive<'a> {
    pub fn new(live: LiveBody<'a>) -> Self {
        Self { live, is_in_loop: OnceCell::new() }
    }

    /// The error is an instruction that stands in the way, and why.
    pub fn argument(&self, call: InstId, index: u32) -> Result<Conditions, (InstId, &'static str)> {
        let live @ LiveBody { prepared, body, .. } = self.live;
        let object = Address::of(body, body.arguments(call)[index as usize]).base;
        let unknown = (
            call,
            "it is no stack slot, fresh allocation or parameter, so other pointers may lead to it",
        );
        let mut conditions = Conditions::default();
        match object {
            _ if prepared.has_hidden_edges || prepared.is_coroutine => {
                return Err((call, "control can re-enter the caller where its text does not show"));
            }
            _ if prepared.shares_slots => {
                return Err((call, "other functions can reach the caller's slots by its frame"));
            }
            Value::Param(own) => {
                let flags = body.header.params[own as usize].flags;
                let is_own = flags.intersects(ValueFlags::NOALIAS | ValueFlags::BYVAL);
                conditions.param = (!is_own).then_some(own);
            }
            Value::Inst(inst) if body.insts[inst].flags.contains(InstFlags::SPECIAL_SLOT) => {
                return Err(unknown);
            }
            Value::Inst(inst) if live.call(inst).is_some_and(|it| it.allocates(body, inst)) => {}
            _ => _ = prepared.as_slot(object).ok_or(unknown)?,
        }
        let callee = |call| body.operands(call).last();
        let (mut pointers, mut next, mut steps): (SmallVec<[_; 8]>, _, _) =
            (smallvec![object], 0, 0);
        while let Some(&pointer) = pointers.get(next) {
            next += 1;
            for used @ Use { user, operand } in live.uses(pointer) {
                steps += 1;
                let is_derived = matches!(body.insts[user].op, Op::Phi | Op::Select)
                    || Address::step(body, user).is_some();
                if steps > MAX_USES {
                    return Err((call, "the object has too many uses to follow"));
                } else if is_derived {
                    let derived = Value::Inst(user);
                    pointers.extend((!pointers.contains(&derived)).then_some(derived));
                } else if user == call && operand != index {
                    return Err((
                        call,
                        "another operand of this call may point to the same object",
                    ));
                } else if self.may_keep(used) && self.may_precede(user, call) {
                    let is_same = body.insts[user].op.call().is_some()
                        && (callee(user), operand) == (callee(call), index)
                        && live.call(user).is_some_and(|it| it.has_targets_result);
                    if !is_same {
                        return Err((
                            user,
                            "a pointer to the object may be kept here, before the call",
                        ));
                    }
                    conditions.is_repeated = true;
                }
            }
        }
        Ok(conditions)
    }

    fn may_keep(&self, Use { user, operand }: Use) -> bool {
        let live @ LiveBody { prepared, body, .. } = self.live;
        match body.insts[user].op {
            _ if body.insts[user].flags.contains(InstFlags::VOLATILE) => true,
            op if op.access().is_some_and(|(address, _)| address == operand as usize) => false,
            Op::ICmp(_) | Op::Ret => false,
            // Once its loads are forwarded, nothing reads the slot of a local variable.
            Op::Store { .. } => {
                let only_fills = |it: &Use| {
                    matches!(body.insts[it.user].op, Op::Store { .. }) && it.operand == 1
                        || prepared.is_lifetime_marker(it.user)
                };
                let slot = prepared.as_slot(body.operands(user)[1]);
                let uses = slot.map(|slot| prepared.uses.of(Value::Inst(slot)));
                !uses.is_some_and(|uses| uses.len() <= MAX_USES && uses.iter().all(only_fills))
            }
            _ => live
                .arguments(user)
                .get(operand as usize)
                .is_none_or(|it| it.usage.own.intersects(KEEPS)),
        }
    }

    /// Whether `earlier` may have run when `later` starts.
    fn may_precede(&self, earlier: InstId, later: InstId) -> bool {
        let LiveBody { prepared, body, .. } = self.live;
        let rank = |inst: InstId| prepared.cfg.rank(body.insts[inst].block);
        (rank(earlier), earlier) < (rank(later), later)
            || rank(later)
                .is_none_or(|it| self.is_in_loop.get_or_init(|| self.find_loops())[it as usize])
    }

    fn find_loops(&self) -> Vec<bool> {
        let LiveBody { prepared, body, .. } = self.live;
        let (order, mut lowest) = (prepared.cfg.reverse_post_order(), u32::MAX);
        let mut is_in_loop = vec![false; order.len()];
        for (rank, &block) in order.iter().enumerate().rev() {
            let targets = body.successors(block).iter().filter_map(|&to| prepared.cfg.rank(to));
            lowest = targets.fold(lowest, u32::min);
            is_in_loop[rank] = lowest as usize <= rank;
        }
        is_in_loop
    }
}
