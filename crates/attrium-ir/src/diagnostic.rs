//! Problems in the text, as data.

use text_size::TextRange;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// The item proves nothing.
    Error,
    /// Something unknown, which is taken to be able to do anything.
    Warning,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub severity: Severity,
    /// Measured from the start of the item.
    pub range: TextRange,
    pub message: String,
}
