//! The ranges that cross calls: what a function returns, and what it passes to local functions.

use std::collections::BTreeMap;

use attrium_domain::WrappedRange;
use attrium_ir::{Op, SymbolId, ValueFlags};
use smallvec::SmallVec;

use super::solution::{Point, Ranges, tracked_bits};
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
    /// Parameters that callers hand on as they are, each with its range at the call.
    forwarded: SmallVec<[(SymbolId, u32, WrappedRange); 1]>,
}

/// One entry for each parameter, unless nothing is known of any. An entry is `None` if it is unknown.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PassedRanges(Vec<Option<PassedRange>>);

impl PassedRange {
    fn add(&mut self, other: &Self) {
        self.computed = self.computed.union(&other.computed);
        for (caller, index, range) in &other.forwarded {
            let has_room = self.forwarded.len() < MAX_FORWARDED;
            match self.forwarded.iter_mut().find(|known| (known.0, known.1) == (*caller, *index)) {
                Some((.., known)) => *known = known.union(range),
                None if has_room => self.forwarded.push((*caller, *index, range.clone())),
                None => self.computed = self.computed.union(range),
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
    for (caller, parameter, at_call) in &passed.forwarded {
        // Handing a parameter back to itself brings in no new value.
        if (*caller, *parameter) != (function, index) && !range.contains_range(at_call) {
            let received = follow(*caller, *parameter, passed_to, fuel);
            range = range.union(
                &received.map_or_else(|| at_call.clone(), |received| received.intersect(at_call)),
            );
        }
    }
    Some(range)
}

impl Ranges {
    /// The hull of what the function returns; `None` if that is unknown.
    pub fn result(&self, function: &Prepared) -> Option<WrappedRange> {
        let body = &function.body;
        let bits = tracked_bits(&body.header.ty.result).filter(|_| !function.has_hidden_returns)?;
        let terminators = body.blocks.iter().map(|(block, _)| body.terminator(block));
        let returned = terminators
            .filter(|&inst| matches!(body.insts[inst].op, Op::Ret))
            .map(|ret| self.range(function, *body.operands(ret).first()?, Point::Before(ret)))
            .collect::<Option<Vec<_>>>()?;
        Some(WrappedRange::hull(bits, returned)).filter(|range| !range.is_full())
    }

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
                        forwarded: SmallVec::new(),
                    };
                    // The callee of a `byval` argument gets the address of a copy.
                    if attrs.flags.contains(ValueFlags::BYVAL) {
                        return None;
                    }
                    if state.is_reachable() {
                        let range = self.lookup(state, argument)?.clone();
                        match self.root(argument) {
                            Value::Param(index) => passed.forwarded.push((caller, index, range)),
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
