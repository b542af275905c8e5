//! A few runs of bytes, measured from a pointer.

use std::fmt;
use std::ops::Range;

use smallvec::SmallVec;

const CAPACITY: usize = 8;

/// Up to eight runs within 2 GiB of the pointer, in ascending order, of which no two touch. What does not fit is
/// left out, so an operation gives a subset of its exact result. It displays as `(0, 4), (8, 12)`.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct ByteRanges([(i32, i32); CAPACITY]);

impl ByteRanges {
    pub const NONE: Self = Self([(0, 0); CAPACITY]);

    pub fn is_empty(&self) -> bool {
        self.0[0] == (0, 0)
    }

    pub fn iter(&self) -> impl Iterator<Item = Range<i64>> + Clone + use<> {
        let runs = self.0.into_iter().take_while(|(start, end)| start < end);
        runs.map(|(start, end)| start.into()..end.into())
    }

    /// Whether it has every byte of `other`.
    pub fn contains(&self, other: &Self) -> bool {
        other.iter().all(|run| self.iter().any(|it| it.start <= run.start && run.end <= it.end))
    }

    #[must_use]
    pub fn union(&self, other: &Self) -> Self {
        self.iter().chain(other.iter()).collect()
    }

    #[must_use]
    pub fn intersect(&self, other: &Self) -> Self {
        let common =
            |a: Range<i64>| other.iter().map(move |b| a.start.max(b.start)..a.end.min(b.end));
        self.iter().flat_map(common).collect()
    }
}

/// The runs may be empty, overlap and come in any order.
impl FromIterator<Range<i64>> for ByteRanges {
    fn from_iter<I: IntoIterator<Item = Range<i64>>>(runs: I) -> Self {
        let clamp = |offset: i64| offset.clamp(i32::MIN.into(), i32::MAX.into()) as i32;
        let runs = runs.into_iter().map(|run| (clamp(run.start), clamp(run.end)));
        let mut runs: SmallVec<[_; CAPACITY]> = runs.filter(|(start, end)| start < end).collect();
        runs.sort_unstable();
        runs.dedup_by(|next, last| {
            let touches = next.0 <= last.1;
            if touches {
                last.1 = last.1.max(next.1);
            }
            touches
        });
        Self(std::array::from_fn(|index| runs.get(index).copied().unwrap_or_default()))
    }
}

impl fmt::Display for ByteRanges {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.iter().enumerate().try_for_each(|(index, Range { start, end })| {
            write!(f, "{}({start}, {end})", if index == 0 { "" } else { ", " })
        })
    }
}

impl fmt::Debug for ByteRanges {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[{self}]")
    }
}
