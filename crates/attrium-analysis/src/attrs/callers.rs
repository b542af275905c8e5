//! Facts about a local function that hold because of who calls it. No summary reads them.

use attrium_domain::{Access, Location, Usage};
use attrium_ir::{FunctionFlags, FunctionHeader, SymbolId, ValueFlags};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::call_sites::{CallsTo, Passed, PassedArguments};
use super::protected::{HARM, Protection};
use crate::nullness::is_written_nonnull;
use crate::summary::{Behavior, ParamFacts, Summary};
use crate::symbols::FunctionFacts;

/// How many callers or parameters up the call graph one question may visit. It bounds what an answer
/// depends on, and keeps a long chain of calls linear.
pub(super) const MAX_VISITED: usize = 128;
/// The same for the calls to those callers, since many functions can share one that is called often.
pub(super) const MAX_INDIRECT_CALLS: usize = 1024;

/// The call graph, seen from the callees.
pub trait Callers {
    fn function(&self, symbol: SymbolId) -> Option<&FunctionFacts>;
    /// The functions that mention `function`; `None` if its address is taken.
    fn direct_callers(&self, function: SymbolId) -> Option<&[SymbolId]>;
    fn passed_by(&self, caller: SymbolId) -> Option<&PassedArguments>;
    fn is_on_cycle(&self, function: SymbolId) -> bool;
}

