//! What holds of the calls and pointers inside a body.

use attrium_domain::PointerUsage;

use super::permanent::permanent_bytes;
use super::stages::Deduction;
use crate::calls::CallFacts;
use crate::ids::Value;
use crate::prepare::prepared::Prepared;
use crate::summary::ParamFacts;

pub struct InstFacts<'a> {
    /// In the body as written.
    pub inst: attrium_ir::InstId,
    /// For a pointer: what the rest of the function does with it, and what it is known to be.
    pub pointer: Option<ParamFacts>,
    pub call: Option<(&'a CallFacts, Vec<ParamFacts>)>,
}

impl Deduction {
    /// For each live instruction of the text.
    pub fn inside<'a>(&'a self, prepared: &'a Prepared) -> impl Iterator<Item = InstFacts<'a>> {
        let (stages, body) = (self.stages(prepared), &prepared.body);
        stages.live.insts().filter_map(move |inst| {
            let (value, is_nonnull) =
                (Value::Inst(inst), |it| stages.nullness().is_nonnull(it, inst));
            let pointer = || ParamFacts {
                usage: PointerUsage::opaque(stages.usage(prepared.forwarded(inst))),
                rejects_null: is_nonnull(value),
                dereferenceable: permanent_bytes(prepared, value),
            };
            let passed = stages.live.arguments(inst).iter().zip(body.operands(inst));
            let passed = passed.map(|(&facts, &it)| ParamFacts {
                rejects_null: facts.rejects_null || is_nonnull(it),
                ..facts
            });
            Some(InstFacts {
                inst: prepared.original(inst)?,
                pointer: body.type_of(value).is_pointer().then(pointer),
                call: stages.live.call(inst).map(|call| (call, passed.collect())),
            })
        })
    }
}
