//! Which attributes can be explained where.

use attrium_db::queries::{body, facts};
use attrium_ir::{InstId, Type};

use crate::attributes::Place;
use crate::{AttributeKind as Kind, Position, Result, Snapshot};

const OF_FUNCTIONS: &[Kind] = &[
    Kind::NoFree,
    Kind::Memory,
    Kind::NoUnwind,
    Kind::WillReturn,
    Kind::NoSync,
    Kind::NoRecurse,
    Kind::NoReturn,
    Kind::ReadNone,
    Kind::ReadOnly,
    Kind::WriteOnly,
];
const OF_POINTER_PARAMETERS: &[Kind] = &[
    Kind::Captures,
    Kind::NoFree,
    Kind::ReadOnly,
    Kind::WriteOnly,
    Kind::ReadNone,
    Kind::NonNull,
    Kind::Dereferenceable,
    Kind::Returned,
    Kind::Initializes,
    Kind::NoAlias,
    Kind::DereferenceableOrNull,
    Kind::Align,
    Kind::NoUndef,
];
const OF_POINTERS: &[Kind] =
    &[Kind::Captures, Kind::NoFree, Kind::ReadOnly, Kind::WriteOnly, Kind::ReadNone];
const OF_POINTER_RESULTS: &[Kind] =
    &[Kind::NonNull, Kind::NoAlias, Kind::DereferenceableOrNull, Kind::Align, Kind::NoUndef];

/// For a parameter that is no pointer and has the result's type. Any other has all but the first.
fn of_plain_value(ty: &Type) -> &'static [Kind] {
    match ty {
        Type::Void | Type::Opaque | Type::Token | Type::Metadata | Type::Label => &[Kind::Returned],
        Type::Int(_) => &[Kind::Returned, Kind::Range, Kind::NoUndef],
        _ if matches!(ty.scalar(), Type::Float(_)) => {
            &[Kind::Returned, Kind::NoFpClass, Kind::NoUndef]
        }
        _ => &[Kind::Returned, Kind::NoUndef],
    }
}

fn of_result(ty: &Type) -> &'static [Kind] {
    if ty.is_pointer() { OF_POINTER_RESULTS } else { &of_plain_value(ty)[1..] }
}

impl Snapshot {
    /// The attributes that can be explained at a position, the most useful first.
    pub fn applicable_attributes(&self, position: Position) -> Result<&'static [Kind]> {
        // This fails for a handle that is out of date.
        self.attributes(position)?;
        let found = self.read_function(position.function(), |db, function| {
            let ty = &facts(db, function).function.as_ref()?.header.ty;
            let if_pointer = |ty: &Type, kinds| ty.is_pointer().then_some(kinds);
            let call = |inst: InstId| {
                body(db, function).filter(|body| body.insts[inst].op.call().is_some())
            };
            match Place::of(position) {
                Place::Function => Some(OF_FUNCTIONS),
                Place::Result => Some(of_result(&ty.result)),
                Place::Parameter(index) => {
                    let param = ty.params.get(index as usize)?;
                    if_pointer(param, OF_POINTER_PARAMETERS)
                        .or(Some(&of_plain_value(param)[usize::from(*param != ty.result)..]))
                }
                Place::Call(inst) => call(inst).map(|_| OF_FUNCTIONS),
                Place::CallResult(inst) => Some(of_result(&call(inst)?.insts[inst].ty)),
                Place::CallArgument(inst, index) => {
                    let body = call(inst)?;
                    if_pointer(
                        body.type_of(*body.arguments(inst).get(index as usize)?),
                        OF_POINTERS,
                    )
                }
                Place::Value(inst) => if_pointer(&body(db, function)?.insts[inst].ty, OF_POINTERS),
            }
        });
        Ok(found?.unwrap_or_default())
    }
}
