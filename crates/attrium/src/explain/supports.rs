//! What a fact that holds rests on: places in its own body, or its callers.

use attrium_analysis::ids::InstId;
use attrium_analysis::{Behavior, Defect, Support};
use attrium_db::Symbol;
use attrium_db::queries::{CallGraph, deduced_summary, deduction, prepared};
use rustc_hash::FxHashMap;

use super::explainer::{Explainer, RawExplanation, RawStep};
use super::question::Question;
use super::wording;
use crate::AttributeKind;
use crate::attributes::Place;

/// An explanation of a fact that holds lists no more places than this, and of one kind.
const MAX_SUPPORTS: usize = 24;
const MAX_REPEATS: usize = 2;

impl Explainer<'_> {
    pub fn supports(
        &self,
        function: Symbol,
        question: Question,
        defect: Defect,
        call: Option<InstId>,
    ) -> Option<RawExplanation> {
        if let Some(steps) = self.supporting_callers(function, question) {
            return Some(RawExplanation { steps, ..Default::default() });
        }
        let supports =
            deduction(self.db, function)?.supports(prepared(self.db, function)?, defect, call);
        let mut repeats = FxHashMap::<_, usize>::default();
        let is_new = |support: &&Support| {
            let count = repeats.entry((support.text, support.callee)).or_default();
            *count += 1;
            *count <= MAX_REPEATS
        };
        let mut steps: Vec<_> = supports
            .iter()
            .filter(is_new)
            .take(MAX_SUPPORTS)
            .map(|support| self.support_step(function, support))
            .collect();
        if let more @ 1.. = supports.len() - steps.len() {
            steps.push(self.step(function, None, format!("and {more} more like these")));
        }
        Some(RawExplanation { steps, ..Default::default() })
    }

    fn support_step(&self, function: Symbol, support: &Support) -> RawStep {
        let mut step = self.call_step(function, Some(support.inst), support.text, support.callee);
        if let Some((callee, _)) = support.callee {
            step.message += wording::source_of_facts(self.db, Symbol::of(self.db, callee));
        }
        step
    }

    /// `None` if the function's own summary proves the fact.
    fn supporting_callers(&self, function: Symbol, question: Question) -> Option<Vec<RawStep>> {
        let (db, summary) = (self.db, deduced_summary(self.db, function)?.1);
        let (name, id, graph) = (wording::name(db, function), function.id(db), CallGraph(db));
        let steps = |callers: &mut dyn Iterator<Item = Symbol>, message: String| {
            callers
                .take(MAX_SUPPORTS)
                .map(|caller| self.step(caller, None, message.clone()))
                .collect()
        };
        let own = |index: u32| summary.params[index as usize];
        let index = match (question.place, question.attribute) {
            (Place::Function, AttributeKind::NoRecurse)
                if !summary.behavior.contains(Behavior::NORECURSE) =>
            {
                let mut callers = graph.callers().all(id)?.iter().map(|&id| Symbol::of(db, id));
                let message = format!("this caller of the local function {name} is on no cycle");
                return Some(steps(&mut callers, message));
            }
            (Place::Parameter(index), AttributeKind::NonNull) if !own(index).rejects_null => index,
            (Place::Parameter(index), AttributeKind::Dereferenceable)
                if own(index).dereferenceable == 0 =>
            {
                index
            }
            (Place::Parameter(index), AttributeKind::NoUndef) if !own(index).rejects_undef => index,
            (Place::Parameter(index), AttributeKind::Align)
                if own(index).align < question.known.align =>
            {
                index
            }
            (Place::Parameter(index), AttributeKind::DereferenceableOrNull)
                if u64::from(
                    own(index).dereferenceable.max(own(index).dereferenceable_or_null),
                ) < question.known.dereferenceable_or_null_bytes() =>
            {
                index
            }
            (
                Place::Parameter(index),
                AttributeKind::NoAlias | AttributeKind::Range | AttributeKind::NoFpClass,
            ) => index,
            _ => return None,
        };
        let mut callers =
            graph.callers().passing(id, index)?.map(|(caller, _)| Symbol::of(db, caller));
        let message =
            format!("it holds at each of this function's calls to the local function {name}");
        Some(steps(&mut callers, message))
    }
}
