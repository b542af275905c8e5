//! Loads from constant tables: the hull of the entries that the indices can reach.

use attrium_domain::{Int, NoWrap, WrappedRange};
use attrium_ir::Const;

use super::solution::tracked_bits;
use super::solver::Solver;
use super::state::State;
use crate::ids::InstId;
use crate::tables::TableLoad;

/// The most entries that one load is checked against.
const MAX_ENTRIES: u64 = 4096;

impl Solver<'_> {
    pub fn table_load_range(&mut self, load: InstId, state: State) -> Option<WrappedRange> {
        let table = TableLoad::of(self.function, load)?;
        let offsets = self.offsets(&table, state).unwrap_or(WrappedRange::full(64));
        self.entries(load, &table, &offsets)
    }

    /// Offsets are computed at 64 bits, which is exact at that width or when nothing wraps.
    fn offsets(&self, table: &TableLoad<'_>, state: State) -> Option<WrappedRange> {
        if table.index_bits > 64 || table.may_wrap && table.index_bits != 64 {
            return None;
        }
        let constant = |value: i64| WrappedRange::constant(Int::from_i128(64, value.into()));
        let wrap = if table.may_wrap { NoWrap::NONE } else { NoWrap::SIGNED };
        table.indices.iter().try_fold(constant(table.start), |offsets, &(index, scale)| {
            let index = self.ranges.lookup(state, index).filter(|index| index.bits() <= 64)?;
            Some(offsets.add(&index.sext(64).mul(&constant(scale), wrap), NoWrap::NONE))
        })
    }

    fn entries(
        &mut self,
        load: InstId,
        table: &TableLoad<'_>,
        offsets: &WrappedRange,
    ) -> Option<WrappedRange> {
        let ty = &self.body.insts[load].ty;
        let inside =
            Some(offsets.intersect(&WrappedRange::non_negative(64))).filter(|it| !it.is_empty())?;
        let bounds = inside.unsigned_min().to_u64()?..=inside.unsigned_max().to_u64()?;
        let (bits, symbols) = (tracked_bits(ty)?, self.sources.symbols());
        let (initializer, layout) = (symbols.initializer(table.symbol)?, symbols.data_layout());
        let run = table.run(initializer, layout, bounds).filter(|run| run.count <= MAX_ENTRIES)?;
        if let Some(hull) = self.table_hulls.get(&(table.symbol, run, ty)) {
            return hull.clone();
        }
        // Tables have a budget of their own, so that they cannot cost a function its loops.
        self.table_budget = self.table_budget.checked_sub(run.count)?;
        let range = |entry: Option<Const>| {
            entry.map_or_else(|| WrappedRange::full(bits), |it| self.constant_range(ty, &it, bits))
        };
        let hull = Some(WrappedRange::hull(bits, table.read(initializer, layout, run).map(range)))
            .filter(|it| !it.is_full());
        self.table_hulls.insert((table.symbol, run, ty), hull.clone());
        hull
    }
}
