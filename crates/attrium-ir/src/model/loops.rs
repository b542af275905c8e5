//! The natural loops of a body, as a forest.

use std::ops::Range;

use la_arena::ArenaMap;

use super::cfg::Cfg;
use super::dominators::Dominators;
use super::index::Index;
use super::inst::BlockId;
use super::lists::Lists;

#[derive(Clone, Copy, Debug, Default)]
struct Node {
    /// In the order.
    place: u32,
    /// For a header, how many blocks its loop has; otherwise 0.
    size: u32,
    has_inner_loop: bool,
}

/// A cycle with a second entry is no natural loop, and is not among these.
#[derive(Debug)]
pub struct Loops {
    order: Vec<BlockId>,
    nodes: ArenaMap<BlockId, Node>,
}

/// The header of the outermost loop found so far around `block`, or the block itself.
fn outermost(links: &mut ArenaMap<BlockId, BlockId>, mut block: BlockId) -> BlockId {
    while let Some(&above) = links.get(block) {
        let next = links.get(above).copied().unwrap_or(above);
        links.insert(block, next);
        block = next;
    }
    block
}

impl Loops {
    /// Only the edges that `counts` accepts make loops.
    pub fn new(
        cfg: &Cfg,
        dominators: &Dominators,
        counts: impl Fn(BlockId, BlockId) -> bool,
    ) -> Self {
        let blocks = cfg.reverse_post_order();
        let predecessors = |to| {
            let (all, counts) = (cfg.predecessors(to).iter().copied(), &counts);
            all.filter(move |&from| cfg.is_reachable(from) && counts(from, to))
        };
        let mut nodes: ArenaMap<_, _> = blocks.iter().map(|&it| (it, Node::default())).collect();
        // The header of the innermost loop around each block; for a header, around its loop.
        let mut parents = ArenaMap::new();
        let (mut links, mut pending) = (ArenaMap::new(), Vec::new());
        for &header in blocks.iter().rev() {
            pending.extend(predecessors(header).filter(|&from| dominators.dominates(header, from)));
            nodes[header].size = u32::from(!pending.is_empty());
            while let Some(block) = pending.pop() {
                let block = outermost(&mut links, block);
                if block != header {
                    links.insert(block, header);
                    parents.insert(block, header);
                    let inner = nodes[block].size;
                    nodes[header].size += inner.max(1);
                    nodes[header].has_inner_loop |= inner > 0;
                    pending.extend(predecessors(block));
                }
            }
        }

        let key = |header: Option<&BlockId>| header.map_or(0, |header| header.index() + 1);
        let nesting: Vec<_> = blocks.iter().map(|&it| (key(parents.get(it)) as u32, it)).collect();
        let members = Lists::grouped(key(blocks.iter().max()) + 1, &nesting);
        let mut order = Vec::with_capacity(blocks.len());
        pending.extend(members.get(key(None)).iter().rev());
        while let Some(block) = pending.pop() {
            nodes[block].place = order.len() as u32;
            order.push(block);
            pending.extend(members.get(key(Some(&block))).iter().rev());
        }
        Self { order, nodes }
    }

    /// The reachable blocks: each after its forward predecessors, and each loop in one run from its header.
    pub fn order(&self) -> &[BlockId] {
        &self.order
    }

    /// Where in the order the loop of a reachable block lies; empty unless the block is a header.
    pub fn places(&self, header: BlockId) -> Range<usize> {
        let Node { place, size, .. } = self.nodes[header];
        place as usize..(place + size) as usize
    }

    pub fn is_header(&self, block: BlockId) -> bool {
        self.nodes[block].size > 0
    }

    pub fn has_inner_loop(&self, header: BlockId) -> bool {
        self.nodes[header].has_inner_loop
    }

    pub fn contains(&self, header: BlockId, block: BlockId) -> bool {
        self.nodes
            .get(block)
            .is_some_and(|node| self.places(header).contains(&(node.place as usize)))
    }
}
