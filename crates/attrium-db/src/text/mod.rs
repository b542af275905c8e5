//! One module's text, as a sequence of top-level items with an index of the names that they define.

mod cut;
mod document;
mod index;
mod item;
mod key;
mod names;
mod resplit;

pub(crate) use cut::all_items;
pub(crate) use document::CheckedChunk;
pub use document::{Chunk, Document, ItemId};
pub use index::Index;
pub use item::{Item, PlacedItem};
pub use key::Key;
pub(crate) use names::{ItemName, is_number};
pub use resplit::Replacement;
