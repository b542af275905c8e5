//! Results as data, with the `serde` feature. Each row serialises as one line of the command's `--json` output.
//!
//! Rows own their data, so they can outlive a snapshot. More keys may be added.
//!
//! ```
//! let mut db = attrium::Database::new();
//! let module = db.add_module("a.ll", "")?;
//! let low = db.add_function(module, "define i8 @low(i8 %x) { %r = and i8 %x, 7 ret i8 %r }")?;
//! assert_eq!(
//!     serde_json::to_string(&attrium::rows::ranges(&db, low)?).unwrap(),
//!     r#"[{"function":"low","value":"r","block":"0","bits":8,"lower":"0","upper":"8"}]"#,
//! );
//! # Ok::<(), attrium::Error>(())
//! ```

// The order of a row's fields is the order of its keys.
mod attributes;
mod blockers;
mod changes;
mod diagnostics;
pub mod effects;
mod equivalences;
mod explanations;
mod fields;
mod ranges;
pub mod source;

pub use self::attributes::{AttributesRow, CountRow, attribute_counts, attributes};
pub use self::blockers::{BlockerRow, blocker};
pub use self::changes::{ChangeRow, changes};
pub use self::diagnostics::{DiagnosticRow, diagnostics};
pub use self::equivalences::{EquivalenceRow, equivalence};
pub use self::explanations::{
    ExplanationRow, StepRow, attribute_explanation, equivalence_explanation, range_explanation,
};
pub use self::ranges::{FindingRow, RangeRow, findings, ranges};
