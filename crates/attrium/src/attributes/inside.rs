//! The attributes of the calls and values inside a body.

use attrium_analysis::Deduction;
use attrium_ir::{InstId, Value};
use rustc_hash::FxHashMap;

use super::{AttributeKind, AttributeSet, convert};
use crate::queries::{CalleeSummaries, Db, Symbol, prepared};

/// A position in the body as written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Inside {
    Call(InstId),
    CallArgument(InstId, usize),
    CallResult(InstId),
    Value(Value),
}

pub(super) fn attributes_inside(db: &dyn Db, function: Symbol, position: Inside) -> AttributeSet {
    body_attributes(db, function).get(&position).copied().unwrap_or_default()
}

/// One deduction answers for every position of a body, so they are memoised together. A memo for each
/// would cost more than the lookup that it saves.
#[salsa::tracked]
fn body_attributes(db: &dyn Db, function: Symbol) -> FxHashMap<Inside, AttributeSet> {
    let mut found = FxHashMap::default();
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
        if let Some(call) = deduction.call(inst) {
            let result = call.result.as_ref();
            found.insert(
                Inside::Call(original),
                convert::of_callable(call.behavior, call.memory, result.is_some()),
            );
            defined = defined.with(&convert::of_result(result, ty));
            found.insert(Inside::CallResult(original), defined);
            for (index, (facts, &argument)) in
                deduction.arguments(inst).iter().zip(body.operands(inst)).enumerate()
            {
                let is_returned =
                    result.is_some_and(|result| result.returned == Some(index as u32));
                let mut set = convert::of_argument(facts, body.type_of(argument), is_returned);
                set.add_if(AttributeKind::NonNull, deduction.is_nonnull(argument, inst));
                found.insert(Inside::CallArgument(original, index), set);
            }
        }
        if ty.is_pointer() {
            let usage = deduction.pointer(prepared.forwarded(inst));
            found.insert(
                Inside::Value(Value::Inst(original)),
                defined.with(&convert::of_usage(usage)),
            );
        }
    }
    found
}
