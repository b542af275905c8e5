//! Gathers the causes of one defect in one body.

use super::defect::{Cause, Defect, Next};
use crate::attrs::stages::Stages;
use crate::ids::InstId;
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
        if self.found.len() == before {
            let caveat = self.live.calls.facts(call).caveat;
            self.end_at(
                inst,
                caveat.unwrap_or("the way in which this call passes its arguments causes it"),
            );
        }
    }
}
