//! Text from an input that is safe to show.

use std::borrow::Cow;

/// Whether a character could move a terminal's cursor, start an escape sequence, or break or reorder
/// a line.
pub fn is_unprintable(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

/// Text from the input, with IR's own `\XX` escapes in place of anything unprintable.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unprintable) {
        return Cow::Borrowed(text);
    }
    let escaped = |character: char| match is_unprintable(character) {
        true => character.to_string().bytes().map(|byte| format!("\\{byte:02X}")).collect(),
        false => character.to_string(),
    };
    Cow::Owned(text.chars().map(escaped).collect())
}
