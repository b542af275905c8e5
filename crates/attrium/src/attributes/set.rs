//! The attributes of one position, and of a whole function.

use std::fmt;
use std::sync::Arc;

use attrium_domain as domain;

use super::{
    Access, Attribute, AttributeKind, Captures, FloatClasses, InitializedBytes, IntegerRange,
    MemoryEffects,
};

/// The attributes that hold at one position. It displays as they would be written there.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct AttributeSet {
    /// A bit for each kind that is a plain promise.
    keywords: u32,
    pub(crate) captures: domain::Captures,
    pub(crate) access: domain::Access,
    pub(crate) memory: domain::MemoryEffects,
    pub(crate) dereferenceable: u32,
    /// Zero unless it is more than `dereferenceable`.
    dereferenceable_or_null: u32,
    pub(crate) align: domain::Alignment,
    pub(crate) range: Option<IntegerRange>,
    pub(crate) nofpclass: domain::FloatClasses,
    pub(crate) initializes: domain::ByteRanges,
}

impl Default for AttributeSet {
    fn default() -> Self {
        Self {
            keywords: 0,
            captures: domain::Captures::ALL,
            access: domain::Access::all(),
            memory: domain::MemoryEffects::ALL,
            dereferenceable: 0,
            dereferenceable_or_null: 0,
            align: domain::Alignment::ONE,
            range: None,
            nofpclass: domain::FloatClasses::empty(),
            initializes: domain::ByteRanges::NONE,
        }
    }
}

impl AttributeSet {
    pub(crate) fn add_if(&mut self, kind: AttributeKind, holds: bool) {
        self.keywords |= u32::from(holds) << kind as u32;
    }

    pub(crate) fn set_dereferenceable(&mut self, bytes: u32, bytes_or_null: u32) {
        self.dereferenceable = bytes;
        self.dereferenceable_or_null = if bytes_or_null > bytes { bytes_or_null } else { 0 };
    }

    /// The attribute of this kind that would be written. A pointer that is `readnone` has no separate
    /// `readonly`; [`holds`](Self::holds) sees through that.
    pub fn get(&self, kind: AttributeKind) -> Option<Attribute> {
        let keyword_if = |holds: bool| holds.then_some(Attribute::Keyword(kind));
        match kind {
            AttributeKind::Captures => (self.captures != domain::Captures::ALL)
                .then(|| Attribute::Captures(self.captures())),
            AttributeKind::Memory => (self.memory != domain::MemoryEffects::ALL)
                .then(|| Attribute::Memory(self.memory())),
            AttributeKind::Dereferenceable => (self.dereferenceable > 0)
                .then(|| Attribute::Dereferenceable(self.dereferenceable_bytes())),
            AttributeKind::DereferenceableOrNull => (self.dereferenceable_or_null > 0)
                .then(|| Attribute::DereferenceableOrNull(self.dereferenceable_or_null_bytes())),
            AttributeKind::Align => {
                (self.alignment() > 1).then(|| Attribute::Align(self.alignment()))
            }
            AttributeKind::Range => self.range.map(Attribute::Range),
            AttributeKind::NoFpClass => {
                (!self.nofpclass.is_empty()).then(|| Attribute::NoFpClass(self.excluded_classes()))
            }
            AttributeKind::Initializes => (!self.initializes.is_empty())
                .then(|| Attribute::Initializes(self.initialized_bytes())),
            AttributeKind::ReadNone => keyword_if(self.access.is_empty()),
            AttributeKind::ReadOnly => keyword_if(self.access == domain::Access::READ),
            AttributeKind::WriteOnly => keyword_if(self.access == domain::Access::WRITE),
            _ => keyword_if(self.keywords >> kind as u32 & 1 == 1),
        }
    }

    /// Whether the fact holds in full. For `Captures` that is `captures(none)`, and for `Memory`
    /// `memory(none)`. `ReadOnly` and `WriteOnly` also ask about the memory effects of a function.
    pub fn holds(&self, kind: AttributeKind) -> bool {
        let access = self.access & self.memory.any();
        match kind {
            AttributeKind::Captures => self.captures.is_none(),
            AttributeKind::Memory => self.memory.any().is_empty(),
            AttributeKind::ReadNone => access.is_empty(),
            AttributeKind::ReadOnly => !access.contains(domain::Access::WRITE),
            AttributeKind::WriteOnly => !access.contains(domain::Access::READ),
            AttributeKind::DereferenceableOrNull => self.dereferenceable_or_null_bytes() > 0,
            _ => self.get(kind).is_some(),
        }
    }

