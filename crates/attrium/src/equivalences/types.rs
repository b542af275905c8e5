//! What the questions about equivalences answer with.

use std::fmt;

use crate::{Block, Instruction, Value};

/// The result of an instruction is redundant: whenever it is not poison, it equals its leader.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Equivalence {
    /// The redundant value.
    pub value: Value,
    /// What it equals.
    pub leader: Leader,
    /// Flags such as `nsw`, or metadata, may make the leader poison where the value is not. The two
    /// are then equal only if neither is poison, and the leader cannot replace the value as it stands.
    pub leader_may_be_poison: bool,
    /// The rule that showed it.
    pub reason: EquivalenceReason,
    /// The store or call whose bytes a load reads.
    pub write: Option<Instruction>,
    /// A dominating branch, switch, call to `llvm.assume` or memory access that the equivalence rests on.
    pub condition: Option<Instruction>,
}

/// What a redundant value equals.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Leader {
    /// A constant, or a value that dominates the redundant one.
    Existing(Operand),
    /// A phi that the function does not have.
    Phi(NewPhi),
}

/// A phi of available values that could be added to a block that dominates the redundant value.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct NewPhi {
    /// Where it would go.
    pub block: Block,
    /// A predecessor and an input for each edge into the block; `poison` on an edge that is never taken.
    pub incoming: Vec<(Block, Operand)>,
}

/// Something that an instruction could use.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Operand {
    /// A parameter, or the result of an instruction.
    Value(Value),
    /// A constant as IR spells it, without its type: `-1`, `true`, `null`, `@g`.
    Constant(String),
}

/// The rule behind an [`Equivalence`]. It displays as a clause about the redundant value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EquivalenceReason {
    /// The same operation on equal operands, perhaps commuted or with the predicate swapped.
    SameOperation,
    /// A `getelementptr` that comes to the same offset from an equal pointer.
    SameAddress,
    /// Constant folding, or an algebraic identity.
    Simplified,
    /// Flags, attributes, metadata or the objects that its operands point to decide it.
    Promised,
    /// A dominating [condition](Equivalence::condition) implies it.
    Condition,
    /// A load of bytes that nothing has changed since its leader read them.
    SameMemory,
    /// A load of what an earlier [write](Equivalence::write) left.
    Written,
    /// A load from a stack slot whose every access is in sight.
    StackSlot,
    /// A load from a constant global.
    Initializer,
    /// The same call, to a function that writes nothing, with what it reads unchanged.
    SameCall,
    /// A call to a function that always returns one of its arguments, or one constant.
    Returned,
    /// A phi whose inputs equal those of another, edge by edge.
    SameInputs,
    /// A phi whose inputs on all edges that can be taken are equal.
    OneInput,
    /// An operation on phis that, edge by edge, gives values that are already there.
    PhiOfOps,
    /// Its range has one value, or that of its operand leaves a mask or a remainder nothing to change.
    Range,
}

impl EquivalenceReason {
    /// A stable name, such as `same-operation`.
    pub fn keyword(self) -> &'static str {
        self.words().0
    }

    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::SameOperation => ("same-operation", "it repeats an operation on equal operands"),
            Self::SameAddress => {
                ("same-address", "it comes to the same offset from an equal pointer")
            }
            Self::Simplified => ("simplified", "it simplifies to that"),
            Self::Promised => {
                ("promised", "flags, attributes, metadata or the objects involved decide it")
            }
            Self::Condition => ("condition", "a dominating condition implies it"),
            Self::SameMemory => {
                ("same-memory", "it reads the same bytes, and nothing changes them in between")
            }
            Self::Written => ("written", "it reads what an earlier write left"),
            Self::StackSlot => ("stack-slot", "it reads a stack slot that holds that"),
            Self::Initializer => ("initializer", "it reads a constant's initializer"),
            Self::SameCall => (
                "same-call",
                "it repeats a call that writes nothing, and nothing changes what it reads",
            ),
            Self::Returned => ("returned", "the callee always returns that"),
            Self::SameInputs => ("same-inputs", "both phis take equal values from every edge"),
            Self::OneInput => ("one-input", "it takes that from every edge that can be taken"),
            Self::Range => ("range", "what is known of the values involved leaves nothing else"),
            Self::PhiOfOps => {
                ("phi-of-ops", "on each edge into the merge, it comes to that edge's value")
            }
        }
    }
}

impl fmt::Display for EquivalenceReason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.words().1)
    }
}
