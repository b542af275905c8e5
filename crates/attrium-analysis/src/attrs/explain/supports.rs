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

impl Support {
    fn new(inst: InstId, text: &'static str) -> Self {
        Self { inst, text, callee: None }
    }
}

impl Deduction<'_> {
    /// For a defect that the function does not have.
    pub fn supports(&self, defect: Defect) -> Vec<Support> {
        match defect {
            Defect::Pointer(value, usage)
            | Defect::Direct(value, usage)
            | Defect::Stored(value, _, usage) => self.harmless_uses(value, usage),
            Defect::Argument(call, index, usage) => {
                self.supports_at_call(call, Defect::Pointer(Value::Param(index), usage))
            }
            Defect::Memory(_) | Defect::Breaks(_) => self.harmless_instructions(defect),
            Defect::Returns => {
                let never_returns =
                    |&inst: &InstId| self.call(inst).is_some_and(|call| call.result.is_none());
                let calls = self.live_insts().filter(never_returns);
                calls.flat_map(|inst| self.supports_at_call(inst, defect)).collect()
            }
            Defect::NullResult | Defect::SharedResult => {
                [self.calls_behind_result(defect), self.harmless_returns()].concat()
            }
            Defect::OtherResult(_) => self.harmless_returns(),
            Defect::Unaccessed(index) => self.first_accesses(index),
        }
    }

    /// For a defect that one call's callees do not have.
    pub fn supports_at_call(&self, inst: InstId, defect: Defect) -> Vec<Support> {
        let Some(id) = self.body.insts[inst].op.call() else { return Vec::new() };
        let targets = &self.prepared.call(id).targets;
        if targets.is_empty() {
            return vec![Support::new(inst, "the attributes of the call itself rule it out")];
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

    fn calls_behind_result(&self, defect: Defect) -> Vec<Support> {
        let returned =
            self.returned_values().unwrap_or_default().into_iter().map(|(value, _)| value);
        let mut found = Vec::new();
        for source in self.sources(returned, true) {
            if let Value::Inst(inst) = source
                && self.call(inst).is_some()
            {
                found.extend(self.supports_at_call(inst, defect));
            }
        }
        found
    }

    fn harmless_returns(&self) -> Vec<Support> {
        self.live_returns()
            .map(|inst| Support::new(inst, "it holds of what is returned here"))
            .collect()
    }

    /// The first run of instructions that need the parameter to be valid.
    fn first_accesses(&self, index: u32) -> Vec<Support> {
        let mut found = Vec::new();
        for inst in self.live_insts() {
            let mut is_demanded = false;
            self.demands_of(inst, &mut |demand| {
                is_demanded |= demand.base == Value::Param(index) && demand.nonnull
            });
            if is_demanded {
                found.push(Support::new(inst, "this is undefined unless the pointer is valid"));
            }
            if self.body.insts[inst].op != Op::Ret
                && !self.passes_control(inst)
                && !found.is_empty()
            {
                break;
            }
        }
        found
    }

    fn harmless_instructions(&self, defect: Defect) -> Vec<Support> {
        let mut found = Vec::new();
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
                Defect::Memory(_) if self.is_access_outside_slots(inst) => {
                    "this access is to the stack or a constant, or its result is unused"
                }
                Defect::Breaks(Behavior::WILLRETURN)
                    if data.op != Op::Phi && self.body.targets(inst).iter().any(goes_back) =>
                {
                    "this loop is counted, or must make progress and has no way to"
                }
                _ => continue,
            };
            found.push(Support::new(inst, text));
        }
        found
    }

    fn is_access_outside_slots(&self, inst: InstId) -> bool {
        let address = self.body.operands(inst).last();
        matches!(self.body.insts[inst].op, Op::Load { .. } | Op::Store { .. })
            && address.is_some_and(|&address| self.prepared.as_slot(address).is_none())
    }

    /// The uses at which the pointer, and what is derived from it, end up.
    fn harmless_uses(&self, pointer: Value, usage: Usage) -> Vec<Support> {
        let mut found = Vec::new();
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
                found.push(Support::new(user, text));
            }
        }
        found.sort_by_key(|support| support.inst);
        found
    }
}
