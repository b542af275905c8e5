//! What tells apart the functions that share a name or a path.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::definition::Definition;
use super::paths::{stable_path, without_counters};
use super::signature::{Signature, tokens};
use crate::syntax::{Token, TokenKind};
use crate::{Module, Result, Snapshot};

/// Nothing in it depends on a symbol's hash or counter, or on the number of a node or an attribute group.
pub(super) struct Fingerprint {
    /// The name in its debug information, if that has generic arguments: `get<u8>`.
    pub instance: Option<String>,
    /// A hash of the paths of the functions that mention it.
    pub users: u64,
    /// A hash of its types.
    pub signature: u64,
    /// A hash of its header, with the attributes of its parameters.
    pub header: u64,
    /// A hash of its whole text.
    pub text: u64,
}

impl Fingerprint {
    pub fn of(definition: &Definition) -> Result<Self> {
        let (db, module) = (definition.db, definition.function.module());
        let mut users = Vec::new();
        for user in db.users(definition.function)? {
            users.push(stable_path(&db.function_name(user)?));
        }
        users.sort_unstable();
        users.dedup();

        let tokens = tokens(db, definition.function)?;
        let (signature, header_length) = Signature::read(&tokens);
        let words = tokens.iter().map(|token| stable_spelling(db, module, token));
        let words = words.collect::<Result<Vec<_>>>()?;
        Ok(Self {
            instance: debug_name(db, module, &tokens[header_length..])?
                .filter(|name| name.contains('<'))
                .map(|name| without_counters(&name).unwrap_or(name)),
            users: hash(users),
            signature: hash(signature),
            header: hash(&words[..header_length]),
            text: hash(words),
        })
    }
}

pub(super) fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

fn stable_spelling(db: &Snapshot, module: Module, token: &Token) -> Result<String> {
    Ok(match token.kind {
        TokenKind::Function => match db.function(module, token.text)? {
            Some(function) => stable_path(&db.function_name(function)?),
            None => String::new(),
        },
        TokenKind::Global | TokenKind::Comdat | TokenKind::Metadata | TokenKind::AttributeGroup => {
            String::new()
        }
        _ => token.text.to_owned(),
    })
}

/// The `name` of the `!dbg` node that follows the parameter list.
fn debug_name(db: &Snapshot, module: Module, after_parameters: &[Token]) -> Result<Option<String>> {
    let mut header = after_parameters.iter().take_while(|token| token.text != "{");
    let Some(node) = header.find(|token| token.text == "!dbg").and_then(|_| header.next()) else {
        return Ok(None);
    };
    let Some((_, node)) = db.entity_at(module, node.range.start)? else { return Ok(None) };
    let Some(definition) = db.definitions(&node)?.pop() else { return Ok(None) };
    let Some(item) = db.item_at(module, definition.range.start)? else { return Ok(None) };
    let is_name = |token: &Token| {
        token.kind == TokenKind::Field && token.text.trim_end_matches(':') == "name"
    };
    let mut value = db.tokens(module, item.range)?.into_iter().skip_while(|token| !is_name(token));
    Ok(value.find(|token| token.kind == TokenKind::String).map(|token| token.text.to_owned()))
}
