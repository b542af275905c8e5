//! What `noundef`, `align`, `range`, `nofpclass` and `dereferenceable_or_null` can say of a value.

use std::sync::Arc;

use attrium_domain::{Alignment, FloatClasses, WrappedRange};
use attrium_ir::{ValueAttrs, ValueFlags};

/// One of the things that [`ValueFacts`] tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Quality {
    Defined,
    Aligned,
    Range,
    FloatClasses,
    DereferenceableOrNull,
}

/// The alignment, the range and the classes hold unless the value is poison.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ValueFacts {
    /// It is neither `undef` nor poison, in any bit.
    pub is_defined: bool,
    pub align: Alignment,
    pub range: Option<Arc<WrappedRange>>,
    /// The classes that it is not in.
    pub nofpclass: FloatClasses,
    /// In bytes. It is `u32::MAX` for null.
    pub dereferenceable_or_null: u32,
}

impl ValueFacts {
    pub const UNKNOWN: Self = Self {
        is_defined: false,
        align: Alignment::ONE,
        range: None,
        nofpclass: FloatClasses::empty(),
        dereferenceable_or_null: 0,
    };

    /// What holds of a value that has passed through `attrs`.
    pub fn written(attrs: &ValueAttrs) -> Self {
        Self {
            is_defined: attrs.flags.contains(ValueFlags::NOUNDEF) || attrs.dereferenceable > 0,
            align: attrs.align,
            range: attrs.range.clone(),
            nofpclass: attrs.nofpclass,
            dereferenceable_or_null: attrs.dereferenceable_or_null,
        }
    }

    pub fn has(&self, quality: Quality) -> bool {
        match quality {
            Quality::Defined => self.is_defined,
            Quality::Aligned => self.align > Alignment::ONE,
            Quality::Range => self.range.is_some(),
            Quality::FloatClasses => !self.nofpclass.is_empty(),
            Quality::DereferenceableOrNull => self.dereferenceable_or_null > 0,
        }
    }

    /// What holds of a value that is one of two.
    #[must_use]
    pub(crate) fn join(&self, other: &Self) -> Self {
        let range = self.range.as_ref().zip(other.range.as_ref()).map(|(ours, theirs)| {
            if ours.contains_range(theirs) {
                Arc::clone(ours)
            } else {
                Arc::new(ours.union(theirs))
            }
        });
        Self {
            is_defined: self.is_defined && other.is_defined,
            align: self.align.min(other.align),
            range: range.filter(|range| !range.is_full()),
            nofpclass: self.nofpclass & other.nofpclass,
            dereferenceable_or_null: self
                .dereferenceable_or_null
                .min(other.dereferenceable_or_null),
        }
    }

    /// What holds of a value of which both hold.
    #[must_use]
    pub fn meet(&self, other: &Self) -> Self {
        Self {
            is_defined: self.is_defined || other.is_defined,
            align: self.align.max(other.align),
            range: match (&self.range, &other.range) {
                (Some(ours), Some(theirs)) => Some(Arc::new(ours.intersect(theirs))),
                (ours, theirs) => ours.clone().or_else(|| theirs.clone()),
            },
            nofpclass: self.nofpclass | other.nofpclass,
            dereferenceable_or_null: self
                .dereferenceable_or_null
                .max(other.dereferenceable_or_null),
        }
    }

    /// Whether the value has the alignment, the range and the classes of `limits`.
    pub(crate) fn is_within(&self, limits: &Self) -> bool {
        let is_in = |limit: &Arc<WrappedRange>| {
            self.range.as_ref().is_some_and(|range| limit.contains_range(range))
        };
        self.align >= limits.align
            && self.nofpclass.contains(limits.nofpclass)
            && limits.range.as_ref().is_none_or(is_in)
    }

    /// What is left if the value may be turned into poison.
    #[must_use]
    pub(crate) fn or_poison(self) -> Self {
        Self { is_defined: false, dereferenceable_or_null: 0, ..self }
    }

    /// Whether `attrs` leave the value as it is.
    pub(crate) fn passes(&self, attrs: &ValueAttrs, is_nonnull: impl FnOnce() -> bool) -> bool {
        !attrs.flags.intersects(ValueFlags::UNSEEN_LIMIT | ValueFlags::UNKNOWN)
            && self.is_within(&Self::written(attrs))
            && (!attrs.flags.contains(ValueFlags::NONNULL) || is_nonnull())
    }

    /// What holds of the value once it has passed through `attrs`.
    #[must_use]
    pub(crate) fn through(self, attrs: &ValueAttrs, is_nonnull: impl FnOnce() -> bool) -> Self {
        // Under `noundef`, a value that would become poison makes the call undefined instead.
        let written = Self::written(attrs);
        let is_kept = written.is_defined || self.is_defined && self.passes(attrs, is_nonnull);
        if is_kept { self } else { self.or_poison() }.meet(&written)
    }
}
