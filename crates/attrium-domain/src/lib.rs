//! The values that Attrium computes with: integers of any width, wrapped ranges, and the capture
//! and memory lattices. Nothing here knows about IR.

mod captures;
mod int;
mod int_ops;
mod memory;
mod predicate;
mod range;

pub use captures::{CaptureParts, Captures};
pub use int::Int;
pub use memory::{Access, Location, MemoryEffects};
pub use predicate::Predicate;
pub use range::{Checked, NoWrap, WrappedRange};
