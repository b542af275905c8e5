//! Closes the gap that a numbered value, block or global leaves when it gets a name. LLVM 17 and older reject a gap,
//! and in any LLVM it would shift the numbers that the text leaves implicit.

use std::collections::{BTreeSet, HashSet};

use attrium::syntax::{Token, TokenKind};
use attrium::{Function, Module, Result, Snapshot};

use super::spelling::{is_global, is_local, without_sigil};
use crate::location::TextEdit;

/// The edits that move down the locals of `function` that come after the number `freed`.
pub(super) fn renumber_locals(
    db: &Snapshot,
    function: Function,
    freed: u32,
) -> Result<Vec<TextEdit>> {
    let (module, own) = (function.module(), db.function_range(function)?);
    // Any item that names the function may name its blocks too.
    let name = db.entity_at(module, db.function_name_range(function)?.start)?;
    let mut mentions = name.map_or(Ok(Vec::new()), |(_, entity)| db.occurrences(&entity))?;
    mentions.retain(|mention| mention.module == module);
    let mentions: HashSet<usize> = mentions.iter().map(|mention| mention.range.start).collect();
    let mut items = BTreeSet::from([(own.start, own.end)]);
    for &mention in mentions.iter().filter(|mention| !own.contains(mention)) {
        items.extend(db.item_at(module, mention)?.map(|item| (item.range.start, item.range.end)));
    }

    let (distance, mut edits) = (freed + 1 - first_free_number(db, function, freed)?, Vec::new());
    for (start, end) in items {
        let mut tokens = db.tokens(module, start..end)?;
        tokens.retain(|token| token.kind != TokenKind::Comment);
        for (index, token) in tokens.iter().enumerate().filter(|(_, token)| is_local(token.kind)) {
            let is_ours = match &tokens[..index] {
                [.., keyword, _, owner, _] if keyword.text == "blockaddress" => {
                    mentions.contains(&owner.range.start)
                }
                _ => start == own.start,
            };
            edits.extend(moved_down(module, token, freed, distance).filter(|_| is_ours));
        }
    }
    Ok(edits)
}

/// The edits that move down the globals after the number `freed`. `None` if some global is spelled `@""`, whose
/// number no edit can set.
pub(super) fn renumber_globals(
    db: &Snapshot,
    module: Module,
    freed: u32,
) -> Result<Option<Vec<TextEdit>>> {
    let mut tokens = db.tokens(module, 0..db.text_len(module)?)?;
    tokens.retain(|token| is_global(token.kind));
    let edits = tokens.iter().filter_map(|token| moved_down(module, token, freed, 1));
    Ok(tokens.iter().all(|token| token.text != "@\"\"").then(|| edits.collect()))
}

/// The number after the last one below `freed`. It is `freed` itself unless the text already skips some.
fn first_free_number(db: &Snapshot, function: Function, freed: u32) -> Result<u32> {
    if db.is_broken(function)? {
        return Ok(freed);
    }
    let blocks = db.blocks(function)?.into_iter().map(|block| db.block_name(block));
    let values = db.values(function)?.into_iter().map(|value| db.value_name(value));
    let mut first_free = 0;
    for name in blocks.chain(values) {
        // The name `%"1"` is not the number `%1`.
        let number = name?.to_string()[1..].parse::<u32>().ok();
        first_free = first_free.max(number.filter(|&number| number < freed).map_or(0, |it| it + 1));
    }
    Ok(first_free)
}

/// The number that a name's token spells, if it is one that another can follow.
pub(super) fn number_of(token: &Token) -> Option<u32> {
    token.text.trim_start_matches(['%', '@']).parse().ok().filter(|&number| number < u32::MAX)
}

fn moved_down(module: Module, token: &Token, freed: u32, distance: u32) -> Option<TextEdit> {
    let number = number_of(token).filter(|&number| number > freed)?;
    let digits = without_sigil(token.kind, token.role, token.range.clone());
    Some(TextEdit::new(module, digits, (number - distance).to_string()))
}
