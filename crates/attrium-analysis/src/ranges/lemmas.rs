//! What the solver is told beyond what it can see: by the numbering, by known bits and by relations.

use attrium_domain::{Predicate, WrappedRange};
use attrium_ir::BlockId;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::ids::{InstId, Value};

/// `subject predicate other`, unless either is poison.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Relation {
    pub subject: Value,
    pub predicate: Predicate,
    pub other: Value,
}

impl Relation {
    pub(super) fn swapped(self) -> Self {
        Self { subject: self.other, predicate: self.predicate.swapped(), other: self.subject }
    }
}

/// Relations of loop phis that hold in every round, listed under both of their values.
#[derive(Clone, Debug, Default)]
pub(super) struct Invariants {
    by_value: FxHashMap<Value, SmallVec<[Relation; 2]>>,
    /// Of the phis: see [`Ranges::sketch`](super::Ranges::sketch).
    pub sketch: u128,
}

impl Invariants {
    pub fn about(&self, subject: Value) -> &[Relation] {
        if self.by_value.is_empty() {
            &[]
        } else {
            self.by_value.get(&subject).map_or(&[], |all| all)
        }
    }

    pub fn insert(&mut self, relation: Relation) {
        for relation in [relation, relation.swapped()] {
            self.by_value.entry(relation.subject).or_default().push(relation);
        }
    }

    pub fn remove(&mut self, relation: Relation) {
        for relation in [relation, relation.swapped()] {
            self.by_value.entry(relation.subject).or_default().retain(|it| *it != relation);
        }
    }
}

/// Something that a proof had at hand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Premise {
    /// This condition has this outcome there.
    Condition(InstId, bool),
    Invariant(Relation),
}

/// How a range was found, where that was not from the ranges of the operands.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Basis {
    Equivalence,
    Bits(Vec<Premise>),
    Cases,
    Relations(Vec<Premise>),
}

/// A range that an instruction has at its definition, unless it is poison.
#[derive(Clone, Debug)]
pub(super) struct Bound {
    pub range: WrappedRange,
    pub basis: Basis,
}

/// What an instruction equals, unless it is poison. The other value is then no poison either.
#[derive(Clone, Debug)]
pub(super) enum Equal {
    /// One that dominates it.
    Value(Value),
    /// What comes by each edge into a dominating block: a value, or one in a range.
    Merge(BlockId, Box<[(BlockId, Result<Value, WrappedRange>)]>),
}

#[derive(Clone, Debug, Default)]
pub(super) struct Lemmas {
    pub equal: FxHashMap<InstId, Equal>,
    pub bounds: FxHashMap<InstId, Bound>,
    pub invariants: Invariants,
}

impl Lemmas {
    #[inline]
    pub fn leader(&self, inst: InstId) -> Option<Value> {
        if let Equal::Value(leader) = self.equal.get(&inst)? { Some(*leader) } else { None }
    }
}