    /// The attributes, in the order in which they are printed.
    pub fn iter(&self) -> impl Iterator<Item = Attribute> + use<> {
        let set = *self;
        AttributeKind::ALL.iter().filter_map(move |&kind| set.get(kind))
    }

    /// Whether nothing is known.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// What may be captured of a pointer.
    pub fn captures(&self) -> Captures {
        Captures(self.captures)
    }

    /// Whether nothing of a pointer is captured.
    pub fn is_nocapture(&self) -> bool {
        self.holds(AttributeKind::Captures)
    }

    /// Whether the function or call frees nothing, or the pointer is not freed.
    pub fn is_nofree(&self) -> bool {
        self.holds(AttributeKind::NoFree)
    }

    /// What may be done through a pointer.
    pub fn access(&self) -> Access {
        Access(self.access)
    }

    /// What a function or a call may do to memory.
    pub fn memory(&self) -> MemoryEffects {
        MemoryEffects(self.memory)
    }

    /// How many bytes can be read behind a pointer; 0 if none are known.
    pub fn dereferenceable_bytes(&self) -> u64 {
        self.dereferenceable.into()
    }

    /// The same, unless the pointer is null.
    pub fn dereferenceable_or_null_bytes(&self) -> u64 {
        self.dereferenceable.max(self.dereferenceable_or_null).into()
    }

    /// The power of two that a pointer's address is a multiple of; 1 if none is known.
    pub fn alignment(&self) -> u64 {
        self.align.bytes()
    }

    /// What an integer can be, unless it is poison.
    pub fn range(&self) -> Option<IntegerRange> {
        self.range
    }

    /// What a floating-point value cannot be.
    pub fn excluded_classes(&self) -> FloatClasses {
        FloatClasses(self.nofpclass)
    }

    /// The bytes behind a pointer that are written before they are read, and before the function returns.
    pub fn initialized_bytes(&self) -> InitializedBytes {
        InitializedBytes(self.initializes)
    }

    /// The attributes of this set that promise something which `other` does not.
    #[must_use]
    pub fn beyond(&self, other: &Self) -> Self {
        let nothing = Self::default();
        let is_implied = |ours: &IntegerRange| {
            let (ours, theirs) = (ours.wrapped(), other.range.map(IntegerRange::wrapped));
            theirs.is_some_and(|it| it.bits() == ours.bits() && ours.contains_range(&it))
        };
        let adds_or_null =
            u64::from(self.dereferenceable_or_null) > other.dereferenceable_or_null_bytes();
        Self {
            dereferenceable_or_null: if adds_or_null { self.dereferenceable_or_null } else { 0 },
            align: if self.align > other.align { self.align } else { nothing.align },
            range: self.range.filter(|range| !is_implied(range)),
            nofpclass: if other.nofpclass.contains(self.nofpclass) {
                nothing.nofpclass
            } else {
                self.nofpclass
            },
            initializes: if other.initializes.contains(&self.initializes) {
                nothing.initializes
            } else {
                self.initializes
            },
            keywords: self.keywords & !other.keywords,
            captures: if self.captures | other.captures == self.captures {
                nothing.captures
            } else {
                self.captures
            },
            access: if self.access.contains(other.access) { nothing.access } else { self.access },
            memory: if self.memory.contains(other.memory) { nothing.memory } else { self.memory },
            dereferenceable: if self.dereferenceable > other.dereferenceable {
                self.dereferenceable
            } else {
                0
            },
        }
    }

    /// The same set without the attribute of one kind.
    #[must_use]
    pub fn without(mut self, kind: AttributeKind) -> Self {
        let nothing = Self::default();
        match kind {
            _ if self.get(kind).is_none() => {}
            AttributeKind::Captures => self.captures = nothing.captures,
            AttributeKind::Memory => self.memory = nothing.memory,
            AttributeKind::Dereferenceable => self.dereferenceable = 0,
            AttributeKind::DereferenceableOrNull => self.dereferenceable_or_null = 0,
            AttributeKind::Align => self.align = nothing.align,
            AttributeKind::Range => self.range = None,
            AttributeKind::NoFpClass => self.nofpclass = nothing.nofpclass,
            AttributeKind::Initializes => self.initializes = nothing.initializes,
            AttributeKind::ReadNone | AttributeKind::ReadOnly | AttributeKind::WriteOnly => {
                self.access = nothing.access
            }
            _ => self.keywords &= !(1 << kind as u32),
        }
        self
    }

