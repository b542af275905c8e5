//! The values that Attrium computes with: integers of any width, wrapped ranges, and the capture
//! and memory lattices. Nothing here knows about IR.

mod captures;
mod memory;

pub use captures::{CaptureParts, Captures};
pub use memory::{Access, Location, MemoryEffects};
