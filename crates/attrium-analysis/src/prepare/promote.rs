//! Forwards what is stored in private stack slots to the loads that read it, by building SSA form for
//! each field. This is what lets unoptimised code prove as much as code that went through `sroa`.

use attrium_ir::{BlockId, DenseMap, Index, Lists};
use la_arena::ArenaMap;

use super::fields::{Event, FieldId, Fields, Source};
use super::prepared::Prepared;
use super::rewrite;
use super::rewrite::{Forwarding, Held, NewPhi};
use super::slots::Slots;
use crate::ids::InstId;

/// Forwarding the address of a slot makes that slot private in the next round.
const MAX_ROUNDS: usize = 4;
/// Placing phis may take this many steps for each instruction; the remaining fields stay in memory.
const STEPS_PER_INST: usize = 256;

pub(super) fn forward_slots(prepared: &mut Prepared) {
    for _ in 0..MAX_ROUNDS {
        let slots = Slots::find(prepared);
        let fields = Fields::new(prepared, &slots);
        if fields.all.is_empty() {
            return;
        }
        let mut events = fields.events();
        // A coroutine runs on to its `ret` before it is resumed.
        if prepared.has_hidden_edges || prepared.is_coroutine {
            keep_fields_set_once(prepared, &mut events, fields.all.len());
        }
        let mut forwarding = Forwarding::default();
        Placement::new(prepared, &events, fields.all.len()).place(
            &fields,
            &mut events,
            &mut forwarding,
        );
        rename(prepared, &fields, &events, &mut forwarding);
        forwarding.drop_unknown_loads();
        if forwarding.loads.is_empty() {
            return;
        }
        rewrite::apply(prepared, &forwarding);
        if !slots.has_held_slots {
            return;
        }
    }
}

/// An edge that the CFG lacks can carry any later store to any load. A field that is written only
/// before the first call holds the same whichever way control comes.
fn keep_fields_set_once(prepared: &Prepared, events: &mut [Event], field_count: usize) {
    let body = &prepared.body;
    let is_call =
        |&inst: &InstId| body.insts[inst].op.call().is_some() && prepared.intrinsic(inst).is_none();
    let limit =
        body.block_insts(body.entry()).find(is_call).unwrap_or(body.terminator(body.entry()));
    let mut changes_later = vec![false; field_count];
    for event in events.iter().filter(|event| event.written.is_some() && event.inst >= limit) {
        changes_later[event.field as usize] = true;
    }
    forget(events, &changes_later);
}

fn forget(events: &mut [Event], fields: &[bool]) {
    for event in events.iter_mut().filter(|event| fields[event.field as usize]) {
        event.written = event.written.as_ref().map(|_| Source::Unknown);
    }
}

/// Puts a phi wherever two writes of a field meet and the field may still be read.
struct Placement<'a> {
    prepared: &'a Prepared,
    /// For each field, the blocks that read it (`false`) and write it (`true`), in order.
    touches: Lists<(BlockId, bool)>,
    /// For each block, the last field found to be written there, live on entry, and given a phi.
    marks: DenseMap<BlockId, [FieldId; 3]>,
    steps_left: usize,
}

const WRITTEN: usize = 0;
const LIVE: usize = 1;
const PLACED: usize = 2;

impl<'a> Placement<'a> {
    fn new(prepared: &'a Prepared, events: &[Event], field_count: usize) -> Self {
        let mut touches = Vec::with_capacity(events.len());
        for event in events {
            let block = prepared.body.insts[event.inst].block;
            if let Some(Source::Field(source)) = event.written {
                touches.push((source, (block, false)));
            }
            touches.push((event.field, (block, event.written.is_some())));
        }
        Self {
            prepared,
            touches: Lists::grouped(field_count, &touches),
            marks: DenseMap::filled(prepared.body.blocks.len(), [FieldId::MAX; 3]),
            steps_left: STEPS_PER_INST * prepared.body.insts.len(),
        }
    }

    /// Returns whether the mark is new.
    fn mark(
        marks: &mut DenseMap<BlockId, [FieldId; 3]>,
        block: BlockId,
        kind: usize,
        field: FieldId,
    ) -> bool {
        std::mem::replace(&mut marks[block][kind], field) != field
    }

    /// `None` if the budget runs out.
    fn dominance_frontiers(&mut self) -> Option<Lists<BlockId>> {
        let Prepared { cfg, dominators, .. } = self.prepared;
        let mut pairs = Vec::new();
        let mut last_added = ArenaMap::new();
        for &block in cfg.reverse_post_order() {
            for &from in cfg.predecessors(block).iter().filter(|&&from| cfg.is_reachable(from)) {
                let mut runner = Some(from);
                while let Some(at) = runner.filter(|_| runner != dominators.parent(block)) {
                    if last_added.insert(at, block) == Some(block) {
                        break;
                    }
                    self.steps_left = self.steps_left.checked_sub(16)?;
                    pairs.push((at.index() as u32, block));
                    runner = dominators.parent(at);
                }
            }
        }
        Some(Lists::grouped(self.prepared.body.blocks.len(), &pairs))
    }

