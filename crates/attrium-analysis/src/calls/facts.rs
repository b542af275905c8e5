//! What one call may do.

use std::sync::Arc;

use attrium_domain::{Access, Location, MemoryEffects, PointerUsage, Usage};

use crate::ids::{Body, InstId};
use crate::initialized::Initialized;
use crate::nullness::is_null_invalid;
use crate::prepare::prepared::Prepared;
use crate::stored_behind::StoredBehind;
use crate::summary::{Behavior, ResultFacts};
use crate::variadic::Variadic;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CallFacts {
    pub behavior: Behavior,
    /// In the callee's terms: `Argument` is what the call's pointer arguments point to.
    pub memory: MemoryEffects,
    pub unknown_accesses: Usage,
    /// `None` if the call never returns.
    pub result: Option<ResultFacts>,
    /// For each argument, if the call returns.
    pub initialized: Initialized,
    /// The result is what one of the call's known targets returns.
    pub has_targets_result: bool,
    /// It is recursive, and comes back if its caller is bound to make progress and makes none.
    pub ends_if_caller_must: bool,
    /// It may run a function of the caller's own call cycle that is not marked `norecurse`.
    pub is_recursive: bool,
    /// Of its sole target.
    pub variadic: Option<Variadic>,
    /// The same, if the call passes its arguments plainly.
    pub stored_behind: Option<Arc<StoredBehind>>,
    /// Why the call may do more than its targets do.
    pub caveat: Option<&'static str>,
}

impl CallFacts {
    pub(super) const UNKNOWN: Self = Self {
        behavior: Behavior::empty(),
        memory: MemoryEffects::ALL,
        unknown_accesses: Usage::ACCESSES,
        result: Some(ResultFacts::UNKNOWN),
        initialized: Initialized::NONE,
        has_targets_result: false,
        ends_if_caller_must: false,
        is_recursive: false,
        variadic: None,
        stored_behind: None,
        caveat: None,
    };

    /// Whether the result of `call` is an object that nothing else points to. A failed allocation is null, which is
    /// no object of its own where null can be accessed.
    pub(crate) fn allocates(&self, body: &Body, call: InstId) -> bool {
        self.result.as_ref().is_some_and(|result| {
            let is_object =
                result.is_nonnull() || is_null_invalid(&body.insts[call].ty, body.header.attrs);
            result.noalias && result.returned.is_none() && is_object
        })
    }

    /// Whether an `invoke` can take its normal edge, and its unwind edge.
    pub(crate) fn invoke_edges(&self, prepared: &Prepared) -> [bool; 2] {
        [
            self.result.is_some(),
            !self.behavior.contains(Behavior::NOUNWIND) || prepared.catches_faults,
        ]
    }

    pub(super) fn join(self, other: Self) -> Self {
        Self {
            behavior: self.behavior & other.behavior,
            memory: self.memory | other.memory,
            unknown_accesses: self.unknown_accesses | other.unknown_accesses,
            result: ResultFacts::join_optional(self.result, other.result.as_ref()),
            initialized: self.initialized.join(&other.initialized),
            ends_if_caller_must: self.ends_if_caller_must && other.ends_if_caller_must,
            is_recursive: self.is_recursive || other.is_recursive,
            variadic: None,
            stored_behind: None,
            caveat: self.caveat.or(other.caveat),
            ..self
        }
    }
}

/// A function that writes nothing, throws nothing and returns nothing has nowhere to keep a pointer.
/// It can still give the address away, by not returning for some addresses.
pub fn without_means_to_keep(
    usage: PointerUsage,
    behavior: Behavior,
    memory: MemoryEffects,
) -> PointerUsage {
    if memory.any().contains(Access::WRITE) || !behavior.contains(Behavior::NOUNWIND) {
        return usage;
    }
    let mut lost = Usage::RETURNED | Usage::WRITABLE_COPY;
    if behavior.contains(Behavior::WILLRETURN) {
        lost |= Usage::ADDRESS_LEAKS;
    }
    // What was read through a copy must now be counted without it.
    let through_copies = Usage::from_access(memory.get(Location::Other));
    PointerUsage {
        own: usage.own - lost,
        contents: usage.contents.map(|word| word.with_copies(through_copies) - lost),
    }
}
