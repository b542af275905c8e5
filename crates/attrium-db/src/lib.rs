//! Attrium's database: text, the call graph, invalidation and the salsa queries.
//!
//! This crate is not a stable interface; use `attrium`. Each module may use only those above it:
//!
//! | Module | Job |
//! |---|---|
//! | [`text`] | One module's text, as a sequence of items with an index of their names |
//! | [`state`] | All modules, their symbols and the call graph: plain data that edits keep up to date |
//! | `engine` | Joins the state to salsa. It is the only way from a query to the state |
//! | [`queries`] | Memoised calls to the parser and the analyses |
//! | `check` | A module's diagnostics |
//! | `waves` | Summarising a large program in bounded memory |
//! | `changed` | The functions whose facts an edit has changed |
//! | `assume`, `unassumed` | Making assumptions, and what holds without them |
//! | `import` | Edits that bring in a function with the items that it needs |

mod assume;
mod changed;
mod check;
mod engine;
mod import;
pub mod queries;
mod refusal;
pub mod state;
#[cfg(test)]
mod tests;
pub mod text;
mod unassumed;
mod values;
mod waves;

pub use engine::{
    BottomUp, Cancelled, Db, Execution, Mentions, Revision, RootDatabase, SnapshotHeld, Stage,
    Symbol, Upstream, debug_nodes, revision,
};
pub use refusal::Refusal;
pub use unassumed::Unassumed;
