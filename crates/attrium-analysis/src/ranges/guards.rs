//! What the conditions above each point say that a range of one value cannot hold: how two values compare, and which
//! bits are set.
//!
//! A condition that decided a branch is no poison, and has its outcome for every choice of `undef`. Its values are the
//! same at any point below it: one that was computed again would have to pass the branch again to get there.

use attrium_domain::{Int, KnownBits, Predicate};
use attrium_ir::{BinaryOp, BlockId, CastOp, InstFlags, Op};
use la_arena::ArenaMap;
use rustc_hash::FxHashSet;

use super::lemmas::{Premise, Relation};
use super::solution::{Edge, Ranges};
use super::solver::truth;
use super::state::State;
use crate::ids::{Body, InstId, Value};
use crate::poison::influenced_by_undef;
use crate::prepare::prepared::Prepared;
use crate::symbols::intrinsics::Intrinsic;

/// How many of the nearest guards are consulted.
const MAX_GUARDS: usize = 48;
/// How deep a condition is taken apart.
const MAX_DEPTH: u32 = 7;
/// How many guards are taken over from the one edge that control can have come by.
const MAX_INHERITED: usize = 5;
/// The widest set whose members are listed.
const MAX_BIT_TEST: u32 = 128;

#[derive(Clone, Debug)]
pub(super) enum Known {
    Holds(Relation),
    /// This `llvm.*.with.overflow` did not overflow.
    Fits(InstId),
    Bits(Value, KnownBits),
}

#[derive(Clone, Debug)]
pub(super) struct Guard {
    pub known: Known,
    pub premise: Premise,
    /// See [`Ranges::sketch`].
    pub sketch: u128,
    /// The branch or assumption from which on it holds.
    site: InstId,
    above: Chain,
}

/// A guard and all those above it, as its place plus one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Chain(u32);

/// All that is known just before an instruction, or on an edge out of it.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub inst: InstId,
    pub is_past: bool,
    pub state: State,
    pub chain: Chain,
}

#[derive(Debug, Default)]
pub(super) struct Guards {
    all: Vec<Guard>,
    at_exit: ArenaMap<BlockId, Chain>,
    /// By the slot of the edge.
    on_edge: Vec<Chain>,
    /// The values that some guard gives bits of.
    masked: FxHashSet<Value>,
    /// See [`influenced_by_undef`].
    undef: ArenaMap<InstId, ()>,
}

impl Guards {
    pub fn new(function: &Prepared, ranges: &Ranges) -> Self {
        let body = &*function.body;
        let is_assumption =
            |inst| matches!(function.intrinsic(inst), Some(Intrinsic::Assume | Intrinsic::Guard));
        let has_assumptions = function.distinct_calls().any(is_assumption);
        let (on_edge, undef) =
            (vec![Chain::default(); body.targets.len()], influenced_by_undef(function));
        let guards = Self { on_edge, undef, ..Self::default() };
        let mut reader = Reader {
            function,
            body,
            ranges,
            guards,
            chain: Chain::default(),
            site: body.terminator(body.entry()),
        };
        for &block in function.cfg.reverse_post_order() {
            let (Some(branch), guards) = (
                Some(body.terminator(block)).filter(|&it| ranges.before[it].is_reachable()),
                &reader.guards,
            ) else {
                // What follows an assumption may be dead while the start of its block is not.
                reader
                    .guards
                    .at_exit
                    .insert(block, reader.guards.at_entry(function, ranges, block));
                continue;
            };
            let mut chain = guards.at_entry(function, ranges, block);
            for inst in body
                .block_insts(block)
                .take_while(|_| has_assumptions)
                .filter(|&it| is_assumption(it))
            {
                chain = reader.read(chain, inst, true);
            }
            reader.guards.at_exit.insert(block, chain);
            let (slots, targets) = (body.insts[branch].targets.indices(), body.targets(branch));
            reader.guards.on_edge[slots.clone()].fill(chain);
            if body.insts[branch].op == Op::Branch && targets[0] != targets[1] {
                for (slot, outcome) in slots.zip([true, false]) {
                    reader.guards.on_edge[slot] = reader.read(chain, branch, outcome);
                }
            }
        }
        reader.guards
    }

