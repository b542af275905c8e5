//! Drives the solver over a function, going round each loop until its phis settle.
//!
//! A loop's phis grow, by joins and then by widening, until they cover what the back edges bring.
//! From then on every round is sound, and a few more rounds narrow them again.

use std::rc::Rc;

use attrium_domain::WrappedRange;
use attrium_ir::{BlockId, Loops};
use rustc_hash::FxHashMap;

use super::lemmas::Relation;
use super::plan::Tasks;
use super::solution::tracked_bits;
use super::solver::Solver;
use super::state::{Mark, State};
use crate::ids::{InstId, Value};
use crate::symbols::BLOCKS_BETWEEN_CHECKS;

/// A function may take this many steps for each instruction and edge, and [`BASE_BUDGET`] more.
const BUDGET_PER_ITEM: u64 = 64;
const BASE_BUDGET: u64 = 50_000;
/// Flags and small state machines settle within this many plain joins.
const JOINS_BEFORE_WIDENING: u8 = 2;
const NARROWING_ROUNDS: u8 = 2;
/// After this many changes a phi no longer stops at the constants that it is compared with.
const CHANGES_WITH_THRESHOLDS: u8 = 5;

#[derive(Clone)]
struct LoopPhi {
    phi: InstId,
    range: WrappedRange,
    changes: u8,
}

/// A loop that is being solved.
struct Frame {
    header: BlockId,
    entry: State,
    mark: Mark,
    phis: Vec<LoopPhi>,
    narrowings: u8,
}

