//! Writes out the name of a comdat that the text leaves implicit, where a rename would change it.

use std::ops::Range;

use attrium::syntax::{Item, ItemKind, TokenKind};
use attrium::{Module, Result, Snapshot};

use crate::location::TextEdit;

/// A bare `comdat` means the one that is named like the global, so renaming either must spell it out.
pub(super) fn keep_comdat(
    db: &Snapshot,
    module: Module,
    defined: &Range<usize>,
    kind: TokenKind,
    spelling: &str,
) -> Result<Option<TextEdit>> {
    let old = db.text_in(module, defined.clone())?;
    let (global, comdat) = match kind {
        TokenKind::Function | TokenKind::Global => (db.item_at(module, defined.start)?, &old[1..]),
        TokenKind::Comdat => (global_named(db, module, old[1..].trim_matches('"'))?, spelling),
        _ => return Ok(None),
    };
    let Some(global) = global else { return Ok(None) };
    let tokens = db.tokens(module, global.range)?;
    let mut rest = tokens.iter().skip_while(|t| t.kind != TokenKind::Keyword || t.text != "comdat");
    let Some(keyword) = rest.next() else { return Ok(None) };
    let is_bare = rest.next().is_none_or(|next| next.text != "(");
    Ok(is_bare.then(|| {
        TextEdit::new(module, keyword.range.end..keyword.range.end, format!("(${comdat})"))
    }))
}

fn global_named(db: &Snapshot, module: Module, wanted: &str) -> Result<Option<Item>> {
    let globals =
        db.items(module, |kind| matches!(kind, ItemKind::Definition | ItemKind::Global))?;
    let is_wanted =
        |item: &Item| item.name.as_ref().is_some_and(|(name, _)| name.as_str() == wanted);
    Ok(globals.into_iter().find(is_wanted))
}
