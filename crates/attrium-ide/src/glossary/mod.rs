//! What opcodes, attributes and flags mean, in a sentence or two.

mod attributes;
mod instructions;

use std::collections::HashMap;
use std::sync::LazyLock;

/// What a [keyword](attrium::syntax::TokenKind::Keyword) is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum WordKind {
    /// It starts an instruction or a constant expression.
    Opcode,
    /// An attribute of a function, a parameter or a result.
    Attribute,
    /// It modifies an instruction or a global, as `nsw` and `internal` do.
    Modifier,
    /// A constant, such as `null` or `poison`.
    Constant,
}

const TABLES: [(WordKind, &[(&str, &str)]); 4] = [
    (WordKind::Opcode, instructions::OPCODES),
    (WordKind::Attribute, attributes::ATTRIBUTES),
    (WordKind::Modifier, instructions::MODIFIERS),
    (WordKind::Constant, instructions::CONSTANTS),
];

/// What `word` is, for highlighting; `None` for the rest of the grammar, such as `define` and `to`.
pub fn word_kind(word: &str) -> Option<WordKind> {
    look_up(word).map(|(kind, _)| kind)
}

pub(crate) fn look_up(word: &str) -> Option<(WordKind, &'static str)> {
    static INDEX: LazyLock<HashMap<&str, (WordKind, &str)>> = LazyLock::new(|| {
        let entries = |(kind, table): (_, &'static [_])| {
            table.iter().map(move |&(word, meaning)| (word, (kind, meaning)))
        };
        TABLES.into_iter().flat_map(entries).collect()
    });
    INDEX.get(word).copied()
}

/// Every word with its meaning.
pub(crate) fn words() -> impl Iterator<Item = (&'static str, &'static str)> {
    TABLES.into_iter().flat_map(|(_, table)| table.iter().copied())
}

#[cfg(test)]
mod tests {
    use attrium::AttributeKind;

    use super::{WordKind, look_up, word_kind, words};

    #[test]
    fn no_word_has_two_entries() {
        for (word, meaning) in words() {
            assert_eq!(look_up(word).map(|(_, found)| found), Some(meaning), "{word}");
        }
    }

    #[test]
    fn every_deduced_attribute_is_described() {
        for kind in AttributeKind::ALL {
            assert_eq!(word_kind(kind.keyword()), Some(WordKind::Attribute), "{kind}");
        }
    }
}
