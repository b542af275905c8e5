//! What a fact that holds rests on: every place where it could have failed.

use attrium_domain::MemoryEffects;
use attrium_ir::{InstId, Op, SymbolId, Use, Value};
use rustc_hash::FxHashSet;

use super::Defect;
use crate::attrs::Deduction;
use crate::calls::may_hold_pointer;
use crate::{Behavior, Usage};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Support {
    pub inst: InstId,
    /// `{}` stands for the callee.
    pub text: &'static str,
    /// A callee, and the defect that it is known not to have.
    pub callee: Option<(SymbolId, Defect)>,
}

impl Deduction<'_> {
    /// For a defect that the function does not have.
    pub fn supports(&self, defect: Defect) -> Vec<Support> {
        let mut found = Vec::new();
        match defect {
            Defect::Pointer(value, usage)
            | Defect::Direct(value, usage)
            | Defect::Stored(value, _, usage) => {
                self.harmless_uses(value, usage, &mut found);
            }
            Defect::Argument(call, index, usage) => {
                found.extend(
                    self.supports_at_call(call, Defect::Pointer(Value::Param(index), usage)),
                );
            }
            Defect::Memory(_) | Defect::Breaks(_) => self.harmless_instructions(defect, &mut found),
            Defect::Returns => {
                let never_returns =
                    |&inst: &InstId| self.call(inst).is_some_and(|call| call.result.is_none());
                found.extend(
                    self.live_insts()
                        .filter(never_returns)
                        .flat_map(|inst| self.supports_at_call(inst, defect)),
                );
            }
            Defect::NullResult | Defect::SharedResult | Defect::OtherResult(_) => {
                let returned =
                    self.returned_values().unwrap_or_default().into_iter().map(|(value, _)| value);
                for source in self.sources(returned, true) {
                    if let Value::Inst(inst) = source
                        && self.call(inst).is_some()
                        && defect.is_about_callee_result()
                    {
                        found.extend(self.supports_at_call(inst, defect));
                    }
                }
                found.extend(self.live_returns().map(|inst| Support {
                    inst,
                    text: "it holds of what is returned here",
                    callee: None,
                }));
            }
            Defect::Unaccessed(index) => {
                for inst in self.live_insts() {
                    let mut is_demanded = false;
                    self.demands_of(inst, &mut |demand| {
                        is_demanded |= demand.base == Value::Param(index) && demand.nonnull
                    });
                    found.extend(is_demanded.then_some(Support {
                        inst,
                        text: "this is undefined unless the pointer is valid",
                        callee: None,
                    }));
                    if self.body.insts[inst].op != Op::Ret
                        && !self.passes_control(inst)
                        && !found.is_empty()
                    {
                        break;
                    }
                }
            }
        }
        found
    }

    /// For a defect that one call's callees do not have.
    pub fn supports_at_call(&self, inst: InstId, defect: Defect) -> Vec<Support> {
        let Some(id) = self.body.insts[inst].op.call() else { return Vec::new() };
        let targets = &self.prepared.call(id).targets;
        if targets.is_empty() {
            return vec![Support {
                inst,
                text: "the attributes of the call itself rule it out",
                callee: None,
            }];
        }
        let text = if matches!(defect, Defect::Pointer(..)) {
            "it is passed to {}"
        } else {
            "it calls {}"
        };
        targets
            .iter()
            .map(|target| Support { inst, text, callee: Some((target.symbol, defect)) })
            .collect()
    }

    fn harmless_instructions(&self, defect: Defect, found: &mut Vec<Support>) {
        let cfg = &self.prepared.cfg;
        for inst in self.live_insts() {
            let data = &self.body.insts[inst];
            let goes_back = |&to| {
                self.liveness.is_edge_live(data.block, to) && cfg.is_retreating(data.block, to)
            };
            let text = match defect {
                Defect::Breaks(Behavior::NORECURSE) if data.op.call().is_some() => {
                    found.extend(self.supports_at_call(inst, Defect::Breaks(Behavior::NOCALLBACK)));
                    continue;
                }
                _ if data.op.call().is_some() => {
                    found.extend(self.supports_at_call(inst, defect));
                    continue;
                }
                Defect::Memory(_) if self.effects_of(inst).memory != MemoryEffects::NONE => {
                    "this access is of another kind"
                }
                Defect::Memory(_)
                    if matches!(data.op, Op::Load { .. } | Op::Store { .. })
                        && self
                            .prepared
                            .as_slot(*self.body.operands(inst).last().unwrap_or(&Value::Inst(inst)))
                            .is_none() =>
                {
                    "this access is to the stack or a constant, or its result is unused"
                }
                Defect::Breaks(Behavior::WILLRETURN)
                    if data.op != Op::Phi && self.body.targets(inst).iter().any(goes_back) =>
                {
                    "this loop is counted, or must make progress and has no way to"
                }
                _ => continue,
            };
            found.push(Support { inst, text, callee: None });
        }
    }

    /// The uses at which the pointer, and what is derived from it, end up.
    fn harmless_uses(&self, pointer: Value, usage: Usage, found: &mut Vec<Support>) {
        let (mut seen, mut pending) = (FxHashSet::from_iter([pointer]), vec![pointer]);
        while let Some(value) = pending.pop() {
            for &Use { user, operand } in
                self.prepared.uses.of(value).iter().filter(|used| self.is_live(used.user))
            {
                let (data, argument) =
                    (&self.body.insts[user], self.arguments(user).get(operand as usize));
                let is_derived = match data.op {
                    Op::Load { .. } => false,
                    op if op.call().is_some() => {
                        argument.is_some_and(|facts| facts.usage.own.intersects(Usage::RETURNED))
                    }
                    _ => true,
                };
                if is_derived && may_hold_pointer(&data.ty) && seen.insert(Value::Inst(user)) {
                    pending.push(Value::Inst(user));
                }
                let text = match data.op {
                    _ if argument.is_some() => {
                        found.extend(self.supports_at_call(
                            user,
                            Defect::Pointer(Value::Param(operand), usage - Usage::RETURNED),
                        ));
                        continue;
                    }
                    Op::Load { .. } => "it is only read through",
                    Op::Store { .. } if operand == 1 => "it is only written through",
                    Op::Store { .. } if self.slot_target(user).is_some() => {
                        "it is stored in a stack slot, and every load of it is followed"
                    }
                    Op::ICmp(_) => "it is only compared",
                    Op::Ret => "it is returned, which is no access",
                    _ if may_hold_pointer(&data.ty) => continue,
                    _ => "this use does not defeat it",
                };
                found.push(Support { inst: user, text, callee: None });
            }
        }
        found.sort_by_key(|support| support.inst);
    }
}

impl Defect {
    fn is_about_callee_result(self) -> bool {
        matches!(self, Self::NullResult | Self::SharedResult)
    }
}
