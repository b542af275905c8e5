//! The attributes of the calls and values inside a body.

use attrium_analysis::Deduction;
use attrium_db::queries::{CalleeSummaries, prepared};
use attrium_db::{Db, Symbol};
use attrium_ir::{InstId, Value};
use la_arena::ArenaMap;

use super::{AttributeKind, AttributeSet, convert};

#[derive(Default, PartialEq, Eq)]
pub(super) struct InstAttributes {
    /// Of the value that it defines.
    pub value: AttributeSet,
    pub call: Option<Box<CallAttributes>>,
}

#[derive(PartialEq, Eq)]
pub(super) struct CallAttributes {
    pub whole: AttributeSet,
    pub result: AttributeSet,
    pub arguments: Vec<AttributeSet>,
}

/// By the ids of the body as written. One deduction answers for all of its positions.
#[salsa::tracked]
pub(super) fn body_attributes(db: &dyn Db, function: Symbol) -> ArenaMap<InstId, InstAttributes> {
    let mut found = ArenaMap::default();
    let Some(prepared) = prepared(db, function) else { return found };
    let (body, deduction) =
        (&prepared.body, Deduction::new(prepared, &CalleeSummaries::new(db, function)));
    for &inst in deduction.liveness().insts() {
        let Some(original) = prepared.original(inst) else { continue };
        let (ty, value) = (&body.insts[inst].ty, Value::Inst(inst));
        let mut defined = AttributeSet::default();
        if ty.is_pointer() {
            defined = body.written_attrs(value).map(convert::of_written_value).unwrap_or_default();
            defined.add_if(AttributeKind::NonNull, deduction.is_nonnull(value, inst));
            defined.dereferenceable = defined.dereferenceable.max(deduction.permanent_bytes(value));
        }
        let mut own = InstAttributes::default();
        if let Some(call) = deduction.call(inst) {
            let result = call.result.as_ref();
            defined = defined.with(&convert::of_result(result, ty));
            let passed = (0..).zip(deduction.arguments(inst).iter().zip(body.operands(inst)));
            let arguments = passed.map(|(index, (facts, &argument))| {
                let is_returned = result.is_some_and(|result| result.returned == Some(index));
                let mut set = convert::of_argument(facts, body.type_of(argument), is_returned);
                set.add_if(AttributeKind::NonNull, deduction.is_nonnull(argument, inst));
                set
            });
            own.call = Some(Box::new(CallAttributes {
                whole: convert::of_callable(call.behavior, call.memory, result.is_some()),
                result: defined,
                arguments: arguments.collect(),
            }));
        }
        if ty.is_pointer() {
            let usage = deduction.pointer(prepared.forwarded(inst));
            own.value = defined.with(&convert::of_usage(usage));
        }
        found.insert(original, own);
    }
    found
}
