//! The facts of every call in one body.

use std::sync::Arc;

use attrium_ir::{CallId, ListRange};
use la_arena::ArenaMap;

use super::facts::CallFacts;
use super::site::Site;
use crate::ids::{Body, InstId};
use crate::prepare::prepared::Prepared;
use crate::summary::{ParamFacts, Summaries};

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
