//! Gathers the causes of one defect in one body.

use attrium_ir::{CallId, Const, ValueFlags};

use super::defect::{Cause, Defect, Next, Obstacle};
use crate::attrs::stages::Stages;
use crate::ids::{InstId, Value};
use crate::liveness::LiveBody;
use crate::summary::Summaries;

pub(super) struct Search<'a> {
    pub stages: Stages<'a>,
    pub live: LiveBody<'a>,
    pub summaries: &'a dyn Summaries,
    pub found: Vec<Cause>,
}

impl Search<'_> {
    pub fn end_at(&mut self, inst: InstId, text: &'static str) {
        self.found.push(Cause { inst: Some(inst), text, next: Next::End });
    }

    pub fn give_up_at(&mut self, inst: InstId, text: &'static str, obstacle: Obstacle) {
        self.found.push(Cause { inst: Some(inst), text, next: Next::Unproved(obstacle) });
    }

    pub fn end_at_header(&mut self, text: &'static str) {
        self.found.push(Cause { inst: None, text, next: Next::End });
    }

    pub fn continue_at(&mut self, inst: InstId, text: &'static str, defect: Defect) {
        self.found.push(Cause { inst: Some(inst), text, next: Next::Here(defect) });
    }

    /// Goes on in each callee that has the defect. If none has, the call itself is the cause.
    pub fn blame_callees(&mut self, inst: InstId, text: &'static str, defect: Defect) {
        let Some(call) = self.live.body.insts[inst].op.call() else { return };
        let before = self.found.len();
        for target in &self.live.prepared.call(call).targets {
            let deduced = target.definition.and_then(|symbol| self.summaries.summary(symbol));
            if defect.is_in(deduced.unwrap_or(target.declared())) {
                self.found.push(Cause {
                    inst: Some(inst),
                    text,
                    next: Next::Callee(target.symbol, defect),
                });
            }
        }
        if self.found.len() > before {
            return;
        }
        let (body, caveat) = (self.live.body, self.live.calls.facts(call).caveat);
        let text = caveat.unwrap_or_else(|| self.why_the_call_adds(inst, call, defect));
        match body.operands(inst).last().map(|&callee| body.as_const(callee)) {
            _ if !self.live.prepared.call(call).targets.is_empty() => self.end_at(inst, text),
            Some(Some(Const::InlineAsm { .. })) => self.give_up_at(inst, text, Obstacle::Assembly),
            Some(None) => self.give_up_at(inst, text, Obstacle::IndirectCall),
            _ => self.end_at(inst, text),
        }
    }

    /// For a defect of a call that has no caveat, and that none of its callees has.
    fn why_the_call_adds(&self, inst: InstId, call: CallId, defect: Defect) -> &'static str {
        let (body, targets) = (self.live.body, &self.live.prepared.call(call).targets);
        let is_recursive = targets.iter().any(|it| self.summaries.is_in_cycle(it.symbol));
        let flags = match defect {
            Defect::Pointer(Value::Param(index), _) | Defect::Stored(Value::Param(index), ..) => {
                let declared = targets.iter().map(|it| &it.function.header.params[..]);
                let all = declared.chain([body.argument_attrs(&body.calls[call])]);
                all.filter_map(|attrs| Some(attrs.get(index as usize)?.flags)).collect()
            }
            _ => ValueFlags::empty(),
        };
        match defect {
            _ if flags.contains(ValueFlags::UNKNOWN) => {
                "the argument has an unknown attribute, so the call may do anything with it"
            }
            _ if flags.contains(ValueFlags::IN_PLACE) => {
                "passing it `inalloca` or `preallocated` lets the call read and write there"
            }
            _ if flags.contains(ValueFlags::BYVAL) => "passing it `byval` reads it, to make a copy",
            Defect::Pointer(..) | Defect::Stored(..)
                if !self.live.prepared.uses.of(Value::Inst(inst)).is_empty() =>
            {
                "the callee may hand it back in a part of the result that is not followed"
            }
            Defect::Breaks(_) if is_recursive => "this call may be recursive",
            Defect::NullResult => {
                "the callee's result is not null only where null cannot be accessed"
            }
            _ => "the callee's promise does not hold as this call is written",
        }
    }
}
