//! Why a function's callers do not show what its body does not.

use attrium_analysis::{Defect, doubtful_call};
use attrium_db::Symbol;
use attrium_db::queries::{CallGraph, facts, if_valid, prepared};

use super::explainer::{ChainLimit, Explainer, RawStep};
use super::wording;

/// How many callers are searched for a call to show.
const MAX_CALLERS: usize = 64;

impl Explainer<'_> {
    /// Empty unless callers could rule the defect out.
    pub fn doubtful_callers(&self, function: Symbol, defect: Defect) -> Vec<RawStep> {
        if !matches!(defect, Defect::ParamLacks(..) | Defect::SharedParam(_)) {
            return Vec::new();
        }
        let (db, graph, name) = (self.db, CallGraph(self.db), wording::name(self.db, function));
        let remark = |text: String| vec![self.step(function, None, text)];
        let Some(callers) = graph.callers().all(function.id(db)) else {
            return remark(match &facts(db, function).function {
                Some(it) if it.has_callers_in_sight => format!(
                    "{name} has its address taken or is never called, so its callers show nothing"
                ),
                Some(it) if it.is_local => {
                    format!("the compiler may add calls to {name}, because of its name")
                }
                _ => format!("other modules can call {name} with anything"),
            });
        };
        let searched = if self.limit == ChainLimit::OwnBody { 0 } else { MAX_CALLERS };
        let steps = callers.iter().take(searched).find_map(|&caller| {
            let caller = Symbol::of(db, caller);
            let steps =
                doubtful_call(if_valid(db, caller, prepared)?, function.id(db), defect).into_iter();
            let step =
                |(inst, text): (_, &str)| self.step(caller, Some(inst), text.replace("{}", &name));
            Some(steps.map(step).collect::<Vec<_>>()).filter(|steps| !steps.is_empty())
        });
        steps.unwrap_or_else(|| {
            remark(format!("it is not known to hold at all calls to {name} together"))
        })
    }
}
