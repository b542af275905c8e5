//! A copy of a document's text that a panic in the database cannot damage.

use std::ops::Range;

/// After this many edits a backup starts afresh, which bounds its size and the time to restore it.
pub const MOST_EDITS: usize = 1000;

/// A document's text. The edits are only listed, because making one would move half of a large file.
pub struct Backup {
    /// `None` if it has been given up.
    original: Option<String>,
    edits: Vec<(Range<usize>, String)>,
}

impl Backup {
    pub fn new(text: String) -> Self {
        Self { original: Some(text), edits: Vec::new() }
    }

    pub fn lost() -> Self {
        Self { original: None, edits: Vec::new() }
    }

    pub fn edit(&mut self, range: Range<usize>, text: String) {
        self.edits.push((range, text));
    }

    pub fn has_many_edits(&self) -> bool {
        self.edits.len() >= MOST_EDITS
    }

    pub fn is_lost(&self) -> bool {
        self.original.is_none()
    }

    pub fn text(&self) -> String {
        let mut text = self.original.clone().unwrap_or_default();
        for (range, inserted) in &self.edits {
            text.replace_range(range.clone(), inserted);
        }
        text
    }
}
