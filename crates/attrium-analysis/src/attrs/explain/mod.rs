//! One step at a time of why a fact fails or holds. The rules give their own causes; these modules pick the ones
//! that bear on a question. The database strings the steps together across functions.

pub mod defect;
mod pointers;
mod search;
mod supports;
pub mod values;
mod variadic;
mod whole_function;

use self::defect::{Cause, Defect, Support};
use self::search::Search;
use self::supports::{supports, supports_at_call};
use super::stages::Deduction;
use crate::ids::InstId;
use crate::prepare::prepared::Prepared;
use crate::summary::{Behavior, Summaries};

impl Deduction {
    /// Every next step from a defect towards what causes it. With a `call`, the defect is that of its callee.
    /// `summaries` are those that the deduction's calls were worked out from.
    pub fn causes(
        &self,
        prepared: &Prepared,
        summaries: &dyn Summaries,
        defect: Defect,
        call: Option<InstId>,
    ) -> Vec<Cause> {
        let stages = self.stages(prepared);
        let mut search = Search { stages, live: stages.live, summaries, found: Vec::new() };
        match defect {
            _ if let Some(call) = call => search.blame_callees(call, "calls {}", defect),
            Defect::Pointer(value, usage) => search.pointer(value, usage),
            Defect::Direct(value, usage) => search.direct(value, usage),
            Defect::Stored(value, span, usage) => search.stored(value, span, usage),
            Defect::Argument(call, index, usage) => search.argument(call, index, usage),
            Defect::Variadic(usage) => search.variadic(usage),
            Defect::Memory(effects) => search.memory(effects),
            Defect::Breaks(Behavior::NOFREE) => search.frees(),
            Defect::Breaks(promise) => search.breaks(promise),
            Defect::Returns => search.returns(),
            Defect::NullResult => search.null_result(),
            Defect::SharedResult => search.shared_result(),
            Defect::OtherResult(index) => search.other_result(index),
            Defect::Unaccessed(index) => search.unaccessed(index),
            Defect::ResultLacks(quality) => search.result_lacks(quality),
            Defect::ParamLacks(index, quality) => search.param_lacks(index, quality),
            Defect::Uninitialized(index) => search.uninitialized(index),
            Defect::SharedParam(_) => {}
        }
        search.found
    }

    /// What shows that the function, or the callee of `call`, does not have a defect.
    pub fn supports(
        &self,
        prepared: &Prepared,
        defect: Defect,
        call: Option<InstId>,
    ) -> Vec<Support> {
        match call {
            Some(call) => supports_at_call(prepared, call, defect),
            None => supports(self.stages(prepared), defect),
        }
    }
}
