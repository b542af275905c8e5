//! What holds of the calls and pointers inside a body.

use attrium_domain::PointerUsage;
use attrium_ir::ValueAttrs;

use super::argument::Argument;
use super::certain::certain_accesses;
use super::permanent::permanent_bytes;
use super::stages::Deduction;
use super::values::Values;
use crate::calls::CallFacts;
use crate::ids::{InstId, Value};
use crate::nullness::Nullness;
use crate::prepare::prepared::Prepared;
use crate::summary::ParamFacts;
use crate::value_facts::ValueFacts;

pub struct InstFacts<'a> {
    /// In the body as written.
    pub inst: attrium_ir::InstId,
    /// For a pointer: what the rest of the function does with it, and what it is known to be.
    pub pointer: Option<ParamFacts>,
    pub call: Option<(&'a CallFacts, Vec<(ParamFacts, ValueFacts)>)>,
}

impl Deduction {
    /// For each live instruction of the text.
    pub fn inside<'a>(&'a self, prepared: &'a Prepared) -> impl Iterator<Item = InstFacts<'a>> {
        let (stages, body) = (self.stages(prepared), &prepared.body);
        let params = certain_accesses(stages.live, false);
        stages.live.insts().filter_map(move |inst| {
            let param = |index| params[index as usize];
            let values = Values::new(stages.nullness(), &param);
            let (value, is_nonnull) =
                (Value::Inst(inst), |it| stages.nullness().is_nonnull(it, inst));
            let pointer = || {
                let own = values.facts(&[(value, inst)]);
                ParamFacts {
                    usage: PointerUsage::opaque(stages.usage(prepared.forwarded(inst))),
                    rejects_null: is_nonnull(value),
                    dereferenceable: permanent_bytes(prepared, value),
                    dereferenceable_or_null: own.dereferenceable_or_null,
                    rejects_undef: own.is_defined,
                    align: own.align,
                }
            };
            let passed = stages.live.arguments(inst).iter().zip(body.operands(inst));
            let passed = passed.enumerate().map(|(index, (&facts, &it))| {
                let known = argument_facts(values, stages.nullness(), inst, index);
                let rejects_null = facts.rejects_null || is_nonnull(it);
                (ParamFacts { rejects_null, ..facts }, known.meet(&facts.value()))
            });
            Some(InstFacts {
                inst: prepared.original(inst)?,
                pointer: body.type_of(value).is_pointer().then(pointer),
                call: stages.live.call(inst).map(|call| (call, passed.collect())),
            })
        })
    }
}

/// What holds of an argument, whichever callee gets it.
fn argument_facts(
    values: Values<'_>,
    nullness: Nullness<'_>,
    inst: InstId,
    index: usize,
) -> ValueFacts {
    let (prepared, body) = (nullness.live.prepared, nullness.live.body);
    let call = body.insts[inst].op.call().expect("only a call has arguments");
    let with =
        |param| Argument::new(body, (inst, call), index, param).facts(values, nullness, None);
    let params = prepared.call(call).targets.iter().map(|it| it.function.header.params.get(index));
    let none = &ValueAttrs::NONE;
    let known = params.map(|param| with(param.unwrap_or(none))).reduce(|a, b| a.join(&b));
    // An unknown callee may have an attribute that turns it into poison.
    let has_targets = nullness.live.calls.facts(call).has_targets_result;
    let facts = known.filter(|_| has_targets).unwrap_or_else(|| with(none).or_poison());
    // A literal speaks for itself.
    let is_literal = matches!(body.arguments(inst)[index], Value::Const(_));
    if is_literal {
        ValueFacts { range: None, nofpclass: Default::default(), ..facts }
    } else {
        facts
    }
}
