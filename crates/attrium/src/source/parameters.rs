//! A function's source parameters, and the IR parameters that carry them.
//!
//! The calling convention adds, drops, splits and widens parameters, and debug information does not say how. So each
//! variable is traced back through the function's prologue to the parameters that fill it.

use std::collections::BTreeMap;
use std::sync::Arc;

use attrium_db::{Db, Symbol, debug_nodes, queries};
use attrium_ir::debug::{Bound, Node};
use attrium_ir::{Address, Inst, InstId, Op, RetypedBody, Type, Value, ValueFlags};

use super::debug_body::{Expression, LocalVariable, debug_parameters};
use super::function::subprogram_node;
use super::language::Language;
use super::types::{SourceType, TypeKind, field_at};
use crate::{Function, Result, Snapshot};

/// A function's parameters and result, as the source has them.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Signature {
    /// In the source's order, with `this` or `self` first.
    pub parameters: Vec<Parameter>,
    /// Of kind [`TypeKind::Void`] if there is none.
    pub result: SourceType,
    /// The IR parameter that points to where the result goes (`sret`). It is none of `parameters`.
    pub result_pointer: Option<usize>,
    /// It ends in `...`.
    pub is_variadic: bool,
}

/// A parameter in the source.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Parameter {
    /// `None` if it is unnamed, or a pattern.
    pub name: Option<String>,
    /// Its type.
    pub ty: SourceType,
    /// The compiler added it, as C++ does `this`.
    pub is_artificial: bool,
    /// Where it is in the IR.
    pub passing: Passing,
}

/// How a source parameter arrives. Indices count the IR's parameters from zero.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Passing {
    /// This IR parameter is its value: a number, or a plain pointer or reference.
    Direct(usize),
    /// This IR parameter points to it. That pointer's attributes describe the copy, and no pointer in the source.
    Indirect(usize),
    /// It is an aggregate, a Rust slice or the like, in one or more registers. In the order of their offsets.
    Pieces(Vec<Piece>),
    /// It takes no room, or the debug information does not show where it is.
    Unknown,
}

/// The part of a source parameter that one IR parameter carries.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Piece {
    /// The IR parameter.
    pub index: usize,
    /// Where it starts in the source parameter, in bytes.
    pub offset: u64,
    /// The field that it is, such as `length` or `inner.data`, if it is exactly one.
    pub field: Option<String>,
}

impl Passing {
    /// The IR parameters that it uses.
    pub fn indices(&self) -> Vec<usize> {
        match self {
            Self::Direct(index) | Self::Indirect(index) => vec![*index],
            Self::Pieces(pieces) => pieces.iter().map(|piece| piece.index).collect(),
            Self::Unknown => Vec::new(),
        }
    }
}

impl Signature {
    /// The source parameter that an IR parameter carries, in whole or in part.
    pub fn parameter_at(&self, index: usize) -> Option<&Parameter> {
        self.parameters.iter().find(|parameter| parameter.passing.indices().contains(&index))
    }
}

#[salsa::tracked(returns(as_ref))]
fn signature(db: &dyn Db, function: Symbol) -> Option<Signature> {
    let nodes = debug_nodes(db, function.module(db));
    let subprogram = subprogram_node(db, nodes, function)?;
    let language = Language::of(&subprogram);
    let mut types: Vec<_> = subprogram.child("type")?.list("types").collect();
    // `-gline-tables-only` lists not even the result.
    let result = SourceType::of((!types.is_empty()).then(|| types.remove(0))?, language);
    let is_variadic = types.pop_if(|last| last.is_none()).is_some();
    let written = &queries::lowered(db, function)?.body.as_ref()?.body;
    let body = &RetypedBody::new(Arc::clone(written), written.operands.clone().into());

    let variables_in_body = debug_parameters(db, function);
    let mut variables = BTreeMap::<u32, (Node, Option<&LocalVariable>)>::new();
    for node in subprogram.list("retainedNodes").flatten() {
        variables.extend(node.number("arg").map(|number| (number, (node, None))));
    }
    if let Some(debug) = &variables_in_body {
        for variable in debug.variables.values().filter(|it| debug.inlined_at(it.place).is_none()) {
            let node = variable.node.and_then(|number| nodes.numbered(number));
            variables.extend(variable.argument.zip(node.map(|node| (node, Some(variable)))));
        }
    }
    for (number, ty) in (1..).zip(types).filter_map(|(number, ty)| Some((number, ty?))) {
        variables.entry(number).or_insert((ty, None));
    }
    let parameter = |(node, variable): (Node, Option<&LocalVariable>)| {
        let is_variable = node.kind == "DILocalVariable";
        let type_node = if is_variable { node.child("type") } else { Some(node.clone()) };
        let ty = SourceType::of(type_node.clone(), language);
        Parameter {
            name: node.string("name").filter(|name| is_variable && !name.is_empty()),
            is_artificial: node.has_flag("flags", "DIFlagArtificial"),
            passing: variable.map_or(Passing::Unknown, |it| passing(body, it, type_node)),
            ty,
        }
    };
    let mut parameters: Vec<_> = variables.into_values().map(parameter).collect();
    drop_shared(&mut parameters);
    let result_pointer =
        body.header.params.iter().position(|attrs| attrs.flags.contains(ValueFlags::SRET));
    Some(Signature { parameters, result, result_pointer, is_variadic })
}

