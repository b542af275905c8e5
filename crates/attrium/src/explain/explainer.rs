//! Picks the kind of explanation that a question needs, and holds what the kinds share.

use attrium_analysis::Defect;
use attrium_analysis::ids;
use attrium_db::queries::{deduced_summary, prepared};
use attrium_db::{Db, Symbol};
use attrium_ir::{InstId, SymbolId};

use super::question::{Question, remedy};
use super::wording;
use crate::attributes::{Place, written_attributes};
use crate::{Attribute, AttributeKind};

/// An explanation as it is memoised: it holds no handles, which an edit would outdate.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct RawExplanation {
    pub steps: Vec<RawStep>,
    pub suggestion: Option<String>,
    pub promise: Option<(SymbolId, Place, &'static str)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct RawStep {
    pub function: SymbolId,
    /// In the body as written.
    pub inst: Option<InstId>,
    pub message: String,
    pub depends_on: Option<(SymbolId, Place, AttributeKind)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum ChainLimit {
    OwnBody,
    AcrossCalls,
}

pub(super) struct Explainer<'db> {
    pub db: &'db dyn Db,
    pub limit: ChainLimit,
}

impl Explainer<'_> {
    pub fn explain(&self, function: Symbol, question: Question) -> RawExplanation {
        let db = self.db;
        let holds = question.known.holds(question.attribute);
        let written = written_attributes(db, function);
        let in_header = match question.place {
            Place::Function => Some(written.function()),
            Place::Result => Some(written.result()),
            Place::Parameter(index) => written.parameters().get(index as usize),
            _ => None,
        };
        // A size, a range or a set of bytes that says more than the header does rests on something else.
        let says_more = |written| {
            let new = question.known.beyond(written).get(question.attribute);
            new.is_some_and(|it| {
                !matches!(it, Attribute::Keyword(_) | Attribute::Dereferenceable(_))
            })
        };
        if in_header.is_some_and(|it| it.holds(question.attribute) && !says_more(it)) {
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
        let (found, fallback) = if holds {
            (self.supports(function, question, defect, call), "nothing in the body could defeat it")
        } else {
            let mut found = self.chain(function, defect, call).unwrap_or_default();
            found.steps.extend(self.doubtful_callers(function, defect));
            (Some(found), "nothing in the code that can run proves it")
        };
        found
            .filter(|found| !found.steps.is_empty())
            .unwrap_or_else(|| self.header_only(function, fallback.to_owned()))
    }

    fn header_only(&self, function: Symbol, message: String) -> RawExplanation {
        RawExplanation { steps: vec![self.step(function, None, message)], ..Default::default() }
    }

    pub fn step(&self, function: Symbol, inst: Option<ids::InstId>, message: String) -> RawStep {
        let inst = inst.and_then(|inst| prepared(self.db, function)?.original(inst));
        RawStep { function: function.id(self.db), inst, message, depends_on: None }
    }

    /// `text` with the callee's name in it, and the fact of the callee's that it turns on.
    pub fn call_step(
        &self,
        function: Symbol,
        inst: Option<ids::InstId>,
        text: &str,
        callee: Option<(SymbolId, Defect)>,
    ) -> RawStep {
        let Some((callee, defect)) = callee else {
            return self.step(function, inst, text.to_owned());
        };
        let message = text.replace("{}", &wording::name(self.db, Symbol::of(self.db, callee)));
        let depends_on = remedy(defect).map(|(place, attribute)| (callee, place, attribute));
        RawStep { depends_on, ..self.step(function, inst, message) }
    }
}
