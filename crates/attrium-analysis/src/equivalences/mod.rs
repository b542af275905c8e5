//! Value equivalences: optimistic value numbering over a memory SSA, with phi-of-ops.
//!
//! ```text
//! order, memory::origins     fixed facts about the body
//! solver                     visits blocks until nothing changes; its assumptions live in `tracked`
//!   evaluate, phis, memory   the number of one instruction
//!   terms, simplify          what numbers stand for; they never change
//! leaders, poison            turn the final numbers into answers
//! ```

mod calls;
mod conditions;
mod evaluate;
mod known_bits;
mod leaders;
mod looseness;
mod memory;
mod order;
mod phis;
mod poison;
mod promises;
mod simplify;
mod solver;
mod terms;
mod tracked;

use attrium_ir::{BlockId, Const, InstId};

pub use self::calls::CallEffects;
pub use self::memory::AccessTags;
use self::order::Order;
use self::solver::Solver;
use crate::{Prepared, Symbols};

/// All that the numbering of one function reads. No summary is among it.
pub struct Inputs<'a> {
    pub prepared: &'a Prepared,
    pub calls: &'a CallEffects,
    pub tags: &'a AccessTags,
    pub symbols: &'a dyn Symbols,
}

/// An instruction whose result is redundant. All ids are those of the body as written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Equivalence {
    pub value: InstId,
    /// What the value equals whenever it is not poison.
    pub leader: Leader,
    /// The leader may be poison where the value is not, so they are equal only if neither is.
    pub leader_may_be_poison: bool,
    pub reason: Reason,
    /// A dominating branch, switch or assume that helped.
    pub condition: Option<InstId>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Leader {
    /// A constant, or a value that dominates the one it leads.
    Existing(Operand),
    /// A phi that could be added to a dominating block, with an input for each edge into it.
    Phi { block: BlockId, incoming: Box<[(BlockId, Operand)]> },
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Operand {
    Param(u32),
    Inst(InstId),
    /// An integer, a float, null, zero, poison or an address.
    Constant(Const),
}

/// The rule that gave an instruction its number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    SameOperation,
    SameAddress,
    Simplified,
    /// The flags or attributes of an operand, or what it points to, decide a comparison.
    Promised,
    Condition,
    /// A load, with no write to its bytes since its leader.
    SameMemory,
    /// A load of what this store or call left.
    Written(InstId),
    /// A load that slot promotion forwarded.
    StackSlot,
    /// A load from a constant.
    Initializer,
    SameCall,
    /// The callee always returns this argument or constant.
    Returned,
    /// A phi with the inputs of another.
    SameInputs,
    /// A phi with the same input on every live edge.
    OneInput,
    PhiOfOps,
}

/// The function's redundant instructions, in the order of the text.
pub fn find(inputs: &Inputs<'_>) -> Box<[Equivalence]> {
    let Prepared { body, cfg, dominators, .. } = inputs.prepared;
    let order = Order::new(body, cfg, dominators);
    if inputs.calls.defeats_dominance(inputs.prepared, &order) {
        return Box::default();
    }
    let mut solver = Solver::new(inputs, &order);
    solver.solve();
    debug_assert!(solver.is_stable(), "one more pass changed a number");
    leaders::equivalences(&mut solver).into()
}
