//! What edits to IR and to source have in common.

use std::time::Duration;

use gen_lsp_types::Range;
use serde::Deserialize;

/// Diagnostics and compilers wait for this long a pause in the edits, so that typing finds nothing to cancel.
pub const PAUSE: Duration = Duration::from_millis(150);

/// Without a range, it replaces the whole text.
#[derive(Deserialize)]
pub struct Change {
    pub range: Option<Range>,
    pub text: String,
}
