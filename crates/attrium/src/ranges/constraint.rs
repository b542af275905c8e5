//! What is known of one value, as plain data.

use std::fmt;

use attrium_domain::{Int, WrappedRange};
use attrium_ir::Type;

/// An integer of any width. Like LLVM's, it has no sign of its own. It displays as IR would spell it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Integer(pub(crate) Int);

impl Integer {
    /// Its width.
    pub fn bits(&self) -> u32 {
        self.0.bits()
    }

    /// Its value read as signed, if that fits.
    pub fn to_i128(&self) -> Option<i128> {
        self.0.to_i128()
    }

    /// Its value read as unsigned, if that fits.
    pub fn to_u128(&self) -> Option<u128> {
        self.0.to_u128()
    }

    /// Displays it as an unsigned decimal number.
    pub fn unsigned(&self) -> impl fmt::Display {
        self.0.unsigned()
    }
}

impl fmt::Display for Integer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Where a [`Constraint`] stands, from the most known to the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ConstraintKind {
    /// No execution gets here, or none with a value other than poison.
    Unreachable,
    /// One integer, or a null pointer.
    Constant,
    /// Every integer but one, or a pointer that is not null.
    NotConstant,
    /// The integers between two [bounds](Constraint::bounds).
    Range,
    /// Nothing is known.
    Unknown,
}

/// What a value can be at some point, on every execution, unless it is poison.
///
/// It displays with inclusive bounds, signed or unsigned, whichever reads best: `0..=15`, `>= 0`,
/// `!= 0`, `!= null`, `unknown`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Constraint(Knowledge);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Knowledge {
    Unreachable,
    Null,
    NonNull,
    /// Neither empty nor full.
    Integers(WrappedRange),
    Unknown,
}

impl Constraint {
    pub(crate) const UNKNOWN: Self = Self(Knowledge::Unknown);
    pub(crate) const UNREACHABLE: Self = Self(Knowledge::Unreachable);

    pub(crate) fn new(range: Option<WrappedRange>, ty: &Type) -> Self {
        Self(match range {
            Some(range) if range.is_empty() => Knowledge::Unreachable,
            Some(range) if range.is_full() => Knowledge::Unknown,
            Some(range) if ty.is_pointer() && range.first().is_zero() => Knowledge::Null,
            Some(_) if ty.is_pointer() => Knowledge::NonNull,
            Some(range) if ty.int_bits().is_some() => Knowledge::Integers(range),
            _ => Knowledge::Unknown,
        })
    }

    fn range(&self) -> Option<&WrappedRange> {
        match &self.0 {
            Knowledge::Integers(range) => Some(range),
            _ => None,
        }
    }

    /// Its place in the lattice.
    pub fn kind(&self) -> ConstraintKind {
        match &self.0 {
            Knowledge::Unreachable => ConstraintKind::Unreachable,
            Knowledge::Null => ConstraintKind::Constant,
            Knowledge::NonNull => ConstraintKind::NotConstant,
            Knowledge::Integers(range) if range.as_constant().is_some() => ConstraintKind::Constant,
            Knowledge::Integers(range) if range.as_excluded().is_some() => {
                ConstraintKind::NotConstant
            }
            Knowledge::Integers(_) => ConstraintKind::Range,
            Knowledge::Unknown => ConstraintKind::Unknown,
        }
    }

    /// Whether it says nothing.
    pub fn is_unknown(&self) -> bool {
        *self == Self::UNKNOWN
    }

    /// The one value that an integer can have.
    pub fn constant(&self) -> Option<Integer> {
        self.range()?.as_constant().cloned().map(Integer)
    }

    /// Whether a pointer is null, if that is known.
    pub fn is_null(&self) -> Option<bool> {
        matches!(self.0, Knowledge::Null | Knowledge::NonNull).then(|| self.0 == Knowledge::Null)
    }

    /// The first and the last value that an integer can have, counting upwards and wrapping round at
    /// the width. `None` for a pointer, and if the constraint is unknown or unreachable.
    pub fn bounds(&self) -> Option<(Integer, Integer)> {
        self.range().map(|range| (Integer(range.first().clone()), Integer(range.last().clone())))
    }

    /// The same in LLVM's form, as in `range(...)`: the second bound is excluded.
    pub fn half_open_bounds(&self) -> Option<(Integer, Integer)> {
        self.range().map(|range| (Integer(range.first().clone()), Integer(range.upper())))
    }

    /// Whether the value can be `number`, truncated or sign-extended to its width. Zero stands for null.
    pub fn allows(&self, number: i128) -> bool {
        match &self.0 {
            Knowledge::Unreachable => false,
            Knowledge::Null => number == 0,
            Knowledge::NonNull => number != 0,
            Knowledge::Integers(range) => range.contains(&Int::from_i128(range.bits(), number)),
            Knowledge::Unknown => true,
        }
    }

    /// A phrase about the value called `name`: `%x in 0..=15`, `%x >= 0`, `%x = 7`.
    pub fn about(&self, name: impl fmt::Display) -> String {
        let text = self.to_string();
        match (self.kind(), text.strip_prefix("not ")) {
            (ConstraintKind::Unknown | ConstraintKind::Unreachable, _) => {
                format!("{name} is {text}")
            }
            (ConstraintKind::Constant, _) => format!("{name} = {text}"),
            (_, Some(hole)) => format!("{name} not in {hole}"),
            _ if text.contains("..") => format!("{name} in {text}"),
            _ => format!("{name} {text}"),
        }
    }
}

impl fmt::Display for Constraint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Knowledge::Unreachable => f.pad("unreachable"),
            Knowledge::Null => f.pad("null"),
            Knowledge::NonNull => f.pad("!= null"),
            Knowledge::Integers(range) => f.pad(&range.to_string()),
            Knowledge::Unknown => f.pad("unknown"),
        }
    }
}
