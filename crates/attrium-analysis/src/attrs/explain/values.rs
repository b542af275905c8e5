//! Why a result or a parameter has or lacks `noundef`, `align`, `range`, `nofpclass`, `dereferenceable_or_null`,
//! `initializes` or `noalias`.

use std::ops::Range;

use attrium_domain::Alignment;
use attrium_ir::{Const, Op, SymbolId};

use super::defect::{Cause, Defect, Next, Support};
use super::search::Search;
use crate::attrs::argument::{Argument, PASSED_SPECIALLY};
use crate::attrs::certain::certain_accesses;
use crate::attrs::exclusive::Exclusive;
use crate::attrs::initializes::{events, initialized_bytes};
use crate::attrs::stages::Stages;
use crate::attrs::values::{Placed, Values};
use crate::behavior::passes_control;
use crate::calls::Calls;
use crate::ids::{InstId, Value};
use crate::liveness::{LiveBody, Liveness};
use crate::nullness::{Nullness, demands_of};
use crate::pointers::StoredValues;
use crate::poison::POISON_FLAGS;
use crate::prepare::prepared::Prepared;
use crate::proofs::Proofs;
use crate::summary::WrittenOnly;
use crate::value_facts::Quality;

/// Where a value that lacks a quality comes from, and what is wrong with it.
fn describe(live: LiveBody<'_>, (value, at): Placed, quality: Quality) -> (InstId, &'static str) {
    use Quality::*;
    let body = live.body;
    let Value::Inst(inst) = value else {
        let text = match (body.as_const(value), quality) {
            (Some(Const::Undef | Const::Poison), _) => {
                "`undef`, poison or an unset variable gets here"
            }
            (None, Defined) => "a parameter that may be `undef` or poison gets here",
            (None, Aligned) => "a parameter of unknown alignment gets here",
            (None, Range | FloatClasses) => "a parameter that may have any value gets here",
            (None, DereferenceableOrNull) => "a parameter gets here, and its memory may be freed",
            (_, Defined) => "a constant that may be poison gets here",
            (_, Aligned) => "a constant of unknown alignment gets here",
            (_, Range | FloatClasses) => "with the constant that gets here, no value is ruled out",
            (_, DereferenceableOrNull) => "a constant that points to no known bytes gets here",
        };
        return (at, text);
    };
    let data = &body.insts[inst];
    let text = match (data.op, quality) {
        (Op::Load { .. }, Defined) => {
            "the value is loaded here, and memory may hold `undef` or poison"
        }
        (_, Defined) if data.flags.intersects(POISON_FLAGS) => {
            "a flag of this instruction can make the value poison"
        }
        (_, Defined) => "the value comes from here, and may be `undef` or poison",
        (Op::Alloca { .. }, Aligned) => "this stack slot need not be aligned",
        (Op::Gep(_), Aligned) => "this offset keeps no alignment",
        (_, Aligned) => "the pointer comes from here, and its alignment is unknown",
        (_, Range) => "with what comes from here, no integer is ruled out",
        (_, FloatClasses) => "with what comes from here, no class of values is ruled out",
        (_, DereferenceableOrNull) => "the pointer comes from here, and is no global or stack slot",
    };
    // A phi that stands for a stack slot is not in the text.
    (if live.prepared.original(inst).is_some() { inst } else { at }, text)
}

impl Search<'_> {
    pub(super) fn result_lacks(&mut self, quality: Quality) {
        let (live, returned) = (self.live, self.returned_values());
        let params = certain_accesses(live, false);
        let param = |index| params[index as usize];
        let values = Values::new(self.stages.nullness(), &param);
        let Some(&(_, ret)) = returned.first() else { return };
        match values.culprit(&returned, quality) {
            Some((Value::Inst(inst), _))
                if quality != Quality::DereferenceableOrNull
                    && live.call(inst).is_some_and(|it| it.has_targets_result)
                    && live.prepared.intrinsic(inst).is_none() =>
            {
                let before = self.found.len();
                self.blame_callees(inst, "the result comes from {}", Defect::ResultLacks(quality));
                if self.found[before..].iter().all(|cause| cause.next == Next::End) {
                    self.found.truncate(before);
                    self.end_at(inst, match quality {
                        Quality::Defined => "an attribute of this call can make its result poison",
                        _ => describe(live, (Value::Inst(inst), inst), quality).1,
                    });
                }
            }
            Some(culprit) => {
                let (inst, text) = describe(live, culprit, quality);
                self.end_at(inst, text);
            }
            None if quality == Quality::Defined => self.end_at_header(
                "an attribute of the result can make it poison, or `sanitize_memory` makes `noundef` part of the ABI",
            ),
            None => self.end_at(ret, "the result is always null or poison, or points to a dead slot"),
        }
    }

    /// Why no use in the body shows it.
    pub(super) fn param_lacks(&mut self, index: u32, quality: Quality) {
        let live = self.live;
        let stop = live.insts().find(|&inst| !passes_control(live.body, live.calls, inst));
        let is_return = stop.is_some_and(|inst| live.body.insts[inst].op == Op::Ret);
        let text = match (quality, is_return) {
            (Quality::Range | Quality::FloatClasses, _) => return,
            _ if live.body.header.params[index as usize].flags.intersects(PASSED_SPECIALLY) => {
                return self.end_at_header(
                    "an attribute such as `byval` fixes how the parameter is passed",
                );
            }
            (Quality::DereferenceableOrNull, _) => return self.unaccessed(index),
            _ if stop.is_none() => "no use that needs it is certain to run",
            (Quality::Defined, true) => {
                "it can return without a use that is undefined for `undef` or poison"
            }
            (Quality::Defined, false) => {
                "execution may not get past this, and no use that rejects `undef` is certain before it"
            }
            (Quality::Aligned, true) => "it can return without an aligned access to the pointer",
            (Quality::Aligned, false) => {
                "execution may not get past this, and no aligned access is certain before it"
            }
        };
        self.found.push(Cause { inst: stop, text, next: Next::End });
    }

    pub(super) fn uninitialized(&mut self, index: u32) {
        if let Err((inst, text)) = initialized_bytes(self.stages, index) {
            self.found.push(Cause { inst, text, next: Next::End });
        }
    }
}

