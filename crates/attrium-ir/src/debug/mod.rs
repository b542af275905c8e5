//! The syntax of debug information: its metadata nodes, and the records that bind variables to values.
//!
//! No analysis reads any of it. It is read from the text on demand, and what is malformed is left out.

mod node;
mod records;

pub use node::{MetadataText, Node, NodeId, Nodes, is_debug_node};
pub use records::{Bound, Record, attachment, records};
