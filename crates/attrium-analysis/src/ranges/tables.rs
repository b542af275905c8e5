//! Loads from constant tables: the hull of the entries that the indices can reach.

use attrium_domain::{Int, NoWrap, WrappedRange};
use attrium_ir::{Const, Gep, InstFlags, InstId, Op, SymbolId, Value};

use super::solver::{Solver, truth};
use super::state::State;
use crate::prepare::{any_step_may_wrap, greatest_common_divisor, table_entry};
use crate::{Address, TableEntry};

/// The most entries that one load is checked against.
const MAX_ENTRIES: u64 = 4096;

/// The byte offsets that a pointer can have: those in `offsets` that differ from `start` by a
/// multiple of `stride`.
struct Reach {
    offsets: WrappedRange,
    start: i64,
    stride: u64,
}

impl Solver<'_> {
    pub fn table_load_range(&mut self, load: InstId, state: State) -> Option<WrappedRange> {
        let (body, data) = (self.body, &self.body.insts[load]);
        let pointer = body.operands(load)[0];
        let &Const::Address { symbol, offset, .. } =
            body.as_const(Address::of(body, pointer).base)?
        else {
            return None;
        };
        if data.flags.contains(InstFlags::VOLATILE)
            || !self.function.object(symbol).has_known_contents
        {
            return None;
        }
        let reach = self.reach(pointer, offset, state)?;
        if let Some((_, range)) =
            self.table_loads.get(&load).filter(|(offsets, _)| *offsets == reach.offsets)
        {
            return range.clone();
        }
        let range = self.entries(load, symbol, &reach);
        self.table_loads.insert(load, (reach.offsets, range.clone()));
        range
    }

    fn reach(&self, mut pointer: Value, start: i64, state: State) -> Option<Reach> {
        let constant = |value: i64| WrappedRange::constant(Int::from_i128(64, value.into()));
        let may_wrap = start != 0 || any_step_may_wrap(self.body, pointer);
        let mut reach = Reach { offsets: constant(0), start, stride: 0 };
        while let Value::Inst(inst) = pointer {
            let (data, operands) = (&self.body.insts[inst], self.body.operands(inst));
            pointer = operands[0];
            let Op::Gep(gep) = data.op else { continue };
            let Gep::Bytes { offset, scales, index_bits, .. } = &self.body.geps[gep] else {
                return None;
            };
            // Offsets are computed at 64 bits, which is exact at that width or when nothing wraps.
            if *index_bits > 64 || may_wrap && *index_bits != 64 {
                return None;
            }
            reach.start = reach.start.checked_add(*offset)?;
            for (&scale, &index) in
                scales.iter().zip(&operands[1..]).filter(|(scale, _)| **scale != 0)
            {
                let index =
                    self.ranges.lookup(state, index).filter(|index| index.bits() <= 64)?.sext(64);
                let step = index
                    .mul(&constant(scale), if may_wrap { NoWrap::NONE } else { NoWrap::SIGNED });
                reach.offsets = reach.offsets.add(&step, NoWrap::NONE);
                // A product that wraps keeps only its factors of two.
                let factor =
                    if may_wrap { 1 << scale.trailing_zeros() } else { scale.unsigned_abs() };
                reach.stride = greatest_common_divisor(reach.stride, factor);
            }
        }
        reach.offsets = reach.offsets.add(&constant(reach.start), NoWrap::NONE);
        Some(reach)
    }

    /// A load from outside the table is undefined behaviour, so only the offsets inside count.
    fn entries(&mut self, load: InstId, table: SymbolId, reach: &Reach) -> Option<WrappedRange> {
        let (symbols, ty) = (self.sources.symbols(), &self.body.insts[load].ty);
        let (initializer, layout) = (symbols.initializer(table)?, symbols.data_layout());
        let last = layout
            .size(&initializer.consts[initializer.root].0)?
            .checked_sub(layout.store_size(ty)?)?;
        let inside = reach
            .offsets
            .intersect(&WrappedRange::inclusive(Int::zero(64), Int::new(64, last.into())));
        let (low, high) =
            (inside.unsigned_min().to_u64()?, inside.unsigned_max().to_u64()?.min(last));
        let stride = reach.stride.max(1);
        let first = low.checked_add(
            (i128::from(reach.start) - i128::from(low)).rem_euclid(stride.into()) as u64,
        )?;
        let count = high.checked_sub(first)? / stride + 1;
        // Tables have a budget of their own, so that they cannot cost a function its loops.
        self.table_budget = self
            .table_budget
            .checked_sub(count)
            .filter(|_| count <= MAX_ENTRIES && !inside.is_empty())?;
        let mut ranges = Vec::new();
        for offset in (0..count).map(|index| first + index * stride) {
            ranges.push(match table_entry(initializer, layout, offset, ty)? {
                TableEntry::Int(value) => WrappedRange::constant(value),
                TableEntry::Null => truth(false),
                TableEntry::Symbol(symbol) => (self.is_null_special(ty)
                    && symbols.facts(symbol).object.is_nonnull)
                    .then(|| truth(true))?,
            });
        }
        Some(WrappedRange::hull(ranges[0].bits(), ranges))
    }
}
