//! Loops that only wait for another thread or a device, as a spin lock's does.
//!
//! Such a loop has a way round that reads atomic or volatile memory, does no work, and carries nothing forward to the next
//! round. One that retries a `cmpxchg` with the value that it has just seen is lock-free, and is not among them.

use attrium_domain::Access;
use attrium_ir::{Atomicity, BlockId, Const, Inst, InstFlags, Op, strongly_connected};
use rustc_hash::FxHashSet;

use super::callees::{Callees, Outline};
use crate::ids::{Address, InstId, Value};
use crate::liveness::LiveBody;

/// A poll in a deeper nest of loops is taken for a wait, which keeps the search linear.
const MAX_DEPTH: u32 = 16;

type Blocks = FxHashSet<BlockId>;

pub(super) fn is_poll(inst: &Inst) -> bool {
    matches!(inst.op, Op::Load { .. } | Op::CmpXchg { .. } | Op::AtomicRmw { .. })
        && (inst.op.atomicity() != Atomicity::NotAtomic || inst.flags.contains(InstFlags::VOLATILE))
}

#[derive(Clone, Copy)]
pub(super) struct Spins<'a> {
    pub live: LiveBody<'a>,
    pub callees: &'a dyn Callees,
}

impl Spins<'_> {
    /// The first poll of each wait.
    pub fn waits(self) -> Vec<InstId> {
        let works = |inst, blocks: &Blocks| match self.live.body.definition(Value::Inst(inst)) {
            Some((Op::CmpXchg { .. }, operands)) => {
                self.may_be_last_seen(operands[1], operands[0], blocks)
            }
            _ => self.works(inst),
        };
        self.find(&|inst| self.polls(inst), &works)
    }

    /// Whether inlining may show one of the loops to be a wait. What looks like work may then turn out to be none.
    pub fn may_turn_out_to_wait(self) -> bool {
        let mut targets = self.live.prepared.callees().iter();
        let polls = |inst| self.polls(inst) || self.outlines(inst).any(|it| it.polls);
        targets.any(|&it| self.callees.outline(it).height.is_some())
            && !self.find(&polls, &|_, _| false).is_empty()
    }

    /// Whether it is a poll, or a call that may do nothing else.
    pub fn polls(self, inst: InstId) -> bool {
        is_poll(&self.live.body.insts[inst]) || self.outlines(inst).any(|it| it.only_polls)
    }

    /// Whether it changes memory other than by a poll.
    pub fn works(self, inst: InstId) -> bool {
        let LiveBody { prepared, body, .. } = self.live;
        match (body.insts[inst].op, body.operands(inst)) {
            (Op::Store { .. }, operands) => {
                let is_polled = matches!(operands[0], Value::Inst(it) if is_poll(&body.insts[it]));
                !is_polled && !prepared.is_unread_slot(operands[1])
            }
            (Op::Call(_) | Op::Invoke(_), operands) => {
                let callee = operands.last().and_then(|&it| body.as_const(it));
                prepared.intrinsic(inst).is_none()
                    && !matches!(callee, Some(Const::InlineAsm { is_empty: true, .. }))
                    && self.live.call(inst).is_none_or(|it| it.memory.any().contains(Access::WRITE))
                    && !self.outlines(inst).any(|it| it.is_idle)
            }
            (op, _) => matches!(op, Op::CallBr(_) | Op::VaArg | Op::Unknown),
        }
    }

    /// The same as a caller sees it, to whom the function's slots are nothing.
    pub fn works_for_callers(self, inst: InstId) -> bool {
        let LiveBody { prepared, body, .. } = self.live;
        let is_slot = |pointer| prepared.as_slot(Address::of(body, pointer).base).is_some();
        !matches!(body.definition(Value::Inst(inst)), Some((Op::Store { .. }, operands)) if is_slot(operands[1]))
            && self.works(inst)
    }

    /// Those of the functions that `inst` may call.
    fn outlines(self, inst: InstId) -> impl Iterator<Item = Outline> {
        let call = self.live.body.insts[inst].op.call();
        let targets = call.into_iter().flat_map(move |it| &self.live.prepared.call(it).targets);
        targets.filter(|it| it.function.intrinsic.is_none()).filter_map(move |target| match target
            .definition
        {
            Some(definition) => Some(self.callees.outline(definition)),
            None => self.callees.known(target.symbol)?.polls.then_some(Outline::POLL),
        })
    }

    /// Whether `expected` may be what the loop has just seen at `address`. It is not if it comes from outside the loop or
    /// from other memory, or is computed, as by clearing a lock's bit.
    fn may_be_last_seen(self, expected: Value, address: Value, blocks: &Blocks) -> bool {
        let (LiveBody { prepared, body, .. }, Value::Inst(inst)) = (self.live, expected) else {
            return false;
        };
        let data = &body.insts[inst];
        let is_from_elsewhere = || {
            let [from, to] = [body.operands(inst)[0], address].map(|it| Address::of(body, it));
            !is_poll(data)
                && prepared.as_slot(from.base).is_none()
                && (from.base, from.offset) != (to.base, to.offset)
        };
        match data.op {
            _ if self.live.constant(expected).is_some() || !blocks.contains(&data.block) => false,
            Op::Load { .. } => !is_from_elsewhere(),
            op => !matches!(op, Op::Binary(_)),
        }
    }

    /// Takes out of each loop the edges that carry something forward and the blocks that work, and looks at the loops that
    /// are left.
    fn find(
        self,
        polls: &dyn Fn(InstId) -> bool,
        works: &dyn Fn(InstId, &Blocks) -> bool,
    ) -> Vec<InstId> {
        let (live, cfg) = (self.live, &*self.live.prepared.cfg);
        let goes_back =
            |&block: &BlockId| live.successors(block).any(|it| cfg.is_retreating(block, it));
        if !cfg.reverse_post_order().iter().any(goes_back) || !live.insts().any(polls) {
            return Vec::new();
        }
        let (mut found, mut cut) = (Vec::new(), Blocks::default());
        let mut pending = self.loops(cfg.reverse_post_order(), &cut, 0);
        while let Some((mut order, depth)) = pending.pop() {
            let insts = || order.iter().flat_map(|&it| live.insts_in(it));
            let Some(first) = insts().find(|&it| polls(it)) else { continue };
            let blocks: Blocks = order.iter().copied().collect();
            // An inner loop may find fixed what varies in this one, so that is asked only of a loop that carries nothing.
            let carrying = self.carrying(&order, &blocks, &cut);
            let working = insts().filter(|&it| carrying.is_empty() && works(it, &blocks));
            let working: Blocks = working.map(|it| live.body.insts[it].block).collect();
            if carrying.is_empty() && working.is_empty() || depth == MAX_DEPTH {
                found.push(first);
            } else {
                cut.extend(carrying);
                order.retain(|it| !working.contains(it));
                pending.extend(self.loops(&order, &cut, depth + 1));
            }
        }
        found
    }

    /// Not if it goes back to one of the headers in `cut`.
    fn is_kept(self, from: BlockId, to: BlockId, cut: &Blocks) -> bool {
        !(cut.contains(&to) && self.live.prepared.cfg.is_retreating(from, to))
    }

    /// The strongly connected parts of `order` that have an edge, each in reverse post-order and with `depth`.
    fn loops(self, order: &[BlockId], cut: &Blocks, depth: u32) -> Vec<(Vec<BlockId>, u32)> {
        let (live, blocks, mut loops) =
            (&self.live, Blocks::from_iter(order.iter().copied()), Vec::new());
        let blocks = &blocks;
        let edges = |block| {
            live.successors(block)
                .filter(move |&it| blocks.contains(&it) && self.is_kept(block, it, cut))
        };
        strongly_connected(order.iter().copied(), edges, |members| {
            if members.len() > 1 || edges(members[0]).any(|it| it == members[0]) {
                let mut members = members.to_vec();
                members.sort_unstable_by_key(|&it| live.prepared.cfg.rank(it));
                loops.push((members, depth));
            }
        });
        loops
    }

    /// The blocks of the phis by which a loop gets on: a counter, a pointer that it follows, or a flag that it sets.
    fn carrying(self, order: &[BlockId], blocks: &Blocks, cut: &Blocks) -> Blocks {
        let (live @ LiveBody { body, .. }, cfg) = (&self.live, &*self.live.prepared.cfg);
        let phis = || order.iter().filter(|it| !cut.contains(it)).flat_map(|&it| body.phis(it));
        let is_inside = |from, to| blocks.contains(&from) && self.is_kept(from, to, cut);
        let sets_flag = |&phi: &InstId| {
            let block = body.insts[phi].block;
            let mut back = live
                .incoming(phi)
                .filter(|it| blocks.contains(&it.0) && cfg.is_retreating(it.0, block));
            back.any(|(_, set)| {
                body.as_const(set).is_some()
                    && live.incoming(phi).any(|it| it.1 != set && it.1 != Value::Inst(phi))
            })
        };
        let mut carrying: Blocks =
            phis().filter(sets_flag).map(|it| body.insts[it].block).collect();
        let inputs = |inst: InstId| {
            let is_phi = body.insts[inst].op == Op::Phi;
            let operands = body.operands(inst).iter().enumerate();
            operands.filter_map(move |(index, &operand)| match operand {
                _ if is_phi && !is_inside(body.targets(inst)[index], body.insts[inst].block) => {
                    None
                }
                Value::Inst(it) => blocks.contains(&body.insts[it].block).then_some(it),
                _ => None,
            })
        };
        strongly_connected(phis(), inputs, |members| {
            let computes = |&it: &InstId| !matches!(body.insts[it].op, Op::Phi | Op::Copy);
            if members.len() > 1 && members.iter().any(computes) {
                carrying.extend(
                    members.iter().map(|&it| body.insts[it].block).min_by_key(|&it| cfg.rank(it)),
                );
            }
        });
        carrying
    }
}
