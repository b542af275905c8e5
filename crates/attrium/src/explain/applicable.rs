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
];
const OF_POINTERS: &[Kind] =
    &[Kind::Captures, Kind::NoFree, Kind::ReadOnly, Kind::WriteOnly, Kind::ReadNone];
const OF_RESULTS: &[Kind] = &[Kind::NonNull, Kind::NoAlias];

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
                Place::Result => if_pointer(&ty.result, OF_RESULTS),
                Place::Parameter(index) => {
                    let param = ty.params.get(index as usize)?;
                    if_pointer(param, OF_POINTER_PARAMETERS)
                        .or((*param == ty.result).then_some(&[Kind::Returned]))
                }
                Place::Call(inst) => call(inst).map(|_| OF_FUNCTIONS),
                Place::CallResult(inst) => if_pointer(&call(inst)?.insts[inst].ty, OF_RESULTS),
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
