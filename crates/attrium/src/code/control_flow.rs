//! The edges between blocks, and dominance. Every written edge counts, whether or not it can be taken.

use attrium_db::queries;
use attrium_ir::{BlockId, Index, Loops, VerifiedBody};

use crate::{Block, Result, Snapshot};

impl Snapshot {
    /// The blocks that its terminator names, in that order, and once for each edge; `None` in a broken function.
    pub fn successors(&self, block: Block) -> Result<Option<Vec<Block>>> {
        Ok(self.body_around(block)?.map(|body| beside(block, body.successors(block.id))))
    }

    /// The blocks that name it in their terminators, in the order of the text, and once for each edge; `None` in a
    /// broken function.
    pub fn predecessors(&self, block: Block) -> Result<Option<Vec<Block>>> {
        Ok(self.body_around(block)?.map(|body| beside(block, body.flow.cfg.predecessors(block.id))))
    }

    /// The nearest other block that every path from the entry to `block` passes. `None` for the entry, for a block
    /// that no path leads to, and in a broken function.
    pub fn immediate_dominator(&self, block: Block) -> Result<Option<Block>> {
        let parent =
            self.body_around(block)?.and_then(|body| body.flow.dominators.parent(block.id));
        Ok(parent.map(|parent| block.owner.block(parent)))
    }

    /// Whether a path leads from the entry to `below`, and every such path passes `above`. A block can dominate
    /// itself. False in a broken function, and for blocks of different functions.
    pub fn dominates(&self, above: Block, below: Block) -> Result<bool> {
        let body = self.body_around(above)?.and(self.body_around(below)?);
        Ok(above.owner == below.owner
            && body.is_some_and(|body| body.flow.dominators.dominates(above.id, below.id)))
    }

    /// The headers of the natural loops that hold `block`, the innermost first. A header is in its own loop. A cycle
    /// with a second entry is no natural loop.
    pub fn enclosing_loops(&self, block: Block) -> Result<Vec<Block>> {
        let Some(VerifiedBody { flow, .. }) = self.body_around(block)? else {
            return Ok(Vec::new());
        };
        if !flow.cfg.is_reachable(block.id) {
            return Ok(Vec::new());
        }
        let loops = Loops::new(&flow.cfg, &flow.dominators, |_, _| true);
        let above = std::iter::successors(Some(block.id), |&it| flow.dominators.parent(it));
        Ok(above
            .filter(|&it| loops.contains(it, block.id))
            .map(|it| block.owner.block(it))
            .collect())
    }

    fn body_around(&self, block: Block) -> Result<Option<&VerifiedBody>> {
        self.read_body(block.owner, |db, function| {
            queries::if_valid(db, function, queries::body)
                .filter(|body| block.id.index() < body.blocks.len())?;
            queries::lowered(db, function)?.body.as_ref()
        })
    }
}

fn beside(block: Block, others: &[BlockId]) -> Vec<Block> {
    others.iter().map(|&other| block.owner.block(other)).collect()
}
