//! Byte offsets as ranges of text.

use text_size::{TextRange, TextSize};

/// The range between two byte offsets.
#[inline]
pub fn range(start: usize, end: usize) -> TextRange {
    TextRange::new(TextSize::new(start as u32), TextSize::new(end as u32))
}
