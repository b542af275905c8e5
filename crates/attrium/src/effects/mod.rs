//! Whether a call may allocate, block or panic, and the calls that lead there.

mod ask;
mod kinds;
mod verdict;
pub(crate) mod walk;

pub use ask::{EffectChain, EffectSite};
pub use kinds::SiteKind;
pub use verdict::{Effect, EffectChange, Effects, Verdict};
