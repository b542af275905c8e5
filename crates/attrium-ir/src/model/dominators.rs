//! The dominator tree.

use std::ops::Range;

use super::semidominators::semidominators;
use crate::{BlockId, Body, Cfg, Index, Lists};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Dominators {
    parents: Box<[Option<BlockId>]>,
    children: Lists<BlockId>,
    /// The pre-order numbers of each block's subtree; empty for an unreachable block.
    subtrees: Box<[Range<u32>]>,
}

/// A tree over ranks in the reverse post-order, where an ancestor always has the lower rank. The
/// skew-binary `jump` links find a common ancestor in logarithmic time, so that a block with very many
/// deep predecessors stays cheap.
#[derive(Clone, Copy, Default)]
struct Node {
    parent: u32,
    jump: u32,
    depth: u32,
}

fn child_of(tree: &[Node], parent: u32) -> Node {
    let above = tree[parent as usize];
    let far = tree[above.jump as usize];
    let doubles = above.depth - far.depth == far.depth - tree[far.jump as usize].depth;
    Node { parent, jump: if doubles { far.jump } else { parent }, depth: above.depth + 1 }
}

fn common_ancestor(tree: &[Node], mut low: u32, mut high: u32) -> u32 {
    while low != high {
        if tree[low as usize].depth < tree[high as usize].depth {
            (low, high) = (high, low);
        }
        let (deep, shallow) = (tree[low as usize], tree[high as usize]);
        if deep.depth > shallow.depth {
            let overshoots = tree[deep.jump as usize].depth < shallow.depth;
            low = if overshoots { deep.parent } else { deep.jump };
        } else if deep.jump == shallow.jump {
            (low, high) = (deep.parent, shallow.parent);
        } else {
            (low, high) = (deep.jump, shallow.jump);
        }
    }
    low
}

/// The tree in which each block lies under all that reach it forwards, and under its entry of `bounds`, if any.
fn forward_tree(cfg: &Cfg, bounds: &[u32]) -> Vec<Node> {
    let order = cfg.reverse_post_order();
    let mut tree = vec![Node::default(); order.len()];
    for (rank, &block) in (0..).zip(order).skip(1) {
        let above = ranks_into(cfg, block)
            .filter(|&from| from < rank)
            .chain(bounds.get(rank as usize).copied());
        let parent = above.reduce(|a, b| common_ancestor(&tree, a, b)).unwrap_or(0);
        tree[rank as usize] = child_of(&tree, parent);
    }
    tree
}

fn ranks_into(cfg: &Cfg, block: BlockId) -> impl Iterator<Item = u32> {
    cfg.predecessors(block).iter().filter_map(|&from| cfg.rank(from))
}

/// Forward edges nearly always decide the tree. Where a cycle has several entries they may not, and a block's
/// dominator is the common ancestor of its forward predecessors and its semidominator.
fn solve(body: &Body, cfg: &Cfg) -> Vec<Node> {
    let tree = forward_tree(cfg, &[]);
    let is_exact = (0..).zip(cfg.reverse_post_order()).all(|(rank, &block)| {
        let parent = tree[rank as usize].parent;
        ranks_into(cfg, block)
            .all(|from| from <= rank || common_ancestor(&tree, parent, from) == parent)
    });
    if is_exact { tree } else { forward_tree(cfg, &semidominators(body, cfg)) }
}

impl Dominators {
    pub fn new(body: &Body, cfg: &Cfg) -> Self {
        let (order, tree, block_count) =
            (cfg.reverse_post_order(), solve(body, cfg), body.blocks.len());
        let edges: Vec<_> = (order.iter().zip(&tree).skip(1))
            .map(|(&block, node)| (order[node.parent as usize].index() as u32, block))
            .collect();

        let mut sizes = vec![1; block_count];
        for &(parent, block) in edges.iter().rev() {
            sizes[parent as usize] += sizes[block.index()];
        }
        let mut parents = vec![None; block_count];
        let mut subtrees = vec![0..0; block_count];
        // Each subtree starts with its root alone, and grows as its children take their places.
        subtrees[0] = 0..1;
        for &(parent, block) in &edges {
            let start = subtrees[parent as usize].end;
            subtrees[parent as usize].end += sizes[block.index()];
            subtrees[block.index()] = start..start + 1;
            parents[block.index()] = Some(BlockId::at(parent as usize));
        }
        let children = Lists::grouped(block_count, &edges);
        Self { parents: parents.into(), children, subtrees: subtrees.into() }
    }

    /// `None` for the entry and for unreachable blocks.
    pub fn parent(&self, block: BlockId) -> Option<BlockId> {
        self.parents[block.index()]
    }

    /// In reverse post-order.
    pub fn children(&self, block: BlockId) -> &[BlockId] {
        self.children.get(block.index())
    }

    /// The pre-order numbers of the blocks that `block` dominates, its own first.
    pub fn subtree(&self, block: BlockId) -> Range<u32> {
        self.subtrees[block.index()].clone()
    }

    /// A reachable block dominates itself. False whenever either block is unreachable.
    pub fn dominates(&self, above: BlockId, below: BlockId) -> bool {
        let below = &self.subtrees[below.index()];
        !below.is_empty() && self.subtrees[above.index()].contains(&below.start)
    }
}