    fn at_entry(&self, function: &Prepared, ranges: &Ranges, block: BlockId) -> Chain {
        let mut entries = ranges
            .edges_into(block)
            .iter()
            .filter(|edge| !function.dominators.dominates(block, edge.from));
        match (entries.next(), entries.next()) {
            (Some(only), None) => self.on_edge[only.slot as usize],
            _ => self.above(function, block),
        }
    }

    /// What holds on every edge into `block`.
    fn above(&self, function: &Prepared, block: BlockId) -> Chain {
        function.dominators.parent(block).map_or(Chain::default(), |parent| self.at_exit[parent])
    }

    /// The nearest first, each with the chain that it heads.
    pub fn along(&self, chain: Chain) -> impl Iterator<Item = (Chain, &Guard)> {
        let at = |chain: Chain| Some((chain, &self.all[chain.0.checked_sub(1)? as usize]));
        std::iter::successors(at(chain), move |(_, guard)| at(guard.above)).take(MAX_GUARDS)
    }

    pub fn before(&self, body: &Body, ranges: &Ranges, inst: InstId) -> Place {
        let block = body.insts[inst].block;
        let mut chain = self.at_exit.get(block).copied().unwrap_or_default();
        while let Some((_, guard)) = self.along(chain).next()
            && guard.site >= inst
            && body.insts[guard.site].block == block
        {
            chain = guard.above;
        }
        Place { inst, is_past: false, state: ranges.before[inst], chain }
    }

    pub fn on(&self, body: &Body, ranges: &Ranges, Edge { from, slot }: Edge) -> Place {
        let (state, chain) = (ranges.edges[slot as usize], self.on_edge[slot as usize]);
        Place { inst: body.terminator(from), is_past: true, state, chain }
    }

    pub fn may_see_undef(&self, inst: InstId) -> bool {
        self.undef.contains_idx(inst)
    }

    pub fn has_bits_of(&self, value: Value) -> bool {
        !self.masked.is_empty() && self.masked.contains(&value)
    }
}

/// Takes conditions apart.
struct Reader<'a> {
    function: &'a Prepared,
    body: &'a Body,
    ranges: &'a Ranges,
    guards: Guards,
    chain: Chain,
    site: InstId,
}

