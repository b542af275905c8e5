//! What a body passes to the local functions that it calls, for facts that hold of a parameter because
//! they hold at every call site.
//!
//! This reads no summary. Callers' summaries change with every callee's, so reading them would make an
//! edit to one function reach the attributes of every other.

use std::cell::LazyCell;

use attrium_domain::Usage;
use attrium_ir::{Op, SymbolId, ValueFlags};
use rustc_hash::FxHashMap;

use super::argument::{Argument, PASSED_SPECIALLY};
use super::certain::certain_accesses;
use super::exclusive::Exclusive;
use super::permanent::permanent_bytes;
use super::protected::{Protection, plain_harm};
use super::values::Values;
use crate::calls::Calls;
use crate::ids::{Body, Value};
use crate::liveness::{LiveBody, Liveness};
use crate::nullness::Nullness;
use crate::pointers::StoredValues;
use crate::poison::may_make_poison;
use crate::prepare::prepared::Prepared;
use crate::proofs::Proofs;
use crate::summary::{ParamSet, WrittenOnly, param_set};
use crate::value_facts::ValueFacts;

/// How many of a caller's parameters are remembered as handed on for one argument.
const MAX_FORWARDED: usize = 4;

/// What holds of one argument at all of a caller's calls to one callee.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Passed {
    /// It is not null whenever these parameters of the caller are not.
    pub nonnull_given: Option<ParamSet>,
    pub dereferenceable: u32,
    /// Of the arguments that are not `forwarded`; `None` if there is none.
    pub computed: Option<ValueFacts>,
    /// The caller's parameters that it hands on as they are, each with what its own body shows at those calls.
    pub forwarded: Vec<(u32, ValueFacts)>,
    /// It is the only way to its object whenever these parameters of the caller are.
    pub exclusive_given: Option<ParamSet>,
    /// That also needs the callee not to keep it.
    pub is_repeated: bool,
    pub(super) protection: Protection,
}

fn union(
    ours: Option<ParamSet>,
    theirs: Option<impl IntoIterator<Item = u32>>,
) -> Option<ParamSet> {
    Some(param_set(ours?.into_iter().chain(theirs?)))
}

impl Passed {
    /// What holds of no call at all.
    fn anything() -> Self {
        Self {
            nonnull_given: Some(ParamSet::new()),
            dereferenceable: u32::MAX,
            computed: None,
            forwarded: Vec::new(),
            exclusive_given: Some(ParamSet::new()),
            is_repeated: false,
            protection: Protection::full(),
        }
    }

    fn add_pointer(&mut self, nullness: Nullness<'_>, argument: Argument<'_>) {
        let LiveBody { prepared, body, calls, .. } = nullness.live;
        let Argument { inst, call, index, value, .. } = argument;
        if !body.type_of(value).is_pointer() {
            (self.nonnull_given, self.dereferenceable) = (None, 0);
        }
        if self.nonnull_given.is_some() && !calls.arguments(call)[index].rejects_null {
            let needed = nullness.nonnull_given([(value, inst)]).ok();
            self.nonnull_given = union(self.nonnull_given.take(), needed);
        }
        if self.dereferenceable > 0 {
            // `align` alone can make an argument poison.
            let is_readable = argument.is_in_reach(body) && !argument.flags().may_make_poison();
            let bytes = if is_readable { permanent_bytes(prepared, value) } else { 0 };
            self.dereferenceable = self.dereferenceable.min(bytes);
        }
    }

    fn add_value(&mut self, values: Values<'_>, nullness: Nullness<'_>, argument: Argument<'_>) {
        if self.computed == Some(ValueFacts::UNKNOWN) {
            return;
        }
        let facts = argument.facts(values, nullness, self.computed.as_ref());
        let is_unchanged = !argument.flags().intersects(PASSED_SPECIALLY)
            && !argument.is_loose(nullness.live.body)
            && argument.attrs.iter().all(|it| !may_make_poison(it));
        let known = match argument.value {
            Value::Param(own) if is_unchanged => {
                match self.forwarded.iter().position(|it| it.0 == own) {
                    Some(place) => Some(&mut self.forwarded[place].1),
                    None if self.forwarded.len() < MAX_FORWARDED => {
                        return self.forwarded.push((own, facts));
                    }
                    None => None,
                }
            }
            _ => None,
        };
        let known = known.unwrap_or_else(|| self.computed.get_or_insert_with(|| facts.clone()));
        *known = known.join(&facts);
    }

