//! Everything that edits maintain, as plain data: modules, their symbols and the call graph.
//!
//! Nothing here knows of salsa. An edit returns a list of what it changed, and the engine passes that on.

mod apply;
mod changes;
mod cycles;
mod data;
mod external;
mod graph;
mod handing;
mod imports;
mod linking;
mod module;
mod node;
mod scan;
mod supplies;
mod sweep;

pub(crate) use changes::{Changes, Signal};
pub use data::State;
pub(crate) use imports::Imports;
pub use module::{ModuleData, ModuleId, NameHash};
pub use node::Node;
