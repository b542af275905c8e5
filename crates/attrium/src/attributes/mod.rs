//! Deduced attributes, for each position.

mod arguments;
mod attribute;
mod convert;
mod deduce;
mod inside;
mod lattices;
mod position;
mod set;

pub use self::arguments::{FloatClasses, InitializedBytes, IntegerRange};
pub use self::attribute::{Attribute, AttributeKind};
pub(crate) use self::convert::BEHAVIORS;
pub(crate) use self::deduce::{
    function_attributes, position_attributes, release_attributes, written_attributes,
};
pub use self::lattices::{Access, CapturePart, Captures, MemoryEffects, MemoryLocation};
pub(crate) use self::position::Place;
pub use self::position::Position;
pub use self::set::{AttributeSet, FunctionAttributes};
