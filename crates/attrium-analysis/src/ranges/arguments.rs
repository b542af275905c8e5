//! What a function passes to local functions, and what that gives their parameters.

use std::collections::BTreeMap;

use attrium_domain::{KnownBits, WrappedRange};
use attrium_ir::{SymbolId, ValueFlags};

use super::solution::{Ranges, tracked_bits};
use super::steps::Steps;
use crate::ids::Value;
use crate::prepare::prepared::Prepared;

/// How many handed-on parameters are remembered for one argument.
const MAX_FORWARDED: usize = 8;
/// How many callers' parameters are followed to find one argument's range.
const MAX_FOLLOWED: u32 = 24;

/// What some call sites pass for one parameter.
#[derive(Clone, Debug, PartialEq, Eq)]
struct PassedRange {
    computed: WrappedRange,
    forwarded: Vec<Forwarded>,
    /// What the calls that can run have in common; `None` while there are none.
    bits: Option<KnownBits>,
}

/// An argument that a caller computes from one of its own parameters.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Forwarded {
    caller: SymbolId,
    parameter: u32,
    steps: Steps,
    /// With nothing known of that parameter.
    range: WrappedRange,
}

/// One entry for each parameter, unless nothing is known of any. An entry is `None` if it is unknown.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PassedRanges(Vec<Option<PassedRange>>);

impl PassedRange {
    fn add(&mut self, other: &Self) {
        self.computed = self.computed.union(&other.computed);
        self.bits = self.bits.iter().chain(&other.bits).cloned().reduce(|all, it| all.join(&it));
        for new in &other.forwarded {
            let has_room = self.forwarded.len() < MAX_FORWARDED;
            let is_same = |it: &&mut Forwarded| {
                (it.caller, it.parameter, &it.steps) == (new.caller, new.parameter, &new.steps)
            };
            match self.forwarded.iter_mut().find(is_same) {
                Some(known) => known.range = known.range.union(&new.range),
                None if has_room => self.forwarded.push(new.clone()),
                None => self.computed = self.computed.union(&new.range),
            }
        }
    }
}

impl PassedRanges {
    /// What all the callers of a function pass. One that is `None` may pass anything.
    pub fn join<'a>(mut callers: impl Iterator<Item = Option<&'a Self>>) -> Self {
        let first = callers.next().flatten().filter(|first| !first.is_unknown()).cloned();
        let add = |mut all: Self, passed: Option<&Self>| {
            all.add(passed?);
            Some(all).filter(|all| !all.is_unknown())
        };
        first.and_then(|first| callers.try_fold(first, add)).unwrap_or_default()
    }

    /// The bits that every call passes for a parameter, such as those of flags.
    pub(super) fn bits(&self, parameter: u32) -> Option<&KnownBits> {
        self.0.get(parameter as usize)?.as_ref()?.bits.as_ref().filter(|it| !it.is_unknown())
    }

    fn is_unknown(&self) -> bool {
        self.0.iter().all(Option::is_none)
    }

    /// Takes in more call sites of the same function.
    fn add(&mut self, other: &Self) {
        self.0.truncate(other.0.len());
        for (ours, theirs) in self.0.iter_mut().zip(&other.0) {
            if let Some((ours, theirs)) = ours.as_mut().zip(theirs.as_ref()) {
                ours.add(theirs);
            }
            ours.take_if(|ours| theirs.is_none() || ours.computed.is_full());
        }
    }
}

/// The range of each parameter, given what all the call sites of each function pass. Empty if none is
/// known. A function that nothing can call is analysed as if anything could.
pub fn argument_ranges<'a>(
    function: SymbolId,
    passed_to: &dyn Fn(SymbolId) -> &'a PassedRanges,
) -> Vec<Option<WrappedRange>> {
    let range = |index| {
        let mut fuel = MAX_FOLLOWED;
        follow(function, index, passed_to, &mut fuel)
            .filter(|range| !range.is_full() && !range.is_empty())
    };
    let ranges: Vec<_> = (0..passed_to(function).0.len() as u32).map(range).collect();
    if ranges.iter().any(Option::is_some) { ranges } else { Vec::new() }
}

fn follow<'a>(
    function: SymbolId,
    index: u32,
    passed_to: &dyn Fn(SymbolId) -> &'a PassedRanges,
    fuel: &mut u32,
) -> Option<WrappedRange> {
    *fuel = fuel.checked_sub(1)?;
    let passed = passed_to(function).0.get(index as usize)?.as_ref()?;
    let mut range = passed.computed.clone();
    for Forwarded { caller, parameter, steps, range: at_call } in &passed.forwarded {
        // Handing a parameter back to itself brings in no new value.
        let is_own = (*caller, *parameter) == (function, index);
        if !(is_own && steps.is_empty() || range.contains_range(at_call)) {
            let received = (!is_own)
                .then(|| steps.apply(follow(*caller, *parameter, passed_to, fuel)?))
                .flatten();
            range = range.union(
                &received.map_or_else(|| at_call.clone(), |received| received.intersect(at_call)),
            );
        }
    }
    Some(range)
}

impl Ranges {
    /// What the direct calls in `function`, whose own name is `caller`, pass to each local function.
    pub fn passed_arguments(
        &self,
        function: &Prepared,
        caller: SymbolId,
    ) -> BTreeMap<SymbolId, PassedRanges> {
        let body = &function.body;
        let mut all = BTreeMap::new();
        for (inst, data) in body.insts.iter().take_while(|_| !function.has_unknown_insts) {
            let Some(call) = data.op.call() else { continue };
            let Some(callee) =
                body.operands(inst).last().and_then(|&callee| body.as_symbol(callee))
            else {
                continue;
            };
            let target = function.call(call).sole_target();
            if target.is_some_and(|target| !target.function.is_local) {
                continue;
            }
            // A call of the wrong type has no target, and may pass anything.
            let count = target.map_or(0, |target| target.function.header.params.len());
            let state = self.before[inst];
            let attrs = body.argument_attrs(&body.calls[call]);
            let passed =
                body.arguments(inst)[..count].iter().zip(attrs).map(|(&argument, attrs)| {
                    let bits = tracked_bits(body.type_of(argument))?;
                    let mut passed = PassedRange {
                        computed: WrappedRange::empty(bits),
                        forwarded: Vec::new(),
                        bits: None,
                    };
                    // The callee of a `byval` argument gets the address of a copy.
                    if attrs.flags.contains(ValueFlags::BYVAL) {
                        return None;
                    }
                    if state.is_reachable() {
                        let range = self.lookup(state, argument)?.clone();
                        passed.bits = Some(KnownBits::of_range(&range));
                        let is_parameter = |it| matches!(it, Value::Param(_));
                        match self.derivation(body, (argument, state), &is_parameter) {
                            Some((Value::Param(parameter), steps)) => {
                                passed.forwarded.push(Forwarded { caller, parameter, steps, range })
                            }
                            _ => passed.computed = range,
                        }
                    }
                    Some(passed).filter(|passed| !passed.computed.is_full())
                });
            let passed = PassedRanges(passed.collect());
            all.entry(callee)
                .and_modify(|known: &mut PassedRanges| known.add(&passed))
                .or_insert(passed);
        }
        all
    }
}
