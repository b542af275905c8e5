//! Whether a function may allocate, block or panic. Nothing here runs until that is asked.
//!
//! ```text
//! calls -> plain -> settled outline -> plain of a caller
//!            \-> expanded <-> expanded of the callees that it inlines
//!                    \-> effect_steps, guessed_steps -> verdicts
//! ```
//!
//! Inlining can turn an indirect call into one that the call graph lacks, and a guess at a target reads the whole
//! program. So no query reads a callee's verdict: [`Verdicts`] follows the memoised steps, anew in each revision.

mod steps;
mod verdicts;

pub(super) use steps::release;
pub use steps::{Outlines, effect_steps, guessed_steps};
pub use verdicts::{Verdict, Verdicts, unassumed_verdicts};
