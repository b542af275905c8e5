//! The type itself, with its bounds and its set operations.

use std::fmt;

use crate::Int;

/// The integers met when counting up from `first` to `last`, wrapping at the width; or none.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct WrappedRange {
    /// Zero if the range is full or empty.
    pub(super) first: Int,
    /// All ones if the range is full, and zero if it is empty.
    pub(super) last: Int,
    pub(super) empty: bool,
}

impl WrappedRange {
    #[inline]
    pub fn full(bits: u32) -> Self {
        Self { first: Int::zero(bits), last: Int::all_ones(bits), empty: false }
    }

    #[inline]
    pub fn empty(bits: u32) -> Self {
        Self { first: Int::zero(bits), last: Int::zero(bits), empty: true }
    }

    #[inline]
    pub fn constant(value: Int) -> Self {
        Self { first: value.clone(), last: value, empty: false }
    }

    /// Every value but one.
    pub fn excluding(value: &Int) -> Self {
        Self::inclusive(value.successor(), value.predecessor())
    }

    #[inline]
    pub fn inclusive(first: Int, last: Int) -> Self {
        if last.successor() == first {
            Self::full(first.bits())
        } else {
            Self { first, last, empty: false }
        }
    }

    /// From `lower` up to but excluding `upper`. Equal bounds give the full range.
    pub fn half_open(lower: Int, upper: Int) -> Self {
        Self::inclusive(lower, upper.predecessor())
    }

    #[inline]
    pub fn bits(&self) -> u32 {
        self.first.bits()
    }

    /// Where the arc starts, which is also the lower bound of the half-open form.
    #[inline]
    pub fn first(&self) -> &Int {
        &self.first
    }

    #[inline]
    pub fn last(&self) -> &Int {
        &self.last
    }

    /// The upper bound of the half-open form.
    pub fn upper(&self) -> Int {
        self.last.successor()
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.empty
    }

    #[inline]
    pub fn is_full(&self) -> bool {
        self.first.is_zero() && self.last.is_all_ones()
    }

    #[inline]
    pub fn as_constant(&self) -> Option<&Int> {
        (!self.empty && self.first == self.last).then_some(&self.first)
    }

    /// The one value that the range lacks, if there is just one.
    pub fn as_excluded(&self) -> Option<Int> {
        self.complement().as_constant().cloned()
    }

    /// One less than the number of members of a range that is not empty.
    #[inline]
    pub fn extent(&self) -> Int {
        self.last.sub(&self.first)
    }

    #[inline]
    pub fn contains(&self, value: &Int) -> bool {
        !self.empty && self.first.meets_in_order(value, &self.last)
    }

    #[inline]
    pub fn contains_range(&self, other: &Self) -> bool {
        if other.empty || self.is_full() {
            return true;
        }
        self.first.meets_in_order(&other.first, &other.last) && self.contains(&other.last)
    }

    #[inline]
    pub fn is_disjoint(&self, other: &Self) -> bool {
        self.empty || other.empty || !self.contains(&other.first) && !other.contains(&self.first)
    }

    /// Whether the arc passes from the unsigned maximum to zero.
    #[inline]
    pub fn wraps_unsigned(&self) -> bool {
        self.last.ult(&self.first)
    }

    /// Whether the arc passes from the signed maximum to the signed minimum.
    #[inline]
    pub fn wraps_signed(&self) -> bool {
        self.last.slt(&self.first)
    }

    #[inline]
    pub fn unsigned_min(&self) -> Int {
        if self.wraps_unsigned() { Int::zero(self.bits()) } else { self.first.clone() }
    }

    #[inline]
    pub fn unsigned_max(&self) -> Int {
        if self.wraps_unsigned() { Int::all_ones(self.bits()) } else { self.last.clone() }
    }

    #[inline]
    pub fn signed_min(&self) -> Int {
        if self.wraps_signed() { Int::signed_min(self.bits()) } else { self.first.clone() }
    }

    #[inline]
    pub fn signed_max(&self) -> Int {
        if self.wraps_signed() { Int::signed_max(self.bits()) } else { self.last.clone() }
    }

    #[must_use]
    pub fn complement(&self) -> Self {
        if self.empty {
            Self::full(self.bits())
        } else if self.is_full() {
            Self::empty(self.bits())
        } else {
            Self { first: self.last.successor(), last: self.first.predecessor(), empty: false }
        }
    }

    /// The range with fewer members. A tie goes to one that does not wrap, so that the choice does
    /// not depend on the order of the two.
    pub(super) fn smaller(self, other: Self) -> Self {
        let order = (other.empty.cmp(&self.empty))
            .then_with(|| self.extent().unsigned_cmp(&other.extent()))
            .then_with(|| self.first.unsigned_cmp(&other.first));
        if order.is_le() { self } else { other }
    }

    /// The smallest range that holds the members of both.
    #[must_use]
    pub fn union(&self, other: &Self) -> Self {
        if self.contains_range(other) {
            return self.clone();
        }
        if other.contains_range(self) {
            return other.clone();
        }
        let forward = || Self::inclusive(self.first.clone(), other.last.clone());
        let backward = || Self::inclusive(other.first.clone(), self.last.clone());
        match (self.contains(&other.first), other.contains(&self.first)) {
            (true, true) => Self::full(self.bits()),
            (true, false) => forward(),
            (false, true) => backward(),
            (false, false) => forward().smaller(backward()),
        }
    }

    /// The smallest range that holds the common members.
    #[must_use]
    pub fn intersect(&self, other: &Self) -> Self {
        if self.contains_range(other) {
            return other.clone();
        }
        if other.contains_range(self) {
            return self.clone();
        }
        match (self.contains(&other.first), other.contains(&self.first)) {
            // The arcs overlap at both ends, so each of them is a hull of the two common parts.
            (true, true) => self.clone().smaller(other.clone()),
            (true, false) => Self::inclusive(other.first.clone(), self.last.clone()),
            (false, true) => Self::inclusive(self.first.clone(), other.last.clone()),
            (false, false) => Self::empty(self.bits()),
        }
    }
}

/// For people: inclusive bounds, read as signed or unsigned, whichever is simpler.
impl fmt::Display for WrappedRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (first, last) = (&self.first, &self.last);
        // Small widths hold bytes and fields, whose numeric bounds say more than a comparison.
        let is_open_ended = self.bits() > 8;
        if self.empty {
            f.write_str("unreachable")
        } else if self.is_full() {
            f.write_str("unknown")
        } else if first == last {
            first.fmt(f)
        } else if let Some(excluded) =
            self.as_excluded().filter(|value| !value.is_signed_min() && !value.is_signed_max())
        {
            write!(f, "!= {excluded}")
        } else if last.is_signed_max() && (is_open_ended || first.is_negative()) {
            write!(f, ">= {first}")
        } else if first.is_signed_min() && last.is_all_ones() {
            f.write_str("< 0")
        } else if first.is_signed_min() && (is_open_ended || self.wraps_unsigned()) {
            write!(f, "<= {last}")
        } else if !self.wraps_signed() {
            write!(f, "{first}..={last}")
        } else if last.is_all_ones() && is_open_ended {
            write!(f, ">= {} unsigned", first.unsigned())
        } else if !self.wraps_unsigned() {
            write!(f, "{}..={}", first.unsigned(), last.unsigned())
        } else {
            write!(f, "not {}..={}", last.successor(), first.predecessor())
        }
    }
}

impl fmt::Debug for WrappedRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "i{} {self}", self.bits())
    }
}
