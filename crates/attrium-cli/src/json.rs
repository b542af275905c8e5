//! JSON output. The shapes are those of `attrium::rows`.

use serde::Serialize;

/// One object a line.
pub fn lines(rows: &[impl Serialize]) -> String {
    const USUAL_LENGTH: usize = 512;
    let mut text = Vec::with_capacity(USUAL_LENGTH);
    for row in rows {
        serde_json::to_writer(&mut text, row).expect("a row's keys are strings");
        text.push(b'\n');
    }
    String::from_utf8(text).expect("JSON is UTF-8")
}
