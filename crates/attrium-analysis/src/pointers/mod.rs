//! Where the pointers of a body come from and where they go.

pub mod flows;
mod integers;
mod objects;
mod origins;
mod stored;
mod uses;

pub use integers::usage_as_integer;
pub use origins::{Object, Origins};
pub use stored::StoredValues;
pub use uses::{PointerUses, SlotTarget, UseKind, is_real_read};
