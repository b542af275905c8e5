//! Compares attributes with what a call did.
//!
//! The same comparison serves twice. When a written attribute fails it, the run has undefined
//! behaviour. When a deduced one does, and the run has none, the claim is refuted.

use attrium_ir::domain::{Access, CaptureParts, FloatClasses, Location};
use attrium_ir::{FunctionAttrs, FunctionFlags, SymbolId, ValueAttrs, ValueFlags};

use super::activation::{Activation, Param};
use super::float;
use super::value::{Datum, Scalar, State};
use super::{Machine, Stop};
use crate::claims::Interval;

/// The attribute that failed, if any.
pub type Broken = Option<&'static str>;

fn first_of<const N: usize>(tests: [(bool, &'static str); N]) -> Broken {
    tests.into_iter().find(|(is_broken, _)| *is_broken).map(|(_, name)| name)
}

pub fn function(attrs: FunctionAttrs, call: &Activation, outcome: &Result<Datum, Stop>) -> Broken {
    let has = |flag| attrs.flags.contains(flag);
    let exceeds = |location, access| !attrs.memory.get(location).contains(access);
    first_of([
        (has(FunctionFlags::NOFREE) && call.frees, "nofree"),
        (has(FunctionFlags::NOSYNC) && call.synchronizes, "nosync"),
        (has(FunctionFlags::NORECURSE) && call.recurses, "norecurse"),
        (has(FunctionFlags::NORETURN) && outcome.is_ok(), "noreturn"),
        (has(FunctionFlags::NOUNWIND) && *outcome == Err(Stop::Unwinding), "nounwind"),
        (has(FunctionFlags::WILLRETURN) && *outcome == Err(Stop::Halted), "willreturn"),
        (exceeds(Location::Argument, call.argument_memory), "memory(argmem)"),
        (exceeds(Location::Inaccessible, call.inaccessible_memory), "memory(inaccessiblemem)"),
        (exceeds(Location::Other, call.other_memory), "memory(other)"),
    ])
}

/// What a call did with a parameter, apart from inspecting its address.
pub fn param(attrs: &ValueAttrs, param: &Param, outcome: &Result<Datum, Stop>) -> Broken {
    let returns_other = match (outcome, &param.argument) {
        (Ok(Datum::Scalar(result)), Datum::Scalar(argument)) => {
            !can_replace(*result, *argument, false)
        }
        _ => false,
    };
    let forbids = |access| !attrs.access.contains(access) && param.access.contains(access);
    // A read that comes first would give poison, and a byte that is never written would become `undef`.
    let is_spoilt = |offset| {
        let first = param.first_accesses.as_ref().and_then(|all| all.get(&offset));
        first.map_or(outcome.is_ok(), |is_plain_write| !is_plain_write)
    };
    let mut initialized = attrs.initializes.iter().flat_map(|bytes| bytes.iter()).flatten();
    first_of([
        (attrs.flags.contains(ValueFlags::NOALIAS) && param.is_aliased, "noalias"),
        (initialized.by_ref().take(1 << 16).any(is_spoilt), "initializes"),
        (attrs.flags.contains(ValueFlags::NOFREE) && param.is_freed, "nofree"),
        (attrs.flags.contains(ValueFlags::RETURNED) && returns_other, "returned"),
        (forbids(Access::READ), "no read"),
        (attrs.access.is_empty() && param.has_read_poison, "readnone"),
        (forbids(Access::WRITE), "no write"),
        (!attrs.captures.other().contains(param.in_memory), "captures"),
        (!attrs.captures.result().contains(param.in_result), "captures(ret)"),
    ])
}

/// What a call may have learnt of a parameter's address, and `attrs` forbids.
pub fn inspected_beyond(attrs: &ValueAttrs, param: &Param) -> CaptureParts {
    param.inspected.difference(attrs.captures.other())
}

/// Whether using `other` for `value` adds no behaviour.
pub fn can_replace(value: Scalar, other: Scalar, is_integer: bool) -> bool {
    let is_equal = value.bits == other.bits && (is_integer || value.is_same(other));
    !value.is_defined() || other.state <= State::Unsettled && is_equal
}

impl Machine<'_> {
    /// An attribute that would turn `scalar` into poison.
    fn poisons(&self, attrs: &ValueAttrs, scalar: Scalar) -> Broken {
        let is_undef = scalar.state == State::Undef;
        let is_outside = |range| Interval::of(range).is_some_and(|range| !range.admits(scalar));
        let classes = if is_undef { FloatClasses::all() } else { float::class_of(scalar) };
        first_of([
            (
                attrs.flags.contains(ValueFlags::NONNULL) && (scalar.bits == 0 || is_undef),
                "nonnull",
            ),
            (attrs.range.as_deref().is_some_and(is_outside), "range"),
            // On `byval` it is that of the copy.
            (attrs.byval_size == 0 && !self.is_aligned(scalar, attrs.align.bytes()), "align"),
            (attrs.nofpclass.intersects(classes), "nofpclass"),
        ])
        .filter(|_| scalar.state != State::Poison)
    }

    /// An attribute that says something false of `datum`, when written in `function`.
    pub(super) fn judge_value(
        &self,
        function: SymbolId,
        attrs: &ValueAttrs,
        datum: &Datum,
    ) -> Broken {
        let header = self.program.symbol(function).function();
        let is_null_valid =
            header.is_some_and(|it| it.attrs.flags.contains(FunctionFlags::NULL_POINTER_IS_VALID));
        datum
            .as_scalar()
            .and_then(|scalar| self.poisons(attrs, scalar))
            .or_else(|| self.forbids(attrs, datum, is_null_valid))
    }

    /// An attribute under which `datum` is undefined behaviour.
    pub(super) fn forbids(&self, attrs: &ValueAttrs, datum: &Datum, is_null_valid: bool) -> Broken {
        let lacks = |size: u32, allows_null: bool| match datum {
            Datum::Scalar(pointer) if size > 0 => {
                let is_null = pointer.is_defined() && pointer.bits == 0;
                !(allows_null && is_null)
                    && self.place_given(*pointer, size.into(), is_null_valid).is_err()
            }
            _ => false,
        };
        first_of([
            (
                attrs.flags.contains(ValueFlags::NOUNDEF) && datum.state() != State::Defined,
                "noundef",
            ),
            (lacks(attrs.dereferenceable, false), "dereferenceable"),
            (lacks(attrs.dereferenceable_or_null, true), "dereferenceable_or_null"),
        ])
    }

    /// Passes `datum` through attributes that are written in the text.
    pub(super) fn constrain(&self, attrs: &ValueAttrs, datum: &mut Datum) -> Result<(), Stop> {
        if datum.as_scalar().is_some_and(|scalar| self.poisons(attrs, scalar).is_some()) {
            *datum = Scalar::POISON.into();
        }
        self.forbids(attrs, datum, false).map_or(Ok(()), |name| Err(Stop::Undefined(name)))
    }

    pub(super) fn judge_noalias(
        &self,
        attrs: &ValueAttrs,
        call: &Activation,
        result: &Datum,
    ) -> Broken {
        let is_shared = |pointer: Scalar| {
            pointer.is_defined()
                && pointer.provenance.object != 0
                && self.object(pointer.provenance).is_live
                && !self.is_fresh(call.number, pointer)
        };
        let is_claimed = attrs.flags.contains(ValueFlags::NOALIAS);
        first_of([(is_claimed && result.as_scalar().is_some_and(is_shared), "noalias")])
    }
}
