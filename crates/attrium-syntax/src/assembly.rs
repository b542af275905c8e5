//! The symbols that assembly may name.

use crate::{Lexer, TokenKind, name_bytes};

/// What object formats put before a name.
const PREFIXES: [&str; 8] = ["", "_", ".L", "L", "l", "L_", "l_", "L.."];

/// Whether assembly could only spell `name` in a way that [`assembly_names`] finds.
pub fn is_plain_symbol(name: &str) -> bool {
    !name.starts_with(|c: char| c.is_ascii_digit()) && name.bytes().all(is_symbol_byte)
}

fn is_symbol_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"_.".contains(&byte)
}

/// The names that `name` may share its symbol with. A leading `\01` says that the rest is the symbol as it stands.
pub fn namesakes(name: &str) -> impl Iterator<Item = String> {
    let symbol = name.strip_prefix("\"\\01").and_then(|rest| rest.strip_suffix('"'));
    symbol.into_iter().flat_map(names_for)
}

fn names_for(symbol: &str) -> impl Iterator<Item = String> {
    let stripped = PREFIXES.iter().filter_map(|prefix| symbol.strip_prefix(prefix));
    stripped.filter(|it| !it.is_empty() && is_plain_symbol(it)).map(str::to_owned)
}

/// Every word of the inline or module assembly in an item. Most are instructions and registers.
pub fn assembly_names(text: &str) -> Vec<String> {
    let mut names = Vec::new();
    // The keyword comes before a flag, a string or a list of options, and never goes on as a name does.
    let is_keyword =
        |at: usize| !text.as_bytes().get(at + 3).is_some_and(|&next| is_symbol_byte(next));
    if !memchr::memmem::find_iter(text.as_bytes(), "asm").any(is_keyword) {
        return names;
    }
    let (mut is_open, mut is_module) = (false, false);
    for token in Lexer::starting_at(text, 0) {
        match (token.kind, token.text(text)) {
            (TokenKind::Word, "module") => is_module = true,
            (TokenKind::Word, "asm") => is_open = true,
            (TokenKind::String, string) if is_open => {
                let code = name_bytes(string);
                for word in code.split(|&byte| !is_symbol_byte(byte)).map(String::from_utf8_lossy) {
                    names.extend(names_for(&word));
                }
                is_open = is_module;
            }
            _ => {}
        }
    }
    names.sort_unstable();
    names.dedup();
    names
}
