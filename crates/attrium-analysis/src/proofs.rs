//! What the value facts of a body show about its control flow, in the form that the attributes read.

use attrium_domain::Int;
use attrium_ir::BlockId;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::ids::InstId;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Proofs {
    /// Instructions that are this integer or poison.
    pub(crate) constants: FxHashMap<InstId, Int>,
    /// Edges of branches and switches that are never taken.
    pub(crate) dead_edges: FxHashSet<(BlockId, BlockId)>,
    /// The headers of loops in which a variable moves one way in every round.
    pub(crate) ending_loops: Vec<BlockId>,
    /// All the calls of the function to itself, if a parameter moves one way in each.
    pub(crate) ending_calls: Vec<InstId>,
}
