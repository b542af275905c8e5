//! The places where code reads an integer variable, and what it can be there.

use std::iter::successors;

use attrium_analysis::ranges::{Point, definition_point};
use attrium_db::{Db, Symbol, debug_nodes, queries};
use attrium_domain::{Int, WrappedRange};
use attrium_ir::debug::{Bound, attachment};
use attrium_ir::{InstId, Op, Type, Value};

use super::debug_body::{Expression, PlaceId};
use super::language::Language;
use super::range::{VariableRange, integer_bits};
use super::types::SourceType;
use super::variables::{Described, Visibility};
use crate::body::FunctionVersion;
use crate::{Function, Instruction, Result, Snapshot, SourceLocation};

/// How many instructions an expression is taken to have at most.
const LONGEST_EXPRESSION: usize = 512;

/// One read of an integer variable in one function of the IR.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct VariableRead {
    /// The variable's name.
    pub name: String,
    /// Its type.
    pub ty: SourceType,
    /// The instruction that reads it.
    pub instruction: Instruction,
    /// That instruction's place.
    pub location: SourceLocation,
    /// Whether the instruction loads the variable. Otherwise it uses a value that the variable holds: `location` is
    /// then the start of an expression, which may have the value by another name.
    pub is_load: bool,
    /// What the variable can be there.
    pub range: VariableRange,
    /// The value of the IR that `range` is about and the point at which it holds, for
    /// [`explain_constraint`](Snapshot::explain_constraint).
    pub value: (crate::Value, crate::Point),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ReadKind {
    Load,
    GlobalLoad,
    /// The rest use the value that the variable holds.
    Operand,
    Argument,
    /// A return, whose place is outside the scopes of the locals. Only the text tells if it reads the variable.
    Result,
}

/// A read, before any analysis.
pub(super) struct Read<'db> {
    pub name: &'db str,
    pub ty: &'db SourceType,
    pub kind: ReadKind,
    pub inst: InstId,
    pub place: PlaceId,
    pub value: Value,
    /// The value is taken just before this instruction; `None` for a load.
    before: Option<InstId>,
}

#[salsa::tracked(returns(as_ref))]
fn global_variable(db: &dyn Db, symbol: Symbol) -> Option<(String, SourceType)> {
    let nodes = debug_nodes(db, symbol.module(db));
    let node = nodes.get(attachment(symbol.item(db)?.text())?)?;
    let variable = node.child("var")?;
    (Expression::of(node.child("expr")) == Expression::Empty).then_some(())?;
    Some((variable.string("name")?, SourceType::of(variable.child("type"), Language::Other)))
}

/// In the order of the instructions.
pub(super) fn reads<'db>(db: &'db dyn Db, described: Described<'db>) -> Vec<Read<'db>> {
    let Described { debug, body, uses } = described;
    let place_of = |inst| debug.place_of(inst).filter(|&place| debug.places[place].line > 0);
    let load = |inst: InstId, name, ty: &'db SourceType, kind| {
        let is_whole = matches!(body.insts[inst].op, Op::Load { .. })
            && body.insts[inst].ty == Type::Int(integer_bits(ty)?);
        let (place, value) = (place_of(inst).filter(|_| is_whole)?, Value::Inst(inst));
        Some(Read { name, ty, kind, inst, place, value, before: None })
    };
    let (mut reads, visibility) = (Vec::new(), Visibility::new(debug));
    for (id, variable) in debug.variables.iter() {
        let (name, ty) = (&*variable.name, &variable.ty);
        if name.is_empty() || variable.is_artificial {
            continue;
        }
        let storage = described.storage(variable);
        let users = storage.address.iter().flat_map(|&address| uses.of(address));
        let is_in_copy = |read: &Read| debug.copy_of(read.place) == debug.copy_of(variable.place);
        reads.extend(
            users.filter_map(|it| load(it.user, name, ty, ReadKind::Load)).filter(is_in_copy),
        );
        let mut values: Vec<_> = (storage.assignments.iter().filter(|_| !storage.is_loaded))
            .filter_map(|it| if let Bound::Local(value) = it.1 { Some(value) } else { None })
            .filter(|&value| !matches!(value, Value::Const(_)))
            .filter(|&value| {
                integer_bits(ty).is_some_and(|it| *body.type_of(value) == Type::Int(it))
            })
            .collect();
        values.sort_unstable();
        values.dedup();
        for value in values {
            for inst in uses.of(value).iter().map(|it| it.user) {
                let kind = match body.insts[inst].op {
                    Op::Phi => continue,
                    Op::Ret => ReadKind::Result,
                    Op::Call(_) | Op::Invoke(_) => ReadKind::Argument,
                    _ => ReadKind::Operand,
                };
                if let Some(place) = place_of(inst)
                    && debug.copy_of(place) == debug.copy_of(variable.place)
                    && described.held(&storage, inst) == Some(Bound::Local(value))
                    && (kind == ReadKind::Result || visibility.lookup(place, name) == Some(id))
                {
                    let before = Some(start_of_expression(described, inst, place, value));
                    reads.push(Read { name, ty, kind, inst, place, value, before });
                }
            }
        }
    }
    for (inst, _) in body.insts.iter().filter(|(_, inst)| matches!(inst.op, Op::Load { .. })) {
        let symbol = body.as_symbol(body.operands(inst)[0]);
        let global = symbol.and_then(|symbol| global_variable(db, Symbol::of(db, symbol)));
        reads.extend(global.and_then(|(name, ty)| load(inst, name, ty, ReadKind::GlobalLoad)));
    }
    reads.sort_by_key(|read| read.inst);
    reads.dedup_by_key(|read| (read.inst, read.name));
    reads
}

