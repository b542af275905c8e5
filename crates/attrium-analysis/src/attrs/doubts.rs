//! Whether value facts could add to a body's attributes. They cost several times as much, so most bodies go without.
//!
//! A wrong "no" loses facts, and nothing here can make one false.

use attrium_domain::{Access, Location};
use attrium_ir::{BlockId, DenseMap, InstFlags, Op, SymbolId};

use super::guards::{is_guarded, is_small};
use super::termination::endless_loop;
use crate::behavior::is_plain;
use crate::calls::Calls;
use crate::ids::{Address, InstId};
use crate::liveness::{LiveBody, Liveness};
use crate::prepare::prepared::Prepared;
use crate::proofs::Proofs;
use crate::summary::{Behavior, Summaries};

/// The most instructions of a body that is solved for the sake of a guard, and of a loop or a recursion.
const LARGEST_WITH_GUARD: usize = 600;
const LARGEST_WITH_CYCLE: usize = 120;
/// Those that are attributes.
const PROMISES: Behavior = Behavior::NOUNWIND
    .union(Behavior::WILLRETURN)
    .union(Behavior::NOSYNC)
    .union(Behavior::NOFREE)
    .union(Behavior::NORECURSE);

/// A body that is worth solving.
pub struct Doubts {
    pub calls: Calls,
    /// A loop or a recursion is not known to end.
    pub may_not_end: bool,
}

/// The facts that some code defeats, roughly.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Harm {
    broken: u8,
    memory: Access,
}

impl Harm {
    fn of(prepared: &Prepared, summaries: &dyn Summaries, inst: InstId) -> Self {
        let (body, data) = (&prepared.body, &prepared.body.insts[inst]);
        let is_local = |address: usize| {
            prepared.as_slot(Address::of(body, body.operands(inst)[address]).base).is_some()
        };
        let (kept, memory) = match (data.op, data.op.call(), data.op.access()) {
            (_, Some(call), _) => match prepared.call(call).sole_target() {
                Some(target) => {
                    let summary = target
                        .definition
                        .and_then(|it| summaries.summary(it))
                        .unwrap_or(target.declared());
                    (
                        summary.behavior | Behavior::written(body.calls[call].attrs),
                        summary.memory.get(Location::Other),
                    )
                }
                None => (Behavior::written(body.calls[call].attrs), Access::all()),
            },
            (Op::Resume, ..) => (PROMISES - Behavior::NOUNWIND, Access::empty()),
            _ if data.flags.contains(InstFlags::VOLATILE) => {
                (PROMISES - Behavior::NOSYNC - Behavior::WILLRETURN, Access::all())
            }
            (Op::Fence(_), ..) | (_, _, Some(_)) if !is_plain(data) => {
                (PROMISES - Behavior::NOSYNC, Access::all())
            }
            (Op::Load { .. }, _, Some((address, _))) if !is_local(address) => {
                (PROMISES, Access::READ)
            }
            (Op::Store { .. }, _, Some((address, _))) if !is_local(address) => {
                (PROMISES, Access::WRITE)
            }
            _ => return Self::default(),
        };
        Self { broken: (PROMISES - kept).bits(), memory }
    }

    fn with(self, other: Self) -> Self {
        Self { broken: self.broken | other.broken, memory: self.memory | other.memory }
    }
}

impl Doubts {
    /// `None` unless a guard, a loop or a recursion is all that defeats one of the attributes of `function`.
    pub fn of(prepared: &Prepared, function: SymbolId, summaries: &dyn Summaries) -> Option<Self> {
        let (body, cfg) = (&prepared.body, &prepared.cfg);
        if body.blocks.len() == 1 || body.insts.len() > LARGEST_WITH_GUARD {
            return None;
        }
        let is_guard_to_blame = is_guard_to_blame(prepared, summaries);
        let closes_loop =
            |&from: &BlockId| body.successors(from).iter().any(|&to| cfg.is_retreating(from, to));
        let is_recursive = prepared.callees().binary_search(&function).is_ok();
        let has_cycle = is_recursive || cfg.reverse_post_order().iter().any(closes_loop);
        let comes_back = |call| {
            prepared.is_call_to(call, function)
                || Harm::of(prepared, summaries, call).broken & Behavior::WILLRETURN.bits() == 0
        };
        let may_gain_an_end = || {
            has_cycle
                && body.insts.len() <= LARGEST_WITH_CYCLE
                && prepared.distinct_calls().all(comes_back)
        };
        let calls =
            (is_guard_to_blame || may_gain_an_end()).then(|| Calls::new(prepared, summaries))?;
        let has_endless_loop = || {
            let liveness = Liveness::new(prepared, &calls, &Proofs::default());
            endless_loop(LiveBody::new(prepared, &calls, &liveness)).is_some()
        };
        let may_not_end = is_recursive || has_cycle && has_endless_loop();
        (is_guard_to_blame || may_not_end).then_some(Self { calls, may_not_end })
    }
}

/// Whether the code behind guards does some harm that the rest does not.
fn is_guard_to_blame(prepared: &Prepared, summaries: &dyn Summaries) -> bool {
    let (body, blocks) = (&prepared.body, prepared.cfg.reverse_post_order());
    let mut is_in_doubt = DenseMap::filled(body.blocks.len(), false);
    for &block in blocks {
        is_in_doubt[block] = prepared.dominators.parent(block).is_some_and(|it| is_in_doubt[it])
            || is_guarded(prepared, block);
    }
    let harms = |wanted: bool| {
        let is_in_doubt = &is_in_doubt;
        let insts = blocks
            .iter()
            .filter(move |&&it| is_in_doubt[it] == wanted)
            .flat_map(|&it| body.block_insts(it));
        insts.map(|inst| Harm::of(prepared, summaries, inst))
    };
    let mut doubtful = harms(true).fold(Harm::default(), Harm::with);
    // In a small body a write may be the only one to its parameter.
    if is_small(prepared) && doubtful.memory.contains(Access::WRITE) && doubtful.broken == 0 {
        return true;
    }
    doubtful.memory.set(Access::READ, doubtful.memory.contains(Access::READ) && is_small(prepared));
    let mut certain = Harm::default();
    doubtful != certain
        && !harms(false).any(|harm| {
            certain = certain.with(harm);
            certain.with(doubtful) == certain
        })
}
