//! The search for a shortest chain from a failed fact to its cause.

use std::collections::VecDeque;

use attrium_analysis::{Behavior, Cause, Deduction, Defect, Next, Support};
use attrium_ir::{InstId, SymbolId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::question::{Place, Question, remedy};
use super::{Found, FoundStep, wording};
use crate::AttributeKind;
use crate::attributes::{all_callers, deduced_summary, passed_by_callers, written_attributes};
use crate::queries::{CalleeSummaries, Db, Symbol, prepared};

/// An explanation of a fact that holds lists no more places than this, and of one kind.
const MAX_SUPPORTS: usize = 24;
const MAX_REPEATS: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Reach {
    OwnBody,
    AcrossCalls,
}

pub(super) struct Explainer<'db> {
    db: &'db dyn Db,
    reach: Reach,
    deductions: FxHashMap<Symbol, Deduction<'db>>,
}

/// A step of the search, and the one that led to it.
struct Link {
    function: Symbol,
    cause: Cause,
    previous: Option<usize>,
}

impl<'db> Explainer<'db> {
    pub fn new(db: &'db dyn Db, reach: Reach) -> Self {
        Self { db, reach, deductions: FxHashMap::default() }
    }

    fn deduction(&mut self, function: Symbol) -> Option<&Deduction<'db>> {
        let (db, prepared) = (self.db, prepared(self.db, function)?);
        Some(
            self.deductions
                .entry(function)
                .or_insert_with(|| Deduction::new(prepared, &CalleeSummaries::new(db, function))),
        )
    }

    pub fn explain(&mut self, function: Symbol, question: Question) -> Found {
        let db = self.db;
        let holds = question.known.holds(question.attribute);
        let written = written_attributes(db, function);
        let in_header = match question.place {
            Place::Function => Some(written.function()),
            Place::Result => Some(written.result()),
            Place::Parameter(index) => written.parameters().get(index as usize),
            _ => None,
        };
        if in_header.is_some_and(|written| written.holds(question.attribute)) {
            return self.header_only(function, "it is written in the header".to_owned());
        }
        let analysed = if in_header.is_some() {
            deduced_summary(db, function).map(|(definition, _)| definition)
        } else {
            Some(function)
        };
        let Some((function, defect)) =
            analysed.and_then(|f| Some((f, question.defect(prepared(db, f)?)?)))
        else {
            return self.header_only(function, wording::without_body(db, function, holds));
        };
        let call = match question.place {
            Place::Call(call) | Place::CallResult(call) => {
                prepared(db, function).map(|prepared| prepared.promoted(call))
            }
            _ => None,
        };
        let found = if holds {
            self.supports(function, question, defect, call)
        } else {
            self.chain(function, defect, call)
        };
        let fallback = if holds {
            "nothing in the body could defeat it"
        } else {
            "nothing in the code that can run proves it"
        };
        found
            .filter(|found| !found.steps.is_empty())
            .unwrap_or_else(|| self.header_only(function, fallback.to_owned()))
    }

    fn header_only(&self, function: Symbol, message: String) -> Found {
        Found { steps: vec![self.step(function, None, message)], suggestion: None }
    }

    fn step(&self, function: Symbol, inst: Option<InstId>, message: String) -> FoundStep {
        let inst = inst.and_then(|inst| prepared(self.db, function)?.original(inst));
        FoundStep { function: function.id(self.db), inst, message, depends_on: None }
    }

    /// `text` with the callee's name in it, and the fact of the callee's that it turns on.
    fn call_step(
        &self,
        function: Symbol,
        inst: Option<InstId>,
        text: &str,
        callee: Option<(SymbolId, Defect)>,
    ) -> FoundStep {
        let Some((callee, defect)) = callee else {
            return self.step(function, inst, text.to_owned());
        };
        let message = text.replace("{}", &wording::name(self.db, Symbol::of(self.db, callee)));
        let depends_on = remedy(defect).map(|(place, attribute)| (callee, place, attribute));
        FoundStep { depends_on, ..self.step(function, inst, message) }
    }

    /// Breadth first, and never twice through one defect, so the chain is shortest and has no cycle.
    fn chain(&mut self, root: Symbol, defect: Defect, call: Option<InstId>) -> Option<Found> {
        let db = self.db;
        let (mut links, mut seen) = (Vec::<Link>::new(), FxHashSet::from_iter([(root, defect)]));
        let mut pending = VecDeque::from([(root, defect, None)]);
        while let Some((function, defect, previous)) = pending.pop_front() {
            db.unwind_if_revision_cancelled();
            let (summaries, deduction) =
                (CalleeSummaries::new(db, function), self.deduction(function)?);
            let causes = match call.filter(|_| previous.is_none()) {
                Some(call) => deduction.causes_at_call(call, defect, &summaries),
                None => deduction.causes(defect, &summaries),
            };
            let mut first_call = None;
            for cause in causes {
                let link = links.len();
                links.push(Link { function, cause, previous });
                let next = match cause.next {
                    Next::End => return Some(self.retrace(&links, link)),
                    Next::Here(defect) => (function, defect),
                    Next::Callee(callee, defect) => (Symbol::of(db, callee), defect),
                };
                let enters_callee = matches!(cause.next, Next::Callee(..));
                if enters_callee
                    && (self.reach == Reach::OwnBody || deduced_summary(db, next.0).is_none())
                {
                    // A call to the function itself says the least.
                    first_call = first_call.or(Some(link).filter(|_| next.0 != function));
                } else if seen.insert(next) {
                    pending.push_back((next.0, next.1, Some(link)));
                }
            }
            if let Some(link) = first_call {
                return Some(self.retrace(&links, link));
            }
        }
        links.len().checked_sub(1).map(|last| self.retrace(&links, last))
    }

    fn retrace(&self, links: &[Link], last: usize) -> Found {
        let mut found = Found::default();
        if let Next::Callee(callee, defect) = links[last].cause.next
            && let callee = Symbol::of(self.db, callee)
            && deduced_summary(self.db, callee).is_none()
        {
            found.steps.push(self.step(
                callee,
                None,
                wording::of_opaque_callee(self.db, callee, defect),
            ));
            found.suggestion = wording::suggestion(self.db, callee, defect);
        }
        for Link { function, cause, .. } in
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

    fn supports(
        &mut self,
        function: Symbol,
        question: Question,
        defect: Defect,
        call: Option<InstId>,
    ) -> Option<Found> {
        if let Some(steps) = self.supporting_callers(function, question) {
            return Some(Found { steps, suggestion: None });
        }
        let deduction = self.deduction(function)?;
        let supports = call.map_or_else(
            || deduction.supports(defect),
            |call| deduction.supports_at_call(call, defect),
        );
        let step =
            |support: &Support| {
                let mut step =
                    self.call_step(function, Some(support.inst), support.text, support.callee);
                step.message.extend(support.callee.map(|(callee, _)| {
                    wording::source_of_facts(self.db, Symbol::of(self.db, callee))
                }));
                step
            };
        let mut repeats = FxHashMap::<_, usize>::default();
        let is_new = |support: &&Support| {
            let count = repeats.entry((support.text, support.callee)).or_default();
            *count += 1;
            *count <= MAX_REPEATS
        };
        let mut steps: Vec<_> =
            supports.iter().filter(is_new).take(MAX_SUPPORTS).map(step).collect();
        if let more @ 1.. = supports.len() - steps.len() {
            steps.push(self.step(function, None, format!("and {more} more like these")));
        }
        Some(Found { steps, suggestion: None })
    }

    /// `None` if the function's own summary proves the fact.
    fn supporting_callers(&self, function: Symbol, question: Question) -> Option<Vec<FoundStep>> {
        let (db, summary) = (self.db, deduced_summary(self.db, function)?.1);
        let name = wording::name(db, function);
        let (callers, message): (Vec<_>, _) = match (question.place, question.attribute) {
            (Place::Function, AttributeKind::NoRecurse)
                if !summary.behavior.contains(Behavior::NORECURSE) =>
            {
                let callers =
                    all_callers(db, function)?.iter().map(|&caller| Symbol::of(db, caller));
                (
                    callers.collect(),
                    format!("this caller of the local function {name} is on no cycle"),
                )
            }
            (
                Place::Parameter(index),
                kind @ (AttributeKind::NonNull | AttributeKind::Dereferenceable),
            ) => {
                let own = summary.params[index as usize];
                if if kind == AttributeKind::NonNull {
                    own.rejects_null
                } else {
                    own.dereferenceable > 0
                } {
                    return None;
                }
                let callers =
                    passed_by_callers(db, function, index as usize)?.map(|(caller, _)| caller);
                (
                    callers.collect(),
                    format!(
                        "it holds at each of this function's calls to the local function {name}"
                    ),
                )
            }
            _ => return None,
        };
        Some(
            callers
                .into_iter()
                .take(MAX_SUPPORTS)
                .map(|caller| self.step(caller, None, message.clone()))
                .collect(),
        )
    }
}
