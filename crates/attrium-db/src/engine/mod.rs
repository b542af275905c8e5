//! Joins the state to salsa.
//!
//! Salsa's inputs hold none of the state. They are signals, made when a query first reads something and
//! fired when an edit changes it, so text that nobody reads costs an index entry and no more.
//!
//! A query gets a `&dyn Db`, whose state is private to this module. Its only way there is through
//! `accessors` and `bottom_up`, which read the signal first.

mod accessors;
mod bottom_up;
mod events;
mod inputs;
mod invalidate;
mod journal;
mod readers;
mod root;
mod schedule;
mod slots;
mod store;

pub use accessors::{Mentions, debug_nodes, revision};
pub(crate) use accessors::{
    ignores_tbaa, is_as_written, is_linked, symbol_named, trusts_odr, type_definitions,
};
pub(crate) use bottom_up::apart_from_cycle;
pub use bottom_up::{BottomUp, Stage};
pub use events::Execution;
pub use inputs::Symbol;
pub(crate) use inputs::{Entry, LinkName};
pub use journal::Revision;
pub use readers::SnapshotHeld;
pub use root::{Cancelled, RootDatabase};
pub use store::{Db, Upstream};