/// An instruction has the place where its expression starts, but runs after the operands. In `x + check(x)`, what
/// `check` ensures is true at the addition and not at the first `x`. So this goes back over the code that is written
/// at or after `place`. A point that dominates another knows no more than it does, so going too far is safe.
fn start_of_expression(described: Described, user: InstId, place: PlaceId, value: Value) -> InstId {
    let Described { debug, body, .. } = described;
    let blocks = successors(Some(body.insts[user].block), |&it| body.flow.dominators.parent(it));
    let earlier = blocks.flat_map(|block| body.block_insts(block).rev());
    let earlier = earlier.skip_while(|&inst| inst != user);
    let mut start = user;
    for (count, inst) in earlier.take_while(|&inst| Value::Inst(inst) != value).enumerate() {
        let mut frames = successors(debug.place_of(inst), |&it| debug.inlined_at(it));
        let own = frames.find(|&it| debug.copy_of(it) == debug.copy_of(place));
        match own.filter(|&it| debug.places[it].line > 0) {
            _ if count > LONGEST_EXPRESSION => return first_use_point(described, value),
            Some(other) if debug.precedes(other, place) => break,
            Some(_) => start = inst,
            None => {}
        }
    }
    start
}

/// The instruction that runs first once `value` is defined.
fn first_use_point(Described { body, .. }: Described, value: Value) -> InstId {
    let start = |block| body.block_insts(block).start();
    let Value::Inst(inst) = value else { return start(body.entry()) };
    let mut rest = body.block_insts(body.insts[inst].block).skip_while(|&it| it <= inst);
    rest.next().or_else(|| body.targets(inst).first().map(|&it| start(it))).unwrap_or(inst)
}

/// What `value` can be before an instruction, or else where it is defined.
fn range_of(
    db: &dyn Db,
    function: Symbol,
    value: Value,
    before: Option<InstId>,
) -> Option<WrappedRange> {
    let (prepared, ranges) =
        (queries::prepared(db, function)?, queries::value_ranges(db, function)?);
    let value = prepared.promoted_value(value);
    let point = match before {
        Some(inst) => Point::Before(prepared.promoted(inst)),
        None => definition_point(&prepared.body, value),
    };
    ranges.range(prepared, value, point)
}

impl Read<'_> {
    pub fn handles(&self, owner: FunctionVersion) -> (crate::Value, crate::Point) {
        let before = self.before.map(|inst| crate::Point::Instruction(owner.instruction(inst)));
        (owner.value(self.value), before.unwrap_or(crate::Point::Definition))
    }

    pub fn range(&self, db: &dyn Db, function: Symbol) -> Option<VariableRange> {
        VariableRange::new(self.ty, range_of(db, function, self.value, self.before))
    }
}

impl Snapshot {
    /// Every read of an integer variable in the function, inlined code included, in the order of the instructions.
    /// There is none in code that LLVM has optimised.
    ///
    /// These are facts about this function alone. [`Program::reads`](super::Program::reads) has those that hold of
    /// every instance of a line.
    pub fn variable_reads(&self, function: Function) -> Result<Vec<VariableRead>> {
        let owner = self.function_version(function)?;
        self.read_function(function, |db, function| {
            let Some(described) = Described::unoptimised(db, function) else { return Vec::new() };
            let public = |read: Read| {
                Some(VariableRead {
                    name: read.name.to_owned(),
                    ty: read.ty.clone(),
                    instruction: owner.instruction(read.inst),
                    location: described.debug.location(read.place),
                    is_load: read.before.is_none(),
                    range: read.range(db, function)?,
                    value: read.handles(owner),
                })
            };
            reads(db, described)
                .into_iter()
                .filter(|it| it.kind != ReadKind::Result)
                .filter_map(public)
                .collect()
        })
    }

    /// What the local variable or parameter called `name` can be just before the instruction. `None` if no such
    /// integer is in scope there, or if LLVM has optimised the code.
    ///
    /// It is unknown where several assignments meet, unless the instruction itself loads the variable.
    pub fn variable_range(
        &self,
        instruction: Instruction,
        name: &str,
    ) -> Result<Option<VariableRange>> {
        let inst = instruction.id;
        self.read_body(instruction.owner, |db, function| {
            let described @ Described { debug, body, .. } = Described::unoptimised(db, function)?;
            let variable =
                &debug.variables[Visibility::new(debug).lookup(debug.place_of(inst)?, name)?];
            let (storage, bits) = (described.storage(variable), integer_bits(&variable.ty)?);
            let is_load = matches!(body.insts[inst].op, Op::Load { .. })
                && storage.address == Some(body.operands(inst)[0]);
            let range = match described.held(&storage, inst) {
                _ if is_load => range_of(db, function, Value::Inst(inst), None),
                Some(Bound::Local(value)) => range_of(db, function, value, Some(inst)),
                // The constant of a record may have a narrower type than its variable.
                Some(Bound::Integer(number @ 0..)) => {
                    Some(WrappedRange::constant(Int::from_i128(bits, number)))
                }
                _ => None,
            };
            VariableRange::new(&variable.ty, range)
        })
    }
}
