//! The attributes of the calls and values inside a body.

use attrium_analysis::InstFacts;
use attrium_db::queries::{body, deduction, prepared};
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
    let (Some(body), Some(prepared), Some(deduction)) =
        (body(db, function), prepared(db, function), deduction(db, function))
    else {
        return found;
    };
    for InstFacts { inst, pointer, call } in deduction.inside(prepared) {
        let (ty, mut own) = (&body.insts[inst].ty, InstAttributes::default());
        let mut defined = AttributeSet::default();
        if let Some(pointer) = &pointer {
            let written = body.written_attrs(Value::Inst(inst));
            defined = written.map(convert::of_written_value).unwrap_or_default();
            defined.add_if(AttributeKind::NonNull, pointer.rejects_null);
            defined =
                convert::of_value(&pointer.value(), pointer.dereferenceable, ty).with(&defined);
        }
        if let Some((call, passed)) = call {
            let result = call.result.as_ref();
            defined = defined.with(&convert::of_result(result, ty));
            let passed = (0..).zip(passed.iter().zip(body.arguments(inst)));
            let arguments = passed.map(|(index, ((facts, value), &argument))| {
                let is_returned = result.is_some_and(|result| result.returned == Some(index));
                convert::of_argument(
                    (facts, value),
                    call.initialized.of(index),
                    body.type_of(argument),
                    is_returned,
                )
            });
            own.call = Some(Box::new(CallAttributes {
                whole: convert::of_callable(call.behavior, call.memory, result.is_some()),
                result: defined,
                arguments: arguments.collect(),
            }));
        }
        if let Some(pointer) = pointer {
            own.value = defined.with(&convert::of_usage(pointer.usage.own));
        }
        found.insert(inst, own);
    }
    found
}
