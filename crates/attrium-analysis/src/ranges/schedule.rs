//! The order in which blocks are solved: each after its forward predecessors, and each loop in one run.

use attrium_ir::{BlockId, Cfg, Dominators, Index, Lists};

#[derive(Clone, Copy)]
pub(super) struct Step {
    pub block: BlockId,
    /// For the header of a natural loop, the position just past the loop's last block.
    pub loop_end: Option<u32>,
    /// For a header, whether another loop lies inside.
    pub has_inner_loop: bool,
}

/// The outermost loop found so far around `block`, or the block itself.
fn representative(links: &mut [BlockId], mut block: BlockId) -> BlockId {
    while links[block.index()] != block {
        links[block.index()] = links[links[block.index()].index()];
        block = links[block.index()];
    }
    block
}

pub(super) fn schedule(cfg: &Cfg, dominators: &Dominators, block_count: usize) -> Vec<Step> {
    let order = cfg.reverse_post_order();
    let mut links: Vec<BlockId> = (0..block_count).map(BlockId::at).collect();
    // The header of the innermost loop around each block; for a header, around its loop.
    let mut parents = vec![block_count as u32; block_count];
    let mut sizes = vec![0u32; block_count];
    let mut has_inner_loop = vec![false; block_count];
    let mut pending = Vec::new();
    for &header in order.iter().rev() {
        pending.extend(
            cfg.predecessors(header).iter().filter(|&&from| dominators.dominates(header, from)),
        );
        sizes[header.index()] = u32::from(!pending.is_empty());
        while let Some(block) = pending.pop() {
            let block = representative(&mut links, block);
            if block != header {
                links[block.index()] = header;
                parents[block.index()] = header.index() as u32;
                sizes[header.index()] += sizes[block.index()].max(1);
                has_inner_loop[header.index()] |= sizes[block.index()] > 0;
                pending
                    .extend(cfg.predecessors(block).iter().filter(|&&from| cfg.is_reachable(from)));
            }
        }
    }

    let nesting: Vec<_> = order.iter().map(|&block| (parents[block.index()], block)).collect();
    let members = Lists::grouped(block_count + 1, &nesting);
    let mut steps = Vec::with_capacity(order.len());
    pending.extend(members.get(block_count).iter().rev());
    while let Some(block) = pending.pop() {
        let size = sizes[block.index()];
        let loop_end = (size > 0).then_some(steps.len() as u32 + size);
        steps.push(Step { block, loop_end, has_inner_loop: has_inner_loop[block.index()] });
        pending.extend(members.get(block.index()).iter().rev());
    }
    steps
}