/// The first run of instructions that need a parameter to have a quality.
pub(super) fn demanding_uses(live: LiveBody<'_>, index: u32, quality: Quality) -> Vec<Support> {
    let (LiveBody { prepared, body, calls, .. }, mut found) = (live, Vec::new());
    for inst in live.insts() {
        let mut text = None;
        demands_of(prepared, calls, inst, &mut |it| match quality {
            _ if it.base != Value::Param(index) => {}
            Quality::Defined if it.defined => {
                text = Some("this is undefined if it is `undef` or poison")
            }
            Quality::Aligned if it.align > Alignment::ONE => {
                text = Some("this is undefined unless the pointer is aligned")
            }
            Quality::DereferenceableOrNull if it.bytes_or_null > 0 => {
                text =
                    Some("this is undefined unless the pointer is valid, and only null avoids it")
            }
            _ => {}
        });
        found.extend(text.map(|text| Support::new(inst, text)));
        if body.insts[inst].op != Op::Ret && !passes_control(body, calls, inst) && !found.is_empty()
        {
            break;
        }
    }
    found
}

pub(super) fn first_writes(stages: Stages<'_>, index: u32) -> Vec<Support> {
    let claimed = initialized_bytes(stages, index).unwrap_or_default();
    let writes = events(stages, index).into_iter().filter(|event| {
        let overlaps = |run: Range<i64>| run.start < event.bytes.end && event.bytes.start < run.end;
        event.need.is_none() && claimed.iter().any(overlaps)
    });
    let mut found: Vec<_> =
        writes.map(|event| Support::new(event.inst, "this writes some of those bytes")).collect();
    found.dedup();
    found
}

/// Where `caller` passes a local function something that has a parameter's defect, and why. It knows what the facts
/// from call sites know. It is empty if there is no such call. `{}` stands for the callee.
pub fn doubtful_call(
    caller: &Prepared,
    callee: SymbolId,
    defect: Defect,
) -> Vec<(InstId, &'static str)> {
    let calls = Calls::new(caller, &WrittenOnly);
    let liveness = Liveness::new(caller, &calls, &Proofs::default());
    let live @ LiveBody { body, .. } = LiveBody::new(caller, &calls, &liveness);
    let nullness = Nullness { live, stored: &StoredValues::default() };
    let params = certain_accesses(live, false);
    let param = |index| params[index as usize];
    let (values, exclusive) = (Values::new(nullness, &param), Exclusive::new(live));
    let steps = |inst: InstId| {
        let call = body.insts[inst].op.call()?;
        let target = caller.call(call).sole_target().filter(|target| target.symbol == callee)?;
        let cause = match defect {
            Defect::ParamLacks(index, quality) => {
                let attrs = &target.function.header.params[index as usize];
                let argument = Argument::new(body, (inst, call), index as usize, attrs);
                if argument.facts(values, nullness, None).has(quality) {
                    return None;
                }
                let culprit = values.culprit(&[(argument.value, inst)], quality);
                culprit.map_or(
                    (inst, "an attribute of the argument, or a tail call, stands in the way"),
                    |it| describe(live, it, quality),
                )
            }
            Defect::SharedParam(index) => match exclusive.argument(inst, index) {
                Err(cause) => cause,
                Ok(it) if it.param.is_some() => {
                    (inst, "it hands on a parameter that is not known to be noalias")
                }
                Ok(it) if it.is_repeated => {
                    (inst, "the callee may have kept the pointer from an earlier call")
                }
                Ok(_) => return None,
            },
            _ => return None,
        };
        Some(vec![(inst, "{} is called here"), cause])
    };
    live.insts().find_map(steps).unwrap_or_default()
}
