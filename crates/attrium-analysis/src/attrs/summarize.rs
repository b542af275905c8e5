//! Puts the stages of a deduction together into what callers may rely on.

use std::sync::Arc;

use attrium_domain::{Location, MemoryEffects, PointerUsage, Usage};
use attrium_ir::{Type, ValueFlags};

use super::certain::{call_that_may_map, certain_accesses};
use super::control;
use super::initializes::initialized;
use super::results::result_facts;
use super::stages::{Deduction, Stages};
use super::va_lists::variadic_facts;
use crate::calls::{Calls, without_means_to_keep};
use crate::ids::Value;
use crate::pointers::places_behind_params;
use crate::prepare::prepared::Prepared;
use crate::proofs::Proofs;
use crate::stored_behind::StoredBehind;
use crate::summary::{Behavior, Summaries, Summary};

/// What the body proves, together with what is written on the function. This is the transfer function of the call
/// graph's fixpoint.
pub fn summarize(prepared: &Prepared, summaries: &dyn Summaries, proofs: &Proofs) -> Summary {
    let deduction = Deduction::new(prepared, Arc::new(Calls::new(prepared, summaries)), proofs);
    let (stages, header) = (deduction.stages(prepared), &prepared.body.header);
    let written = Summary::written_on_definition(header);
    let mut behavior = control::behavior(stages.live) | (written.behavior - Behavior::NOCALLBACK);
    let mut memory = stages.effects.memory;
    let mut params = certain_accesses(stages.live, behavior.contains(Behavior::WILLRETURN));
    for (index, param) in params.iter_mut().enumerate() {
        param.usage = param_usage(stages, index);
        memory |= MemoryEffects::only(Location::Argument, param.usage.own.memory_access());
    }
    if !stages.effects.frees && params.iter().all(|param| !param.usage.own.contains(Usage::FREE)) {
        behavior |= Behavior::NOFREE;
    }
    let unknown_accesses = stages.effects.unknown_accesses;
    // Variadic pointers are arguments too, and the body gets them by loading them.
    if header.ty.variadic {
        memory |= MemoryEffects::only(Location::Argument, unknown_accesses.memory_access());
    }
    let (result, initialized) = (result_facts(stages, &params), initialized(stages));
    let (variadic, stored_behind) = (variadic_facts(stages), stored_behind(stages));
    let mut summary = Summary {
        behavior,
        memory,
        unknown_accesses,
        result,
        params,
        initialized,
        variadic,
        stored_behind,
    };
    summary.strengthen(&Summary { behavior, ..written }, true);

    // LLVM 22 takes `dereferenceable` to hold for the whole call, so nothing may free or map the memory.
    let stays_allocated = summary.behavior.contains(Behavior::NOFREE | Behavior::NOSYNC)
        && (summary
            .params
            .iter()
            .all(|param| param.dereferenceable.max(param.dereferenceable_or_null) == 0)
            || call_that_may_map(stages.live).is_none());
    for (param, attrs) in summary.params.iter_mut().zip(&header.params) {
        // `writable` has that many bytes stored to on entry.
        if !stays_allocated || attrs.flags.contains(ValueFlags::WRITABLE) {
            param.dereferenceable = attrs.dereferenceable;
            param.dereferenceable_or_null = attrs.dereferenceable_or_null;
        }
        if header.ty.result == Type::Void {
            param.usage = without_means_to_keep(param.usage, summary.behavior, summary.memory);
        }
    }
    summary
}

fn stored_behind(stages: Stages<'_>) -> Option<Arc<StoredBehind>> {
    let params = 0..stages.live.body.header.params.len();
    let unsettled = |index: usize| stages.uses.unsettled(Value::Param(index as u32));
    let usage = |index| {
        let PointerUsage { mut own, contents } = unsettled(index);
        if stages.live.prepared.forwarded_read(Value::Param(index as u32)).is_some() {
            own |= Usage::READ;
        }
        as_param(stages, index, PointerUsage { own, contents })
    };
    params.clone().any(|index| unsettled(index).is_unsettled()).then(|| {
        let places = places_behind_params(stages.live);
        Arc::new(StoredBehind { places, params: params.map(usage).collect() })
    })
}

pub(crate) fn param_usage(stages: Stages<'_>, index: usize) -> PointerUsage {
    let param = Value::Param(index as u32);
    as_param(stages, index, PointerUsage { own: stages.usage(param), ..stages.uses.of(param) })
}

/// Adds what the attributes of a parameter stand for.
fn as_param(stages: Stages<'_>, index: usize, usage: PointerUsage) -> PointerUsage {
    let flags = stages.live.body.header.params[index].flags;
    if flags.contains(ValueFlags::UNKNOWN) {
        return PointerUsage::opaque(Usage::all());
    }
    let mut own = usage.own.with_results();
    if flags.contains(ValueFlags::IN_PLACE) {
        own |= Usage::READ | Usage::WRITE;
    }
    // `writable` stands for a store on entry, and freeing is a write.
    if flags.contains(ValueFlags::WRITABLE) || own.contains(Usage::FREE) {
        own |= Usage::WRITE;
    }
    PointerUsage { own, ..usage }
}
