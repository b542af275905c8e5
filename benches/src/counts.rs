//! Counts the attributes that a module's text has on its definitions.

use std::collections::HashMap;

use attrium_syntax::{ItemKind, Lexer, TokenKind, split};

pub const ATTRIBUTES: [&str; 14] = [
    "captures",
    "nofree",
    "readnone",
    "readonly",
    "writeonly",
    "memory",
    "nounwind",
    "noreturn",
    "willreturn",
    "nosync",
    "norecurse",
    "nonnull",
    "noalias",
    "returned",
];

/// How often each of [`ATTRIBUTES`] is on a defined function, its result or a parameter.
pub fn count(text: &str) -> [usize; ATTRIBUTES.len()] {
    let groups: HashMap<&str, &str> = split(text)
        .filter(|item| item.kind == ItemKind::AttributeGroup)
        .filter_map(|item| Some((&text[item.name_range?], &text[item.range])))
        .collect();
    let mut counts = [0; ATTRIBUTES.len()];
    for item in split(text).filter(|item| item.kind == ItemKind::Define) {
        // Both tools print a header on one line.
        let header = text[item.range].lines().next().unwrap_or_default();
        let referenced =
            tokens(header, TokenKind::AttributeGroup).filter_map(|name| groups.get(name));
        for word in referenced.chain([&header]).flat_map(|list| tokens(list, TokenKind::Word)) {
            if let Some(index) = ATTRIBUTES.iter().position(|&attribute| attribute == word) {
                counts[index] += 1;
            }
        }
    }
    counts
}

fn tokens(text: &str, kind: TokenKind) -> impl Iterator<Item = &str> {
    Lexer::starting_at(text, 0)
        .filter(move |token| token.kind == kind)
        .map(|token| token.text(text))
}
