//! What an integer variable can be, in the numbers of its own type.

use std::fmt;

use attrium_domain::{Int, WrappedRange};

use super::types::{SourceType, TypeKind};
use crate::Integer;

/// Wide enough that every number of a signed or unsigned type of 128 bits reads as itself when signed.
const BITS: u32 = 129;

/// Inclusive.
type Span = (Int, Int);

/// The values that an integer variable can have at some place, on every execution with defined behaviour.
///
/// It displays as `0..=11`, `>= 1001`, `= 7`, `!= 0`, `unknown` or `unreachable`. A bound
/// next to that of a wide type is left out there.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct VariableRange {
    /// `None` if no execution gets there.
    bounds: Option<Span>,
    /// Strictly inside the bounds.
    hole: Option<Span>,
    /// What the type allows.
    limits: Span,
    is_bool: bool,
}

fn hull(first: &Span, second: &Span) -> Span {
    let low = if first.0.slt(&second.0) { first } else { second };
    let high = if first.1.slt(&second.1) { second } else { first };
    (low.0.clone(), high.1.clone())
}

impl VariableRange {
    /// `None` unless `ty` is an integer. A `range` that is missing or of another width says nothing.
    pub(super) fn new(ty: &SourceType, range: Option<WrappedRange>) -> Option<Self> {
        let bits = integer_bits(ty)?;
        let (is_signed, is_bool) = (ty.kind == TypeKind::Signed, ty.kind == TypeKind::Bool);
        let widened = |int: Int| match is_signed {
            true => int.to_i128().map(|number| Int::from_i128(BITS, number)),
            false => int.to_u128().map(|number| Int::new(BITS, number)),
        };
        let span = |range: &WrappedRange| match is_signed {
            true => widened(range.signed_min()).zip(widened(range.signed_max())),
            false => widened(range.unsigned_min()).zip(widened(range.unsigned_max())),
        };
        let up_to = |last| WrappedRange::inclusive(Int::zero(bits), Int::new(bits, last));
        let all = match (ty.kind, &*ty.spelling, bits) {
            (TypeKind::Bool, ..) => up_to(1),
            // Rust's.
            (TypeKind::Unsigned, "char", 32) => up_to(u32::from(char::MAX).into()),
            _ => WrappedRange::full(bits),
        };
        let range = range.filter(|range| range.bits() == bits);
        let range = range.filter(|range| all.contains_range(range)).unwrap_or(all.clone());
        let wraps = if is_signed { range.wraps_signed() } else { range.wraps_unsigned() };
        Some(Self {
            bounds: if range.is_empty() { None } else { Some(span(&range)?) },
            hole: (wraps && !range.is_full() && !range.is_empty())
                .then(|| span(&range.complement()))
                .flatten(),
            limits: span(&all)?,
            is_bool,
        })
    }

    /// Whether it says no more than the variable's type does.
    pub fn is_unknown(&self) -> bool {
        self.hole.is_none() && self.bounds.as_ref() == Some(&self.limits)
    }

    /// Whether a reader would want to see it. What only keeps a wide integer from the ends of its type is not, as
    /// with the `i` of any `i < n`; nor is what is unknown or unreachable.
    pub fn is_notable(&self) -> bool {
        let is_small = |it: &Int| it.to_i64().is_some_and(|it| it.unsigned_abs() <= 1 << 16);
        let has_small_hole =
            self.hole.as_ref().is_some_and(|it| is_small(&it.0) && is_small(&it.1));
        self.bounds.is_some() && (self.open_ends() != [true; 2] || has_small_hole)
    }

    /// Whether each bound is that of the type, or for a wide type next to it. Zero is never merely next to a bound.
    fn open_ends(&self) -> [bool; 2] {
        const NEAR: i64 = 256;
        let Some((min, max)) = &self.bounds else { return [false; 2] };
        let is_near = |bound: &Int, limit: &Int| {
            let is_wide = limit.to_i64().is_none_or(|it| it.unsigned_abs() >= i32::MAX as u64);
            let distance = bound.sub(limit).to_i64();
            bound == limit || is_wide && distance.is_some_and(|it| (-NEAR..=NEAR).contains(&it))
        };
        [is_near(min, &self.limits.0), is_near(max, &self.limits.1)]
    }

    /// The least and the greatest value; `None` if no execution gets there. Whatever the variable's type, they
    /// display as the numbers that they are.
    pub fn bounds(&self) -> Option<(Integer, Integer)> {
        self.bounds.clone().map(|(min, max)| (Integer(min), Integer(max)))
    }

    /// The first and the last of a run of values between the bounds that it cannot have, as zero is for `x != 0`.
    pub fn excluded(&self) -> Option<(Integer, Integer)> {
        self.hole.clone().map(|(first, last)| (Integer(first), Integer(last)))
    }

    /// A range that holds the values of both.
    pub fn join(&self, other: &Self) -> Self {
        let bounds = match (&self.bounds, &other.bounds) {
            (Some(ours), Some(theirs)) => Some(hull(ours, theirs)),
            (ours, theirs) => ours.clone().or(theirs.clone()),
        };
        let mut holes = self.hole.iter().chain(&other.hole);
        Self {
            bounds,
            hole: holes.find(|hole| self.avoids(hole) && other.avoids(hole)).cloned(),
            limits: hull(&self.limits, &other.limits),
            is_bool: self.is_bool && other.is_bool,
        }
    }

    fn avoids(&self, (first, last): &Span) -> bool {
        self.bounds.as_ref().is_none_or(|(min, max)| last.slt(min) || max.slt(first))
            || self.hole.as_ref().is_some_and(|hole| hole.0.sle(first) && last.sle(&hole.1))
    }

    /// A phrase about the variable called `name`: `x in 0..=15`, `x >= 1`, `x = 7`.
    pub fn about(&self, name: impl fmt::Display) -> String {
        let text = self.to_string();
        match text.chars().next() {
            Some('u') => format!("{name} is {text}"),
            Some('-' | '0'..='9') => format!("{name} in {text}"),
            _ => format!("{name} {text}"),
        }
    }
}

pub(super) fn integer_bits(ty: &SourceType) -> Option<u32> {
    let is_integer = matches!(ty.kind, TypeKind::Signed | TypeKind::Unsigned | TypeKind::Bool);
    u32::try_from(ty.bits?).ok().filter(|bits| is_integer && (2..BITS).contains(bits))
}

impl fmt::Display for VariableRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some((min, max)) = &self.bounds else { return f.pad("unreachable") };
        let is_whole = self.bounds.as_ref() == Some(&self.limits);
        let (min_text, max_text) = (min.signed(), max.signed());
        f.pad(&match &self.hole {
            Some((first, last)) if is_whole && first == last => format!("!= {}", first.signed()),
            Some((first, last)) if is_whole => {
                format!("not in {}..={}", first.signed(), last.signed())
            }
            _ if is_whole => "unknown".to_owned(),
            _ if min == max && self.is_bool => format!("= {}", min.is_one()),
            _ if min == max => format!("= {min_text}"),
            _ if self.open_ends() == [false, true] => format!(">= {min_text}"),
            _ if self.open_ends() == [true, false] && !min.is_zero() => format!("<= {max_text}"),
            _ => format!("{min_text}..={max_text}"),
        })
    }
}
