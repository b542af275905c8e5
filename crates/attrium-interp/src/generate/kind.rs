//! The types of generated values.

/// What a value is good for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Int(u32),
    /// Points to a [`NODE`].
    Node,
    /// Points to a place that holds a `Node`.
    Slot,
    /// Points to a place that holds a `Slot`.
    SlotOfSlot,
    /// Points to four bytes of integer data.
    Cell,
    /// Points to a function of type `i32 (ptr, i32)`.
    Code,
}

impl std::fmt::Display for Kind {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Int(bits) => write!(f, "i{bits}"),
            _ => f.write_str("ptr"),
        }
    }
}

pub(super) const I1: Kind = Kind::Int(1);

pub(super) const I32: Kind = Kind::Int(32);

pub(super) const I64: Kind = Kind::Int(64);

/// Two nodes, two integers and a function. The machine's host builds its inputs in this shape.
pub(super) const NODE: &str = "{ ptr, ptr, i32, i32, ptr }";
