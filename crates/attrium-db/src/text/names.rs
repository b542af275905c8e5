//! The names by which items refer to each other, as the text spells them.

use std::fmt;

use attrium_syntax::{ItemKind, Lexer, Token, TokenKind, canonical_name};
use smol_str::SmolStr;

use super::item::Item;

/// A canonical name. Unlike a [`Key`](super::Key) it holds no id, so it means the same in any text.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum ItemName {
    Global(SmolStr),
    Type(SmolStr),
    Comdat(SmolStr),
    AttributeGroup(u32),
    Metadata(u32),
}

pub(crate) fn is_number(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_digit())
}

impl ItemName {
    /// Only a parser can tell a type from a local value, so each `%name` counts as a type.
    fn of_token(token: Token, text: &str) -> Option<Self> {
        let spelling = || &token.text(text)[1..];
        let name = || SmolStr::from(canonical_name(spelling()));
        Some(match token.kind {
            TokenKind::Global => Self::Global(name()),
            TokenKind::Local if !is_number(spelling()) => Self::Type(name()),
            TokenKind::Comdat => Self::Comdat(name()),
            TokenKind::AttributeGroup => Self::AttributeGroup(spelling().parse().ok()?),
            TokenKind::MetadataId => Self::Metadata(spelling().parse().ok()?),
            _ => return None,
        })
    }

    pub fn defined_by(item: &Item) -> Option<Self> {
        let mut tokens = Lexer::starting_at(item.text(), item.name_range()?.start().into());
        Self::of_token(tokens.next()?, item.text())
    }

    /// Each mention of a name in `item`, besides the one that defines it.
    pub fn mentioned_by(item: &Item) -> impl Iterator<Item = (Self, Token)> {
        let (text, mut tokens) = (item.text(), Lexer::new(item.text()).peekable());
        let mention = move |token: Token, next: Option<&Token>| {
            let is_own_comdat = token.kind == TokenKind::Word
                && token.text(text) == "comdat"
                && item.kind != ItemKind::Comdat
                && next.is_none_or(|next| next.kind != TokenKind::LeftParen);
            match is_own_comdat {
                true => Some(Self::Comdat(canonical_name(&item.spelling()?).into())),
                false if Some(token.range()) == item.name_range() => None,
                false => Self::of_token(token, text),
            }
        };
        std::iter::from_fn(move || {
            loop {
                let token = tokens.next()?;
                if let Some(name) = mention(token, tokens.peek()) {
                    return Some((name, token));
                }
            }
        })
    }

    /// The name with `.suffix` after it. A number stays as it is.
    pub fn with_suffix(&self, suffix: &str) -> Self {
        let longer = |name: &str| {
            let quoted = format!("\"{}.{}\"", name.trim_matches('"'), suffix.trim_matches('"'));
            SmolStr::from(canonical_name(&quoted))
        };
        match self {
            Self::Global(name) => Self::Global(longer(name)),
            Self::Type(name) => Self::Type(longer(name)),
            Self::Comdat(name) => Self::Comdat(longer(name)),
            Self::AttributeGroup(_) | Self::Metadata(_) => self.clone(),
        }
    }
}

impl fmt::Display for ItemName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Global(name) => write!(f, "@{name}"),
            Self::Type(name) => write!(f, "%{name}"),
            Self::Comdat(name) => write!(f, "${name}"),
            Self::AttributeGroup(number) => write!(f, "#{number}"),
            Self::Metadata(number) => write!(f, "!{number}"),
        }
    }
}
