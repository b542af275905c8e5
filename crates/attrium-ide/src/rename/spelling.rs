//! Which names each kind of thing can have, and how they are written.

use std::ops::Range;

use attrium::syntax::{Entity, Role, Token, TokenKind};

/// LLVM cuts a longer name of a value or a block short, and then rejects the function.
const LONGEST_LOCAL_NAME: usize = 1024;

pub(super) fn without_sigil(kind: TokenKind, role: Role, range: Range<usize>) -> Range<usize> {
    let is_label = kind == TokenKind::Block && role == Role::Definition;
    range.start + usize::from(!is_label)..range.end
}

pub(super) fn is_local(kind: TokenKind) -> bool {
    matches!(kind, TokenKind::Parameter | TokenKind::Value | TokenKind::Block)
}

pub(super) fn is_global(kind: TokenKind) -> bool {
    matches!(kind, TokenKind::Function | TokenKind::Global)
}

fn is_number(spelling: &str) -> bool {
    spelling.bytes().all(|byte| byte.is_ascii_digit())
}

pub(super) fn is_reserved(kind: TokenKind, spelling: &str) -> bool {
    matches!(kind, TokenKind::Function | TokenKind::Global | TokenKind::Metadata)
        && spelling.trim_start_matches('"').starts_with("llvm.")
}

/// What is numbered by nature stays so. Nothing else gets a number, because those must rise.
pub(super) fn spell(token: &Token, entity: &Entity, new_name: &str) -> Option<(String, Entity)> {
    let sigil = if is_local(token.kind) { "%" } else { &token.text[..1] };
    let name = new_name.trim();
    let name = name.strip_prefix(sigil).unwrap_or(name);
    let needs_number = matches!(sigil, "#" | "!") && is_number(&token.text[1..]);
    let is_fit = if needs_number { name.parse::<u32>().is_ok() } else { !is_number(name) };
    if !is_fit || name == "\"\"" || name.contains(char::is_control) || name.contains("\\00") {
        return None;
    }
    if is_local(token.kind) && name.len() > LONGEST_LOCAL_NAME {
        return None;
    }
    let quoted = format!("\"{}\"", name.replace('\\', "\\5C").replace('"', "\\22"));
    [name.to_owned(), quoted]
        .into_iter()
        .find_map(|spelling| entity.namesake(&spelling).map(|renamed| (spelling, renamed)))
}
