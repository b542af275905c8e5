//! Whether the loops of a body end.

use std::cell::LazyCell;

use attrium_domain::{Int, Predicate, WrappedRange};
use attrium_ir::{BinaryOp, BlockId, CastOp, Const, FunctionFlags, Gep, InstFlags, Loops, Op};

use crate::behavior::behavior_of;
use crate::ids::{Body, InstId, Value};
use crate::liveness::LiveBody;
use crate::prepare::prepared::Prepared;
use crate::summary::Behavior;

/// How far above a latch a test that counts the rounds is looked for.
const MAX_DOMINATORS: usize = 32;
const MAX_CONDITION_DEPTH: u32 = 4;

struct Loop<'a> {
    live: LiveBody<'a>,
    body: &'a Body,
    loops: &'a Loops,
    header: BlockId,
}

/// How a variable changes in each round.
enum Stride {
    /// It moves one way, and becomes poison rather than wrap.
    Bounded,
    /// It moves by this constant, and wraps.
    Wrapping(Int),
}

/// A branch that closes a loop which may run for ever.
pub fn endless_loop(live: LiveBody<'_>) -> Option<InstId> {
    let Prepared { body, cfg, dominators, .. } = live.prepared;
    let is_live = |from, to| live.liveness.is_edge_live(from, to);
    let loops = LazyCell::new(|| Loops::new(cfg, dominators, is_live));
    // For each place in the order of the loops, how many blocks before it interact with the environment.
    let interacting = LazyCell::new(|| {
        let interacts = |inst| !behavior_of(body, live.calls, inst).contains(Behavior::NO_PROGRESS);
        let mut counts = vec![0];
        for &block in loops.order() {
            counts.push(counts[counts.len() - 1] + u32::from(live.insts_in(block).any(interacts)));
        }
        counts
    });
    cfg.reverse_post_order().iter().find_map(|&header| {
        let closes = |&from: &BlockId| is_live(from, header) && cfg.is_retreating(from, header);
        let latches: Vec<_> = cfg.predecessors(header).iter().copied().filter(closes).collect();
        let first = *latches.first()?;
        let found = Loop { live, body, loops: &loops, header };
        let makes_no_progress = || {
            let places = loops.places(header);
            interacting[places.start] == interacting[places.end]
        };
        // A cycle with a second entry is no natural loop.
        let ends = latches.iter().all(|&latch| dominators.dominates(header, latch))
            && (live.liveness.proofs.ending_loops.contains(&header)
                || found.must_progress(&latches) && makes_no_progress()
                || found.is_counted(&latches));
        (!ends).then(|| body.terminator(first))
    })
}

