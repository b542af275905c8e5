//! Semantic tokens.

use std::ops::Range;

use attrium::syntax::{Token, TokenKind};
use attrium::{ColumnUnit, Module};
use attrium_ide::WordKind;
use gen_lsp_types as lsp;
use serde_json::{Value, json};

use super::failure::Outcome;
use super::navigation::is_definition_or_declaration;
use crate::context::Context;

/// A larger module is coloured only by range: all its tokens would stall the editor at every edit.
const LARGEST_WHOLE_MODULE: usize = 4 << 20;

/// The protocol's predefined types, which every theme knows.
const TYPES: [&str; 14] = [
    "comment",
    "keyword",
    "type",
    "number",
    "string",
    "property",
    "function",
    "variable",
    "parameter",
    "namespace",
    "struct",
    "decorator",
    "modifier",
    "enumMember",
];

pub fn legend() -> Value {
    json!({ "tokenTypes": TYPES, "tokenModifiers": ["declaration", "static"] })
}

/// The index of its type and its modifier bits; `None` for punctuation.
fn style(token: &Token) -> Option<[u32; 2]> {
    let name = match token.kind {
        TokenKind::Comment => "comment",
        TokenKind::Keyword => match attrium_ide::word_kind(token.text) {
            Some(WordKind::Attribute | WordKind::Modifier) => "modifier",
            Some(WordKind::Constant) => "enumMember",
            _ => "keyword",
        },
        TokenKind::PrimitiveType => "type",
        TokenKind::Number => "number",
        TokenKind::String => "string",
        TokenKind::Field => "property",
        TokenKind::Function => "function",
        TokenKind::Global | TokenKind::Value => "variable",
        TokenKind::Parameter => "parameter",
        TokenKind::Block | TokenKind::Comdat => "namespace",
        TokenKind::Type => "struct",
        TokenKind::AttributeGroup | TokenKind::Metadata | TokenKind::MetadataKind => "decorator",
        _ => return None,
    };

    let modifiers = u32::from(is_definition_or_declaration(token.role))
        | u32::from(token.kind == TokenKind::Global) << 1;
    Some([TYPES.iter().position(|&each| each == name)? as u32, modifiers])
}

pub fn full(context: &Context, params: lsp::SemanticTokensParams) -> Outcome<Option<Value>> {
    let module = context.module(&params.text_document.uri)?;
    let length = context.db.text_len(module)?;
    (length <= LARGEST_WHOLE_MODULE).then(|| encode(context, module, 0..length)).transpose()
}

pub fn range(context: &Context, params: lsp::SemanticTokensRangeParams) -> Outcome<Value> {
    let module = context.module(&params.text_document.uri)?;
    encode(context, module, context.offsets(module, params.range)?)
}

/// Each token is measured from the one before, so a long line costs no more than its length.
fn encode(context: &Context, module: Module, range: Range<usize>) -> Outcome<Value> {
    let tokens = context.db.tokens(module, range)?;
    let (Some(first), Some(last)) = (tokens.first(), tokens.last()) else {
        return Ok(json!({ "data": [] }));
    };
    let origin = first.range.start;
    let text = context.db.text_in(module, origin..last.range.end)?;
    let width = |text: &str| match context.support.unit {
        ColumnUnit::Utf8 => text.len() as u32,
        ColumnUnit::Utf16 => text.encode_utf16().count() as u32,
        _ => text.chars().count() as u32,
    };
    let (mut data, mut previous) = (Vec::new(), 0);
    let lsp::Position { mut line, mut character } = context.position(module, origin)?;
    for token in &tokens {
        let Some([kind, modifiers]) = style(token) else { continue };
        let mut start = token.range.start - origin;
        // Few editors take a token that spans lines.
        for piece in token.text.split(['\r', '\n']) {
            if !piece.is_empty() {
                let gap = &text[previous..start];
                let rest = gap.rsplit(['\r', '\n']).next().unwrap_or_default();
                if rest.len() < gap.len() {
                    line +=
                        (gap.matches(['\r', '\n']).count() - gap.matches("\r\n").count()) as u32;
                    character = 0;
                }
                data.extend([line, character + width(rest), width(piece), kind, modifiers]);
                (previous, line, character) = (start, 0, 0);
            }
            start += piece.len() + 1;
        }
    }
    Ok(json!({ "data": data }))
}
