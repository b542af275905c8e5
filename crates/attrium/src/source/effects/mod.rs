//! The effects of the user's functions, over all of their instances, and the lines that they start on.

mod chain;
mod checks;
mod closures;
mod frames;
mod sites;
mod text;
mod uncompiled;
mod verdicts;
mod verify;

pub use chain::EffectExplanation;
pub use sites::SourceSite;
pub use verify::{Fault, Verification, Violation};
