//! What the numbering finds.

use attrium_ir::{BlockId, Const};

use crate::ids::InstId;

/// An instruction whose result is redundant. All ids are those of the body as written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Equivalence {
    pub value: attrium_ir::InstId,
    /// What the value equals whenever it is not poison.
    pub leader: Leader,
    /// The leader may be poison where the value is not, so they are equal only if neither is.
    pub leader_may_be_poison: bool,
    /// No choice, as of `undef`, sets the two apart, so what is known of one holds of the other.
    pub is_exact: bool,
    pub reason: Reason,
    /// The store or call of [`Reason::Written`].
    pub write: Option<attrium_ir::InstId>,
    /// A dominating branch, switch or assume that helped.
    pub condition: Option<attrium_ir::InstId>,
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
    Inst(attrium_ir::InstId),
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
    /// What is known of its range, or of an operand's, leaves nothing else.
    Range,
}
