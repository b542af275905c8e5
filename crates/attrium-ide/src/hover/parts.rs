//! What several kinds of hover show.

use attrium::{AttributeSet, Result, Snapshot};

use crate::location::Location;
use crate::markup::{Markup, shortened};
use crate::shape;

/// How much of a definition is quoted, in characters.
const LONGEST_QUOTE: usize = 400;

pub(super) fn quote(db: &Snapshot, Location { module, range }: Location) -> Result<String> {
    let end = shape::boundary(db, module, range.end.min(range.start + 4 * (LONGEST_QUOTE + 2)));
    Ok(shortened(&db.text_in(module, range.start..end)?, LONGEST_QUOTE))
}

/// Adds a line such as "result: `nonnull`", unless the set is empty.
pub(super) fn list_attributes(markup: &mut Markup, subject: &str, set: &AttributeSet) {
    if !set.is_empty() {
        markup.item(0, &format!("{subject}: `{set}`"), None);
    }
}
