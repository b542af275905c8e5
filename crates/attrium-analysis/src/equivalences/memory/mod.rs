//! Loads, and calls that only read: which write last changed what they see, and what it wrote.

mod aliasing;
mod constants;
mod contents;
mod origins;
mod tbaa;
mod walk;

pub(super) use aliasing::{Aliasing, Location};
pub use tbaa::AccessTags;
