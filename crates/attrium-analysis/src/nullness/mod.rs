//! Whether a pointer is null. "Not null" always means "not null, or poison".

mod conditions;
mod definitions;
mod demands;
mod search;
mod written;

pub use conditions::nonnull_on_edge;
pub use definitions::{
    is_nonnull_by_definition, is_nonnull_constant, shares_nullness, source_of_nullness,
};
pub use demands::{Demand, demands_of};
pub use search::Nullness;
pub use written::{is_null_invalid, is_written_nonnull};
