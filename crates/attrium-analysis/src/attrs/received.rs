//! The values that a local function's parameters receive, and `noalias` on them, from all of its calls.

use attrium_domain::Usage;
use attrium_ir::{FunctionFlags, FunctionHeader, SymbolId};
use smallvec::SmallVec;

use super::callers::Callers;
use super::exclusive::KEEPS;
use crate::summary::{ParamFacts, Summary};
use crate::value_facts::ValueFacts;

/// How many callers' parameters one question may follow, and how many callers of those it may visit.
const MAX_FOLLOWED: u32 = 24;
const MAX_INDIRECT_CALLS: u32 = 256;

/// What holds of a parameter because it holds at every call.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Received {
    pub value: ValueFacts,
    pub noalias: bool,
}

struct Search<'a> {
    callers: &'a dyn Callers,
    /// The parameters that are being followed.
    path: SmallVec<[(SymbolId, u32); 8]>,
    followed: u32,
    indirect_calls: u32,
}

impl dyn Callers + '_ {
    /// For each parameter; empty unless all callers are known. `summary` is the function's own.
    pub fn received(
        &self,
        function: SymbolId,
        header: &FunctionHeader,
        summary: &Summary,
    ) -> Vec<Received> {
        let params = (0..).zip(&summary.params).take_while(|_| self.all(function).is_some());
        let received = |(index, own): (u32, &ParamFacts)| {
            let search =
                || Search { callers: self, path: SmallVec::new(), followed: 0, indirect_calls: 0 };
            let known = own.value().meet(&ValueFacts::written(&header.params[index as usize]));
            // An allocation that fails is null, which others can reach where null can be accessed.
            let may_use_null = header.attrs.flags.contains(FunctionFlags::NULL_POINTER_IS_VALID)
                || own.usage.own.contains(Usage::EVEN_IF_NULL);
            let may_keep = own.usage.own.intersects(KEEPS);
            Received {
                value: search().value(function, index, &known).unwrap_or(ValueFacts::UNKNOWN),
                noalias: !may_use_null
                    && search().is_exclusive(function, index, may_keep) == Some(true),
            }
        };
        params.map(received).collect()
    }
}

impl Search<'_> {
    /// Counts a visit to one caller. False once the budget is spent.
    fn may_visit(&mut self) -> bool {
        self.indirect_calls += u32::from(self.path.len() > 1);
        self.followed <= MAX_FOLLOWED && self.indirect_calls <= MAX_INDIRECT_CALLS
    }

    /// Asks about one parameter. `None` if it is being asked about: handing it round a cycle brings nothing new.
    fn follow<T>(
        &mut self,
        param: (SymbolId, u32),
        ask: impl FnOnce(&mut Self) -> Option<T>,
    ) -> Option<T> {
        if self.path.contains(&param) {
            return None;
        }
        self.followed += 1;
        self.path.push(param);
        let found = ask(self);
        self.path.pop();
        found
    }

    /// `None` if no value comes in. It gives up once nothing can be added to what is `known`.
    fn value(&mut self, function: SymbolId, index: u32, known: &ValueFacts) -> Option<ValueFacts> {
        let (callers, unknown) = (self.callers, Some(ValueFacts::UNKNOWN));
        self.follow((function, index), |search| {
            let Some(passing) = callers.passing(function, index) else { return unknown };
            let (mut all, mut forwarded) = (None::<ValueFacts>, SmallVec::<[_; 4]>::new());
            let mut adds_nothing = |facts: &ValueFacts| {
                let joined =
                    all.insert(all.as_ref().map_or_else(|| facts.clone(), |it| it.join(facts)));
                known.meet(joined) == *known
            };
            for (caller, passed) in passing {
                let Some(passed) = passed.filter(|_| search.may_visit()) else { return unknown };
                if passed.computed.as_ref().is_some_and(&mut adds_nothing) {
                    return unknown;
                }
                forwarded.extend(passed.forwarded.iter().map(|it| (caller, it)));
            }
            for (caller, (param, at_call)) in forwarded {
                let received = search.value(caller, *param, at_call);
                // Its memory may be a slot of the caller's caller, which a tail call can release.
                let handed_on = |it| ValueFacts { dereferenceable_or_null: 0, ..it }.meet(at_call);
                if received.map(handed_on).as_ref().is_some_and(&mut adds_nothing) {
                    return unknown;
                }
            }
            all
        })
    }

    /// `None` if no pointer comes in.
    fn is_exclusive(&mut self, function: SymbolId, index: u32, may_keep: bool) -> Option<bool> {
        let callers = self.callers;
        self.follow((function, index), |search| {
            let Some(passing) = callers.passing(function, index) else { return Some(false) };
            let mut found = None;
            for (caller, passed) in passing {
                let passed =
                    passed.filter(|it| search.may_visit() && !(it.is_repeated && may_keep));
                let Some(needed) = passed.and_then(|it| it.exclusive_given.as_ref()) else {
                    return Some(false);
                };
                found = found.or(needed.is_empty().then_some(true));
                for &param in needed {
                    // No summary of a caller may be read, so it may keep anything.
                    found = search.is_exclusive(caller, param, true).or(found);
                    if found == Some(false) {
                        return found;
                    }
                }
            }
            found
        })
    }
}
