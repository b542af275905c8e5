//! Which instructions of a version are worth copying.

use attrium_ir::{Atomicity, BlockId, Index, InstFlags, Op};
use la_arena::ArenaMap;
use rustc_hash::FxHashMap;

use super::version::Version;
use crate::ids::{Address, InstId, Value};
use crate::symbols::intrinsics::Intrinsic;

/// The live code of a version, without cleanups and without what nothing reads.
pub(super) struct Needed {
    /// The blocks in reverse post-order.
    pub blocks: Vec<BlockId>,
    /// The successors of each that are kept.
    successors: ArenaMap<BlockId, Vec<BlockId>>,
    insts: Vec<bool>,
    pub size: usize,
}

impl Needed {
    pub fn new(version: &Version) -> Self {
        let (live, body) = (version.live(), &*version.prepared.body);
        let mut successors = ArenaMap::<BlockId, Vec<BlockId>>::new();
        let (mut pending, mut is_dropped) = (vec![body.entry()], FxHashMap::default());
        while let Some(block) = pending.pop() {
            if successors.contains_idx(block) {
                continue;
            }
            let mut kept: Vec<_> = live.successors(block).collect();
            // No effect counts in a cleanup, and no value comes back from one.
            if let Op::Invoke(_) = body.insts[body.terminator(block)].op {
                let pad = body.successors(block)[1];
                let only_cleans_up = || version.fates.only_cleans_up(live, pad);
                if kept.contains(&pad) && *is_dropped.entry(pad).or_insert_with(only_cleans_up) {
                    kept.retain(|&next| next != pad);
                }
            }
            kept.sort_unstable();
            pending.extend(&kept);
            successors.insert(block, kept);
        }
        let blocks = version.prepared.cfg.reverse_post_order().iter().copied();
        let blocks = blocks.filter(|&block| successors.contains_idx(block)).collect();
        let mut needed = Self { blocks, successors, insts: vec![false; body.insts.len()], size: 0 };
        needed.mark(version);
        needed
    }

    /// A write to a stack slot is needed only if something else uses the slot.
    fn mark(&mut self, version: &Version) {
        let (live, body) = (version.live(), &*version.prepared.body);
        let (mut pending, mut writes) = (Vec::new(), FxHashMap::<InstId, Vec<InstId>>::default());
        for inst in self.blocks.iter().flat_map(|&block| live.insts_in(block)) {
            match written_slot(version, inst) {
                Some(slot) => writes.entry(slot).or_default().push(inst),
                None => pending.extend((!only_computes(version, inst)).then_some(inst)),
            }
        }
        while let Some(inst) = pending.pop() {
            if std::mem::replace(&mut self.insts[inst.index()], true) {
                continue;
            }
            self.size += 1;
            pending.extend(writes.remove(&inst).into_iter().flatten());
            let (data, operands) = (&body.insts[inst], body.operands(inst));
            let is_used = |index: usize| {
                data.op != Op::Phi || self.has_edge(body.targets(inst)[index], data.block)
            };
            for (_, &operand) in operands.iter().enumerate().filter(|it| is_used(it.0)) {
                if let (Value::Inst(defined), None) = (operand, live.constant(operand)) {
                    pending.push(defined);
                }
            }
        }
    }

    pub fn has(&self, inst: InstId) -> bool {
        self.insts[inst.index()]
    }

    pub fn has_edge(&self, from: BlockId, to: BlockId) -> bool {
        self.successors.get(from).is_some_and(|kept| kept.binary_search(&to).is_ok())
    }
}

fn is_plain(version: &Version, inst: InstId) -> bool {
    let data = &version.prepared.body.insts[inst];
    data.op.atomicity() == Atomicity::NotAtomic
        && !data.flags.contains(InstFlags::VOLATILE)
        && !version.prepared.is_volatile_intrinsic(inst)
}

fn only_computes(version: &Version, inst: InstId) -> bool {
    match version.prepared.body.insts[inst].op {
        Op::Jump | Op::Branch => false,
        Op::Load { .. } => is_plain(version, inst),
        Op::Call(_) => version.prepared.arithmetic(inst).is_some(),
        Op::FNeg | Op::FCmp(_) | Op::Select | Op::Freeze | Op::ExtractValue | Op::InsertValue => {
            true
        }
        op => op.only_computes(),
    }
}

/// The slot that `inst` writes to, if that is all it does.
fn written_slot(version: &Version, inst: InstId) -> Option<InstId> {
    let (prepared, body) = (&version.prepared, &*version.prepared.body);
    let pointer = match (body.insts[inst].op, prepared.intrinsic(inst)) {
        (Op::Store { .. }, _) => body.operands(inst)[1],
        (Op::Call(_), Some(Intrinsic::MemCopy | Intrinsic::MemSet)) => body.operands(inst)[0],
        (Op::Call(_), _) if prepared.is_lifetime_marker(inst) => *body.arguments(inst).last()?,
        _ => return None,
    };
    prepared.as_slot(Address::of(body, pointer).base).filter(|_| is_plain(version, inst))
}
