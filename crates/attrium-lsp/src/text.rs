//! Text on its way to the editor.

use attrium_io::is_unprintable;

/// For anything that the editor shows, since some editors are terminals.
pub fn printable(text: &str) -> String {
    let is_unsafe = |character| is_unprintable(character) && !matches!(character, '\n' | '\t');
    text.replace("\r\n", "\n").replace(is_unsafe, "\u{FFFD}")
}

pub fn one_line(text: &str) -> String {
    printable(text).replace('\n', " ")
}