impl Loop<'_> {
    fn contains(&self, block: BlockId) -> bool {
        self.loops.contains(self.header, block)
    }

    fn must_progress(&self, latches: &[BlockId]) -> bool {
        // A branch that closes two loops speaks of the inner one.
        let is_marked = |&latch: &BlockId| {
            let closes_inner_loop = |&next: &BlockId| {
                next != self.header
                    && self.contains(next)
                    && self.live.prepared.dominators.dominates(next, latch)
            };
            self.body.insts[self.body.terminator(latch)]
                .flags
                .contains(InstFlags::LOOP_MUSTPROGRESS)
                && !self.body.successors(latch).iter().any(closes_inner_loop)
        };
        self.body.header.attrs.flags.contains(FunctionFlags::MUSTPROGRESS)
            || latches.iter().all(is_marked)
    }

    /// Only a test that runs in every round can count the rounds.
    fn is_counted(&self, latches: &[BlockId]) -> bool {
        let dominators = &self.live.prepared.dominators;
        let above = |&block: &BlockId| dominators.parent(block).filter(|_| block != self.header);
        std::iter::successors(Some(latches[0]), above)
            .take(MAX_DOMINATORS)
            .filter(|&block| latches.iter().all(|&latch| dominators.dominates(block, latch)))
            .any(|block| self.test_ends_loop(self.body.terminator(block)))
    }

    fn test_ends_loop(&self, branch: InstId) -> bool {
        let (Op::Branch, &[condition]) = (self.body.insts[branch].op, self.body.operands(branch))
        else {
            return false;
        };
        let stays = |side: usize| self.contains(self.body.targets(branch)[side]);
        [(true, 0), (false, 1)].into_iter().any(|(outcome, side)| {
            !stays(side) && self.comes_to(condition, outcome, MAX_CONDITION_DEPTH)
        })
    }

    /// Whether `condition` must at some point be `outcome`, or else poison.
    fn comes_to(&self, condition: Value, outcome: bool, depth: u32) -> bool {
        let (Some((op, operands)), Some(depth)) =
            (self.body.definition(condition), depth.checked_sub(1))
        else {
            return false;
        };
        let decides =
            |constant: Value| self.body.as_int(constant).is_some_and(|int| int.is_one() == outcome);
        let deciding_op = if outcome { BinaryOp::Or } else { BinaryOp::And };
        match (op, operands) {
            (Op::ICmp(predicate), &[left, right]) => {
                let leaves_if = if outcome { predicate } else { predicate.inverse() };
                self.reaches_exit(left, leaves_if, right)
                    || self.reaches_exit(right, leaves_if.swapped(), left)
            }
            (Op::Binary(op), _) if op == deciding_op => {
                operands.iter().any(|&part| self.comes_to(part, outcome, depth))
            }
            // The short-circuit forms: either operand decides, or makes the result poison.
            (Op::Select, &[first, if_true, if_false]) => {
                let (second, constant) =
                    if outcome { (if_false, if_true) } else { (if_true, if_false) };
                decides(constant)
                    && [first, second].into_iter().any(|part| self.comes_to(part, outcome, depth))
            }
            _ => false,
        }
    }

    /// Whether `counter`, compared with `bound` in every round, must come to satisfy `leaves_if`.
    fn reaches_exit(&self, counter: Value, leaves_if: Predicate, bound: Value) -> bool {
        let widened = match self.body.definition(counter) {
            Some((Op::Cast(CastOp::SExt | CastOp::ZExt), &[narrow])) => Some(narrow),
            _ => None,
        };
        match self.stride(widened.unwrap_or(counter)) {
            // Branching on poison is undefined, whatever the bound does.
            Some((Stride::Bounded, _)) => true,
            // It visits every value of one residue class, so enough consecutive values stop it.
            Some((Stride::Wrapping(step), start)) if widened.is_none() => {
                let spacing = step.trailing_zeros();
                if let Some(bound) = self.body.as_int(bound) {
                    let exits =
                        WrappedRange::allowed_by(leaves_if, &WrappedRange::constant(bound.clone()));
                    let mask = Int::low_ones(bound.bits(), spacing);
                    let first_hit =
                        start.map_or(mask.clone(), |start| start.sub(exits.first()).and(&mask));
                    return !exits.is_empty() && first_hit.ule(&exits.extent());
                }
                let is_fixed = match bound {
                    Value::Inst(inst) => !self.contains(self.body.insts[inst].block),
                    _ => self.body.as_const(bound) != Some(&Const::Undef),
                };
                is_fixed
                    && spacing == 0
                    && (leaves_if.holds_when_equal() || leaves_if == Predicate::Ne)
            }
            _ => false,
        }
    }

    /// `counter` is a phi of the loop's header, or that phi's next value. Also gives the phi's first value,
    /// if that is a constant.
    fn stride(&self, counter: Value) -> Option<(Stride, Option<&Int>)> {
        let is_header_phi = |inst: InstId| {
            self.body.insts[inst].op == Op::Phi && self.body.insts[inst].block == self.header
        };
        let Value::Inst(inst) = counter else { return None };
        let phi = if is_header_phi(inst) { inst } else { self.step(inst)?.0 };
        let mut next = self
            .body
            .incoming(phi)
            .filter(|(from, _)| self.contains(*from))
            .map(|(_, value)| value);
        let first =
            next.next().filter(|&first| is_header_phi(phi) && next.all(|other| other == first))?;
        let Value::Inst(update) = first else { return None };
        let (source, stride) = self.step(update)?;
        let mut starts = self.body.incoming(phi).filter(|(from, _)| !self.contains(*from));
        let start = starts
            .next()
            .filter(|_| starts.next().is_none())
            .and_then(|(_, start)| self.body.as_int(start));
        (source == phi && (inst == phi || inst == update)).then_some((stride, start))
    }

    /// `inst` as another instruction plus a constant that is not zero.
    fn step(&self, inst: InstId) -> Option<(InstId, Stride)> {
        let data = &self.body.insts[inst];
        let (source, step) = match (data.op, self.body.operands(inst)) {
            (Op::Gep(gep), &[Value::Inst(base)]) => {
                let moves = matches!(self.body.geps[gep], Gep::Bytes { offset, .. } if offset != 0);
                return (moves && data.flags.contains(InstFlags::INBOUNDS))
                    .then_some((base, Stride::Bounded));
            }
            (Op::Binary(BinaryOp::Add | BinaryOp::Sub), &[Value::Inst(source), step])
            | (Op::Binary(BinaryOp::Add), &[step, Value::Inst(source)]) => {
                (source, self.body.as_int(step)?)
            }
            _ => return None,
        };
        let is_bounded = data.flags.intersects(InstFlags::NSW | InstFlags::NUW);
        let stride = if is_bounded { Stride::Bounded } else { Stride::Wrapping(step.clone()) };
        (!step.is_zero()).then_some((source, stride))
    }
}
