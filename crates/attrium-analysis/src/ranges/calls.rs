//! What a call returns.

use std::sync::Arc;

use attrium_domain::WrappedRange;
use attrium_ir::{CallId, DataLayout, Initializer, SymbolId};
use smallvec::SmallVec;

use super::returned::has_ranges;
use super::solution::{Returned, SmallBody, tracked_bits};
use super::solver::{Premises, RangeSources, Solver};
use super::state::State;
use crate::globals::PrivateGlobals;
use crate::ids::InstId;
use crate::prepare::targets::Target;
use crate::symbols::{SymbolFacts, Symbols};

struct SmallSources<'a>(&'a SmallBody, &'a dyn Symbols);

impl RangeSources for SmallSources<'_> {
    fn returned(&self, callee: SymbolId) -> Option<Arc<Returned>> {
        self.0.callees.iter().find(|it| it.0 == callee).map(|it| Arc::clone(&it.1))
    }

    fn symbols(&self) -> &dyn Symbols {
        self
    }
}

/// A caller goes by [`Returned`] alone. No edit would tell it of a change to a table that only its callee mentions.
impl Symbols for SmallSources<'_> {
    fn facts(&self, symbol: SymbolId) -> &SymbolFacts {
        self.1.facts(symbol)
    }

    fn initializer(&self, _: SymbolId) -> Option<&Initializer> {
        None
    }

    fn data_layout(&self) -> &DataLayout {
        self.1.data_layout()
    }
}

impl Solver<'_> {
    /// Notes what the callee of each call returns, where anything is known of that.
    pub fn read_callees(&mut self) {
        for data in self.body.insts.values().filter(|data| has_ranges(&data.ty)) {
            let Some(call) =
                data.op.call().filter(|&call| self.calls.facts(call).has_targets_result)
            else {
                continue;
            };
            let targets = &self.function.call(call).targets;
            let returned: SmallVec<[_; 1]> =
                targets.iter().map(|it| self.sources.returned(it.definition?)).collect();
            if let Some((bits, result)) =
                tracked_bits(&data.ty).zip(self.calls.facts(call).result.as_ref())
            {
                let of_target = |(target, returned): (&Target, &Option<Arc<Returned>>)| {
                    let deduced = returned.as_ref().and_then(|it| it.range.as_ref());
                    let known =
                        target.function.header.result.range.as_deref().into_iter().chain(deduced);
                    known
                        .filter(|range| range.bits() == bits)
                        .fold(WrappedRange::full(bits), |all, range| all.intersect(range))
                };
                let known = result.constant.clone().map_or_else(
                    || WrappedRange::hull(bits, targets.iter().zip(&returned).map(of_target)),
                    WrappedRange::constant,
                );
                if !known.is_full() {
                    self.callee_results.insert(call, known);
                }
            }
            if let [Some(only)] = &returned[..] {
                self.ranges.returned.insert(call, Arc::clone(only));
            }
        }
    }

    /// Whether the range of a call's result depends on those of its arguments.
    pub fn reads_arguments(&self, call: CallId) -> bool {
        self.function.call(call).intrinsic.is_some()
            || self.calls.facts(call).result.as_ref().is_some_and(|it| it.returned.is_some())
            || self.ranges.returned.get(&call).is_some_and(|it| it.body.is_some())
    }

    /// What a small callee returns for the arguments of this call.
    pub fn result_for_arguments(
        &mut self,
        inst: InstId,
        call: CallId,
        state: State,
    ) -> Option<WrappedRange> {
        let small @ SmallBody { function, calls, .. } =
            &**self.ranges.returned.get(&call)?.body.as_ref()?;
        let known = |&it| {
            self.ranges
                .lookup(state, it)
                .filter(|range| !range.is_full() && !self.body.type_of(it).is_pointer())
        };
        let arguments: Vec<_> =
            self.body.arguments(inst).iter().map(|it| known(it).cloned()).collect();
        if arguments.iter().all(Option::is_none) {
            return None;
        }
        if let Some((_, range)) =
            self.small_calls.get(&inst).filter(|(earlier, _)| *earlier == arguments)
        {
            return range.clone();
        }
        let sources = &SmallSources(small, self.sources.symbols());
        let premises = Premises {
            function,
            calls,
            sources,
            arguments: &arguments,
            globals: PrivateGlobals::NONE,
        };
        let range = Solver::solve_for_others(premises).result(function);
        self.ranges.store.work += function.body.insts.len() as u64 / 4;
        self.small_calls.insert(inst, (arguments, range.clone()));
        range
    }
}
