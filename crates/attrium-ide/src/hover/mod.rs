//! What is known about the thing under the cursor.

mod block;
mod function;
pub(crate) mod missing;
mod parts;
mod value;

use std::ops::Range;

use attrium::syntax::{Role, Token, TokenKind};
use attrium::{Module, Result, Snapshot};

use self::parts::quote;
use crate::glossary;
use crate::location::Location;
use crate::markup::Markup;
use crate::navigation::definitions;

/// What to show for one token.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hover {
    /// The token.
    pub range: Range<usize>,
    /// What is known of it.
    pub markup: Markup,
}

/// The facts about the function, call or value at `offset`, and why others are missing; the
/// definition of any other name; or the meaning of an opcode or attribute.
pub fn hover(db: &Snapshot, module: Module, offset: usize) -> Result<Option<Hover>> {
    let Some(token) = db.token_at(module, offset)? else { return Ok(None) };
    let mut markup = Markup::default();
    match token.kind {
        TokenKind::Function => {
            if let Some(function) = db.function(module, token.text)? {
                function::describe(db, function, &token, &mut markup)?;
            } else if token.role == Role::Call {
                function::describe_call(db, module, &token, &mut markup)?;
            }
        }
        TokenKind::Parameter | TokenKind::Value => {
            value::describe(db, module, &token, &mut markup)?
        }
        TokenKind::Block => block::describe(db, module, &token, &mut markup)?,
        TokenKind::Keyword => {
            if let Some((_, meaning)) = glossary::look_up(token.text) {
                markup.code(token.text);
                markup.text(meaning);
            }
            if matches!(token.text, "call" | "invoke" | "callbr") {
                function::describe_call(db, module, &token, &mut markup)?;
            }
        }
        TokenKind::MetadataKind if token.text == "!dbg" => {
            if let Some(source) = crate::source_location(db, module, offset)? {
                markup.text(&format!("Compiled from `{source}`"));
            }
        }
        TokenKind::Global if token.role == Role::Definition => {
            let name = db.item_at(module, token.range.start)?.and_then(|item| item.name);
            if let Some(demangled) = name.and_then(|(name, _)| name.demangled()) {
                markup.text(&format!("`{demangled}`"));
            }
        }
        _ if token.role == Role::Definition => {}
        _ => quote_definition(db, module, &token, &mut markup)?,
    }
    Ok((!markup.paragraphs.is_empty()).then_some(Hover { range: token.range, markup }))
}

fn quote_definition(
    db: &Snapshot,
    module: Module,
    token: &Token,
    markup: &mut Markup,
) -> Result<()> {
    let places = definitions(db, module, token.range.start)?;
    if let Some(place) = places.first().filter(|_| token.kind != TokenKind::Other)
        && let Some(item) = db.item_at(place.module, place.range.start)?
    {
        markup.code(quote(db, Location { module: place.module, range: item.range })?);
        if let Some(demangled) = item.name.and_then(|(name, _)| name.demangled()) {
            markup.text(&format!("`{demangled}`"));
        }
    }
    Ok(())
}