impl dyn Callers + '_ {
    /// The functions that call `function`, if nothing else can. One that is never called is left alone:
    /// anything would hold of it, and none of it would help.
    pub fn all(&self, function: SymbolId) -> Option<&[SymbolId]> {
        self.function(function).filter(|facts| facts.has_callers_in_sight && facts.is_exact)?;
        self.direct_callers(function).filter(|callers| !callers.is_empty())
    }

    /// What each caller with a live call passes for one parameter; `None` where that is unknown.
    pub fn passing(
        &self,
        function: SymbolId,
        index: u32,
    ) -> Option<impl Iterator<Item = (SymbolId, Option<&Passed>)>> {
        Some(self.all(function)?.iter().filter_map(move |&caller| {
            match self.passed_by(caller).map(|all| all.to(function)) {
                Some(CallsTo::NoLiveCall) => None,
                Some(CallsTo::Known(passed)) => Some((caller, passed.get(index as usize))),
                Some(CallsTo::Unknown) | None => Some((caller, None)),
            }
        }))
    }

    /// The function's own `summary`, with what holds at all of its calls.
    pub fn strengthen(
        &self,
        function: SymbolId,
        header: &FunctionHeader,
        summary: &Summary,
    ) -> Summary {
        let mut summary = summary.clone();
        if self.all(function).is_some() {
            if !summary.behavior.contains(Behavior::NORECURSE) && self.are_norecurse(function) {
                summary.behavior |= Behavior::NORECURSE;
            }
            self.protect(function, header, &mut summary);
            for (index, (param, attrs)) in (0..).zip(summary.params.iter_mut().zip(&header.params))
            {
                // A `byval` parameter is a copy, not the pointer that was passed.
                if header.ty.params[index as usize].is_pointer()
                    && !attrs.flags.contains(ValueFlags::BYVAL)
                {
                    param.rejects_null = param.rejects_null || self.pass_nonnull(function, index);
                    // `writable` has that many bytes stored to on entry.
                    if !attrs.flags.contains(ValueFlags::WRITABLE) {
                        param.dereferenceable =
                            param.dereferenceable.max(self.fewest_bytes(function, index));
                    }
                }
            }
        }
        let is_nonnull = |index: usize| {
            summary.params[index].rejects_null
                || is_written_nonnull(&header.params[index], &header.ty.params[index], header.attrs)
        };
        if let Some(needed) =
            summary.result.as_mut().and_then(|result| result.nonnull_given.as_mut())
        {
            needed.retain(|&mut index| !is_nonnull(index as usize));
        }
        summary
    }

    /// Whether no call passes null. A parameter that is only handed round a cycle brings no null into it.
    fn pass_nonnull(&self, function: SymbolId, index: u32) -> bool {
        let (mut seen, mut pending) =
            (FxHashSet::from_iter([(function, index)]), vec![(function, index)]);
        let (mut is_called, mut indirect_calls) = (false, 0);
        while let Some((callee, index)) = pending.pop() {
            let Some(callers) = self.passing(callee, index) else { return false };
            for (caller, passed) in callers {
                let Some(needed) = passed.and_then(|passed| passed.nonnull_given.as_ref()) else {
                    return false;
                };
                is_called |= needed.is_empty();
                pending.extend(
                    needed.iter().map(|&index| (caller, index)).filter(|&it| seen.insert(it)),
                );
                indirect_calls += usize::from(callee != function);
                if seen.len() > MAX_VISITED || indirect_calls > MAX_INDIRECT_CALLS {
                    return false;
                }
            }
        }
        is_called
    }

    fn fewest_bytes(&self, function: SymbolId, index: u32) -> u32 {
        let mut callers = self.passing(function, index).into_iter().flatten();
        let fewest = callers.try_fold(None, |fewest: Option<u32>, (_, passed)| {
            let bytes = Some(passed?.dereferenceable).filter(|&bytes| bytes > 0)?;
            Some(Some(fewest.map_or(bytes, |fewest| fewest.min(bytes))))
        });
        fewest.flatten().unwrap_or(0)
    }

    /// A cycle through a function passes through one of its callers, so if none is on a cycle, neither is it.
    fn are_norecurse(&self, function: SymbolId) -> bool {
        let is_marked = |it| {
            self.function(it)
                .is_some_and(|it| it.header.attrs.flags.contains(FunctionFlags::NORECURSE))
        };
        let (mut seen, mut pending) = (FxHashSet::default(), vec![function]);
        while let Some(callee) = pending.pop() {
            let Some(callers) = self.all(callee).filter(|_| !self.is_on_cycle(callee)) else {
                return false;
            };
            pending.extend(callers.iter().copied().filter(|&it| seen.insert(it) && !is_marked(it)));
            if seen.len() > MAX_VISITED {
                return false;
            }
        }
        true
    }

    /// Takes from the summary of a function whose callers are all known what none of their arguments allows.
    fn protect(&self, function: SymbolId, header: &FunctionHeader, summary: &mut Summary) {
        let says_written = ValueFlags::WRITABLE | ValueFlags::INITIALIZES | ValueFlags::SRET;
        let special = ValueFlags::BYVAL | ValueFlags::IN_PLACE | ValueFlags::UNKNOWN;
        let mut is_narrowed = false;
        for (index, attrs) in (0..).zip(&header.params) {
            let own = &mut summary.params[index as usize].usage.own;
            let mut wanted = *own & HARM;
            // LLVM allows only one of `readonly` and `writeonly`.
            if attrs.flags.intersects(says_written) || !own.contains(Usage::READ) {
                wanted -= Usage::WRITE;
            }
            if wanted.is_empty() || attrs.flags.intersects(special) {
                continue;
            }
            let mut ruled_out = self.protected_from(function, index, wanted);
            if !ruled_out.is_empty() {
                ruled_out -= self.passed_by(function).map_or(HARM, |it| it.plain_harm(index));
            }
            // Freeing is a write.
            if !(*own - ruled_out).contains(Usage::FREE) {
                is_narrowed |= ruled_out.contains(Usage::WRITE);
                *own -= ruled_out;
            }
        }
        let writes = |it: &ParamFacts| it.usage.own.memory_access().contains(Access::WRITE);
        if is_narrowed && !header.ty.variadic && !summary.params.iter().any(writes) {
            let rest = summary.memory.get(Location::Argument) - Access::WRITE;
            summary.memory = summary.memory.with(Location::Argument, rest);
        }
    }

    /// The part of `wanted` that every call rules out. A parameter that is only handed round a cycle brings no object
    /// into it.
    fn protected_from(&self, function: SymbolId, index: u32, mut wanted: Usage) -> Usage {
        let first = (function, index, wanted);
        let (mut seen, mut pending) =
            (FxHashSet::default(), SmallVec::<[_; 4]>::from_elem(first, 1));
        let mut indirect_calls = 0;
        while let Some((callee, index, needed)) = pending.pop() {
            let Some(callers) = self.passing(callee, index) else {
                wanted -= needed;
                continue;
            };
            for (caller, passed) in callers {
                let Some(Protection { from, given }) = passed.map(|it| &it.protection) else {
                    wanted -= needed;
                    break;
                };
                wanted -= needed - *from;
                if !wanted.intersects(needed) {
                    break;
                }
                let further = given.iter().map(|&(index, usage)| (caller, index, usage & needed));
                pending.extend(further.filter(|&it| wanted.intersects(it.2) && seen.insert(it)));
                indirect_calls += usize::from(callee != function);
                if seen.len() > MAX_VISITED || indirect_calls > MAX_INDIRECT_CALLS {
                    return Usage::empty();
                }
            }
            if wanted.is_empty() {
                break;
            }
        }
        wanted
    }
}
