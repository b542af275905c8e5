//! Predecessors and reverse post-order.

use crate::{BlockId, Body, Index, Lists};

const UNREACHABLE: u32 = u32::MAX;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cfg {
    predecessors: Lists<BlockId>,
    order: Box<[BlockId]>,
    ranks: Box<[u32]>,
}

impl Cfg {
    pub fn new(body: &Body) -> Self {
        let mut edges = Vec::with_capacity(body.targets.len());
        for (from, _) in body.blocks.iter() {
            edges.extend(body.successors(from).iter().map(|to| (to.index() as u32, from)));
        }

        let mut ranks = vec![UNREACHABLE; body.blocks.len()];
        let mut order = Vec::with_capacity(body.blocks.len());
        let mut stack = vec![(body.entry(), body.successors(body.entry()))];
        ranks[0] = 0;
        // Taking the last successor first keeps the result close to the order of the text.
        while let Some((block, unvisited)) = stack.last_mut() {
            let Some((&next, rest)) = unvisited.split_last() else {
                order.push(*block);
                stack.pop();
                continue;
            };
            *unvisited = rest;
            if ranks[next.index()] == UNREACHABLE {
                ranks[next.index()] = 0;
                stack.push((next, body.successors(next)));
            }
        }
        order.reverse();
        for (rank, block) in (0..).zip(&order) {
            ranks[block.index()] = rank;
        }
        let predecessors = Lists::grouped(body.blocks.len(), &edges);
        Self { predecessors, order: order.into(), ranks: ranks.into() }
    }

    /// One entry for each edge, those from unreachable blocks included.
    pub fn predecessors(&self, block: BlockId) -> &[BlockId] {
        self.predecessors.get(block.index())
    }

    /// The reachable blocks. Every cycle has an edge that goes backwards in this order.
    pub fn reverse_post_order(&self) -> &[BlockId] {
        &self.order
    }

    /// A reachable block's place in the reverse post-order.
    pub fn rank(&self, block: BlockId) -> Option<u32> {
        Some(self.ranks[block.index()]).filter(|&rank| rank != UNREACHABLE)
    }

    pub fn is_reachable(&self, block: BlockId) -> bool {
        self.rank(block).is_some()
    }

    /// Whether an edge from a reachable block goes backwards in the reverse post-order.
    pub fn is_retreating(&self, from: BlockId, to: BlockId) -> bool {
        self.ranks[to.index()] <= self.ranks[from.index()]
    }
}
