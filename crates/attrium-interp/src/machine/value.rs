//! Run-time values.

use std::rc::Rc;

/// How far a value can be relied on, best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum State {
    Defined,
    /// Computed from `undef`. The bits are one outcome that LangRef allows; others may exist.
    Unsettled,
    /// Every use may see any bits.
    Undef,
    Poison,
}

/// Which object a pointer may access, and which parameters it is based on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Provenance {
    /// An index into the machine's objects; 0 is no object.
    pub object: u16,
    /// An index into the machine's tags; 0 is no parameter.
    pub tag: u16,
}

/// An integer of up to 128 bits, or a pointer. An integer that was made from a pointer keeps its
/// provenance, so that the pointer can be made again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scalar {
    pub bits: u128,
    pub state: State,
    pub provenance: Provenance,
}

impl Scalar {
    pub const POISON: Self = Self::new(0).at_best(State::Poison);
    pub const UNDEF: Self = Self::new(0).at_best(State::Undef);

    pub const fn new(bits: u128) -> Self {
        Self { bits, state: State::Defined, provenance: Provenance { object: 0, tag: 0 } }
    }

    pub const fn at_best(mut self, state: State) -> Self {
        if state as u8 > self.state as u8 {
            self.state = state;
        }
        self
    }

    pub fn is_defined(self) -> bool {
        self.state == State::Defined
    }

    /// The same bits and the same object, however it was passed around.
    pub fn is_same(self, other: Self) -> bool {
        self.bits == other.bits && self.provenance.object == other.provenance.object
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Datum {
    Scalar(Scalar),
    /// A struct, an array or a vector.
    Aggregate(Rc<[Datum]>),
}

impl Datum {
    /// What a `void` instruction gives.
    pub const NOTHING: Self = Self::Scalar(Scalar::new(0));

    pub fn pair(first: Scalar, second: Scalar) -> Self {
        Self::Aggregate([first.into(), second.into()].into())
    }

    pub fn as_scalar(&self) -> Option<Scalar> {
        match self {
            Self::Scalar(scalar) => Some(*scalar),
            Self::Aggregate(_) => None,
        }
    }

    pub fn each_scalar(&self, visit: &mut impl FnMut(Scalar)) {
        match self {
            Self::Scalar(scalar) => visit(*scalar),
            Self::Aggregate(elements) => {
                elements.iter().for_each(|element| element.each_scalar(visit))
            }
        }
    }

    /// The worst state of any part.
    pub fn state(&self) -> State {
        let mut state = State::Defined;
        self.each_scalar(&mut |scalar| state = state.max(scalar.state));
        state
    }

    pub fn at_best(&self, state: State) -> Self {
        match self {
            Self::Scalar(scalar) => scalar.at_best(state).into(),
            Self::Aggregate(elements) => {
                Self::Aggregate(elements.iter().map(|element| element.at_best(state)).collect())
            }
        }
    }
}

impl From<Scalar> for Datum {
    fn from(scalar: Scalar) -> Self {
        Self::Scalar(scalar)
    }
}

/// An order-sensitive hash of what was done or seen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Digest(pub u64);

impl Digest {
    pub fn add(&mut self, bits: impl Into<u128>) {
        let bits: u128 = bits.into();
        for half in [bits as u64, (bits >> 64) as u64] {
            self.0 =
                (self.0.rotate_left(23) ^ half).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        }
    }
}
