//! Where the pointers of a body come from and where they go.

pub mod flows;
mod integers;
mod objects;
mod origins;
mod store_search;
mod stored;
mod targets;
mod uses;

pub use integers::usage_as_integer;
pub use origins::{Object, Origins};
pub use stored::StoredValues;
pub use targets::{SlotTarget, places_behind_params};
pub use uses::{PointerUses, UseKind, is_real_read};
