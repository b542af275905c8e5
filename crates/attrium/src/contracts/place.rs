//! Places in the text of contracts, and errors at them.

use std::fmt;
use std::ops::Range;

/// A span of the text of contracts. It displays as `line:column`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Place {
    /// The offset of its first byte.
    pub start: usize,
    /// The offset after its last byte.
    pub end: usize,
    /// Counts from one.
    pub line: u32,
    /// Counts characters from one.
    pub column: u32,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.line, self.column)
    }
}

/// A text, and where its lines start.
pub(super) struct Lines<'a> {
    text: &'a str,
    starts: Vec<usize>,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        let later = text.match_indices('\n').map(|(at, _)| at + 1);
        Self { text, starts: std::iter::once(0).chain(later).collect() }
    }

    pub fn place(&self, span: Range<usize>) -> Place {
        let [start, end] = [span.start, span.end].map(|it| self.text.floor_char_boundary(it));
        let line = self.starts.partition_point(|&it| it <= start);
        let before = self.text[self.starts[line - 1]..start].trim_start_matches('\u{FEFF}');
        Place { start, end, line: line as u32, column: before.chars().count() as u32 + 1 }
    }
}

/// Why a text is no valid set of contracts. It displays as `line:column: message`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ContractError {
    /// Where the mistake is.
    pub place: Place,
    /// A lower-case sentence.
    pub message: String,
}

impl fmt::Display for ContractError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.place, self.message)
    }
}

impl std::error::Error for ContractError {}
