//! The many spellings of one name.

use std::borrow::Cow;
use std::fmt::Write;

use crate::scan::name_end;

/// The one spelling that all spellings of a name share. `spelling` has its quotes, if any, but no sigil or colon.
///
/// It is valid IR in printable ASCII, quoted only where it must be. So `foo`, `"foo"` and `"\66oo"` all give `foo`,
/// while the name `"1"` keeps its quotes and stays apart from the number `1`.
#[inline]
pub fn canonical_name(spelling: &str) -> Cow<'_, str> {
    match spelling.as_bytes() {
        // rustc quotes every name that has a `$`.
        [b'"', inside @ .., b'"'] if is_bare(inside) => Cow::Borrowed(without_quotes(spelling)),
        [b'"', ..] => canonical_quoted(spelling),
        [b'0', rest @ ..] if !rest.is_empty() && rest.iter().all(u8::is_ascii_digit) => {
            let digits = spelling.trim_start_matches('0');
            Cow::Borrowed(if digits.is_empty() { "0" } else { digits })
        }
        _ => Cow::Borrowed(spelling),
    }
}

/// Whether a name of these bytes needs no quotes.
fn is_bare(bytes: &[u8]) -> bool {
    bytes.first().is_some_and(|first| !first.is_ascii_digit()) && name_end(bytes, 0) == bytes.len()
}

fn canonical_quoted(spelling: &str) -> Cow<'_, str> {
    let bytes = name_bytes(spelling);
    let is_plain = |byte: u8| matches!(byte, b' '..=b'~') && byte != b'"' && byte != b'\\';
    if matches!(bytes, Cow::Borrowed(_)) && bytes.iter().all(|&byte| is_plain(byte)) {
        return Cow::Borrowed(spelling);
    }
    let mut name = String::with_capacity(spelling.len());
    for &byte in bytes.iter() {
        if is_plain(byte) {
            name.push(char::from(byte));
        } else {
            let _ = write!(name, "\\{byte:02X}");
        }
    }
    Cow::Owned(if is_bare(&bytes) { name } else { format!("\"{name}\"") })
}

fn without_quotes(spelling: &str) -> &str {
    spelling.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(spelling)
}

/// The bytes that a name or a string stands for, given its spelling with or without quotes.
pub fn name_bytes(spelling: &str) -> Cow<'_, [u8]> {
    unescape(without_quotes(spelling))
}

/// Replaces `\\` and `\XX` in the inside of a string. Any other backslash stands for itself.
pub fn unescape(inside: &str) -> Cow<'_, [u8]> {
    let mut rest = inside.as_bytes();
    if memchr::memchr(b'\\', rest).is_none() {
        return Cow::Borrowed(rest);
    }
    let hex = |digit: u8| char::from(digit).to_digit(16).unwrap_or(0) as u8;
    let mut bytes = Vec::with_capacity(rest.len());
    loop {
        let (byte, length) = match *rest {
            [] => return Cow::Owned(bytes),
            [b'\\', b'\\', ..] => (b'\\', 2),
            [b'\\', high, low, ..] if high.is_ascii_hexdigit() && low.is_ascii_hexdigit() => {
                (hex(high) << 4 | hex(low), 3)
            }
            [byte, ..] => (byte, 1),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
}

#[cfg(test)]
mod tests {
    use super::canonical_name;

    #[test]
    fn spellings_of_one_name_agree() {
        for (spelling, canonical) in [
            ("foo", "foo"),
            (r#""foo""#, "foo"),
            (r#""\66oo""#, "foo"),
            ("007", "7"),
            ("00", "0"),
            (r#""1""#, r#""1""#),
            (r#""\31""#, r#""1""#),
            (r#""é""#, r#""\C3\A9""#),
            (r#""\c3\a9""#, r#""\C3\A9""#),
            (r#""a\\b""#, r#""a\5Cb""#),
            (r#""a\z""#, r#""a\5Cz""#),
            (r#""""#, r#""""#),
        ] {
            assert_eq!(canonical_name(spelling), canonical);
            assert_eq!(canonical_name(canonical), canonical);
        }
    }
}
