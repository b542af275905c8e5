//! Questions to a function's solved ranges: a constraint or a comparison at a point.

use attrium_analysis::Prepared;
use attrium_analysis::ids;
use attrium_analysis::ranges::{self, Ranges};
use attrium_db::queries;
use attrium_domain::{Int, Predicate, WrappedRange};
use attrium_ir::{self as ir, Body, Index};

use super::Constraint;
use crate::body::FunctionVersion;
use crate::{Block, Function, Instruction, Result, Snapshot, Value};

/// A place at which to ask about a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Point {
    /// Just after the value's definition.
    Definition,
    /// On entry to a block, with its phis assigned. In the block that defines the value, just after
    /// the definition.
    Block(Block),
    /// Just before an instruction runs.
    Instruction(Instruction),
    /// On the way from the first block to the second. If there is no such edge, it is unreachable.
    Edge(Block, Block),
}

/// The conditions of `icmp`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Comparison {
    /// Equal.
    Eq,
    /// Not equal.
    Ne,
    /// Unsigned greater than.
    Ugt,
    /// Unsigned greater or equal.
    Uge,
    /// Unsigned less than.
    Ult,
    /// Unsigned less or equal.
    Ule,
    /// Signed greater than.
    Sgt,
    /// Signed greater or equal.
    Sge,
    /// Signed less than.
    Slt,
    /// Signed less or equal.
    Sle,
}

impl Comparison {
    fn predicate(self) -> Predicate {
        Predicate::ALL[self as usize]
    }
}

/// What a value is compared with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Comparand {
    /// Another value of the same function and type.
    Value(Value),
    /// A number, truncated or sign-extended to the width of the value.
    Integer(i128),
    /// The null pointer.
    Null,
}

/// A function's ranges, with what it takes to translate handles.
#[derive(Clone, Copy)]
pub(super) struct SolvedRanges<'db> {
    pub owner: FunctionVersion,
    pub written: &'db Body,
    pub prepared: &'db Prepared,
    pub ranges: &'db Ranges,
}

impl SolvedRanges<'_> {
    /// `None` for a handle into another function.
    fn value(self, value: Value) -> Option<ids::Value> {
        let is_ours = value.owner == self.owner
            && self.written.local_index(value.id)? < self.written.local_count();
        is_ours.then(|| self.prepared.promoted_value(value.id))
    }

    fn block(self, block: Block) -> Option<ir::BlockId> {
        (block.owner == self.owner && block.id.index() < self.written.blocks.len())
            .then_some(block.id)
    }

    fn point(self, point: Point, value: ids::Value) -> Option<ranges::Point> {
        let body = &*self.prepared.body;
        let definition = ranges::definition_point(body, value);
        Some(match (point, value) {
            (Point::Definition, _) => definition,
            (Point::Block(block), ids::Value::Inst(inst))
                if self.block(block)? == body.insts[inst].block =>
            {
                definition
            }
            (Point::Block(block), _) => ranges::Point::Entry(self.block(block)?),
            (Point::Edge(from, to), _) => ranges::Point::Edge(self.block(from)?, self.block(to)?),
            (Point::Instruction(Instruction { owner, id }), _) => {
                let is_ours = owner == self.owner && id.index() < self.written.insts.len();
                ranges::Point::Before(is_ours.then(|| self.prepared.promoted(id))?)
            }
        })
    }

    pub fn constraint(self, value: ids::Value, point: ranges::Point) -> Constraint {
        if !self.ranges.is_reachable(self.prepared, point) {
            return Constraint::UNREACHABLE;
        }
        Constraint::new(
            self.ranges.range(self.prepared, value, point),
            self.prepared.body.type_of(value),
        )
    }
}

