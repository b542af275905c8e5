//! Which global variables the live code of one body reads and writes.

use std::collections::{BTreeMap, BTreeSet};

use attrium_domain::{Access, Location};
use attrium_ir::{Op, SymbolId};

use super::stages::Deduction;
use crate::behavior::orders_memory;
use crate::pointers::Object;
use crate::prepare::prepared::Prepared;
use crate::summary::ObjectKinds;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct GlobalAccesses {
    pub named: BTreeMap<SymbolId, Access>,
    /// What it may do besides, to globals that it reaches by unknown pointers or unknown code.
    pub unnamed: Access,
    /// The bodies whose accesses are its own too.
    pub callees: BTreeSet<SymbolId>,
}

impl Deduction {
    /// What is done through a parameter counts in the caller that passes a global.
    pub fn global_accesses(&self, prepared: &Prepared) -> GlobalAccesses {
        let (stages, body, mut found) =
            (self.stages(prepared), &prepared.body, GlobalAccesses::default());
        for inst in stages.live.insts() {
            let (data, operands) = (&body.insts[inst], body.operands(inst));
            let mut through = |pointer, access: Access| {
                let origin = stages.origins.of(prepared, pointer);
                match origin.object {
                    _ if access.is_empty() => {}
                    Object::Global(symbol) if prepared.object(symbol).is_variable => {
                        *found.named.entry(symbol).or_default() |= access
                    }
                    _ if origin.kinds.intersects(ObjectKinds::GLOBAL | ObjectKinds::UNKNOWN) => {
                        found.unnamed |= access
                    }
                    _ => {}
                }
            };
            match data.op {
                Op::Load { .. } => through(operands[0], Access::READ),
                Op::Store { .. } => through(operands[1], Access::WRITE),
                Op::CmpXchg { .. } | Op::AtomicRmw { .. } => through(operands[0], Access::all()),
                _ => {}
            }
            let passed = stages.live.arguments(inst).iter().zip(operands);
            passed.for_each(|(facts, &pointer)| through(pointer, facts.usage.own.access()));
            if let Some(call) = data.op.call() {
                let (facts, targets) =
                    (stages.live.calls.facts(call), &prepared.call(call).targets);
                let is_seen = facts.has_targets_result
                    && body.calls[call].bundles.is_empty()
                    && targets.iter().all(|it| it.definition.is_some() && it.declaration.is_none());
                found.callees.extend(targets.iter().filter_map(|target| target.definition));
                found.unnamed |=
                    if is_seen { Access::empty() } else { facts.memory.get(Location::Other) };
            }
            // Synchronising makes other threads' accesses take effect inside the call.
            if orders_memory(data)
                || matches!(data.op, Op::VaArg | Op::CatchPad | Op::CatchRet | Op::Unknown)
            {
                found.unnamed = Access::all();
            }
        }
        found
    }
}
