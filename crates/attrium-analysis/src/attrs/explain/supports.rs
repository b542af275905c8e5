//! What a fact that holds rests on: every place where it could have failed.

use attrium_domain::{MemoryEffects, Usage};
use attrium_ir::Op;
use rustc_hash::FxHashSet;

use super::defect::{Defect, Support};
use super::values::{demanding_uses, first_writes};
use crate::attrs::effects::effects_of;
use crate::attrs::results::{live_returns, returned_values, sources};
use crate::attrs::stages::Stages;
use crate::behavior::passes_control;
use crate::ids::{InstId, Use, Value};
use crate::liveness::LiveBody;
use crate::nullness::demands_of;
use crate::pointers::UseKind;
use crate::prepare::prepared::Prepared;
use crate::summary::Behavior;

/// For a defect that the function does not have.
pub(super) fn supports(stages: Stages<'_>, defect: Defect) -> Vec<Support> {
    let live = stages.live;
    let at_call = |inst| supports_at_call(live.prepared, inst, defect);
    let returns =
        live_returns(live).map(|inst| Support::new(inst, "it holds of what is returned here"));
    match defect {
        Defect::Pointer(value, usage)
        | Defect::Direct(value, usage)
        | Defect::Stored(value, _, usage) => harmless_uses(stages, value, usage),
        Defect::Argument(call, index, usage) => {
            supports_at_call(live.prepared, call, Defect::Pointer(Value::Param(index), usage))
        }
        Defect::Variadic(_) => Vec::new(),
        Defect::Memory(_) | Defect::Breaks(_) => harmless_instructions(stages, defect),
        Defect::Returns => {
            let never_returns =
                |&inst: &InstId| live.call(inst).is_some_and(|call| call.result.is_none());
            live.insts().filter(never_returns).flat_map(at_call).collect()
        }
        Defect::NullResult | Defect::SharedResult | Defect::ResultLacks(_) => {
            let returned = returned_values(live).into_iter().flatten().map(|(value, _)| value);
            let calls =
                sources(stages, returned, true).into_iter().flat_map(|source| match source {
                    Value::Inst(inst) => at_call(inst),
                    _ => Vec::new(),
                });
            calls.chain(returns).collect()
        }
        Defect::OtherResult(_) => returns.collect(),
        Defect::Unaccessed(index) => first_accesses(live, index),
        Defect::ParamLacks(index, quality) => demanding_uses(live, index, quality),
        Defect::Uninitialized(index) => first_writes(stages, index),
        Defect::SharedParam(_) => Vec::new(),
    }
}

/// For a defect that one call's callees do not have.
pub(super) fn supports_at_call(prepared: &Prepared, inst: InstId, defect: Defect) -> Vec<Support> {
    let Some(id) = prepared.body.insts[inst].op.call() else { return Vec::new() };
    let targets = &prepared.call(id).targets;
    if targets.is_empty() {
        return vec![Support::new(inst, "the attributes of the call itself rule it out")];
    }
    if matches!(defect, Defect::Pointer(Value::Param(index), _) if index >= prepared.body.calls[id].fixed_args)
    {
        let text = "it is a variadic argument, which is followed to all that the callee and its format do with it";
        return vec![Support::new(inst, text)];
    }
    let text =
        if matches!(defect, Defect::Pointer(..)) { "it is passed to {}" } else { "it calls {}" };
    targets
        .iter()
        .map(|target| Support { inst, text, callee: Some((target.symbol, defect)) })
        .collect()
}

/// The first run of instructions that need the parameter to be valid.
fn first_accesses(live: LiveBody<'_>, index: u32) -> Vec<Support> {
    let (LiveBody { prepared, body, calls, .. }, mut found) = (live, Vec::new());
    for inst in live.insts() {
        let mut is_demanded = false;
        demands_of(prepared, calls, inst, &mut |it| {
            is_demanded |= it.base == Value::Param(index) && it.nonnull
        });
        found.extend(
            is_demanded
                .then(|| Support::new(inst, "this is undefined unless the pointer is valid")),
        );
        if body.insts[inst].op != Op::Ret && !passes_control(body, calls, inst) && !found.is_empty()
        {
            break;
        }
    }
    found
}

fn harmless_instructions(stages: Stages<'_>, defect: Defect) -> Vec<Support> {
    let (live @ LiveBody { prepared, body, .. }, mut found) = (stages.live, Vec::new());
    for inst in live.insts() {
        let (data, mut has_effect) = (&body.insts[inst], false);
        effects_of(live, stages.origins, inst, |it, _| {
            has_effect |= it.memory != MemoryEffects::NONE
        });
        let is_access_outside_slots = matches!(data.op, Op::Load { .. } | Op::Store { .. })
            && body.operands(inst).last().is_some_and(|&it| prepared.as_slot(it).is_none());
        let goes_back = |to| prepared.cfg.is_retreating(data.block, to);
        let text = match defect {
            _ if data.op.call().is_some() => {
                let is_recursion = defect == Defect::Breaks(Behavior::NORECURSE);
                let in_callee =
                    if is_recursion { Defect::Breaks(Behavior::NOCALLBACK) } else { defect };
                found.extend(supports_at_call(prepared, inst, in_callee));
                continue;
            }
            Defect::Memory(_) if has_effect => "this access is of another kind",
            Defect::Memory(_) if is_access_outside_slots => {
                "this access is to the stack or a constant, or its result is unused"
            }
            Defect::Breaks(Behavior::WILLRETURN)
                if inst == body.terminator(data.block)
                    && live.successors(data.block).any(goes_back) =>
            {
                "this loop is counted, or must make progress and has no way to"
            }
            _ => continue,
        };
        found.push(Support::new(inst, text));
    }
    found
}

/// The uses at which the pointer, and what is derived from it, end up.
fn harmless_uses(stages: Stages<'_>, pointer: Value, usage: Usage) -> Vec<Support> {
    let (live, mut found) = (stages.live, Vec::new());
    let (mut seen, mut pending) = (FxHashSet::from_iter([pointer]), vec![pointer]);
    while let Some(value) = pending.pop() {
        for used @ Use { user, operand } in live.uses(value) {
            let mut follow =
                || pending.extend(Some(Value::Inst(user)).filter(|&it| seen.insert(it)));
            let text = match stages.uses.by(live, used).1 {
                UseKind::Unused => continue,
                UseKind::Derived { .. } => {
                    if live.body.insts[user].ty.may_hold_pointer() {
                        follow();
                    }
                    continue;
                }
                UseKind::Argument | UseKind::CopiedToSlot(_) => {
                    let is_handed_back = live.arguments(user)[operand as usize]
                        .usage
                        .own
                        .intersects(Usage::RETURNED);
                    if is_handed_back && live.body.insts[user].ty.may_hold_pointer() {
                        follow();
                    }
                    let in_callee = Defect::Pointer(Value::Param(operand), usage - Usage::RETURNED);
                    found.extend(supports_at_call(live.prepared, user, in_callee));
                    continue;
                }
                UseKind::Read { .. } => "it is only read through",
                UseKind::Written => "it is only written through",
                UseKind::StoredInSlot(_) => {
                    "it is stored in a stack slot, and every load of it is followed"
                }
                UseKind::Compared => "it is only compared",
                UseKind::Returned => "it is returned, which is no access",
                UseKind::Other(_) => "this use does not defeat it",
            };
            found.push(Support::new(user, text));
        }
    }
    found.sort_by_key(|support| support.inst);
    found
}
