//! The names and words that could finish what is being typed.

use std::ops::Range;

use attrium::syntax::{ItemKind, Role, Token, TokenKind};
use attrium::{Module, Result, Snapshot};

use crate::fuzzy::closeness;
use crate::glossary;
use crate::markup::shortened;

const MOST_COMPLETIONS: usize = 500;

/// What could be typed at one place.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Completions {
    /// The sigil and letters typed so far, which a completion replaces.
    pub range: Range<usize>,
    /// The closest matches first.
    pub items: Vec<Completion>,
    /// There are more, so ask again after the next letter.
    pub is_partial: bool,
}

/// One name or word.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Completion {
    /// Its spelling, with any sigil.
    pub text: String,
    /// What it would be.
    pub kind: TokenKind,
    /// A line about it: its demangled name, its definition or its meaning.
    pub detail: Option<String>,
}

/// The names in scope that fit what ends at `offset`. After a bare letter, opcodes and attributes.
pub fn completions(db: &Snapshot, module: Module, offset: usize) -> Result<Completions> {
    let Some(item) = db.item_at(module, offset.saturating_sub(1))? else {
        return Ok(Completions::default());
    };
    let tokens = db.tokens(module, item.range.start..item.range.end.max(offset))?;
    let index = tokens.partition_point(|token| token.range.end < offset);
    let Some(current) = tokens.get(index).filter(|token| token.range.start < offset) else {
        return Ok(Completions::default());
    };
    let typed = &current.text[..offset - current.range.start];
    let wants_block =
        index > 0 && tokens[index - 1].text == "label" || current.kind == TokenKind::Block;
    let mut candidates = match typed.as_bytes()[0] {
        b'%' if wants_block => locals(&tokens, current, |kind| kind == TokenKind::Block),
        b'%' => {
            // A phi that is still being typed does not show that it wants a block.
            let may_be_block =
                tokens[..index].iter().rev().nth(2).is_some_and(|open| open.text == "[");
            let mut found =
                locals(&tokens, current, |kind| may_be_block || kind != TokenKind::Block);
            found.extend(top_level(db, module, typed)?);
            found
        }
        b'@' | b'#' | b'!' | b'$' => top_level(db, module, typed)?,
        _ if matches!(current.kind, TokenKind::Keyword | TokenKind::PrimitiveType) => keywords(),
        _ => Vec::new(),
    };
    let query = typed.to_lowercase();
    candidates.retain(|candidate| closeness(&query, &candidate.text).is_some());
    candidates.sort_by_cached_key(|candidate| closeness(&query, &candidate.text));
    let is_partial = candidates.len() > MOST_COMPLETIONS;
    candidates.truncate(MOST_COMPLETIONS);
    Ok(Completions { range: current.range.start..offset, items: candidates, is_partial })
}

fn keywords() -> Vec<Completion> {
    let completion = |(word, meaning): (&str, &str)| Completion {
        text: word.to_owned(),
        kind: TokenKind::Keyword,
        detail: Some(meaning.to_owned()),
    };
    glossary::words().map(completion).collect()
}

fn locals(
    tokens: &[Token],
    current: &Token,
    is_wanted: impl Fn(TokenKind) -> bool,
) -> Vec<Completion> {
    let defined = tokens.iter().filter(|token| token.role == Role::Definition && *token != current);
    let completion = |token: &Token| {
        let text = match token.kind {
            TokenKind::Block => format!("%{}", token.text),
            TokenKind::Parameter | TokenKind::Value => token.text.to_owned(),
            _ => return None,
        };
        Some(Completion { text, kind: token.kind, detail: None })
    };
    defined.filter(|token| is_wanted(token.kind)).filter_map(completion).collect()
}

/// What a use of such an item's name is, and its sigil.
fn name_of(kind: ItemKind) -> Option<(TokenKind, char)> {
    Some(match kind {
        ItemKind::Definition | ItemKind::Declaration => (TokenKind::Function, '@'),
        ItemKind::Global => (TokenKind::Global, '@'),
        ItemKind::Type => (TokenKind::Type, '%'),
        ItemKind::AttributeGroup => (TokenKind::AttributeGroup, '#'),
        ItemKind::Metadata => (TokenKind::Metadata, '!'),
        ItemKind::Comdat => (TokenKind::Comdat, '$'),
        _ => return None,
    })
}

fn top_level(db: &Snapshot, module: Module, typed: &str) -> Result<Vec<Completion>> {
    let mut found = Vec::new();
    let fits = |kind| name_of(kind).is_some_and(|(_, sigil)| typed.starts_with(sigil));
    for item in db.items(module, fits)? {
        db.check_cancelled()?;
        let Some(((name, _), (kind, sigil))) = item.name.zip(name_of(item.kind)) else { continue };
        let detail = match sigil {
            '@' => name.demangled(),
            // Only the beginning of a number is worth matching.
            '!' | '#' if !name.as_str().starts_with(&typed[1..]) => continue,
            '!' if found.len() > MOST_COMPLETIONS => break,
            _ => Some(shortened(&db.text_in(module, item.range)?, 100)),
        };
        found.push(Completion { text: name.to_string(), kind, detail });
    }
    Ok(found)
}
