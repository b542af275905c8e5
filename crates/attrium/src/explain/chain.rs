//! The search for a shortest chain from a failed fact to its cause.

use std::collections::VecDeque;

use attrium_analysis::ids::InstId;
use attrium_analysis::{Cause, Defect, Next};
use attrium_db::Symbol;
use attrium_db::queries::{CalleeSummaries, deduced_summary, deduction, prepared};
use rustc_hash::FxHashSet;

use super::explainer::{ChainLimit, Explainer, RawExplanation};
use super::wording;

/// A step of the search, and the one that led to it.
struct SearchStep {
    function: Symbol,
    cause: Cause,
    previous: Option<usize>,
}

impl Explainer<'_> {
    /// Breadth first, and never twice through one defect, so the chain is shortest and has no cycle.
    pub fn chain(
        &self,
        root: Symbol,
        defect: Defect,
        call: Option<InstId>,
    ) -> Option<RawExplanation> {
        let db = self.db;
        let (mut links, mut seen) =
            (Vec::<SearchStep>::new(), FxHashSet::from_iter([(root, defect)]));
        let mut pending = VecDeque::from([(root, defect, None)]);
        while let Some((function, defect, previous)) = pending.pop_front() {
            db.unwind_if_revision_cancelled();
            let (summaries, call) =
                (CalleeSummaries::new(db, function), call.filter(|_| previous.is_none()));
            let causes =
                deduction(db, function)?.causes(prepared(db, function)?, &summaries, defect, call);
            let mut first_call = None;
            for cause in causes {
                let link = links.len();
                links.push(SearchStep { function, cause, previous });
                let (next, is_opaque) = match cause.next {
                    Next::End | Next::Unproved(_) => return Some(self.retrace(&links, link)),
                    Next::Here(defect) => ((function, defect), false),
                    Next::Callee(callee, defect) => {
                        let callee = Symbol::of(db, callee);
                        let is_opaque = self.limit == ChainLimit::OwnBody
                            || deduced_summary(db, callee).is_none();
                        ((callee, defect), is_opaque)
                    }
                };
                let (next_function, next_defect) = next;
                if is_opaque {
                    // A call to the function itself says the least.
                    if next_function != function {
                        first_call.get_or_insert(link);
                    }
                } else if seen.insert(next) {
                    pending.push_back((next_function, next_defect, Some(link)));
                }
            }
            if let Some(link) = first_call {
                return Some(self.retrace(&links, link));
            }
        }
        links.len().checked_sub(1).map(|last| self.retrace(&links, last))
    }

    fn retrace(&self, links: &[SearchStep], last: usize) -> RawExplanation {
        let mut found = RawExplanation::default();
        if let Next::Callee(callee, defect) = links[last].cause.next
            && let callee = Symbol::of(self.db, callee)
            && deduced_summary(self.db, callee).is_none()
        {
            found.steps.push(self.step(
                callee,
                None,
                wording::of_opaque_callee(self.db, callee, defect),
            ));
            let SearchStep { function, cause, .. } = links[last];
            let call = prepared(self.db, function).zip(cause.inst);
            let is_dead_end = call.is_some_and(|(prepared, call)| prepared.is_dead_end(call));
            found.suggestion = wording::suggestion(self.db, callee, defect, is_dead_end);
            let promise = wording::promise(self.db, callee, defect, is_dead_end);
            found.promise = promise.map(|(place, text)| (callee.id(self.db), place, text));
        }
        for SearchStep { function, cause, .. } in
            std::iter::successors(Some(&links[last]), |link| Some(&links[link.previous?]))
        {
            let callee = match cause.next {
                Next::Callee(callee, defect) => Some((callee, defect)),
                _ => None,
            };
            let step = self.call_step(*function, cause.inst, cause.text, callee);
            // A phi that stands for a stack slot is not in the text.
            if step.inst.is_some() == cause.inst.is_some() {
                found.steps.push(step);
            }
        }
        found.steps.reverse();
        found
    }
}
