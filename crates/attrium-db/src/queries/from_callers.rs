//! Facts about a local function that hold because of who calls it. No summary reads them.

use attrium_analysis::{CallsTo, Passed, PassedArguments};
use attrium_ir::{FunctionFlags, SymbolId};
use rustc_hash::FxHashSet;

use super::bodies::mentions;
use super::prepare::prepared;
use super::symbols::facts;
use crate::engine::{Db, Symbol};

/// How many callers or parameters up the call graph one question may visit. It bounds what an answer
/// depends on, and keeps a long chain of calls linear.
const MAX_VISITED: usize = 128;
/// The same for the calls to those callers, since many functions can share one that is called often.
const MAX_INDIRECT_CALLS: usize = 1024;

/// The functions that call `function`, if nothing else can. One that is never called is left alone:
/// anything would hold of it, and none of it would help.
pub fn all_callers(db: &dyn Db, function: Symbol) -> Option<&[SymbolId]> {
    facts(db, function).function.as_ref().filter(|facts| facts.is_local && facts.is_exact)?;
    let mentions = mentions(db, function);
    (!mentions.is_address_taken && !mentions.functions.is_empty()).then_some(&mentions.functions)
}

#[salsa::tracked(returns(as_ref))]
pub(super) fn passed_arguments(db: &dyn Db, caller: Symbol) -> Option<PassedArguments> {
    PassedArguments::new(prepared(db, caller)?)
}

/// What each caller with a live call passes for one parameter; `None` where that is unknown.
pub fn passed_by_callers(
    db: &dyn Db,
    function: Symbol,
    index: usize,
) -> Option<impl Iterator<Item = (Symbol, Option<&Passed>)>> {
    let callers = all_callers(db, function)?.iter().map(move |&caller| Symbol::of(db, caller));
    Some(callers.filter_map(move |caller| {
        match passed_arguments(db, caller).map(|all| all.to(function.id(db))) {
            Some(CallsTo::NoLiveCall) => None,
            Some(CallsTo::Known(passed)) => Some((caller, passed.get(index))),
            Some(CallsTo::Unknown) | None => Some((caller, None)),
        }
    }))
}

/// Whether no call passes null. A parameter that is only handed round a cycle brings no null into it.
pub fn is_passed_nonnull(db: &dyn Db, function: Symbol, index: u32) -> bool {
    let mut seen = FxHashSet::from_iter([(function, index)]);
    let mut pending = vec![(function, index)];
    let (mut is_called, mut indirect_calls) = (false, 0);
    while let Some((callee, index)) = pending.pop() {
        let Some(callers) = passed_by_callers(db, callee, index as usize) else { return false };
        for (caller, passed) in callers {
            let Some(needed) = passed.and_then(|passed| passed.nonnull_given.as_ref()) else {
                return false;
            };
            is_called |= needed.is_empty();
            pending.extend(
                needed
                    .iter()
                    .map(|&index| (caller, index))
                    .filter(|&question| seen.insert(question)),
            );
            indirect_calls += usize::from(callee != function);
            if seen.len() > MAX_VISITED || indirect_calls > MAX_INDIRECT_CALLS {
                return false;
            }
        }
    }
    is_called
}

pub fn passed_bytes(db: &dyn Db, function: Symbol, index: u32) -> u32 {
    let mut fewest = None;
    for (_, passed) in passed_by_callers(db, function, index as usize).into_iter().flatten() {
        let bytes = passed.map_or(0, |passed| passed.dereferenceable);
        if bytes == 0 {
            return 0;
        }
        fewest = Some(bytes.min(fewest.unwrap_or(bytes)));
    }
    fewest.unwrap_or(0)
}

/// A cycle through a function passes through one of its callers, so if none is on a cycle, neither is it.
pub fn has_norecurse_callers(db: &dyn Db, function: Symbol) -> bool {
    let (mut seen, mut pending) = (FxHashSet::default(), vec![function]);
    while let Some(callee) = pending.pop() {
        let Some(callers) = all_callers(db, callee).filter(|_| callee.cycle(db).is_none()) else {
            return false;
        };
        for caller in callers
            .iter()
            .filter(|&&caller| seen.insert(caller))
            .map(|&caller| Symbol::of(db, caller))
        {
            let header = facts(db, caller).function.as_ref().map(|facts| &facts.header);
            if !header.is_some_and(|header| header.attrs.flags.contains(FunctionFlags::NORECURSE)) {
                pending.push(caller);
            }
        }
        if seen.len() > MAX_VISITED {
            return false;
        }
    }
    true
}
