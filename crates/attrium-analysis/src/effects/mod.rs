//! Whether a call may allocate, block or panic. This finds the steps of one function: its live calls, and the places
//! in it where an effect starts. Whoever asks follows the calls.
//!
//! ```text
//! prepared body -> version -> steps, outline
//!                     ^  \-> draft: small callees inlined, branches threaded -\
//!                     \------------------- prepare, value facts <-------------/
//! ```

mod callees;
mod doubts;
mod draft;
mod expand;
mod fates;
mod folding;
mod import;
mod inlinable;
mod needed;
mod spins;
mod steps;
mod threading;
mod version;

pub use self::callees::{Callees, Outline, known_effects};
pub use self::doubts::outline;
pub use self::expand::{Surroundings, expand};
pub use self::steps::{Action, Path, Step, declared_steps};
pub use self::version::Version;
pub use crate::effect::{EffectSet, Ending, Known, SiteKind};