    /// What either set promises. `readonly` and `writeonly` do not add up, since a read through the second gives
    /// poison and one through `readnone` is undefined; `other` then has its way. So it does where one `range`
    /// or `initializes` cannot say all of both.
    pub(crate) fn with(self, other: &Self) -> Self {
        let are_halves = matches!(
            (self.access, other.access),
            (domain::Access::READ, domain::Access::WRITE)
                | (domain::Access::WRITE, domain::Access::READ)
        );
        let range = match self.range.zip(other.range).map(|(a, b)| (a.wrapped(), b.wrapped())) {
            Some((ours, theirs)) if ours.bits() == theirs.bits() => {
                let both = ours.intersect(&theirs);
                IntegerRange::new(&both).filter(|_| theirs.contains_range(&both)).or(other.range)
            }
            _ => other.range.or(self.range),
        };
        let initializes = match other.initializes.is_empty() {
            true => self.initializes,
            false => Some(self.initializes.union(&other.initializes))
                .filter(|both| both.contains(&other.initializes))
                .unwrap_or(other.initializes),
        };
        let mut both = Self {
            keywords: self.keywords | other.keywords,
            captures: self.captures & other.captures,
            access: if are_halves { other.access } else { self.access & other.access },
            memory: self.memory & other.memory,
            align: self.align.max(other.align),
            range,
            nofpclass: self.nofpclass | other.nofpclass,
            initializes,
            ..self
        };
        both.set_dereferenceable(
            self.dereferenceable.max(other.dereferenceable),
            self.dereferenceable_or_null.max(other.dereferenceable_or_null),
        );
        both
    }
}

impl fmt::Display for AttributeSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let separators = std::iter::once("").chain(std::iter::repeat(" "));
        separators
            .zip(self.iter())
            .try_for_each(|(separator, attribute)| write!(f, "{separator}{attribute}"))
    }
}

impl fmt::Debug for AttributeSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "AttributeSet({self})")
    }
}

/// The attributes of a function, its result and its parameters. It displays in the order of a
/// function's header, without the types and names: `nonnull (readonly captures(none), ) nounwind`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct FunctionAttributes {
    pub(crate) function: AttributeSet,
    pub(crate) result: AttributeSet,
    pub(crate) parameters: Arc<[AttributeSet]>,
    pub(crate) is_as_written: bool,
}

impl FunctionAttributes {
    /// Those of the function itself.
    pub fn function(&self) -> &AttributeSet {
        &self.function
    }

    /// Those of its result.
    pub fn result(&self) -> &AttributeSet {
        &self.result
    }

    /// Those of each parameter, in order. Empty if the function's header does not parse.
    pub fn parameters(&self) -> &[AttributeSet] {
        &self.parameters
    }

    /// Whether these were deduced in [as-written mode](crate::Database::set_as_written), and so may
    /// not hold once the linker has picked other bodies.
    pub fn is_as_written(&self) -> bool {
        self.is_as_written
    }

    /// Whether nothing is known of any position.
    pub fn is_empty(&self) -> bool {
        [&self.function, &self.result]
            .into_iter()
            .chain(self.parameters())
            .all(AttributeSet::is_empty)
    }

    /// At each position, the attributes that promise something which `other` does not.
    #[must_use]
    pub fn beyond(&self, other: &Self) -> Self {
        self.combine(other, |ours, theirs| ours.beyond(theirs))
    }

    pub(crate) fn combine(
        &self,
        other: &Self,
        combine: impl Fn(AttributeSet, &AttributeSet) -> AttributeSet,
    ) -> Self {
        let nothing = AttributeSet::default();
        let theirs = other.parameters.iter().chain(std::iter::repeat(&nothing));
        Self {
            function: combine(self.function, &other.function),
            result: combine(self.result, &other.result),
            parameters: self
                .parameters
                .iter()
                .zip(theirs)
                .map(|(ours, theirs)| combine(*ours, theirs))
                .collect(),
            is_as_written: self.is_as_written,
        }
    }
}

impl fmt::Display for FunctionAttributes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let space_unless_empty = |set: &AttributeSet| if set.is_empty() { "" } else { " " };
        write!(f, "{}{}(", self.result, space_unless_empty(&self.result))?;
        for (index, parameter) in self.parameters.iter().enumerate() {
            write!(f, "{}{parameter}", if index == 0 { "" } else { ", " })?;
        }
        write!(f, "){}{}", space_unless_empty(&self.function), self.function)
    }
}
