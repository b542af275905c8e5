//! Writes out the names that the text leaves implicit, where a rename would change what they mean.

use std::ops::Range;

use attrium::syntax::{Item, ItemKind, TokenKind};
use attrium::{Function, Module, Name, Result, Snapshot};

use crate::{TextEdit, shape};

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
    Ok(is_bare.then(|| insertion(module, keyword.range.end, format!("(${comdat})"))))
}

fn global_named(db: &Snapshot, module: Module, wanted: &str) -> Result<Option<Item>> {
    let globals =
        db.items(module, |kind| matches!(kind, ItemKind::Definition | ItemKind::Global))?;
    let is_wanted =
        |item: &Item| item.name.as_ref().is_some_and(|(name, _)| name.as_str() == wanted);
    Ok(globals.into_iter().find(is_wanted))
}

/// Implicit numbers count on from the last one written, so taking that away would shift them.
pub(super) fn spell_out_numbers(db: &Snapshot, function: Function) -> Result<Vec<TextEdit>> {
    let module = function.module();
    let mut edits = Vec::new();
    for block in db.blocks(function)? {
        if db.block_name_range(block)?.is_none()
            && let Some(range) = db.block_range(block)?
        {
            edits.push(label(db, module, range.start, &db.block_name(block)?)?);
        }
    }
    let parameters = shape::parameters(db, function)?;
    for value in db.values(function)? {
        if db.value_name_range(value)?.is_some() {
            continue;
        }
        let name = db.value_name(value)?;
        if let Some(instruction) = value.instruction() {
            let start = db.instruction_range(instruction)?.start;
            edits.push(insertion(module, start, format!("{name} = ")));
        } else if let Some(parameter) =
            value.parameter_index().and_then(|index| parameters.get(index))
        {
            edits.push(insertion(module, parameter.range.end, format!(" {name}")));
        }
    }
    Ok(edits)
}

/// The label of the block at `start`, on a line of its own if the block starts a line.
fn label(db: &Snapshot, module: Module, start: usize, name: &Name) -> Result<TextEdit> {
    let before =
        db.text_in(module, shape::boundary(db, module, start.saturating_sub(16))..start)?;
    let before_indent = before.trim_end_matches([' ', '\t']);
    let indent = before.len() - before_indent.len();
    Ok(match ["\r\n", "\n"].into_iter().find(|end| before_indent.ends_with(end)) {
        Some(line_end) => {
            insertion(module, start - indent, format!("{}:{line_end}", name.as_str()))
        }
        None => insertion(module, start, format!("{}: ", name.as_str())),
    })
}

fn insertion(module: Module, at: usize, text: String) -> TextEdit {
    TextEdit::new(module, at..at, text)
}