/// After `a = b` at the start of an optimised function, all that is left may say that both are one IR parameter.
fn drop_shared(parameters: &mut [Parameter]) {
    let mut claims = BTreeMap::<usize, usize>::new();
    for index in parameters.iter().flat_map(|parameter| parameter.passing.indices()) {
        *claims.entry(index).or_default() += 1;
    }
    for Parameter { passing, .. } in parameters {
        if passing.indices().iter().any(|index| claims[index] > 1) {
            *passing = Passing::Unknown;
        }
    }
}

type Body = RetypedBody<Inst>;

fn passing(body: &Body, variable: &LocalVariable, ty: Option<Node>) -> Passing {
    let mut parts = BTreeMap::<u64, u32>::new();
    let is_at_entry = |before: InstId| body.insts[before].block == body.entry();
    for binding in variable.bindings.iter().filter(|binding| is_at_entry(binding.before)) {
        let start = match binding.expression {
            Expression::Fragment(bit) => bit / 8,
            Expression::Other => break,
            Expression::Empty | Expression::Deref => 0,
        };
        let Bound::Local(value) = binding.bound else { break };
        let found = match (binding.is_declare, Address::of(body, value).base) {
            (true, Value::Param(index)) if binding.expression == Expression::Empty => {
                return Passing::Indirect(index as usize);
            }
            (true, _) => contents(body, value, binding.before, 0),
            (false, _) => carried(body, value, 0),
        };
        match found[..] {
            [(None, _)] if !binding.is_declare => break,
            [(None, index)] => return Passing::Indirect(index as usize),
            [(_, index)] if binding.expression == Expression::Deref && parts.is_empty() => {
                return Passing::Indirect(index as usize);
            }
            [] => break,
            _ => {}
        }
        for (offset, index) in found {
            parts.entry(start.saturating_add(offset.unwrap_or(0))).or_insert(index);
        }
    }
    let is_scalar = !matches!(variable.ty.kind, TypeKind::Aggregate | TypeKind::Other)
        && ty.as_ref().is_none_or(|ty| ty.word("tag") != "DW_TAG_structure_type");
    let piece = |(&offset, &index): (&u64, &u32)| {
        // A pointer is as wide as the field that starts there.
        let widths: &[u64] = match body.type_of(Value::Param(index)) {
            Type::Int(1) => &[8],
            &Type::Int(bits) => &[bits.into()],
            Type::Ptr(_) => &[64, 32, 16],
            Type::Float(kind) => &[kind.bits().into()],
            _ => &[],
        };
        let field = |&bits| field_at(ty.clone(), offset.checked_mul(8)?, bits);
        Piece { index: index as usize, offset, field: widths.iter().find_map(field) }
    };
    let fills = |index| {
        let bits = body.type_of(Value::Param(index)).int_bits().map(u64::from);
        variable.ty.kind == TypeKind::Bool || bits.is_none() || bits >= variable.ty.bits
    };
    match (parts.len(), parts.get(&0)) {
        (0, _) => Passing::Unknown,
        (1, Some(&index)) if is_scalar && fills(index) => Passing::Direct(index as usize),
        _ => Passing::Pieces(parts.iter().map(piece).collect()),
    }
}

/// IR parameters, each with its offset in bytes, or with `None` if it points to a copy of the whole.
type Parts = Vec<(Option<u64>, u32)>;

/// A prologue moves a parameter through at most this many casts and temporaries.
const MOST_STEPS: usize = 4;

/// The parameters that make up `value`.
fn carried(body: &Body, value: Value, steps: usize) -> Parts {
    match (value, body.definition(value)) {
        (Value::Param(index), _) => vec![(Some(0), index)],
        _ if steps >= MOST_STEPS => Vec::new(),
        (_, Some((Op::Cast(_), &[source]))) => carried(body, source, steps + 1),
        (Value::Inst(load), Some((Op::Load { .. }, &[address]))) => {
            contents(body, address, load, steps + 1)
        }
        _ => Vec::new(),
    }
}

/// The parameters that the entry block has put at `address` when it gets to `end`.
fn contents(body: &Body, address: Value, end: InstId, steps: usize) -> Parts {
    let Address { base, offset: Some(0), .. } = Address::of(body, address) else {
        return Vec::new();
    };
    if let Value::Param(index) = base {
        return vec![(None, index)];
    }
    let offset_in_slot = |pointer| {
        let address = Address::of(body, pointer);
        u64::try_from(address.offset.filter(|_| address.base == base)?).ok()
    };
    let mut parts = Parts::new();
    let prologue = body.block_insts(body.entry()).take_while(|&inst| inst < end);
    for inst in prologue.filter(|_| steps < MOST_STEPS) {
        let (start, found) = match (body.insts[inst].op, body.operands(inst)) {
            (Op::Store { .. }, &[value, to]) => {
                (offset_in_slot(to)).map(|start| (start, carried(body, value, steps + 1)))
            }
            // No other call of a prologue has the shape of a `memcpy`.
            (Op::Call(_), &[to, from, Value::Const(_), _, _]) => {
                (offset_in_slot(to)).map(|start| (start, contents(body, from, inst, steps + 1)))
            }
            _ => None,
        }
        .unwrap_or_default();
        let moved = |(offset, index): (Option<u64>, u32)| (offset.map(|it| it + start), index);
        parts.extend(found.into_iter().map(moved));
        if parts.len() > body.header.params.len() {
            return Vec::new();
        }
    }
    parts
}

impl Snapshot {
    /// The parameters and the result of a definition, as its source has them. `None` for a broken function, and
    /// if the debug information has no types.
    pub fn source_signature(&self, function: Function) -> Result<Option<Signature>> {
        Ok(self.read_function(function, signature)?.cloned())
    }
}
