//! Which code can only end in a panic. What it allocates or waits for is part of that panic.
//!
//! Code is doomed if a panic can follow it and nothing else can: no return, no loop, and no call that may exit,
//! jump or loop.
//! Cleanups run while a panic is already under way, so their loops and calls are taken to end. Code after a `catch`
//! clause may be a handler, which has stopped the panic.

use attrium_ir::{BlockId, DenseMap, Index, Op};
use la_arena::ArenaMap;

use super::callees::Callout;
use crate::effect::Ending;
use crate::ids::InstId;
use crate::liveness::LiveBody;
use crate::summary::Behavior;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Fates {
    /// The first doomed instruction of each block that has one.
    doomed_from: ArenaMap<BlockId, InstId>,
    /// Whether a block can run while no exception is on its way out.
    is_normal: DenseMap<BlockId, bool>,
    pub ending: Ending,
}

type Marks = DenseMap<BlockId, bool>;

impl Fates {
    /// `callouts` are in the order of their instructions.
    pub fn new(live: LiveBody<'_>, callouts: &[(InstId, Callout)]) -> Self {
        let (body, cfg) = (live.body, &*live.prepared.cfg);
        let in_block = |block: BlockId| {
            let insts = body.block_insts(block);
            let first = callouts.partition_point(|it| it.0 < insts.start());
            callouts[first..].iter().take_while(move |it| it.0 < insts.end())
        };
        let blocks = cfg.reverse_post_order().iter().copied();
        let blocks: Vec<_> = blocks.filter(|&it| live.insts_in(it).next().is_some()).collect();
        let begins_handler = |block| in_block(block).any(|it| it.1.catches);
        let is_normal = normal_blocks(live, &blocks, begins_handler);
        // Only C++ marks where its cleanups end and a handler begins.
        let may_be_normal = normal_blocks(live, &blocks, |block| {
            let catches =
                |inst| matches!(body.insts[inst].op, Op::LandingPad { catches: true, .. });
            begins_handler(block) || live.insts_in(block).any(catches)
        });

        let none = || DenseMap::filled(body.blocks.len(), false);
        let (mut panics, mut returns, mut stops, mut loops) = (none(), none(), none(), none());
        let mut last_leaving = ArenaMap::<BlockId, InstId>::new();
        for &block in &blocks {
            let last = live.insts_in(block).last().expect("the block is live");
            for (inst, callout) in in_block(block) {
                let never_returns = live.call(*inst).is_some_and(|it| it.result.is_none());
                let comes_back =
                    live.call(*inst).is_some_and(|it| it.behavior.contains(Behavior::WILLRETURN));
                match callout.ending {
                    Ending::Panics => panics[block] = true,
                    _ if comes_back => {}
                    Ending::MayLeave if may_be_normal[block] || never_returns => {
                        last_leaving.insert(block, *inst);
                    }
                    _ => {}
                }
            }
            let op = body.insts[last].op;
            panics[block] |= matches!(op, Op::Resume | Op::CatchSwitch { unwinds_to_caller: true })
                || op == Op::CleanupRet && body.targets(last).is_empty();
            returns[block] = op == Op::Ret;
            // Whatever a call was thought to do, nothing but `unreachable` follows it.
            stops[block] = !panics[block]
                && live.successors(block).next().is_none()
                && in_block(block).next().is_some()
                && op != Op::Ret;
            loops[block] = live.successors(block).any(|next| cfg.is_retreating(block, next));
        }
        let may_panic = leading_to(live, panics);
        let is_escape = |block: BlockId| {
            returns[block]
                || stops[block]
                || loops[block] && (may_be_normal[block] || !may_panic[block])
        };
        let mut escapes = none();
        for &block in &blocks {
            escapes[block] = is_escape(block) || last_leaving.contains_idx(block);
        }
        let may_escape = leading_to(live, escapes);

        let mut doomed_from = ArenaMap::new();
        for &block in blocks.iter().filter(|&&it| may_panic[it] && !is_escape(it)) {
            if !live.successors(block).any(|next| may_escape[next]) {
                let after = last_leaving.get(block).map(|it| InstId::at(it.index() + 1));
                doomed_from.insert(block, after.unwrap_or(body.block_insts(block).start()));
            }
        }
        let leaves = |&block: &BlockId| {
            last_leaving.contains_idx(block) || is_escape(block) && !returns[block]
        };
        let ending = match blocks.iter().any(leaves) {
            true => Ending::MayLeave,
            false if may_panic[body.entry()] && !may_escape[body.entry()] => Ending::Panics,
            false => Ending::Returns,
        };
        Self { doomed_from, is_normal, ending }
    }

    pub fn is_doomed(&self, block: BlockId, inst: InstId) -> bool {
        self.doomed_from.get(block).is_some_and(|&first| first <= inst)
    }

    /// Whether it runs only while an exception unwinds, so that a panic has started already.
    pub fn is_cleanup(&self, block: BlockId) -> bool {
        !self.is_normal[block]
    }

    /// Whether a pad leads to cleanups alone, and then on to the caller or to an abort.
    pub fn only_cleans_up(&self, live: LiveBody<'_>, pad: BlockId) -> bool {
        let (mut seen, mut pending) = (ArenaMap::<BlockId, ()>::new(), vec![pad]);
        while let Some(block) = pending.pop() {
            if self.is_normal[block] {
                return false;
            }
            if seen.insert(block, ()).is_none() {
                pending.extend(live.successors(block));
            }
        }
        self.is_doomed(pad, live.body.block_insts(pad).start())
    }
}

/// Those that the entry or a handler leads to without unwinding.
fn normal_blocks(
    live: LiveBody<'_>,
    blocks: &[BlockId],
    catches: impl Fn(BlockId) -> bool,
) -> Marks {
    let body = live.body;
    let has = |block, op| live.insts_in(block).any(|inst| body.insts[inst].op == op);
    // A handler of hardware faults runs with no panic before it.
    let starts = |&block: &BlockId| {
        block == body.entry()
            || live.prepared.catches_faults
            || body.personality.is_some() && (catches(block) || has(block, Op::CatchPad))
    };
    let mut pending: Vec<_> = blocks.iter().copied().filter(starts).collect();
    let mut is_normal = DenseMap::filled(body.blocks.len(), false);
    while let Some(block) = pending.pop() {
        if !std::mem::replace(&mut is_normal[block], true) {
            let is_invoke = matches!(body.insts[body.terminator(block)].op, Op::Invoke(_));
            let pad = is_invoke.then(|| body.successors(block)[1]);
            pending.extend(live.successors(block).filter(|&next| Some(next) != pad));
        }
    }
    is_normal
}

/// The marked blocks, and all from which live edges lead to one.
fn leading_to(live: LiveBody<'_>, mut marks: Marks) -> Marks {
    let mut pending: Vec<_> =
        live.body.blocks.iter().map(|it| it.0).filter(|&it| marks[it]).collect();
    while let Some(block) = pending.pop() {
        for &from in live.prepared.cfg.predecessors(block) {
            if !marks[from] && live.liveness.is_edge_live(from, block) {
                marks[from] = true;
                pending.push(from);
            }
        }
    }
    marks
}
