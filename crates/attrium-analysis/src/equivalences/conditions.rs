//! What dominating branches, switches and assumes say about numbers.
//!
//! The facts in force form a stack that follows the solver through the dominator tree. They are
//! about numbers, whose leaves dominate the condition, so none can be left from an earlier iteration.

use attrium_domain::{Int, Predicate, WrappedRange};
use attrium_ir::{BinaryOp, CastOp};
use smallvec::{SmallVec, smallvec};

use super::simplify::{FCMP_ANY, implied, swapped_fcmp};
use super::terms::{Kind, Number, Term, Terms, Ty};
use crate::ids::InstId;
use crate::memory::Unchanged;

/// How many facts one condition yields, and how many of the latest about one number are consulted.
const MAX_FACTS: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Relation {
    /// The other number can replace this one.
    Is,
    ICmp(Predicate),
    /// The outcomes that are still possible.
    FCmp(u8),
    /// Of so many bytes that the subject points to.
    Unchanged(u32, Unchanged),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Fact {
    subject: Number,
    relation: Relation,
    other: Number,
    /// The branch, switch, assume or access.
    site: InstId,
}

#[derive(Default)]
pub(super) struct Conditions {
    /// Each fact, with the previous `tops` entry of its subject.
    stack: Vec<(Fact, u32)>,
    /// For each number, the height of the stack just after the latest fact about it, or 0.
    tops: Vec<u32>,
}

impl Conditions {
    pub fn height(&self) -> usize {
        self.stack.len()
    }

    pub fn above(&self, height: usize) -> impl Iterator<Item = Fact> {
        self.stack[height..].iter().map(|&(fact, _)| fact)
    }

    pub fn push(&mut self, fact: Fact) {
        let subject = fact.subject.index();
        if self.tops.len() <= subject {
            self.tops.resize(subject + 1, 0);
        }
        self.stack.push((fact, self.tops[subject]));
        self.tops[subject] = self.stack.len() as u32;
    }

    pub fn truncate(&mut self, height: usize) {
        for (fact, previous) in self.stack.drain(height..).rev() {
            self.tops[fact.subject.index()] = previous;
        }
    }

    /// Latest first.
    fn about(&self, subject: Number) -> impl Iterator<Item = Fact> {
        let at = |top: u32| top.checked_sub(1).map(|index| self.stack[index as usize]);
        let latest = self.tops.get(subject.index()).and_then(|&top| at(top));
        std::iter::successors(latest, move |&(_, previous)| at(previous))
            .map(|(fact, _)| fact)
            .take(MAX_FACTS)
    }

    /// The number that stands for `number` here, and the condition that makes it so.
    pub fn refine(&self, mut number: Number) -> (Number, Option<InstId>) {
        let mut site = None;
        for _ in 0..MAX_FACTS {
            match self.about(number).next() {
                Some(fact) if fact.relation == Relation::Is => {
                    (number, site) = (fact.other, site.or(Some(fact.site)));
                }
                _ => break,
            }
        }
        (number, site)
    }

    /// The outcome of a comparison here, and a condition that it follows from.
    pub fn decide(&self, comparison: Term, terms: &Terms) -> Option<(bool, InstId)> {
        let [left, right, _] = comparison.operands;
        match comparison.kind {
            Kind::ICmp(predicate) => self.decide_icmp(predicate, left, right, terms),
            Kind::FCmp(holds) => {
                let mut possible = FCMP_ANY;
                self.about(left).filter(|fact| fact.other == right).find_map(|fact| {
                    if let Relation::FCmp(outcomes) = fact.relation {
                        possible &= outcomes;
                    }
                    let is_settled = possible & holds == 0 || possible & holds == possible;
                    is_settled.then_some((possible & holds != 0, fact.site))
                })
            }
            _ => None,
        }
    }

    fn decide_icmp(
        &self,
        predicate: Predicate,
        left: Number,
        right: Number,
        terms: &Terms,
    ) -> Option<(bool, InstId)> {
        let mut range: Option<WrappedRange> = None;
        self.about(left).find_map(|fact| {
            let Relation::ICmp(known) = fact.relation else { return None };
            if fact.other == right
                && let Some(outcome) = implied(known, predicate)
            {
                return Some((outcome, fact.site));
            }
            let allowed = WrappedRange::allowed_by(known, &terms.range(fact.other)?);
            let narrowed = range.take().or_else(|| terms.range(left))?.intersect(&allowed);
            let outcome = range.insert(narrowed).compare(predicate, &terms.range(right)?)?;
            Some((outcome, fact.site))
        })
    }

    /// Adds that `other` can replace `subject`, unless something already does.
    pub fn equate(&mut self, subject: Number, other: Number, site: InstId) {
        if self.about(subject).next().is_none() {
            self.push(Fact { subject, relation: Relation::Is, other, site });
        }
    }

    /// Keeps what a long walk from the load `site` found, for the loads that it dominates.
    pub fn note_unchanged(&mut self, address: Number, size: u32, stretch: Unchanged, site: InstId) {
        let relation = Relation::Unchanged(size, stretch);
        self.push(Fact { subject: address, relation, other: Number::NONE, site });
    }

    /// The latest stretch over which `size` bytes at `address` are known not to change.
    pub fn unchanged(&self, address: Number, size: u32) -> Option<Unchanged> {
        self.about(address).find_map(|fact| match fact.relation {
            Relation::Unchanged(known, stretch) if known == size => Some(stretch),
            _ => None,
        })
    }

    /// The number that the latest facts replace with `number`, if there is one.
    pub fn replaced_by(&self, number: Number) -> Option<Number> {
        let latest = self.stack.iter().rev().take(MAX_FACTS / 4).map(|(fact, _)| fact);
        latest
            .filter(|fact| fact.relation == Relation::Is)
            .find(|fact| fact.other == number)
            .map(|fact| fact.subject)
    }

    /// Adds that `left` and `right` satisfy `predicate`, and all that follows from their terms.
    pub fn assume(
        &mut self,
        (predicate, left, right): (Predicate, Number, Number),
        site: InstId,
        terms: &mut Terms,
    ) {
        let mut pending: SmallVec<[_; 4]> = smallvec![(predicate, left, right)];
        for _ in 0..MAX_FACTS {
            let Some((predicate, left, right)) = pending.pop() else { return };
            let (left, right) = (self.refine(left).0, self.refine(right).0);
            let ordered = terms.ordered(Term::new(Kind::ICmp(predicate), Ty::BOOL, &[left, right]));
            let Term { kind: Kind::ICmp(predicate), operands: [left, right, _], .. } = ordered
            else {
                continue;
            };
            if left == right || terms.as_literal(left).is_some() || terms.is_poison(right) {
                continue;
            }
            let mut push =
                |subject, relation, other| self.push(Fact { subject, relation, other, site });
            let is_constant = terms.as_literal(right).is_some();
            // Equal pointers have one address, but each keeps its own provenance.
            if predicate != Predicate::Eq || !matches!(terms.ty(left), Ty::Int(_)) {
                push(left, Relation::ICmp(predicate), right);
                if !is_constant {
                    push(right, Relation::ICmp(predicate.swapped()), left);
                }
            } else if let Some(constant) = terms.as_int(right).cloned() {
                let Term { kind, operands: [first, second, _], .. } = terms.term(left);
                if let Kind::FCmp(holds) = kind {
                    let outcomes = if constant.is_one() { holds } else { holds ^ FCMP_ANY };
                    push(first, Relation::FCmp(outcomes), second);
                    push(second, Relation::FCmp(swapped_fcmp(outcomes)), first);
                }
                push(left, Relation::Is, right);
                pending.extend(consequences(left, right, &constant, terms));
            } else {
                push(right, Relation::Is, left);
            }
        }
    }
}

/// What follows for the operands of `number` from its being `constant`, whose number is `literal`.
fn consequences(
    number: Number,
    literal: Number,
    constant: &Int,
    terms: &mut Terms,
) -> SmallVec<[(Predicate, Number, Number); 2]> {
    let Term { kind, ty, operands: [first, second, _] } = terms.term(number);
    if ty == Ty::BOOL
        && let Some((first, second)) = terms.conjuncts(number, constant.is_one())
    {
        return smallvec![(Predicate::Eq, second, literal), (Predicate::Eq, first, literal)];
    }
    let operand = match (kind, terms.ty(first), terms.as_int(second)) {
        (Kind::ICmp(predicate), ..) => {
            let predicate = if constant.is_one() { predicate } else { predicate.inverse() };
            return smallvec![(predicate, first, second)];
        }
        (Kind::Binary(BinaryOp::Add), _, Some(addend)) => constant.sub(addend),
        (Kind::Binary(BinaryOp::Xor), _, Some(mask)) => constant.xor(mask),
        (Kind::Cast(CastOp::ZExt | CastOp::SExt), Ty::Int(bits), _) => constant.trunc(bits),
        _ => return SmallVec::new(),
    };
    smallvec![(Predicate::Eq, first, terms.int(operand))]
}
