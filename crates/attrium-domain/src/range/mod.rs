//! Wrapped ranges: arcs on the circle of the integers of one width.
//!
//! An operation's result holds every value that the operation can give on members of its operands.
//! Poison and undefined behaviour give no value, so a result may be empty.

mod arithmetic;
mod bitwise;
mod compare;
mod pieces;
mod wrapped;

pub use self::arithmetic::NoWrap;
pub use self::compare::Checked;
pub use self::wrapped::WrappedRange;
