//! Relations that hold in every round of a loop, and the loops and recursions that they show to end.
//!
//! Each guess must hold on every way in, and again on every back edge if all the guesses that are left held at the start
//! of that round.

use attrium_domain::Predicate;
use attrium_ir::{BinaryOp, BlockId, Gep, InstFlags, Op, Type};
use smallvec::SmallVec;

use super::problem::Prover;
use crate::ids::{InstId, Value};
use crate::ranges::guards::Place;
use crate::ranges::lemmas::{Invariants, Relation};
use crate::ranges::solution::{Edge, Point, is_available, sketch_of};

/// The most phis, edges and guesses of one loop that are tried, and the most uses that are looked through for tests.
const MAX_PHIS: usize = 6;
const MAX_EDGES: usize = 8;
const MAX_GUESSES: usize = 24;
const MAX_USES: usize = 16;
const STRICT_ORDERS: [Predicate; 4] =
    [Predicate::Ult, Predicate::Ugt, Predicate::Slt, Predicate::Sgt];

/// The header of a natural loop, with its live edges.
struct Header {
    block: BlockId,
    entries: SmallVec<[Edge; 2]>,
    latches: SmallVec<[Edge; 2]>,
    phis: SmallVec<[InstId; MAX_PHIS]>,
}

fn at_most(signed: bool) -> Predicate {
    if signed { Predicate::Sle } else { Predicate::Ule }
}

