//! Solves a function, asks known bits and relations about what is left open, and solves again with their answers.

use attrium_domain::WrappedRange;
use attrium_ir::{Op, SymbolId};

use super::arguments::PassedRanges;
use super::defined::is_branched_on;
use super::guards::Guards;
use super::lemmas::{Basis, Bound, Relation};
use super::relations::Prover;
use super::solution::{Point, Ranges, block_of, is_available};
use super::solver::{Premises, Solver, truth};
use super::{bits, cases};
use crate::equivalences::Equivalence;
use crate::ids::{InstId, Value};
use crate::prepare::prepared::Prepared;
use crate::proofs::Proofs;

/// How often a function is solved again.
const MAX_REFINEMENTS: usize = 2;

/// Ranges alone, and only those that other functions go by, at a fraction of the cost. An edit to a callee has to work
/// them out again.
pub fn solve_roughly(premises: Premises<'_>) -> Ranges {
    Solver::solve_for_others(premises)
}

/// `equivalences` are those of the numbering, which has not looked at ranges.
pub fn solve(premises: Premises<'_>, equivalences: &[Equivalence]) -> Ranges {
    solve_for_callers(premises, equivalences, &PassedRanges::default())
}

/// The same, with the bits that all of the function's callers have `passed`.
pub fn solve_for_callers(
    premises: Premises<'_>,
    equivalences: &[Equivalence],
    passed: &PassedRanges,
) -> Ranges {
    let function = premises.function;
    let mut solver = Solver::solve(premises, equivalences);
    for _ in 0..MAX_REFINEMENTS {
        let ranges = &mut solver.ranges;
        if ranges.exceeded_budget || function.may_resume_stale() {
            break;
        }
        let guards = Guards::new(function, ranges);
        let mut bounds = bits::bounds(function, ranges, &guards, passed);
        let mut prover = Prover::new(function, ranges, &guards);
        let mut invariants = prover.find_invariants().into_iter();
        premises.sources.symbols().stop_if_cancelled();
        bounds.extend(
            function
                .body
                .insts
                .iter()
                .filter_map(|(inst, _)| Some((inst, decided(&prover, inst)?))),
        );
        let has_news = bounds.iter().any(|(_, bound)| bound.range.as_constant().is_some())
            || invariants.any(|it| ranges.is_narrowed_by(function, it));
        ranges.lemmas.invariants = prover.invariants;
        if !has_news {
            bounds.iter().for_each(|(inst, bound)| ranges.narrow_definition(*inst, &bound.range));
        }
        ranges.lemmas.bounds.extend(bounds);
        if !has_news {
            break;
        }
        solver.solve_again();
    }
    solver.finish()
}

/// The outcome of a comparison or of an overflow check that ranges left open.
fn decided(prover: &Prover<'_>, inst: InstId) -> Option<Bound> {
    let (body, ranges) = (prover.body, prover.ranges);
    let is_open = || {
        // One that is known before it is computed is being assumed, and that does not decide it.
        ranges.before[inst].is_reachable()
            && ranges
                .lookup(ranges.before[inst], Value::Inst(inst))
                .is_some_and(WrappedRange::is_full)
    };
    let place = || prover.guards.before(body, ranges, inst);
    let (outcome, premises) = match (body.insts[inst].op, body.operands(inst)) {
        (Op::ICmp(predicate), &[subject, other]) if is_open() => {
            if let Some(outcome) = cases::decide(prover.function, ranges, inst) {
                return Some(Bound { range: truth(outcome), basis: Basis::Cases });
            }
            // People write a branch on `undef` to mean "either way".
            let is_strict =
                is_branched_on(prover.function, inst) && !prover.guards.may_see_undef(inst);
            prover.ignores_undef.set(is_strict);
            let outcome = prover.decide(place(), Relation { subject, predicate, other });
            prover.ignores_undef.set(false);
            outcome?
        }
        (Op::Call(_), _) if prover.function.intrinsic(inst)?.checked().is_some() && is_open() => {
            (false, prover.fits(place(), inst)?)
        }
        _ => return None,
    };
    Some(Bound { range: truth(outcome), basis: Basis::Relations(premises) })
}

impl Ranges {
    fn narrow_definition(&mut self, inst: InstId, range: &WrappedRange) {
        let Some(key) = self.key(Value::Inst(inst)) else { return };
        self.defined[key] = self.store.add_definition(range.clone());
    }

