//! The facts of every call in one body.

use std::sync::Arc;

use attrium_domain::{PointerUsage, Usage};
use attrium_ir::{CallId, ListRange};
use la_arena::ArenaMap;

use super::facts::CallFacts;
use super::site::Site;
use crate::ids::{Body, InstId};
use crate::prepare::prepared::Prepared;
use crate::summary::{Behavior, ParamFacts, ResultFacts, Summaries};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Calls {
    /// Calls that differ only in the values that they pass share a site.
    pub(super) site_of: Arc<ArenaMap<CallId, u32>>,
    /// Each site's facts, and where its arguments are.
    pub(super) sites: Vec<(CallFacts, ListRange)>,
    pub(super) arguments: Vec<ParamFacts>,
}

impl Calls {
    pub fn new(prepared: &Prepared, summaries: &dyn Summaries) -> Self {
        let mut arguments = Vec::with_capacity(prepared.body.argument_attrs.len());
        let site = |inst| Site::new(prepared, summaries, inst).evaluate(&mut arguments);
        let sites = prepared.distinct_calls().map(site).collect();
        Self { site_of: Arc::clone(prepared.sites_of_calls()), sites, arguments }
    }

    /// Weakened to what value ranges go by. Most changes to a callee's summary leave this equal.
    pub fn for_ranges(&self, prepared: &Prepared) -> Self {
        // Whether a call comes back matters only on the way to an assumption.
        let mut kept = Behavior::NOUNWIND;
        kept.set(Behavior::WILLRETURN, prepared.has_assumptions());
        let site = |(facts, passed): &(CallFacts, ListRange)| {
            let result = facts.result.as_ref().map(|it| ResultFacts {
                returned: it.returned,
                constant: it.constant.clone(),
                nonnull_given: it.nonnull_given.clone().filter(|needed| needed.is_empty()),
                ..ResultFacts::UNKNOWN
            });
            let (behavior, has_targets_result) = (facts.behavior & kept, facts.has_targets_result);
            (CallFacts { behavior, result, has_targets_result, ..CallFacts::UNKNOWN }, *passed)
        };
        let argument = |it: &ParamFacts| ParamFacts {
            usage: PointerUsage::opaque(Usage::all()),
            rejects_null: it.rejects_null,
            dereferenceable: it.dereferenceable.min(1),
            ..ParamFacts::UNUSED
        };
        Self {
            site_of: Arc::clone(&self.site_of),
            sites: self.sites.iter().map(site).collect(),
            arguments: self.arguments.iter().map(argument).collect(),
        }
    }

    pub fn facts(&self, call: CallId) -> &CallFacts {
        &self.sites[self.site_of[call] as usize].0
    }

    /// What the call does with each of its arguments.
    pub fn arguments(&self, call: CallId) -> &[ParamFacts] {
        &self.arguments[self.sites[self.site_of[call] as usize].1.indices()]
    }

    /// `None` unless `inst` is a call.
    pub(crate) fn of(&self, body: &Body, inst: InstId) -> Option<&CallFacts> {
        Some(self.facts(body.insts[inst].op.call()?))
    }

    /// Empty unless `inst` is a call.
    pub(crate) fn arguments_of(&self, body: &Body, inst: InstId) -> &[ParamFacts] {
        body.insts[inst].op.call().map_or(&[], |call| self.arguments(call))
    }
}
