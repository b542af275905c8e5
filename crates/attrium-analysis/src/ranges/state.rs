//! What is known at a point: a persistent map from values to facts.
//!
//! States share all the structure that they have in common, so there can be one for every instruction
//! and edge, and a merge costs only as much as its inputs differ.

use attrium_domain::WrappedRange;
use attrium_ir::BlockId;

use crate::ids::InstId;

const DIGIT_BITS: u32 = 4;
const FANOUT: usize = 1 << DIGIT_BITS;

/// The root of a trie whose keys are the local indices of values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct State(u32);

impl State {
    /// Every value has the range of its definition.
    pub const INITIAL: Self = Self(0);
    pub const UNREACHABLE: Self = Self(u32::MAX);

    pub fn is_reachable(self) -> bool {
        self != Self::UNREACHABLE
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct FactId(u32);

impl FactId {
    pub const NONE: Self = Self(0);
}

/// A value is in `range`, or is poison.
#[derive(Debug)]
pub(super) struct Fact {
    pub range: WrappedRange,
    pub cause: Cause,
    /// What was known before `cause` narrowed it.
    pub previous: FactId,
    /// The value is not poison either, so a second fact that excludes `range` contradicts this one.
    pub is_no_poison: bool,
}

impl Fact {
    /// The fact that this one narrows. It holds on every path that this one does, with its cause and all that it says of
    /// poison. Neither input of a merge does.
    pub fn older(&self) -> Option<FactId> {
        matches!(self.cause, Cause::Edge(..) | Cause::Executed(_)).then_some(self.previous)
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Cause {
    Definition,
    Edge(BlockId, BlockId),
    /// The instruction would otherwise have been undefined behaviour, or not have come back.
    Executed(InstId),
    /// This fact holds on some paths, and the previous one on all the others.
    Merge(FactId),
}

/// The sizes of a [`Store`] at some moment.
#[derive(Clone, Copy)]
pub(super) struct Mark(usize, usize);

/// All the states and facts of one function.
#[derive(Debug)]
pub(super) struct Store {
    /// Node 0 is the empty trie at every level. The entries of the last level are facts.
    nodes: Vec<[u32; FANOUT]>,
    facts: Vec<Fact>,
    levels: u32,
    /// The steps spent so far, which the solver holds against its budget.
    pub work: u64,
}

fn digit(key: usize, level: u32) -> usize {
    key >> (level * DIGIT_BITS) & (FANOUT - 1)
}

impl Store {
    pub fn new(key_count: usize) -> Self {
        let (range, cause) = (WrappedRange::full(1), Cause::Definition);
        let none = Fact { range, cause, previous: FactId::NONE, is_no_poison: false };
        let levels = key_count.max(1).ilog2() / DIGIT_BITS + 1;
        Self { nodes: vec![[0; FANOUT]], facts: vec![none], levels, work: 0 }
    }

    /// Whether it has outgrown what any ordinary function needs.
    pub fn is_large(&self) -> bool {
        const LARGE_BYTES: usize = 64 << 20;
        size_of_val(&*self.nodes) > LARGE_BYTES
    }

    pub fn mark(&self) -> Mark {
        Mark(self.nodes.len(), self.facts.len())
    }

    /// Frees every state and fact made since `mark`.
    pub fn rewind(&mut self, Mark(nodes, facts): Mark) {
        self.nodes.truncate(nodes);
        self.facts.truncate(facts);
    }

    pub fn shrink_to_fit(&mut self) {
        self.nodes.shrink_to_fit();
        self.facts.shrink_to_fit();
    }

    pub fn add(&mut self, fact: Fact) -> FactId {
        self.facts.push(fact);
        FactId(self.facts.len() as u32 - 1)
    }

    pub fn add_definition(&mut self, range: WrappedRange) -> FactId {
        self.add(Fact {
            range,
            cause: Cause::Definition,
            previous: FactId::NONE,
            is_no_poison: false,
        })
    }

    #[inline]
    pub fn fact(&self, fact: FactId) -> &Fact {
        &self.facts[fact.0 as usize]
    }

    #[inline]
    pub fn get(&self, state: State, key: usize) -> FactId {
        let descend = |node: u32, level| self.nodes[node as usize][digit(key, level)];
        FactId((0..self.levels).rev().fold(state.0, descend))
    }

    pub fn set(&mut self, state: State, key: usize, fact: FactId) -> State {
        self.work += 1;
        let root = self.nodes.len() as u32;
        let mut old = state.0;
        for level in (0..self.levels).rev() {
            let mut node = self.nodes[old as usize];
            let below = if level == 0 { fact.0 } else { self.nodes.len() as u32 + 1 };
            old = std::mem::replace(&mut node[digit(key, level)], below);
            self.nodes.push(node);
        }
        State(root)
    }

    /// What holds in both `merged` and `next`, given that `merged` already covers `covered`. Only what
    /// differs between `covered` and `next` is visited. A fact no better than `defined` is dropped.
    pub fn merge(
        &mut self,
        merged: State,
        covered: State,
        next: State,
        defined: &[FactId],
    ) -> State {
        match (merged.is_reachable(), next.is_reachable()) {
            (true, true) => {
                State(self.merge_nodes([merged.0, covered.0, next.0], self.levels, 0, defined))
            }
            (true, false) => merged,
            (false, _) => next,
        }
    }

    fn merge_nodes(&mut self, nodes: [u32; 3], height: u32, key: usize, defined: &[FactId]) -> u32 {
        let [merged, covered, next] = nodes;
        if merged == 0 || next == 0 {
            return 0;
        }
        if next == merged || next == covered {
            return merged;
        }
        self.work += 1;
        if height == 0 {
            return self.merge_facts(FactId(merged), FactId(next), defined[key]).0;
        }
        let [old, covered, next] = nodes.map(|node| self.nodes[node as usize]);
        let mut new = old;
        for digit in (0..FANOUT).filter(|&digit| old[digit] != 0 && old[digit] != next[digit]) {
            let below = [old[digit], covered[digit], next[digit]];
            new[digit] = self.merge_nodes(below, height - 1, key * FANOUT + digit, defined);
        }
        if new == old {
            merged
        } else if new == [0; FANOUT] {
            0
        } else {
            self.nodes.push(new);
            self.nodes.len() as u32 - 1
        }
    }

    fn merge_facts(&mut self, left: FactId, right: FactId, defined: FactId) -> FactId {
        let range = self.fact(left).range.union(&self.fact(right).range);
        // Where a branch and its opposite meet again, the older fact is back, with its cause.
        let older = [left, right].map(|it| self.fact(it).older());
        let is_back = |fact: FactId| range == self.fact(fact).range;
        if range.contains_range(&self.fact(defined).range) {
            FactId::NONE
        } else if older[0] == Some(right) && is_back(right) {
            right
        } else if older[1] == Some(left) && is_back(left) {
            left
        } else if let Some(common) = older[0].filter(|&it| older[1] == Some(it) && is_back(it)) {
            common
        } else {
            let range = range.intersect(&self.fact(defined).range);
            let is_no_poison = self.fact(left).is_no_poison && self.fact(right).is_no_poison;
            self.add(Fact { range, cause: Cause::Merge(right), previous: left, is_no_poison })
        }
    }

    /// The facts of `state` that `base` lacks, by key.
    pub fn difference(&self, state: State, base: State) -> Vec<(usize, FactId)> {
        let mut found = Vec::new();
        let mut pending = vec![(state.0, base.0, self.levels, 0)];
        while let Some((node, base, height, key)) = pending.pop() {
            if height == 0 {
                found.push((key, FactId(node)));
                continue;
            }
            let (node, base) = (&self.nodes[node as usize], &self.nodes[base as usize]);
            for digit in (0..FANOUT).filter(|&digit| node[digit] != 0 && node[digit] != base[digit])
            {
                pending.push((node[digit], base[digit], height - 1, key * FANOUT + digit));
            }
        }
        found
    }
}