impl Reader<'_> {
    fn read(&mut self, above: Chain, site: InstId, outcome: bool) -> Chain {
        (self.chain, self.site) = (above, site);
        let condition = self.body.operands(site)[0];
        // People write a branch on `undef` to mean "either way".
        if !matches!(condition, Value::Inst(inst) if self.guards.may_see_undef(inst)) {
            self.condition(condition, outcome, MAX_DEPTH);
        }
        self.chain
    }

    fn push(&mut self, known: Known, premise: Premise) {
        let sketch = |value| self.ranges.sketch(self.function, value);
        let sketch = match known {
            Known::Holds(Relation { subject, other, .. }) => sketch(subject) | sketch(other),
            Known::Fits(call) => sketch(Value::Inst(call)),
            Known::Bits(..) => 0,
        };
        self.guards.all.push(Guard { known, premise, sketch, site: self.site, above: self.chain });
        self.chain = Chain(self.guards.all.len() as u32);
    }

    fn condition(&mut self, condition: Value, outcome: bool, depth: u32) {
        let (Value::Inst(inst), Some(depth)) =
            (self.ranges.canonical(self.body, condition), depth.checked_sub(1))
        else {
            return;
        };
        let (body, premise) = (self.body, Premise::Condition(inst, outcome));
        let is = |value, wanted| body.as_int(value).is_some_and(|int| int.is_one() == wanted);
        match (body.insts[inst].op, body.operands(inst)) {
            (Op::ICmp(predicate), &[subject, other]) => {
                let predicate = if outcome { predicate } else { predicate.inverse() };
                self.comparison(Relation { subject, predicate, other }, premise, depth);
                if body.insts[inst].flags.contains(InstFlags::SAMESIGN) && !predicate.is_equality()
                {
                    self.comparison(
                        Relation { subject, predicate: predicate.with_other_signedness(), other },
                        premise,
                        0,
                    );
                }
            }
            (Op::Binary(op), parts) if op == if outcome { BinaryOp::And } else { BinaryOp::Or } => {
                parts.iter().for_each(|&part| self.condition(part, outcome, depth));
            }
            (Op::Binary(BinaryOp::Xor), &[inner, mask]) if is(mask, true) => {
                self.condition(inner, !outcome, depth)
            }
            (Op::Select, &[choice, if_true, if_false])
                if is(if_true, !outcome) || is(if_false, !outcome) =>
            {
                let is_first = is(if_false, !outcome);
                self.condition(choice, is_first, depth);
                self.condition(if is_first { if_true } else { if_false }, outcome, depth);
            }
            (Op::Cast(CastOp::Trunc), _) => self.bits(
                Value::Inst(inst),
                KnownBits::exactly(&Int::from_bool(outcome)),
                premise,
                depth,
            ),
            (Op::ExtractValue, &[Value::Inst(call), field])
                if !outcome
                    && is(field, true)
                    && self.function.intrinsic(call).and_then(Intrinsic::checked).is_some() =>
            {
                self.push(Known::Fits(call), premise);
            }
            (Op::Phi, _) => self.phi(inst, outcome, depth),
            _ => {}
        }
    }

    /// If one edge alone can bring the outcome, control came by it.
    fn phi(&mut self, phi: InstId, outcome: bool, depth: u32) {
        let (ranges, block) = (self.ranges, self.body.insts[phi].block);
        if !ranges.is_forward_merge(self.function, block) {
            return;
        }
        let mut possible = ranges.phi_inputs(self.body, phi).filter(|&(_, input, state)| {
            state.is_reachable()
                && ranges.lookup(state, input).is_none_or(|it| !it.is_disjoint(&truth(outcome)))
        });
        let (Some((from, input, _)), None) = (possible.next(), possible.next()) else { return };
        let Some(edge) = ranges.edges_into(block).iter().find(|edge| edge.from == from) else {
            return;
        };
        let (shared, chain) =
            (self.guards.above(self.function, block), self.guards.on_edge[edge.slot as usize]);
        let on_the_way =
            self.guards.along(chain).take_while(|(chain, _)| *chain != shared).take(MAX_INHERITED);
        let on_the_way: Vec<_> =
            on_the_way.map(|(_, guard)| (guard.known.clone(), guard.premise)).collect();
        on_the_way.into_iter().for_each(|(known, premise)| self.push(known, premise));
        if !matches!(input, Value::Inst(inst) if self.guards.may_see_undef(inst)) {
            self.condition(input, outcome, depth);
        }
    }

    fn comparison(
        &mut self,
        relation @ Relation { subject, predicate, other }: Relation,
        premise: Premise,
        depth: u32,
    ) {
        let body = self.body;
        let (tested, constant) = match (subject, other) {
            (_, Value::Const(_)) => (self.ranges.canonical(body, subject), body.as_int(other)),
            (Value::Const(_), _) => (self.ranges.canonical(body, other), body.as_int(subject)),
            _ => return self.push(Known::Holds(relation), premise),
        };
        let (Some(constant), Some((op, operands))) = (constant, body.definition(tested)) else {
            return;
        };
        let is_equal = predicate == Predicate::Eq;
        match (op, operands) {
            // The range of a sum says nothing of its parts.
            (
                Op::Binary(BinaryOp::Add | BinaryOp::Sub),
                [Value::Inst(_) | Value::Param(_), Value::Inst(_) | Value::Param(_)],
            ) => {
                self.push(Known::Holds(relation), premise);
            }
            _ if !predicate.is_equality() => {}
            (Op::Cast(CastOp::ZExt), &[flag])
                if body.type_of(flag).int_bits() == Some(1) && constant.is_zero() =>
            {
                self.condition(flag, !is_equal, depth);
            }
            (Op::Binary(BinaryOp::And), &[bit, mask])
                if !is_equal
                    && constant.is_zero()
                    && let Some((index, members)) = self.bit_index(bit).zip(body.as_int(mask)) =>
            {
                self.bit_test(index, members, premise, depth);
            }
            _ if is_equal => self.bits(tested, KnownBits::exactly(constant), premise, depth),
            (Op::Binary(BinaryOp::And), &[_, mask])
                if let Some(bit) = body.as_int(mask).filter(|it| it.is_power_of_two())
                    && (constant.is_zero() || constant == bit) =>
            {
                self.bits(tested, KnownBits::exactly(&constant.xor(bit)), premise, depth);
            }
            _ => {}
        }
    }

    /// Notes what the bits of `value` say of the operand that it was computed from.
    fn bits(
        &mut self,
        value: Value,
        KnownBits { zeros, ones }: KnownBits,
        premise: Premise,
        depth: u32,
    ) {
        let (Some((op, &[source, ref rest @ ..])), Some(depth)) =
            (self.body.definition(value), depth.checked_sub(1))
        else {
            return;
        };
        let Some(width) = self.body.type_of(source).int_bits() else { return };
        if let Some(index) = self.bit_index(value) {
            return self.bit_test(
                index,
                &if ones.is_zero() { zeros.not() } else { ones },
                premise,
                depth,
            );
        }
        if let (Op::Binary(BinaryOp::LShr), Some(members), &[index]) =
            (op, self.body.as_int(source), rest)
            && zeros.bit(0) != ones.bit(0)
        {
            return self.bit_test(
                index,
                &if ones.bit(0) { members.clone() } else { members.not() },
                premise,
                depth,
            );
        }
        let both =
            |carry: &dyn Fn(&Int) -> Int| KnownBits { zeros: carry(&zeros), ones: carry(&ones) };
        let known = match (op, rest.first().and_then(|&it| self.body.as_int(it))) {
            (Op::Cast(CastOp::Trunc), _) => both(&|it| it.zext(width)),
            (Op::Cast(CastOp::ZExt | CastOp::SExt), _) => both(&|it| it.trunc(width)),
            (Op::Binary(BinaryOp::And), Some(mask)) => both(&|it| it.and(mask)),
            (Op::Binary(BinaryOp::Or), Some(mask)) => both(&|it| it.and(&mask.not())),
            (Op::Binary(op @ (BinaryOp::And | BinaryOp::Or)), None) => {
                let none = KnownBits::unknown(width);
                let shared = if op == BinaryOp::And {
                    KnownBits { ones, ..none }
                } else {
                    KnownBits { zeros, ..none }
                };
                self.masked(rest[0], shared.clone(), premise, depth);
                shared
            }
            (Op::Binary(BinaryOp::URem), Some(divisor)) if !divisor.is_zero() => {
                both(&|it| it.and(&Int::low_ones(width, divisor.trailing_zeros())))
            }
            (Op::Binary(BinaryOp::LShr | BinaryOp::AShr), Some(amount))
                if let Some(amount) = amount.to_shift_amount() =>
            {
                both(&|it| it.shl(amount))
            }
            (Op::Binary(BinaryOp::Shl), Some(amount))
                if let Some(amount) = amount.to_shift_amount() =>
            {
                both(&|it| it.lshr(amount))
            }
            _ => return,
        };
        self.masked(source, known, premise, depth);
    }

    /// The `index` of `1 << index`.
    fn bit_index(&self, value: Value) -> Option<Value> {
        let (Op::Binary(BinaryOp::Shl), &[one, index]) = self.body.definition(value)? else {
            return None;
        };
        self.body.as_int(one)?.is_one().then_some(index)
    }

    /// `index` is the place of one of the bits of `members`. Compilers make such tests of small switches and tables.
    fn bit_test(&mut self, index: Value, members: &Int, premise: Premise, depth: u32) {
        let places = (0..members.bits())
            .take_while(|_| members.bits() <= MAX_BIT_TEST)
            .filter(|&place| members.bit(place));
        let each = places.map(|place| KnownBits::exactly(&Int::new(members.bits(), place.into())));
        if let Some(common) = each.reduce(|all, it| all.join(&it)) {
            self.masked(index, common, premise, depth);
        }
    }

    fn masked(&mut self, source: Value, known: KnownBits, premise: Premise, depth: u32) {
        let source = self.ranges.canonical(self.body, source);
        if !known.is_unknown() && !matches!(source, Value::Const(_)) {
            self.guards.masked.insert(source);
            self.push(Known::Bits(source, known.clone()), premise);
            self.bits(source, known, premise, depth);
        }
    }
}