    fn place(mut self, fields: &Fields<'_>, events: &mut [Event], forwarding: &mut Forwarding) {
        let frontiers = self.dominance_frontiers();
        let mut given_up = vec![false; fields.all.len()];
        for (field, data) in (0..).zip(&fields.all) {
            let blocks = frontiers.as_ref().and_then(|frontiers| self.phi_blocks(field, frontiers));
            given_up[field as usize] = blocks.is_none();
            let phis = blocks.into_iter().flatten();
            let new_phi =
                |block| NewPhi { block, ty: data.ty.clone(), incoming: Vec::new(), field };
            forwarding.phis.extend(phis.map(new_phi));
        }
        forget(events, &given_up);
    }

    fn phi_blocks(&mut self, field: FieldId, frontiers: &Lists<BlockId>) -> Option<Vec<BlockId>> {
        let (cfg, marks) = (&self.prepared.cfg, &mut self.marks);
        let (mut merging, mut live) = (Vec::new(), Vec::new());
        for &(block, is_write) in self.touches.get(field as usize) {
            if is_write {
                if Self::mark(marks, block, WRITTEN, field)
                    && !frontiers.get(block.index()).is_empty()
                {
                    merging.push(block);
                }
            } else if marks[block][WRITTEN] != field && Self::mark(marks, block, LIVE, field) {
                live.push(block);
            }
        }
        while let Some(block) = live.pop().filter(|_| !merging.is_empty()) {
            self.steps_left = self.steps_left.checked_sub(cfg.predecessors(block).len())?;
            for &from in cfg.predecessors(block) {
                if marks[from][WRITTEN] != field && Self::mark(marks, from, LIVE, field) {
                    live.push(from);
                }
            }
        }
        let mut placed = Vec::new();
        while let Some(block) = merging.pop() {
            for &join in frontiers.get(block.index()) {
                self.steps_left = self.steps_left.checked_sub(1)?;
                if marks[join][LIVE] == field && Self::mark(marks, join, PLACED, field) {
                    self.steps_left =
                        self.steps_left.checked_sub(16 * cfg.predecessors(join).len())?;
                    placed.push(join);
                    merging.push(join);
                }
            }
        }
        Some(placed)
    }
}

/// Walks the dominator tree with what each field holds, and records it at loads and phis.
fn rename(prepared: &Prepared, fields: &Fields<'_>, events: &[Event], forwarding: &mut Forwarding) {
    enum Step {
        Enter(BlockId),
        Undo(usize),
    }
    let body = &prepared.body;
    let by_block: Vec<_> =
        (0..).zip(&forwarding.phis).map(|(n, phi)| (phi.block.index() as u32, n)).collect();
    let phis: Lists<u32> = Lists::grouped(body.blocks.len(), &by_block);
    let mut held = vec![Held::Unknown; fields.all.len()];
    let mut undo: Vec<(usize, Held)> = Vec::new();
    let mut steps = vec![Step::Enter(body.entry())];
    while let Some(step) = steps.pop() {
        let block = match step {
            Step::Enter(block) => block,
            Step::Undo(length) => {
                undo.drain(length..).rev().for_each(|(field, old)| held[field] = old);
                continue;
            }
        };
        steps.push(Step::Undo(undo.len()));
        for &phi in phis.get(block.index()) {
            let field = forwarding.phis[phi as usize].field as usize;
            undo.push((field, std::mem::replace(&mut held[field], Held::Phi(phi))));
        }
        let insts = body.block_insts(block);
        let first = events.partition_point(|event| event.inst < insts.start());
        for event in events[first..].iter().take_while(|event| event.inst < insts.end()) {
            let field = event.field as usize;
            let new = match &event.written {
                None => {
                    forwarding.loads.push((event.inst, held[field]));
                    continue;
                }
                Some(Source::Value(value)) => Held::Value(*value),
                Some(Source::Field(source)) => held[*source as usize],
                Some(Source::Unknown) => Held::Unknown,
                Some(Source::Constant(constant)) => {
                    forwarding.constants.push((fields.all[field].ty.clone(), constant.clone()));
                    Held::Constant(forwarding.constants.len() as u32 - 1)
                }
            };
            undo.push((field, std::mem::replace(&mut held[field], new)));
        }
        for &next in body.successors(block) {
            for &phi in phis.get(next.index()) {
                let phi = &mut forwarding.phis[phi as usize];
                phi.incoming.push((block, held[phi.field as usize]));
            }
        }
        steps.extend(prepared.dominators.children(block).iter().rev().copied().map(Step::Enter));
    }
}

impl Forwarding {
    /// A load stays a load if it may see a write whose value has no name.
    fn drop_unknown_loads(&mut self) {
        let (mut edges, mut pending) = (Vec::new(), Vec::new());
        for (user, phi) in (0..).zip(&self.phis) {
            for &(_, held) in &phi.incoming {
                match held {
                    Held::Phi(source) => edges.push((source, user)),
                    Held::Unknown => pending.push(user),
                    Held::Value(_) | Held::Constant(_) => {}
                }
            }
        }
        let users: Lists<u32> = Lists::grouped(self.phis.len(), &edges);
        let mut is_unknown = vec![false; self.phis.len()];
        while let Some(phi) = pending.pop() {
            if !std::mem::replace(&mut is_unknown[phi as usize], true) {
                pending.extend(users.get(phi as usize));
            }
        }
        self.loads.retain(|&(_, held)| match held {
            Held::Phi(phi) => !is_unknown[phi as usize],
            Held::Unknown => false,
            Held::Value(_) | Held::Constant(_) => true,
        });
    }
}