    fn add_exclusivity(&mut self, exclusive: &Exclusive<'_>, body: &Body, argument: Argument<'_>) {
        let is_open = self.exclusive_given.is_some()
            && body.type_of(argument.value).is_pointer()
            && !argument.flags().intersects(PASSED_SPECIALLY)
            && !argument.attrs[1].flags.contains(ValueFlags::NOALIAS);
        let found = is_open.then(|| exclusive.argument(argument.inst, argument.index as u32).ok());
        let found = found.flatten();
        self.is_repeated |= found.is_some_and(|it| it.is_repeated);
        self.exclusive_given = union(self.exclusive_given.take(), found.map(|it| it.param));
    }
}

/// The entry is `None` for a callee that some call passes other arguments than it takes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PassedArguments(FxHashMap<SymbolId, Option<Box<[Passed]>>>, Box<[Usage]>);

impl PassedArguments {
    /// `None` if the body may make calls that it does not show.
    pub fn new(prepared: &Prepared) -> Option<Self> {
        let body = &*prepared.body;
        if prepared.has_unknown_insts {
            return None;
        }
        let calls = Calls::new(prepared, &WrittenOnly);
        let liveness = Liveness::new(prepared, &calls, &Proofs::default());
        let live = LiveBody::new(prepared, &calls, &liveness);
        let nullness = Nullness { live, stored: &StoredValues::default() };
        let own_params = LazyCell::new(|| certain_accesses(live, false));
        let own_param = |index| own_params[index as usize];
        let (values, exclusive) = (Values::new(nullness, &own_param), Exclusive::new(live));
        let mut all = Self(FxHashMap::default(), plain_harm(live));
        for inst in live.insts() {
            let (Op::Call(call) | Op::Invoke(call) | Op::CallBr(call)) = body.insts[inst].op else {
                continue;
            };
            let Some(symbol) =
                body.operands(inst).last().and_then(|&callee| body.as_symbol(callee))
            else {
                continue;
            };
            let Some(target) = prepared.call(call).sole_target() else {
                all.0.insert(symbol, None);
                continue;
            };
            if !target.function.is_local {
                continue;
            }
            let params = &target.function.header.params;
            let Some(known) = all
                .0
                .entry(symbol)
                .or_insert_with(|| Some(vec![Passed::anything(); params.len()].into()))
            else {
                continue;
            };
            for (index, known) in known.iter_mut().enumerate() {
                let argument = Argument::new(body, (inst, call), index, &params[index]);
                known.protection.add(live, argument.value);
                known.add_pointer(nullness, argument);
                known.add_value(values, nullness, argument);
                known.add_exclusivity(&exclusive, body, argument);
            }
        }
        let passed = all.0.values_mut().flatten().flat_map(|arguments| arguments.iter_mut());
        for needed in passed.filter_map(|passed| passed.nonnull_given.as_mut()) {
            needed.retain(|index| !own_params[*index as usize].rejects_null);
        }
        Some(all)
    }

    /// What the body plainly does to one of its own parameters.
    pub(super) fn plain_harm(&self, index: u32) -> Usage {
        self.1[index as usize]
    }

    pub fn to(&self, callee: SymbolId) -> CallsTo<'_> {
        match self.0.get(&callee) {
            Some(Some(passed)) => CallsTo::Known(passed),
            Some(None) => CallsTo::Unknown,
            None => CallsTo::NoLiveCall,
        }
    }
}

/// What one body passes to one callee.
pub enum CallsTo<'a> {
    NoLiveCall,
    /// One entry for each parameter.
    Known(&'a [Passed]),
    Unknown,
}
