//! The state of one proof.

use std::cell::Cell;

use attrium_domain::{Inequalities, Int, Linear};
use attrium_ir::BlockId;
use smallvec::{SmallVec, smallvec};

use crate::ids::{Body, InstId, Value};
use crate::poison::is_never_undef;
use crate::prepare::prepared::Prepared;
use crate::ranges::guards::{Chain, Guards, Place};
use crate::ranges::lemmas::{Invariants, Premise, Relation};
use crate::ranges::solution::Ranges;

/// A function may take this many refutations, and one more for each instruction.
const BASE_FUEL: usize = 1000;

/// What all proofs about one function start from.
pub struct Prover<'a> {
    pub function: &'a Prepared,
    pub body: &'a Body,
    pub ranges: &'a Ranges,
    pub guards: &'a Guards,
    pub invariants: Invariants,
    /// Each value is taken to have one reading: see [`Problem::has_one_reading`].
    pub ignores_undef: Cell<bool>,
    /// The invariants that hold only then, as when a counter starts from a load that may be `undef`.
    pub(super) invariants_of_one_reading: Invariants,
    /// A proof has failed for no other reason since this was last cleared.
    pub(super) has_met_undef: Cell<bool>,
    pub(super) fuel: Cell<usize>,
}

impl<'a> Prover<'a> {
    pub fn new(function: &'a Prepared, ranges: &'a Ranges, guards: &'a Guards) -> Self {
        let (body, invariants) = (&*function.body, ranges.lemmas.invariants.clone());
        // `longjmp` may come back to a guard whose values have changed since.
        let fuel = if function.may_resume_stale() || ranges.exceeded_budget {
            0
        } else {
            BASE_FUEL + body.insts.len()
        };
        Self {
            function,
            body,
            ranges,
            guards,
            invariants,
            ignores_undef: Cell::new(false),
            invariants_of_one_reading: Invariants::default(),
            has_met_undef: Cell::new(false),
            fuel: Cell::new(fuel),
        }
    }

    pub(super) fn invariants_about(&self, subject: Value) -> impl Iterator<Item = Relation> {
        let further = if self.ignores_undef.get() {
            self.invariants_of_one_reading.about(subject)
        } else {
            &[]
        };
        self.invariants.about(subject).iter().chain(further).copied()
    }

    /// Whether an execution that gets to `place` with `value` as poison is undefined.
    pub fn is_no_poison(&self, value: Value, place: Place) -> bool {
        let has_run =
            |user| self.function.dominates(user, place.inst) || place.is_past && user == place.inst;
        self.ranges.is_no_poison(self.function, (value, place.state), &has_run)
    }
}

#[derive(Clone)]
pub(super) struct Node {
    pub value: Value,
    /// Read as unsigned, and as signed.
    pub forms: [Option<Linear>; 2],
    /// The operands that its inequalities tie it to.
    pub parts: SmallVec<[Value; 2]>,
}

/// `then >= 0` wherever `given >= 0`.
#[derive(Clone)]
pub(super) struct Rule {
    pub given: Linear,
    pub then: Linear,
    /// Two values that differ have a rule for each order, and only one can apply.
    pub side: Option<bool>,
}

#[derive(Clone)]
pub(super) enum Split {
    /// One of these is zero.
    Either([Linear; 2]),
    Select(InstId),
    Merge(BlockId),
}

#[derive(Clone)]
pub(super) struct Problem<'a> {
    pub prover: &'a Prover<'a>,
    /// Where the question is asked, and then each edge that control is taken to have come by.
    pub places: SmallVec<[Place; 2]>,
    /// The blocks that those edges lead to.
    pub merges: SmallVec<[BlockId; 2]>,
    pub asked: SmallVec<[Value; 2]>,
    pub system: Inequalities,
    pub nodes: Vec<Node>,
    pub rules: Vec<Rule>,
    /// Each dividend and divisor with its variable, which masks, shifts and remainders of that dividend share.
    pub quotients: Vec<(Linear, i128, Linear)>,
    pub splits: Vec<Split>,
    /// Of all the nodes: see [`Ranges::sketch`].
    pub sketch: u128,
    pub guards: SmallVec<[Chain; 8]>,
    pub premises: Vec<Premise>,
    /// How many definitions are being followed.
    pub depth: u32,
}

impl<'a> Problem<'a> {
    pub fn new(prover: &'a Prover<'a>, place: Place, asked: &[Value]) -> Self {
        Self {
            prover,
            places: smallvec![place],
            merges: SmallVec::new(),
            asked: asked.iter().map(|&it| prover.ranges.canonical(prover.body, it)).collect(),
            system: Inequalities::default(),
            nodes: Vec::new(),
            rules: Vec::new(),
            quotients: Vec::new(),
            splits: Vec::new(),
            sketch: 0,
            guards: SmallVec::new(),
            premises: Vec::new(),
            depth: 0,
        }
    }

    pub fn node(&self, value: Value) -> Option<usize> {
        self.nodes.iter().position(|node| node.value == value)
    }

    /// Adds `left >= right`.
    pub fn at_least(&mut self, left: &Linear, right: &Linear) {
        left.minus(right).into_iter().for_each(|row| self.system.assume(row));
    }

    pub fn equal(&mut self, left: &Linear, right: &Linear) {
        self.at_least(left, right);
        self.at_least(right, left);
    }

    pub fn rule(&mut self, given: Option<Linear>, then: Option<Linear>, side: Option<bool>) {
        let Some((given, then)) = given.zip(then) else { return };
        match self.system.by_bounds(&given) {
            Some(true) => self.system.assume(then),
            Some(false) => {}
            None => self.rules.push(Rule { given, then, side }),
        }
    }

    /// Whether one number for each value can stand for what the question sees. Each use of `undef` picks afresh, so a
    /// value that the question reaches twice must have no choice. Guards hold for every choice, and do not count.
    pub fn has_one_reading(&self) -> bool {
        let (mut pending, mut seen) = (self.asked.clone(), SmallVec::<[Value; 16]>::new());
        while let Some(value) = pending.pop() {
            let Some(node) = self.node(value) else { continue };
            if !seen.contains(&value) {
                seen.push(value);
                pending.extend(self.nodes[node].parts.iter().copied());
            } else if !self.prover.ignores_undef.get()
                && !is_never_undef(self.prover.function, value)
            {
                self.prover.has_met_undef.set(true);
                return false;
            }
        }
        true
    }
}

pub(super) fn number(int: &Int, signed: bool) -> Option<i128> {
    if signed { int.to_i128() } else { int.to_u64().map(i128::from) }
}

/// The least and the greatest integer of a width of up to 64.
pub(super) fn limits(bits: u32, signed: bool) -> [Linear; 2] {
    let least = if signed { -(1 << (bits - 1)) } else { 0 };
    [least, least + (1 << bits) - 1].map(Linear::constant)
}
