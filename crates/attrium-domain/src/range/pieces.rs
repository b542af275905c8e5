//! Cutting a range into intervals on which an operation is monotone, and joining the results.

use smallvec::{SmallVec, smallvec};

use crate::{Int, WrappedRange};

/// Inclusive bounds that do not wrap in the order that they were cut for.
pub(super) type Interval = (Int, Int);
type Pieces = SmallVec<[Interval; 3]>;

/// Where a range is cut.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Cut {
    /// Between the unsigned maximum and zero.
    Unsigned,
    /// Between the signed maximum and minimum.
    Signed,
    /// At both places, so that the members of a piece share their sign.
    Both,
}

impl WrappedRange {
    /// The whole range as an interval, if it is not empty and `cut` leaves it in one piece as it stands.
    #[inline]
    fn uncut(&self, cut: Cut) -> Option<Interval> {
        let is_cut = self.empty
            || cut != Cut::Signed && self.wraps_unsigned()
            || cut != Cut::Unsigned && self.wraps_signed();
        (!is_cut).then(|| (self.first.clone(), self.last.clone()))
    }

    pub(super) fn pieces(&self, cut: Cut) -> Pieces {
        let bits = self.bits();
        let (first, last) = (self.first.clone(), self.last.clone());
        match cut {
            _ if self.empty => Pieces::new(),
            Cut::Unsigned if self.wraps_unsigned() => {
                smallvec![(Int::zero(bits), last), (first, Int::all_ones(bits))]
            }
            Cut::Signed if self.is_full() => {
                smallvec![(Int::signed_min(bits), Int::signed_max(bits))]
            }
            Cut::Signed if self.wraps_signed() => {
                smallvec![(Int::signed_min(bits), last), (first, Int::signed_max(bits))]
            }
            Cut::Both if self.wraps_unsigned() || self.wraps_signed() => {
                let mut pieces = Pieces::new();
                for (low, high) in self.pieces(Cut::Unsigned) {
                    if low.is_negative() == high.is_negative() {
                        pieces.push((low, high));
                    } else {
                        pieces.push((low, Int::signed_max(bits)));
                        pieces.push((Int::signed_min(bits), high));
                    }
                }
                pieces
            }
            _ => smallvec![(first, last)],
        }
    }

    /// The hull, at the width `bits`, of what `map` makes of each piece.
    pub(super) fn map_pieces(&self, cut: Cut, bits: u32, map: impl Fn(&Interval) -> Self) -> Self {
        match self.uncut(cut) {
            Some(whole) => map(&whole),
            None => Self::hull(bits, self.pieces(cut).iter().map(map)),
        }
    }

    /// The hull of what `map` makes of each pair of pieces.
    pub(super) fn map_pairs(
        &self,
        other: &Self,
        cut: Cut,
        map: impl Fn(&Interval, &Interval) -> Option<Self>,
    ) -> Self {
        if let Some((left, right)) = self.uncut(cut).zip(other.uncut(cut)) {
            return map(&left, &right).unwrap_or_else(|| Self::empty(self.bits()));
        }
        let (right, mut parts) = (other.pieces(cut), SmallVec::<[Self; 4]>::new());
        for left in &self.pieces(cut) {
            parts.extend(right.iter().filter_map(|right| map(left, right)));
        }
        Self::hull(self.bits(), parts)
    }

    /// The smallest range that holds all of `ranges`. Joining them two at a time may give more,
    /// because it has to choose a gap before it has seen the rest.
    pub fn hull(bits: u32, ranges: impl IntoIterator<Item = Self>) -> Self {
        let mut ranges = ranges.into_iter().filter(|range| !range.empty);
        let Some(first) = ranges.next() else { return Self::empty(bits) };
        let Some(second) = (!first.is_full()).then(|| ranges.next()).flatten() else {
            return first;
        };
        let Some(third) = ranges.next() else { return first.union(&second) };
        let mut intervals = SmallVec::<[Interval; 8]>::new();
        for range in [first, second, third].into_iter().chain(ranges) {
            if range.is_full() {
                return range;
            }
            intervals.extend(range.pieces(Cut::Unsigned));
        }
        intervals.sort_unstable_by(|a, b| a.0.unsigned_cmp(&b.0));
        let mut best = Self::full(bits);
        let mut reached = &intervals[0].1;
        for (low, high) in &intervals {
            if reached.ult(low) {
                best = best.smaller(Self::inclusive(low.clone(), reached.clone()));
            }
            if reached.ult(high) {
                reached = high;
            }
        }
        best.smaller(Self::inclusive(intervals[0].0.clone(), reached.clone()))
    }

    /// From the least to the greatest, as signed numbers, of `operation` at the four corners.
    pub(super) fn signed_corners(
        (a, b): &Interval,
        (c, d): &Interval,
        operation: impl Fn(&Int, &Int) -> Int,
    ) -> Self {
        let [w, x, y, z] = [operation(a, c), operation(a, d), operation(b, c), operation(b, d)];
        Self::inclusive(w.smin(&x).smin(&y.smin(&z)), w.smax(&x).smax(&y.smax(&z)))
    }

    pub fn non_negative(bits: u32) -> Self {
        Self::inclusive(Int::zero(bits), Int::signed_max(bits))
    }

    pub fn non_zero(bits: u32) -> Self {
        Self::inclusive(Int::one(bits), Int::all_ones(bits))
    }
}
