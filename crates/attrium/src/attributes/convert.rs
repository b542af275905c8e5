//! Turns the analyses' facts, and attributes as written, into the public sets.

use attrium_analysis::{Behavior, ParamFacts, Received, ResultFacts, Summary, ValueFacts};
use attrium_domain::{Alignment, ByteRanges, MemoryEffects, Usage};
use attrium_ir::{FunctionFlags, FunctionHeader, Type, ValueAttrs, ValueFlags};

use super::{AttributeKind as Kind, AttributeSet, FunctionAttributes, IntegerRange};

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

/// It leaves out what holds only because the value is always null or poison.
pub(super) fn of_value(facts: &ValueFacts, dereferenceable: u32, ty: &Type) -> AttributeSet {
    let mut set = AttributeSet::default();
    set.add_if(Kind::NoUndef, facts.is_defined && *ty != Type::Void);
    if ty.is_pointer() {
        let bytes_or_null = Some(facts.dereferenceable_or_null).filter(|&it| it < u32::MAX);
        set.set_dereferenceable(dereferenceable, bytes_or_null.unwrap_or(0));
        set.align = Some(facts.align).filter(|&it| it < Alignment::ANY).unwrap_or_default();
    }
    set.range = facts.range.as_deref().and_then(IntegerRange::new);
    set.nofpclass = Some(facts.nofpclass).filter(|it| !it.is_all()).unwrap_or_default();
    set
}

pub(super) fn of_argument(
    (facts, value): (&ParamFacts, &ValueFacts),
    initializes: ByteRanges,
    ty: &Type,
    is_returned: bool,
) -> AttributeSet {
    let mut set = of_value(value, facts.dereferenceable, ty);
    if ty.is_pointer() {
        set = of_usage(facts.usage.own).with(&set);
        set.initializes = initializes;
        set.add_if(Kind::NonNull, facts.rejects_null);
    }
    set.add_if(Kind::Returned, is_returned);
    set
}

pub(super) fn of_result(facts: Option<&ResultFacts>, ty: &Type) -> AttributeSet {
    let Some(facts) = facts else { return AttributeSet::default() };
    let mut set = of_value(&facts.value, facts.dereferenceable, ty);
    if ty.is_pointer() {
        set.add_if(Kind::NonNull, facts.is_nonnull());
        set.add_if(Kind::NoAlias, facts.noalias);
    }
    set
}

/// What can be written on a value in `header` with these `flags`, and change nothing of how it is passed.
fn keeping_the_abi(
    mut set: AttributeSet,
    flags: ValueFlags,
    header: &FunctionHeader,
) -> AttributeSet {
    if flags.intersects(ValueFlags::BYVAL | ValueFlags::BYREF | ValueFlags::IN_PLACE) {
        set = set.without(Kind::Align);
    }
    if header.attrs.flags.contains(FunctionFlags::SANITIZE_MEMORY) {
        set = set.without(Kind::NoUndef).without(Kind::DereferenceableOrNull);
    }
    set
}

/// `received` is empty unless all callers are known.
pub(super) fn of_summary(
    summary: &Summary,
    received: &[Received],
    header: &FunctionHeader,
) -> FunctionAttributes {
    let returned = summary.result.as_ref().and_then(|result| result.returned);
    let parameters = (0..).zip(summary.params.iter().zip(&header.ty.params));
    let parameter = |(index, (facts, ty)): (u32, (&ParamFacts, _))| {
        let (received, own) = (received.get(index as usize), facts.value());
        let value = received.map_or(own.clone(), |it| own.meet(&it.value));
        let mut set = of_argument(
            (facts, &value),
            summary.initialized.of(index),
            ty,
            returned == Some(index),
        );
        set.add_if(Kind::NoAlias, received.is_some_and(|it| it.noalias));
        keeping_the_abi(set, header.params[index as usize].flags, header)
    };
    let result = of_result(summary.result.as_ref(), &header.ty.result);
    FunctionAttributes {
        function: of_callable(summary.behavior, summary.memory, summary.result.is_some()),
        result: keeping_the_abi(result, header.result.flags, header),
        parameters: parameters.map(parameter).collect(),
        is_as_written: false,
    }
}

pub(super) fn of_written_value(attrs: &ValueAttrs) -> AttributeSet {
    let mut set = AttributeSet::default();
    (set.captures, set.access) = (attrs.captures, attrs.access);
    set.set_dereferenceable(attrs.dereferenceable, attrs.dereferenceable_or_null);
    (set.align, set.nofpclass) = (attrs.align, attrs.nofpclass);
    set.range = attrs.range.as_deref().and_then(IntegerRange::new);
    set.initializes = attrs.initializes.as_deref().copied().unwrap_or_default();
    for (kind, flag) in [
        (Kind::NoAlias, ValueFlags::NOALIAS),
        (Kind::NoFree, ValueFlags::NOFREE),
        (Kind::NoUndef, ValueFlags::NOUNDEF),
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
