//! How a caller follows a build, and stops it.

/// Follows a build, from any thread. `()` follows nothing.
pub trait Observer: Sync {
    /// The build has moved on.
    fn progress(&self, _progress: Progress<'_>) {}

    /// Asked often. Once it is true, the compilers are killed and the build gives
    /// [`Error::Cancelled`](crate::Error::Cancelled).
    fn is_cancelled(&self) -> bool {
        false
    }

    /// Whether a cancellation must also kill what the compilers have started, as Cargo starts rustc. They then run in
    /// process groups of their own, which a Ctrl-C at the terminal does not reach.
    fn kills_descendants(&self) -> bool {
        false
    }
}

impl Observer for () {}

/// How far a build has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress<'a> {
    /// The unit that was last started or finished.
    pub unit: &'a str,
    /// How many units are done.
    pub done: usize,
    /// How many there are to do, where that is known.
    pub total: Option<usize>,
}
