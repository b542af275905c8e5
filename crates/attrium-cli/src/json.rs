//! Pieces of the JSON rows that list facts. There can be millions of rows, so they are written straight
//! into text.

use std::fmt::{self, Display, Write};

use attrium::{Function, Snapshot};

use crate::session::file_label;

/// `text` as a JSON string.
pub fn quoted(text: &str) -> impl Display {
    fmt::from_fn(move |f| {
        // Nearly no name has anything to escape, and testing every byte is faster than stopping at the first.
        let is_plain = |byte| byte >= b' ' && byte != b'"' && byte != b'\\';
        match text.bytes().fold(true, |all, byte| all & is_plain(byte)) {
            true => ["\"", text, "\""].into_iter().try_for_each(|part| f.write_str(part)),
            false => serde_json::json!(text).fmt(f),
        }
    })
}

/// What every row about a value or a block of `function` starts with.
pub fn row_start(db: &Snapshot, function: Function) -> attrium::Result<String> {
    let mut start = format!(r#"{{"function":{}"#, quoted(db.function_name(function)?.as_str()));
    if let Some(file) = file_label(db, function)? {
        let _ = write!(start, r#","file":{}"#, quoted(file));
    }
    Ok(start + if db.is_as_written() { r#","as_written":true"# } else { "" })
}
