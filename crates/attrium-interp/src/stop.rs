//! Why a run does not go on.

use crate::machine::Digest;

/// Why a call did not return.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stop {
    Unwinding,
    /// The program exited, or is certain to run for ever.
    Halted,
    Undefined(&'static str),
    OutOfFuel,
    Unsupported,
    /// The probed call ended, and left this behind.
    Probed(Digest),
}