impl Solver<'_> {
    pub fn run(&mut self) {
        let loops = Rc::clone(&self.loops);
        if !self.run_within_budget(&loops) {
            self.ranges.exceeded_budget = true;
            self.ranges.store.rewind(self.first_mark);
            loops.order().iter().for_each(|&block| self.visit_once(block));
        }
    }

    fn run_within_budget(&mut self, loops: &Loops) -> bool {
        let budget = BASE_BUDGET
            + BUDGET_PER_ITEM * (self.body.insts.len() + self.body.targets.len()) as u64;
        let mut frames: Vec<Frame> = Vec::new();
        // Starting every inner loop afresh would cost time exponential in the depth of the nest.
        let mut settled: FxHashMap<BlockId, Vec<LoopPhi>> = FxHashMap::default();
        let mut position = 0;
        while self.ranges.store.work <= budget {
            if let Some(mut frame) =
                frames.pop_if(|frame| loops.places(frame.header).end == position)
            {
                if self.needs_another_round(&mut frame) {
                    self.ranges.store.rewind(frame.mark);
                    self.visit_header(&frame);
                    position = loops.places(frame.header).start + 1;
                    frames.push(frame);
                } else if loops.has_inner_loop(frame.header) && frames.len() > 1 {
                    settled.insert(frame.header, frame.phis);
                }
                continue;
            }
            let Some(&block) = loops.order().get(position) else { return true };
            if position % BLOCKS_BETWEEN_CHECKS == BLOCKS_BETWEEN_CHECKS - 1 {
                self.sources.symbols().stop_if_cancelled();
            }
            if loops.is_header(block) {
                let entry = self.merge_incoming(block);
                let phis = if entry.is_reachable() {
                    self.first_guesses(block, settled.remove(&block))
                } else {
                    Vec::new()
                };
                let frame = Frame {
                    header: block,
                    entry,
                    mark: self.ranges.store.mark(),
                    phis,
                    narrowings: 0,
                };
                self.visit_header(&frame);
                frames.push(frame);
            } else {
                self.visit_once(block);
            }
            position += 1;
        }
        false
    }

    fn bits_to_solve(&self, phi: InstId) -> Option<u32> {
        tracked_bits(&self.body.insts[phi].ty)
            .filter(|_| self.plan.tasks(phi).contains(Tasks::DEFINE))
    }

    fn visit_once(&mut self, block: BlockId) {
        let (body, state) = (self.body, self.merge_incoming(block));
        for phi in body.phis(block).filter(|_| state.is_reachable()) {
            if let Some(bits) = self.bits_to_solve(phi) {
                self.define(Value::Inst(phi), self.phi_range(phi, bits, false));
            }
        }

        self.visit_block(block, state);
    }

    fn visit_header(&mut self, frame: &Frame) {
        for LoopPhi { phi, range, .. } in &frame.phis {
            let invariants = self.ranges.lemmas.invariants.about(Value::Inst(*phi)).iter();
            let bounds = invariants.filter_map(|invariant| self.bound_by(frame, invariant));
            self.define(
                Value::Inst(*phi),
                bounds.fold(range.clone(), |all, it| all.intersect(&it)),
            );
        }
        self.visit_block(frame.header, frame.entry);
    }

    /// What an invariant says of a phi, if its other value comes from outside the loop and is no poison.
    fn bound_by(
        &self,
        frame: &Frame,
        &Relation { predicate, other, .. }: &Relation,
    ) -> Option<WrappedRange> {
        let first = self.body.block_insts(frame.header).start();
        let is_outside =
            !matches!(other, Value::Inst(inst) if !self.function.dominates(inst, first));
        let has_run = |user| self.function.dominates(user, first);
        let is_defined =
            is_outside && self.ranges.is_no_poison(self.function, (other, frame.entry), &has_run);
        let range = (is_defined && !self.body.type_of(other).is_pointer())
            .then(|| self.ranges.lookup(frame.entry, other))??;
        Some(WrappedRange::allowed_by(predicate, range))
    }

    fn first_guesses(&self, header: BlockId, earlier: Option<Vec<LoopPhi>>) -> Vec<LoopPhi> {
        let mut earlier = earlier.into_iter().flatten();
        let guess = |phi: InstId| {
            let mut range = self.phi_range(phi, self.bits_to_solve(phi)?, false);
            if let Some(earlier) = earlier.next() {
                return Some(LoopPhi { range: range.union(&earlier.range), ..earlier });
            }
            // A counter is sure to move, so the round that would show it is saved.
            let next = self.stepped(phi, &range);
            if let Some(next) = &next {
                range = self.widen_to_test(phi, &range, next);
            }
            Some(LoopPhi {
                phi,
                range,
                changes: if next.is_some() { JOINS_BEFORE_WIDENING } else { 0 },
            })
        };
        self.body.phis(header).filter_map(guess).collect()
    }

    fn needs_another_round(&self, frame: &mut Frame) -> bool {
        let arriving = frame.phis.iter().map(|LoopPhi { phi, range, .. }| {
            self.whole_steps(*phi, range, self.phi_range(*phi, range.bits(), true))
        });
        let arriving: Vec<WrappedRange> = arriving.collect();
        let is_covered = |(each, new): (&LoopPhi, &WrappedRange)| each.range.contains_range(new);
        if frame.narrowings == 0 && !frame.phis.iter().zip(&arriving).all(is_covered) {
            for (each, new) in frame
                .phis
                .iter_mut()
                .zip(&arriving)
                .filter(|(each, new)| !each.range.contains_range(new))
            {
                each.range = if each.changes < JOINS_BEFORE_WIDENING {
                    each.range.union(new)
                } else if each.changes < CHANGES_WITH_THRESHOLDS {
                    self.widen_to_test(each.phi, &each.range, new)
                } else {
                    each.range.widen(new)
                };
                each.changes = each.changes.saturating_add(1);
            }
            return true;
        }
        if frame.narrowings == NARROWING_ROUNDS {
            return false;
        }
        frame.narrowings += 1;
        let mut narrowed = false;
        for (each, new) in frame.phis.iter_mut().zip(&arriving) {
            let range = each.range.intersect(new);
            narrowed |= range != each.range;
            each.range = range;
        }
        narrowed
    }
}