impl Snapshot {
    /// What `value` can be at `point`. It is unknown in a broken function, and at a point that the
    /// value's definition does not dominate.
    ///
    /// ```
    /// use attrium::{Comparand, Comparison, Database, Point};
    ///
    /// let mut db = Database::new();
    /// let module = db.add_module("a.ll", "
    ///     define i32 @f(i32 %x) {
    ///       %small = icmp ult i32 %x, 16
    ///       br i1 %small, label %then, label %else
    ///     then:
    ///       ret i32 %x
    ///     else:
    ///       ret i32 0
    ///     }")?;
    /// let f = db.function(module, "f")?.unwrap();
    /// let (x, then) = (db.value(f, "x")?.unwrap(), db.block(f, "then")?.unwrap());
    /// assert!(db.constraint(x, Point::Definition)?.is_unknown());
    /// assert_eq!(db.constraint(x, Point::Block(then))?.to_string(), "0..=15");
    /// assert_eq!(db.compare(x, Comparison::Slt, Comparand::Integer(0), Point::Block(then))?, Some(false));
    /// assert_eq!(db.result_constraint(f)?.to_string(), "0..=15");
    /// # Ok::<(), attrium::Error>(())
    /// ```
    pub fn constraint(&self, value: Value, point: Point) -> Result<Constraint> {
        let found = self.solved_at(value, point)?;
        Ok(found
            .map_or(Constraint::UNKNOWN, |(solved, value, point)| solved.constraint(value, point)))
    }

    /// Whether `value comparison other` is true or false at `point`; `None` if that is unknown, or if
    /// the point is unreachable. Where a merged range cannot tell, each incoming edge is asked.
    pub fn compare(
        &self,
        value: Value,
        comparison: Comparison,
        other: Comparand,
        point: Point,
    ) -> Result<Option<bool>> {
        if let Comparand::Value(other) = other {
            self.read_body(other.owner, |_, _| ())?;
        }
        let decide = |(solved, value, point): (SolvedRanges<'_>, ids::Value, ranges::Point)| {
            let SolvedRanges { prepared, ranges, .. } = solved;
            let ty = prepared.body.type_of(value);
            let constant = match other {
                Comparand::Value(other) => {
                    let (predicate, other) = (comparison.predicate(), solved.value(other)?);
                    return ranges.compare(
                        prepared,
                        ranges::Relation { subject: value, predicate, other },
                        point,
                    );
                }
                Comparand::Integer(number) => Int::from_i128(ty.int_bits()?, number),
                Comparand::Null => ty.is_pointer().then(|| Int::zero(1))?,
            };
            ranges.compare_with(
                prepared,
                comparison.predicate(),
                value,
                &WrappedRange::constant(constant),
                point,
            )
        };
        Ok(self.solved_at(value, point)?.and_then(decide))
    }

    /// False only if no execution with defined behaviour enters the block.
    pub fn is_reachable(&self, block: Block) -> Result<bool> {
        let found =
            self.solved(block.owner)?.and_then(|solved| Some((solved, solved.block(block)?)));
        Ok(found.is_none_or(|(solved, block)| {
            solved.ranges.is_reachable(solved.prepared, ranges::Point::Entry(block))
        }))
    }

    /// What the function's body can return. Callers use less: what it returns for any arguments, and
    /// only if the linker cannot replace it.
    pub fn result_constraint(&self, function: Function) -> Result<Constraint> {
        let Some(solved) = self.solved(self.function_version(function)?)? else {
            return Ok(Constraint::UNKNOWN);
        };
        Ok(Constraint::new(solved.ranges.result(solved.prepared), &solved.written.header.ty.result))
    }

    pub(super) fn solved(&self, owner: FunctionVersion) -> Result<Option<SolvedRanges<'_>>> {
        self.read_values(owner, |db, function| {
            let (written, prepared) =
                (queries::if_valid(db, function, queries::body)?, queries::prepared(db, function)?);
            Some(SolvedRanges {
                owner,
                written,
                prepared,
                ranges: queries::value_ranges(db, function)?,
            })
        })
    }

    pub(super) fn solved_at(
        &self,
        value: Value,
        point: Point,
    ) -> Result<Option<(SolvedRanges<'_>, ids::Value, ranges::Point)>> {
        let owners = match point {
            Point::Definition => [value.owner; 2],
            Point::Block(Block { owner, .. }) | Point::Instruction(Instruction { owner, .. }) => {
                [owner; 2]
            }
            Point::Edge(from, to) => [from.owner, to.owner],
        };
        // A stale handle is an error, whichever argument it is.
        owners.into_iter().try_for_each(|owner| self.read_body(owner, |_, _| ()))?;
        Ok(self.solved(value.owner)?.and_then(|solved| {
            let value = solved.value(value)?;
            Some((solved, value, solved.point(point, value)?))
        }))
    }
}
