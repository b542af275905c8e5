//! Text on its way to and from the editor.

use crate::output::is_unprintable;

/// For anything that the editor shows, since some editors are terminals.
pub fn printable(text: &str) -> String {
    let is_unsafe = |character| is_unprintable(character) && !matches!(character, '\n' | '\t');
    text.replace("\r\n", "\n").replace(is_unsafe, "\u{FFFD}")
}

pub fn one_line(text: &str) -> String {
    printable(text).replace('\n', " ")
}

/// Editors pass on stray bytes and lone surrogates, and to refuse such an edit would leave the server
/// answering for an older text. Each becomes a character of the same width, so positions still agree.
pub fn mend_json(json: &mut [u8]) {
    let mut at = 0;
    while let Err(error) = str::from_utf8(&json[at..]) {
        at += error.valid_up_to();
        json[at] = b'?';
    }
    let unit = |json: &[u8], at: usize| {
        let digits = json.get(at..at + 6)?.strip_prefix(b"\\u")?;
        u16::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
    };
    at = 0;
    while let Some(distance) = json.get(at..).and_then(|rest| memchr::memchr(b'\\', rest)) {
        at += distance;
        match (unit(json, at), unit(json, at + 6)) {
            (Some(0xD800..0xDC00), Some(0xDC00..0xE000)) => at += 6,
            (Some(0xD800..0xE000), _) => json[at..at + 6].copy_from_slice(b"\\uFFFD"),
            _ => {}
        }
        at += 2;
    }
}
