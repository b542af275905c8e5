//! "What can this value be here?"

mod constraint;
mod explain;
mod graph;
mod report;
mod solved;

pub use self::constraint::{Constraint, ConstraintKind, Integer};
pub use self::explain::RangeReason;
pub use self::report::{RangeFinding, ValueRange};
pub use self::solved::{Comparand, Comparison, Point};
