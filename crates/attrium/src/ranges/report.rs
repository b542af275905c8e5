//! The ranges of whole functions, and the findings that follow from them.

use attrium_analysis::ranges;
use attrium_db::queries::{FunctionSummaries, ResultRanges};

use super::Constraint;
use crate::{Block, Function, Instruction, Result, Snapshot, Value};

/// What is known of an integer in one block.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ValueRange {
    /// The integer.
    pub value: Value,
    /// The block that defines it, or one that uses it.
    pub block: Block,
    /// The integer's width.
    pub bits: u32,
    /// Its [constraint](Snapshot::constraint) at [`Point::Block`](crate::Point::Block). Never unknown.
    pub constraint: Constraint,
}

/// Something that ranges show about a function, and that its author may not have meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RangeFinding {
    /// A reachable `icmp` that always has this outcome, unless it is poison.
    ConstantComparison(Instruction, bool),
    /// A block that no execution with defined behaviour enters.
    UnreachableBlock(Block),
}

impl Snapshot {
    /// Each integer just after its definition, and on entry to each other block where something other
    /// than a phi uses it, in the order of the text. What is unknown is left out.
    pub fn value_ranges(&self, function: Function) -> Result<Vec<ValueRange>> {
        let owner = self.function_version(function)?;
        let Some(solved) = self.solved(owner)? else { return Ok(Vec::new()) };
        let rows =
            solved.ranges.rows(solved.prepared, solved.written).into_iter().map(|row| ValueRange {
                value: owner.value(row.value),
                block: owner.block(row.block),
                bits: row.range.bits(),
                constraint: Constraint::new(Some(row.range), solved.written.type_of(row.value)),
            });
        Ok(rows.collect())
    }

    /// The comparisons with a known outcome, and then the unreachable blocks, in the order of the text.
    pub fn range_findings(&self, function: Function) -> Result<Vec<RangeFinding>> {
        let owner = self.function_version(function)?;
        let Some(solved) = self.solved(owner)? else { return Ok(Vec::new()) };
        let comparisons =
            solved.ranges.constant_comparisons(solved.prepared).filter_map(|(inst, outcome)| {
                Some(RangeFinding::ConstantComparison(
                    owner.instruction(solved.prepared.original(inst)?),
                    outcome,
                ))
            });
        let blocks = solved.written.blocks.iter().map(|(block, _)| block);
        let dead = blocks.filter(|&block| {
            !solved.ranges.is_reachable(solved.prepared, ranges::Point::Entry(block))
        });
        Ok(comparisons
            .chain(dead.map(|block| RangeFinding::UnreachableBlock(owner.block(block))))
            .collect())
    }

    /// Like [`map_functions`](Self::map_functions), for an `ask` that is about ranges: the callees' result ranges
    /// are worked out first, too.
    pub fn map_functions_for_ranges<T: Send>(
        &self,
        functions: &[Function],
        ask: impl Fn(&Snapshot, Function) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        self.prefetch::<FunctionSummaries>(functions)?;
        self.map_functions_after::<ResultRanges, T>(functions, ask)
    }
}