    /// Whether an invariant says more of its subject than its range does.
    fn is_narrowed_by(
        &self,
        function: &Prepared,
        Relation { subject, predicate, other }: Relation,
    ) -> bool {
        let Value::Inst(phi) = subject else { return false };
        let state = self.before[phi];
        // The other of two phis may be bounded only further in.
        let is_pair = matches!(other, Value::Inst(it) if function.body.insts[it].block == function.body.insts[phi].block);
        function.body.insts[phi].op == Op::Phi
            && !function.body.type_of(subject).is_pointer()
            && is_available(function, other, Point::Entry(function.body.insts[phi].block))
            && self.lookup(state, subject).zip(self.lookup(state, other)).is_some_and(
                |(own, other)| {
                    let allowed = own.intersect(&WrappedRange::allowed_by(predicate, other));
                    is_pair && !other.is_full()
                        || !own.is_empty()
                            && allowed.extent().ule(&own.extent().lshr(1))
                            && allowed != *own
                },
            )
    }

    pub(super) fn with_prover<T>(
        &self,
        function: &Prepared,
        ask: impl FnOnce(Prover<'_>) -> T,
    ) -> T {
        ask(Prover::new(function, self, &Guards::new(function, self)))
    }

    /// The outcome of an `icmp` at `point`, unless one of its values is poison.
    pub fn compare(&self, function: &Prepared, relation: Relation, point: Point) -> Option<bool> {
        let (body, values) = (&*function.body, [relation.subject, relation.other]);
        if !self.is_reachable(function, point)
            || body.type_of(values[0]) != body.type_of(values[1])
            || !values.iter().all(|&value| is_available(function, value, point))
        {
            return None;
        }
        self.compare_ranges(function, relation.predicate, values, point).or_else(|| {
            self.with_prover(function, |prover| {
                let place = match point {
                    Point::Before(inst) => prover.guards.before(body, self, inst),
                    Point::Entry(_) => prover.guards.before(
                        body,
                        self,
                        body.block_insts(block_of(body, point)).start(),
                    ),
                    Point::Edge(from, to) => prover.guards.on(
                        body,
                        self,
                        *self.edges_into(to).iter().find(|it| it.from == from)?,
                    ),
                };
                Some(prover.decide(place, relation)?.0)
            })
        })
    }

    /// What these ranges show about the control flow of `function`, whose name is `own`. Loops and recursion are
    /// looked at only if one `may_not_end`.
    pub fn proofs(&self, function: &Prepared, own: SymbolId, may_not_end: bool) -> Proofs {
        let (body, mut proofs) = (&*function.body, Proofs::default());
        for &block in function.cfg.reverse_post_order() {
            let branch = body.terminator(block);
            let edges = || self.outgoing(body, block);
            if matches!(body.insts[branch].op, Op::Branch | Op::Switch)
                && edges().any(|(_, state)| state.is_reachable())
            {
                proofs.dead_edges.extend(
                    edges().filter(|(_, state)| !state.is_reachable()).map(|(to, _)| (block, to)),
                );
            }
        }
        let outcomes = self.constant_comparisons(function);
        proofs.constants.extend(
            outcomes.map(|(inst, outcome)| (inst, attrium_domain::Int::from_bool(outcome))),
        );
        if !may_not_end {
            return proofs;
        }
        self.with_prover(function, |prover| {
            proofs.ending_loops = prover.ending_loops();
            let calls: Vec<_> = body
                .insts
                .iter()
                .map(|(inst, _)| inst)
                .filter(|&it| function.is_call_to(it, own))
                .collect();
            let live = || calls.iter().filter(|&&call| self.before[call].is_reachable());
            let ends_by = |index: u32| {
                let step = |&call: &InstId| {
                    (prover.guards.before(body, self, call), body.arguments(call)[index as usize])
                };
                let (param, steps) = (Value::Param(index), live().map(step).collect::<Vec<_>>());
                // A pointer may be passed as a copy of what it points to.
                !body.type_of(param).is_pointer()
                    && steps.iter().all(|&(place, _)| prover.is_no_poison(param, place))
                    && prover.moves_one_way(param, &steps)
            };
            if !calls.is_empty() && (0..body.header.params.len() as u32).any(ends_by) {
                proofs.ending_calls = calls;
            }
        });
        proofs
    }
}
