//! The rows of `ranges`.

use serde::{Serialize, Serializer};

use super::fields::Origin;
use crate::{ColumnUnit, Function, Integer, Name, RangeFinding, Result, Snapshot};

/// A line of `ranges --json`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct RangeRow {
    #[serde(flatten)]
    origin: Origin,
    value: Name,
    block: Name,
    bits: u32,
    #[serde(flatten)]
    bounds: Bounds,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(untagged)]
enum Bounds {
    HalfOpen {
        #[serde(serialize_with = "unsigned")]
        lower: Integer,
        #[serde(serialize_with = "unsigned")]
        upper: Integer,
    },
    Empty {
        empty: bool,
    },
}

/// A string, since many readers of JSON round large numbers.
fn unsigned<S: Serializer>(number: &Integer, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(&number.unsigned())
}

/// The function's [ranges](Snapshot::value_ranges).
pub fn ranges(db: &Snapshot, function: Function) -> Result<Vec<RangeRow>> {
    let (origin, found) = (Origin::of(db, function)?, db.value_ranges(function)?);
    let mut rows = Vec::with_capacity(found.len());
    for in_block in found.chunk_by(|a, b| a.block == b.block) {
        let block = db.block_name(in_block[0].block)?;
        for range in in_block {
            rows.push(RangeRow {
                origin: origin.clone(),
                value: db.value_name(range.value)?,
                block: block.clone(),
                bits: range.bits,
                bounds: match range.constraint.half_open_bounds() {
                    Some((lower, upper)) => Bounds::HalfOpen { lower, upper },
                    None => Bounds::Empty { empty: true },
                },
            });
        }
    }
    Ok(rows)
}

/// A line of `ranges --findings --json`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct FindingRow {
    #[serde(flatten)]
    origin: Origin,
    /// The comparison, if it is about one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<Name>,
    /// The block, if it is about one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub block: Option<Name>,
    /// Counted from 1.
    pub line: u32,
    /// `always true`, `always false` or `unreachable`.
    pub finding: &'static str,
}

/// The function's [findings](Snapshot::range_findings), in the order of the text.
pub fn findings(db: &Snapshot, function: Function) -> Result<Vec<FindingRow>> {
    let (origin, mut rows) = (Origin::of(db, function)?, Vec::new());
    for found in db.range_findings(function)? {
        let (range, value, block, finding) = match found {
            RangeFinding::ConstantComparison(comparison, outcome) => {
                let Some(value) = db.instruction_result(comparison)? else { continue };
                let finding = if outcome { "always true" } else { "always false" };
                (db.instruction_range(comparison)?, Some(db.value_name(value)?), None, finding)
            }
            RangeFinding::UnreachableBlock(block) => {
                let Some(range) = db.block_range(block)? else { continue };
                (range, None, Some(db.block_name(block)?), "unreachable")
            }
        };
        let line = db.line_column(function.module(), range.start, ColumnUnit::Utf8)?.line + 1;
        rows.push((
            range.start,
            FindingRow { origin: origin.clone(), value, block, line, finding },
        ));
    }
    rows.sort_by_key(|&(offset, _)| offset);
    Ok(rows.into_iter().map(|(_, row)| row).collect())
}
