//! The values that Attrium computes with: integers of any width, wrapped ranges, known bits, linear inequalities,
//! alignments, runs of bytes, classes of floats, and the capture, memory and usage lattices. Nothing here knows about IR.

mod alignment;
mod byte_ranges;
mod captures;
mod float_classes;
mod int;
mod int_ops;
mod known_bits;
mod linear;
mod memory;
mod predicate;
mod range;
mod usage;

pub use alignment::Alignment;
pub use byte_ranges::ByteRanges;
pub use captures::{CaptureParts, Captures};
pub use float_classes::FloatClasses;
pub use int::Int;
pub use known_bits::KnownBits;
pub use linear::{Inequalities, Linear, Marks};
pub use memory::{Access, Location, MemoryEffects};
pub use predicate::Predicate;
pub use range::{Checked, NoWrap, WrappedRange};
pub use usage::{Contents, PointerUsage, Span, Usage};