impl Prover<'_> {
    /// Returns the new ones, each both ways round. Outer loops come first, so that inner ones can build on them.
    pub fn find_invariants(&mut self) -> Vec<Relation> {
        let mut found = Vec::new();
        for header in self.headers() {
            let mut guesses = self.guesses(&header);
            guesses.retain(|guess| !self.invariants.about(guess.subject).contains(guess));
            let mut stopped_by_undef =
                self.keep_inductive(&header, &mut guesses, |it| &mut it.invariants);
            found.extend(guesses.into_iter().flat_map(|it| [it, it.swapped()]));
            self.ignores_undef.set(true);
            self.keep_inductive(&header, &mut stopped_by_undef, |it| {
                &mut it.invariants_of_one_reading
            });
            self.ignores_undef.set(false);
        }
        found
    }

    /// Leaves the guesses that prove themselves, and enters them in `list`. Returns those that only `undef` stopped.
    fn keep_inductive(
        &mut self,
        header: &Header,
        guesses: &mut Vec<Relation>,
        list: fn(&mut Self) -> &mut Invariants,
    ) -> Vec<Relation> {
        let mut stopped_by_undef = Vec::new();
        let mut holds = |prover: &Self, edges, guess| {
            prover.has_met_undef.set(false);
            let holds = prover.holds_on(header, edges, guess);
            stopped_by_undef.extend((!holds && prover.has_met_undef.get()).then_some(guess));
            holds
        };
        guesses.retain(|&guess| holds(self, &header.entries, guess));
        guesses.iter().for_each(|&guess| list(self).insert(guess));
        loop {
            let failed: Vec<_> =
                guesses.extract_if(.., |it| !holds(self, &header.latches, *it)).collect();
            failed.iter().for_each(|&guess| list(self).remove(guess));
            if failed.is_empty() {
                break;
            }
        }
        list(self).sketch |=
            guesses.iter().fold(0, |all, it| all | sketch_of(self.body, it.subject));
        stopped_by_undef
    }

    /// The headers of the loops in which one phi moves the same way in every round. It has only so many values.
    pub fn ending_loops(&self) -> Vec<BlockId> {
        let ends = |header: &Header| {
            header.phis.iter().any(|&phi| {
                let steps = || {
                    header.latches.iter().map(|&edge| {
                        (self.place(edge), self.across(header, edge, Value::Inst(phi)))
                    })
                };
                // Poison could go round for ever. The next value of one round is the phi of the next.
                let is_defined = steps()
                    .all(|(place, _)| self.is_no_poison(Value::Inst(phi), place))
                    || steps().all(|(place, next)| self.is_no_poison(next, place));
                is_defined && self.moves_one_way(Value::Inst(phi), &steps().collect::<Vec<_>>())
            })
        };
        self.headers().iter().filter(|header| ends(header)).map(|header| header.block).collect()
    }

    /// Whether the value at each place lies strictly on one and the same side of `from`.
    pub fn moves_one_way(&self, from: Value, steps: &[(Place, Value)]) -> bool {
        STRICT_ORDERS.into_iter().any(|predicate| {
            steps.iter().all(|&(place, subject)| {
                self.proves(place, Relation { subject, predicate, other: from })
            })
        })
    }

    fn headers(&self) -> Vec<Header> {
        let (function, ranges) = (self.function, self.ranges);
        let header = |&block: &BlockId| {
            let edges = Some(ranges.edges_into(block))
                .filter(|edges| (2..=MAX_EDGES).contains(&edges.len()))?;
            let is_latch = |edge: &Edge| function.cfg.is_retreating(edge.from, block);
            let is_natural = edges
                .iter()
                .all(|edge| !is_latch(edge) || function.dominators.dominates(block, edge.from));
            (is_natural
                && edges.iter().any(is_latch)
                && ranges.entry_state(self.body, block).is_reachable())
            .then_some(())?;
            let live = || ranges.live_edges(block).map(|(edge, _)| edge);
            let is_wanted = |&phi: &InstId| {
                matches!(self.body.insts[phi].ty, Type::Int(2..=64) | Type::Ptr(0))
                    && ranges.canonical(self.body, Value::Inst(phi)) == Value::Inst(phi)
            };
            let phis = self.body.phis(block).filter(is_wanted).take(MAX_PHIS).collect();
            Some(Header {
                block,
                entries: live().filter(|it| !is_latch(it)).collect(),
                latches: live().filter(is_latch).collect(),
                phis,
            })
        };
        function.cfg.reverse_post_order().iter().filter_map(header).collect()
    }

    fn place(&self, edge: Edge) -> Place {
        self.guards.on(self.body, self.ranges, edge)
    }

    /// What `value` at the header is on one of its edges.
    fn across(&self, header: &Header, edge: Edge, value: Value) -> Value {
        match value {
            Value::Inst(phi) if header.phis.contains(&phi) => self
                .body
                .incoming(phi)
                .find(|input| input.0 == edge.from)
                .map_or(value, |input| input.1),
            _ => value,
        }
    }

    fn holds_on(&self, header: &Header, edges: &[Edge], guess: Relation) -> bool {
        edges.iter().all(|&edge| {
            let [subject, other] =
                [guess.subject, guess.other].map(|it| self.across(header, edge, it));
            self.proves(self.place(edge), Relation { subject, other, ..guess })
        })
    }

    fn guesses(&self, header: &Header) -> Vec<Relation> {
        let (body, mut guesses) = (self.body, Vec::new());
        let mut guess = |subject, predicate, other| {
            let relation = Relation { subject, predicate, other };
            if guesses.len() < MAX_GUESSES
                && ![relation, relation.swapped()].iter().any(|it| guesses.contains(it))
            {
                guesses.push(relation);
            }
        };
        let is_fixed = |&value: &Value| match value {
            Value::Inst(inst) => {
                body.insts[inst].block != header.block
                    && is_available(self.function, value, Point::Entry(header.block))
            }
            _ => matches!(value, Value::Param(_)),
        };
        for &phi in &header.phis {
            let (subject, mut readings) = (Value::Inst(phi), SmallVec::<[bool; 2]>::new());
            let nexts = || header.latches.iter().map(|&edge| self.across(header, edge, subject));
            let Some(is_rising) = nexts().find_map(|next| self.direction(subject, next, 3)) else {
                continue;
            };
            let towards =
                |signed| if is_rising { at_most(signed) } else { at_most(signed).swapped() };
            let is_signed = |next| matches!(next, Value::Inst(it) if body.insts[it].flags.contains(InstFlags::NSW) && !body.insts[it].ty.is_pointer());
            for (predicate, limit) in nexts().chain([subject]).flat_map(|it| self.tests_of(it)) {
                let signed = if predicate.is_equality() {
                    nexts().any(is_signed)
                } else {
                    predicate.is_signed()
                };
                readings.extend((!readings.contains(&signed)).then_some(signed));
                // Ranges find a constant limit themselves, unless a counter from anywhere must hit it exactly.
                let starts_anywhere = || {
                    header
                        .entries
                        .iter()
                        .any(|&edge| body.as_const(self.across(header, edge, subject)).is_none())
                };
                if is_fixed(&limit)
                    || predicate.is_equality() && body.as_int(limit).is_some() && starts_anywhere()
                {
                    guess(subject, towards(signed).swapped().inverse(), limit);
                    guess(subject, towards(signed), limit);
                }
            }
            for &signed in &readings {
                let starts = header
                    .entries
                    .iter()
                    .map(|&edge| self.ranges.canonical(body, self.across(header, edge, subject)));
                starts
                    .filter(is_fixed)
                    .for_each(|start| guess(subject, towards(signed).swapped(), start));
                // Another variable may trail the one that is tested.
                for &other in header
                    .phis
                    .iter()
                    .filter(|&&it| it != phi && body.insts[it].ty == body.insts[phi].ty)
                {
                    guess(Value::Inst(other), towards(signed), subject);
                    // A rotated loop tests the next values of two variables that close in on each other.
                    let next = |&edge: &Edge| self.across(header, edge, Value::Inst(other));
                    if nexts()
                        .flat_map(|it| self.tests_of(it))
                        .any(|(_, limit)| header.latches.iter().any(|it| next(it) == limit))
                    {
                        guess(subject, towards(signed).swapped().inverse(), Value::Inst(other));
                    }
                    guess(subject, towards(signed), Value::Inst(other));
                }
            }
        }
        guesses
    }

    /// Whether `next` seems to lie above `phi`, or below it.
    fn direction(&self, phi: Value, next: Value, depth: u32) -> Option<bool> {
        let (body, next) = (self.body, self.ranges.canonical(self.body, next));
        let (op, operands) = body.definition(next).filter(|_| next != phi)?;
        let is_own = |index: usize| self.ranges.canonical(body, operands[index]) == phi;
        let is_negative = || body.as_int(operands[1]).is_some_and(|step| step.is_negative());
        match op {
            Op::Phi | Op::Select => operands
                .iter()
                .take(MAX_EDGES)
                .find_map(|&it| self.direction(phi, it, depth.checked_sub(1)?)),
            Op::Gep(gep) => matches!(body.geps[gep], Gep::Bytes { offset: 0.., .. })
                .then_some(true)
                .or(Some(false)),
            Op::Binary(BinaryOp::Add) if is_own(0) || body.as_int(operands[1]).is_some() => {
                Some(!is_negative())
            }
            Op::Binary(BinaryOp::Sub) => Some(is_negative()),
            Op::Binary(BinaryOp::Mul | BinaryOp::Shl | BinaryOp::Or) => Some(true),
            Op::Binary(_) | Op::Call(_) if operands.len() > 1 => {
                Some(is_own(1) && op == Op::Binary(BinaryOp::Add))
            }
            Op::ExtractValue => Some(
                !matches!(operands[0], Value::Inst(call) if self.function.intrinsic(call)?.checked()?.0 == attrium_domain::Checked::Sub),
            ),
            _ => None,
        }
    }

    /// The comparisons of `value`, each with its other operand.
    fn tests_of(&self, value: Value) -> impl Iterator<Item = (Predicate, Value)> {
        self.function.uses.of(value).iter().take(MAX_USES).filter_map(|used| {
            let Op::ICmp(predicate) = self.body.insts[used.user].op else { return None };
            Some((
                predicate,
                self.ranges
                    .canonical(self.body, self.body.operands(used.user)[1 - used.operand as usize]),
            ))
        })
    }
}
