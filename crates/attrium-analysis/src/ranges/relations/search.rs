//! Looks for a contradiction: among the guards and invariants that bear on a question, and then case by case.

use attrium_domain::Linear;
use attrium_ir::{BinaryOp, BlockId, Op};

use super::problem::{Problem, Prover, Split, limits};
use crate::ids::{InstId, Value};
use crate::poison::{is_never_undef, spreading_operands};
use crate::ranges::guards::{Known, Place};
use crate::ranges::lemmas::{Premise, Relation};
use crate::ranges::solution::{Point, is_available};
use crate::ranges::solver::truth;

/// The most guards and invariants in one proof.
const MAX_PREMISES: usize = 14;
/// How many splits may nest, how many cases one proof may try, and how many edges a merge may have to be split.
const MAX_SPLITS: u32 = 3;
const MAX_CASES: usize = 32;
const MAX_EDGES: usize = 6;
/// How many operations below a comparison a difference of related values is looked for.
const DIFFERENCE_DEPTH: u32 = 4;

impl Prover<'_> {
    /// The outcome of `relation` at `place`, unless one of its values is poison.
    pub fn decide(&self, place: Place, relation: Relation) -> Option<(bool, Vec<Premise>)> {
        let problem = self
            .is_promising(place, [relation.subject, relation.other])
            .then(|| self.pose(place, relation))??;
        let opposite = Relation { predicate: relation.predicate.inverse(), ..relation };
        let outcome = [(true, opposite), (false, relation)]
            .into_iter()
            .find(|&(_, it)| problem.clone().excludes(it))?;
        Some((outcome.0, problem.premises))
    }

    pub fn proves(&self, place: Place, relation: Relation) -> bool {
        let opposite = Relation { predicate: relation.predicate.inverse(), ..relation };
        self.pose(place, relation).is_some_and(|problem| problem.excludes(opposite))
    }

    /// The premises of a proof that an `llvm.*.with.overflow` does not overflow.
    pub fn fits(&self, place: Place, call: InstId) -> Option<Vec<Premise>> {
        let &[left, right] = self.body.arguments(call) else { return None };
        let mut problem = self
            .is_promising(place, [left, right])
            .then(|| Problem::new(self, place, &[left, right]))?;
        let room = problem.room(call)?;
        problem.gather();
        let is_never_negative = |row: Linear| {
            let mut case = problem.clone();
            case.at_least(&Linear::constant(-1), &row);
            case.refute(MAX_SPLITS, &mut { MAX_CASES })
        };
        room.into_iter().all(is_never_negative).then_some(problem.premises)
    }

    fn pose(
        &self,
        place: Place,
        Relation { subject, predicate, other }: Relation,
    ) -> Option<Problem<'_>> {
        let mut problem =
            (self.fuel.get() > 0).then(|| Problem::new(self, place, &[subject, other]))?;
        problem
            .form(subject, predicate.is_signed())
            .zip(problem.form(other, predicate.is_signed()))?;
        problem.gather();
        Some(problem)
    }

    /// False where ranges have already said all that can be said, which is at most comparisons.
    fn is_promising(&self, place: Place, values: [Value; 2]) -> bool {
        let [left, right] = values.map(|it| self.ranges.sketch(self.function, it));
        let [first, second] = values.map(|it| self.ranges.canonical(self.body, it));
        let is_pair = left != 0 && right != 0;
        // The range of such an input has lost how its operands are related.
        let is_of_two = |&value: &Value| match (value, self.body.definition(value)) {
            (_, Some((Op::Binary(BinaryOp::Sub), operands))) => {
                operands.iter().all(|&it| self.body.as_const(it).is_none())
            }
            (Value::Inst(call), Some((Op::Call(_), _))) => self.function.arithmetic(call).is_some(),
            _ => false,
        };
        let has_cases = |value| match (value, self.body.definition(value)) {
            (Value::Inst(phi), Some((Op::Phi, _))) => {
                self.ranges.is_forward_merge(self.function, self.body.insts[phi].block)
                    && (is_pair || self.body.operands(phi).iter().any(is_of_two))
            }
            (_, Some((Op::Select, operands))) => {
                let sketch = |value| self.ranges.sketch(self.function, value);
                is_pair
                    || operands[1..]
                        .iter()
                        .any(|arm| is_of_two(arm) || sketch(*arm) & sketch(operands[0]) != 0)
            }
            (_, Some((Op::Call(call) | Op::Invoke(call), _))) => {
                is_pair
                    && self.ranges.returned.get(&call).is_some_and(|it| !it.relations.is_empty())
            }
            _ => self.has_difference(value, DIFFERENCE_DEPTH),
        };
        // Whether a pointer is null follows from no order.
        (is_pair || !self.body.type_of(first).is_pointer())
            && (left & right != 0
                || self
                    .guards
                    .along(place.chain)
                    .any(|(_, guard)| guard.sketch & (left | right) != 0)
                || (left | right)
                    & (self.invariants.sketch | self.invariants_of_one_reading.sketch)
                    != 0
                    && is_pair
                || has_cases(first)
                || has_cases(second))
    }

    /// Whether `value` comes from one such as `n - n / 2`, of which ranges know too little.
    fn has_difference(&self, value: Value, depth: u32) -> bool {
        let sketch = |value| self.ranges.sketch(self.function, value);
        match (self.body.definition(value), spreading_operands(self.function, value)) {
            (Some((Op::Binary(BinaryOp::Sub), _)), &[a, b]) if sketch(a) & sketch(b) != 0 => true,
            (_, operands) => {
                depth > 0
                    && !self.body.type_of(value).is_pointer()
                    && operands.iter().take(2).any(|&it| self.has_difference(it, depth - 1))
            }
        }
    }
}

