//! One argument of a call, on its way through the attributes of the call and of the callee.

use attrium_ir::{CallId, InstFlags, TailKind, Type, ValueAttrs, ValueFlags};

use super::values::Values;
use crate::ids::{Body, InstId, Value};
use crate::nullness::Nullness;
use crate::poison::may_make_poison;
use crate::value_facts::{Quality, ValueFacts};

/// The callee gets something other than the value, or its attributes are part of how it is passed.
pub const PASSED_SPECIALLY: ValueFlags = ValueFlags::BYVAL
    .union(ValueFlags::BYREF)
    .union(ValueFlags::IN_PLACE)
    .union(ValueFlags::SWIFTERROR)
    .union(ValueFlags::UNKNOWN);

#[derive(Clone, Copy)]
pub struct Argument<'a> {
    pub inst: InstId,
    pub call: CallId,
    pub index: usize,
    pub value: Value,
    /// At the call, and on the callee's parameter.
    pub attrs: [&'a ValueAttrs; 2],
}

impl<'a> Argument<'a> {
    pub fn new(
        body: &'a Body,
        (inst, call): (InstId, CallId),
        index: usize,
        param: &'a ValueAttrs,
    ) -> Self {
        let attrs = [&body.argument_attrs(&body.calls[call])[index], param];
        Self { inst, call, index, value: body.arguments(inst)[index], attrs }
    }

    pub fn flags(&self) -> ValueFlags {
        self.attrs[0].flags | self.attrs[1].flags
    }

    /// Under `nsz`, the callee may get the other zero.
    pub fn is_loose(&self, body: &Body) -> bool {
        body.insts[self.inst].flags.contains(InstFlags::FAST_MATH)
            && matches!(body.type_of(self.value).scalar(), Type::Float(_))
    }

    /// A tail callee must not touch its caller's slots.
    pub fn is_in_reach(&self, body: &Body) -> bool {
        body.calls[self.call].tail == TailKind::None || matches!(self.value, Value::Const(_))
    }

    /// What holds of the value that the callee gets. It spends nothing on what other calls, of which `so_far`
    /// holds, have already lost.
    pub fn facts(
        &self,
        values: Values<'_>,
        nullness: Nullness<'_>,
        so_far: Option<&ValueFacts>,
    ) -> ValueFacts {
        if self.flags().intersects(PASSED_SPECIALLY) {
            return ValueFacts::UNKNOWN;
        }
        let has_limits = self.attrs.into_iter().any(may_make_poison);
        let is_wanted = |quality| match quality {
            Quality::Defined if self.flags().contains(ValueFlags::NOUNDEF) => false,
            Quality::FloatClasses if self.is_loose(nullness.live.body) => false,
            // `writable` has that many bytes stored to on entry.
            Quality::DereferenceableOrNull
                if !self.is_in_reach(nullness.live.body)
                    || self.flags().contains(ValueFlags::WRITABLE) =>
            {
                false
            }
            _ => has_limits || so_far.is_none_or(|it| it.has(quality)),
        };
        let own = values.some_facts(&[(self.value, self.inst)], is_wanted);
        let bytes = own.dereferenceable_or_null;
        let is_nonnull = || nullness.is_nonnull(self.value, self.inst);
        let facts =
            self.attrs.into_iter().fold(own, |facts, attrs| facts.through(attrs, is_nonnull));
        // What is written promises the bytes only on entry.
        ValueFacts { dereferenceable_or_null: bytes.min(facts.dereferenceable_or_null), ..facts }
    }
}
