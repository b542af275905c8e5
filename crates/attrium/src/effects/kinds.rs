//! The kinds of place where an effect starts or is hidden.

use std::fmt;

use attrium_analysis::effects::SiteKind as Kind;

/// What happens where an effect starts, or what hides the effects there. It displays as its [name](Self::name).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SiteKind(pub(crate) Kind);

/// Each with its name, and what it is in a sentence.
const KINDS: &[(Kind, &str, &str)] = &[
    (Kind::Allocation, "allocation", "memory is allocated"),
    (Kind::Deallocation, "deallocation", "memory is freed"),
    (Kind::Lock, "lock", "a lock is taken or released"),
    (Kind::Wait, "wait", "the thread waits"),
    (Kind::Io, "I/O", "it does I/O"),
    (Kind::SystemCall, "system call", "a system call is made"),
    (Kind::Bounds, "bounds check", "index out of bounds"),
    (Kind::Overflow, "overflow", "arithmetic overflow"),
    (Kind::Division, "division", "division by zero"),
    (Kind::Unwrap, "unwrap", "there is no value to unwrap"),
    (Kind::Assertion, "assertion", "an assertion fails"),
    (Kind::Throw, "throw", "an exception is thrown"),
    (Kind::Abort, "abort", "the program aborts"),
    (Kind::Trap, "trap", "the program traps"),
    (Kind::OutOfMemory, "allocation failure", "an allocation is too large or fails"),
    (Kind::Panic, "panic", "a panic starts"),
    (Kind::IndirectCall, "indirect call", "the target of an indirect call is unknown"),
    (Kind::External, "external call", "a function has no body in this build"),
    (Kind::Assembly, "assembly", "inline assembly may do anything"),
    (Kind::Replaceable, "replaceable function", "another body may run in a function's place"),
    (Kind::Unreadable, "unreadable code", "some of the IR has an error or is not understood"),
];

impl SiteKind {
    fn row(self) -> &'static (Kind, &'static str, &'static str) {
        KINDS.iter().find(|row| row.0 == self.0).expect("every kind has a row")
    }

    /// All of them.
    pub fn all() -> impl Iterator<Item = Self> {
        KINDS.iter().map(|row| Self(row.0))
    }

    /// Such as `bounds check`, `lock` or `indirect call`.
    pub fn name(self) -> &'static str {
        self.row().1
    }

    /// Whether it hides the effects of some code, and starts none itself.
    pub fn hides(self) -> bool {
        self.0.hides()
    }

    /// What happens at such a site, as a lower-case sentence. `callee` is the function that is called there.
    pub fn message(self, callee: Option<&str>) -> String {
        let Some(callee) = callee else { return self.row().2.to_owned() };
        match self.0 {
            Kind::Allocation => format!("`{callee}` uses the heap"),
            Kind::Deallocation => format!("`{callee}` frees memory"),
            Kind::Lock => format!("`{callee}` takes or releases a lock"),
            Kind::Wait => format!("`{callee}` waits"),
            Kind::Io => format!("`{callee}` does I/O"),
            Kind::SystemCall => format!("`{callee}` makes a system call"),
            Kind::IndirectCall => format!("`{callee}` calls code that is not known"),
            Kind::External => format!("`{callee}` has no body in this build"),
            Kind::Replaceable => format!("another body may run in place of `{callee}`"),
            Kind::Unreadable => format!("the IR of `{callee}` has an error"),
            _ => self.row().2.to_owned(),
        }
    }
}

impl fmt::Display for SiteKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