impl Problem<'_> {
    /// Two rows that are at least zero just if a checked operation does not overflow.
    fn room(&mut self, call: InstId) -> Option<[Linear; 2]> {
        let (operation, signed) = self.prover.function.intrinsic(call)?.checked()?;
        let &[left, right] = self.prover.body.arguments(call) else { return None };
        let exact = self.exact(operation, [left, right], signed)?;
        let [least, greatest] = limits(self.prover.body.type_of(left).int_bits()?, signed);
        Some([exact.minus(&least)?, greatest.minus(&exact)?])
    }

    fn excludes(mut self, relation: Relation) -> bool {
        self.assume(relation);
        self.refute(MAX_SPLITS, &mut { MAX_CASES })
    }

    /// Adds the guards and the invariants that share a value with what is there already.
    fn gather(&mut self) {
        let prover = self.prover;
        while self.premises.len() < MAX_PREMISES {
            let guards =
                self.places.iter().rev().flat_map(|place| prover.guards.along(place.chain));
            let mut guards = guards.filter(|(chain, guard)| {
                guard.sketch & self.sketch != 0 && !self.guards.contains(chain)
            });
            if let Some((chain, guard)) = guards.next() {
                drop(guards);
                self.guards.push(chain);
                self.premises.push(guard.premise);
                match guard.known {
                    Known::Holds(relation) => self.assume(relation),
                    Known::Fits(call) => self
                        .room(call)
                        .into_iter()
                        .flatten()
                        .for_each(|row| self.system.assume(row)),
                    Known::Bits(..) => {}
                }
                continue;
            }
            drop(guards);
            let Some(invariant) = self.next_invariant() else { break };
            self.premises.push(Premise::Invariant(invariant));
            self.assume(invariant);
        }
    }

    /// An invariant says nothing if its other value is poison.
    fn next_invariant(&self) -> Option<Relation> {
        let prover = self.prover;
        let is_new = |it: &Relation| {
            [*it, it.swapped()].iter().all(|&it| !self.premises.contains(&Premise::Invariant(it)))
        };
        let is_at_hand = |&place: &Place, value| {
            is_available(prover.function, value, Point::Before(place.inst))
                && prover.is_no_poison(value, place)
        };
        let mut invariants =
            self.nodes.iter().flat_map(|node| prover.invariants_about(node.value)).filter(is_new);
        invariants.find(|it| {
            self.node(it.other).is_some()
                || self.places.iter().any(|place| is_at_hand(place, it.other))
        })
    }

    fn refute(mut self, splits_left: u32, cases_left: &mut usize) -> bool {
        let fuel = &self.prover.fuel;
        if *cases_left == 0 || fuel.get() == 0 {
            return false;
        }
        *cases_left -= 1;
        fuel.set(fuel.get() - 1);
        self.gather();
        if self.is_contradictory() {
            return self.has_one_reading();
        }
        while splits_left > 0 && !self.splits.is_empty() {
            let mut is_refuted = |case: Self| case.refute(splits_left - 1, cases_left);
            match self.splits.remove(0) {
                Split::Either(rows) => {
                    return rows.iter().all(|row| is_refuted(self.where_zero(row)));
                }
                Split::Select(inst) => {
                    let condition = self.range(self.prover.body.operands(inst)[0]);
                    let is_possible = |&it: &bool| {
                        condition.as_ref().is_none_or(|range| !range.is_disjoint(&truth(it)))
                    };
                    return [true, false]
                        .into_iter()
                        .filter(is_possible)
                        .all(|it| is_refuted(self.where_selected(inst, it)));
                }
                Split::Merge(block) if self.can_split(block) => {
                    let mut edges = self.prover.ranges.live_edges(block);
                    return edges.all(|(edge, _)| {
                        let place =
                            self.prover.guards.on(self.prover.body, self.prover.ranges, edge);
                        self.where_entered(block, place).is_none_or(&mut is_refuted)
                    });
                }
                Split::Merge(_) => {}
            }
        }
        false
    }

    /// Across a back edge, a name would stand for the values of two rounds.
    fn can_split(&self, block: BlockId) -> bool {
        let (function, edges) = (self.prover.function, self.prover.ranges.edges_into(block));
        !self.merges.contains(&block)
            && edges.len() <= MAX_EDGES
            && edges.iter().all(|edge| !function.cfg.is_retreating(edge.from, block))
    }

    fn where_zero(&self, row: &Linear) -> Self {
        let mut case = self.clone();
        case.equal(row, &Linear::constant(0));
        case
    }

    fn where_selected(&self, select: InstId, outcome: bool) -> Self {
        let (prover, mut case) = (self.prover, self.clone());
        let operands = prover.body.operands(select);
        // With `undef` in the condition, an arm may see other values than the test did.
        if let Some((Op::ICmp(predicate), &[subject, other])) =
            prover.body.definition(self.deciding_part(operands[0]))
            && (prover.ignores_undef.get() || is_never_undef(prover.function, operands[0]))
        {
            case.assume(Relation {
                subject,
                predicate: if outcome { predicate } else { predicate.inverse() },
                other,
            });
        }
        if let Some(node) = case.node(Value::Inst(select)) {
            case.choose(node, operands[2 - usize::from(outcome)]);
        }
        case
    }

    /// The operand that an `and` or an `or` of conditions equals, because the other one is known.
    fn deciding_part(&self, condition: Value) -> Value {
        let canonical = |value| self.prover.ranges.canonical(self.prover.body, value);
        let Some((Op::Binary(op @ (BinaryOp::And | BinaryOp::Or)), &[left, right])) =
            self.prover.body.definition(canonical(condition))
        else {
            return canonical(condition);
        };
        let is_neutral = |value| self.range(value) == Some(truth(op == BinaryOp::And));
        canonical(if is_neutral(left) {
            right
        } else if is_neutral(right) {
            left
        } else {
            condition
        })
    }

    /// `None` if the edge brings poison to a phi that is known to be none.
    fn where_entered(&self, block: BlockId, edge: Place) -> Option<Self> {
        let (body, mut case) = (self.prover.body, self.clone());
        case.places.push(edge);
        case.merges.push(block);
        case.tighten();
        for (node, value) in self.nodes.iter().map(|node| node.value).enumerate() {
            if let Value::Inst(phi) = value
                && (body.insts[phi].op, body.insts[phi].block) == (Op::Phi, block)
                && let Some((_, input)) =
                    body.incoming(phi).find(|input| input.0 == body.insts[edge.inst].block)
            {
                case.range(input)
                    .is_none_or(|range| !range.is_empty())
                    .then(|| case.choose(node, input))?;
            }
        }
        Some(case)
    }
}
