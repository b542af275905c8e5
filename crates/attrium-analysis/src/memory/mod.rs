//! Aliasing and memory SSA. They rest on origins and on the roles of calls, and ask their client only what it knows
//! about addresses.

mod addresses;
mod aliasing;
mod clobbers;
mod escapes;
mod ssa;
mod tags;

pub use addresses::{Addresses, Root};
pub use aliasing::{Alias, Aliasing, Bytes, Inputs};
pub use clobbers::{Clobbers, Footprint, hidden_access, shared_access};
pub use ssa::{LONG_WALK, MemorySsa, Unchanged, merge};
pub use tags::AccessTags;
