//! Turns the analyses' facts, and attributes as written, into the public sets.

use attrium_analysis::{Behavior, ParamFacts, ResultFacts, Summary};
use attrium_domain::{MemoryEffects, Usage};
use attrium_ir::{FunctionFlags, FunctionHeader, Type, ValueAttrs, ValueFlags};

use super::{AttributeKind as Kind, AttributeSet, FunctionAttributes};

/// The kinds that stand for one promise about control flow, with how each is written.
pub(crate) const BEHAVIORS: [(Kind, Behavior, FunctionFlags); 5] = [
    (Kind::NoFree, Behavior::NOFREE, FunctionFlags::NOFREE),
    (Kind::NoRecurse, Behavior::NORECURSE, FunctionFlags::NORECURSE),
    (Kind::NoSync, Behavior::NOSYNC, FunctionFlags::NOSYNC),
    (Kind::NoUnwind, Behavior::NOUNWIND, FunctionFlags::NOUNWIND),
    (Kind::WillReturn, Behavior::WILLRETURN, FunctionFlags::WILLRETURN),
];

/// For a function or a call.
pub(super) fn of_callable(
    behavior: Behavior,
    memory: MemoryEffects,
    returns: bool,
) -> AttributeSet {
    let mut set = AttributeSet::default();
    set.memory = memory;
    set.add_if(Kind::NoReturn, !returns);
    for (kind, promise, _) in BEHAVIORS {
        set.add_if(kind, behavior.contains(promise));
    }
    set
}

pub(super) fn of_usage(usage: Usage) -> AttributeSet {
    let mut set = AttributeSet::default();
    (set.captures, set.access) = (usage.captures(), usage.access());
    set.add_if(Kind::NoFree, !usage.contains(Usage::FREE));
    set
}

pub(super) fn of_argument(facts: &ParamFacts, ty: &Type, is_returned: bool) -> AttributeSet {
    let mut set = AttributeSet::default();
    if ty.is_pointer() {
        set = of_usage(facts.usage.own);
        set.dereferenceable = facts.dereferenceable;
        set.add_if(Kind::NonNull, facts.rejects_null);
    }
    set.add_if(Kind::Returned, is_returned);
    set
}

pub(super) fn of_result(facts: Option<&ResultFacts>, ty: &Type) -> AttributeSet {
    let mut set = AttributeSet::default();
    if let Some(facts) = facts.filter(|_| ty.is_pointer()) {
        set.dereferenceable = facts.dereferenceable;
        set.add_if(Kind::NonNull, facts.is_nonnull());
        set.add_if(Kind::NoAlias, facts.noalias);
    }
    set
}

pub(super) fn of_summary(summary: &Summary, header: &FunctionHeader) -> FunctionAttributes {
    let returned = summary.result.as_ref().and_then(|result| result.returned);
    let parameters = (0..).zip(summary.params.iter().zip(&header.ty.params));
    FunctionAttributes {
        function: of_callable(summary.behavior, summary.memory, summary.result.is_some()),
        result: of_result(summary.result.as_ref(), &header.ty.result),
        parameters: parameters
            .map(|(index, (facts, ty))| of_argument(facts, ty, returned == Some(index)))
            .collect(),
        is_as_written: false,
    }
}

pub(super) fn of_written_value(attrs: &ValueAttrs) -> AttributeSet {
    let mut set = AttributeSet::default();
    (set.captures, set.access, set.dereferenceable) =
        (attrs.captures, attrs.access, attrs.dereferenceable);
    for (kind, flag) in [
        (Kind::NoAlias, ValueFlags::NOALIAS),
        (Kind::NoFree, ValueFlags::NOFREE),
        (Kind::NonNull, ValueFlags::NONNULL),
        (Kind::Returned, ValueFlags::RETURNED),
    ] {
        set.add_if(kind, attrs.flags.contains(flag));
    }
    set
}

/// Exactly what is written, without what that implies.
pub(super) fn of_header(header: &FunctionHeader) -> FunctionAttributes {
    let flags = header.attrs.flags;
    let behavior = BEHAVIORS
        .iter()
        .filter(|(_, _, flag)| flags.contains(*flag))
        .map(|(_, promise, _)| *promise);
    FunctionAttributes {
        function: of_callable(
            behavior.collect(),
            header.attrs.memory,
            !flags.contains(FunctionFlags::NORETURN),
        ),
        result: of_written_value(&header.result),
        parameters: header.params.iter().map(of_written_value).collect(),
        is_as_written: false,
    }
}
