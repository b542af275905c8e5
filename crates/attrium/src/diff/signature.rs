//! The types in a function's header, read from its tokens.

use crate::syntax::{Token, TokenKind};
use crate::{Function, Result, Snapshot};

/// The function's tokens, without comments.
pub(super) fn tokens(db: &Snapshot, function: Function) -> Result<Vec<Token<'_>>> {
    let mut tokens = db.tokens(function.module(), db.function_range(function)?)?;
    tokens.retain(|token| token.kind != TokenKind::Comment);
    Ok(tokens)
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Signature {
    result: String,
    pub parameters: Vec<String>,
}

impl Signature {
    /// Also gives the number of tokens up to the end of the parameter list.
    pub fn read(tokens: &[Token]) -> (Self, usize) {
        let name = tokens.iter().position(|token| token.kind == TokenKind::Function).unwrap_or(0);
        let is_type = |token: &&Token| token.kind == TokenKind::PrimitiveType;
        let result = tokens[..name].iter().filter(is_type).map(|token| token.text).collect();
        let mut signature = Self { result, parameters: Vec::new() };
        let (mut depth, mut start) = (0, name + 2);
        for (index, token) in tokens.iter().enumerate().skip(start) {
            if depth == 0 && matches!(token.text, "," | ")") {
                signature.parameters.extend(leading_type(&tokens[start..index]));
                start = index + 1;
                if token.text == ")" {
                    break;
                }
            }
            depth += nesting(token);
        }
        (signature, start.min(tokens.len()))
    }
}

fn nesting(token: &Token) -> isize {
    match token.text {
        "(" | "[" | "{" | "<" => 1,
        ")" | "]" | "}" | ">" => -1,
        _ => 0,
    }
}

/// All pointers count as one type, since an older LLVM's typed ones become `ptr`.
fn leading_type(parameter: &[Token]) -> Option<String> {
    if parameter.iter().any(|token| token.text == "*") {
        return Some("ptr".to_owned());
    }
    let (mut depth, mut spelling) = (0, String::new());
    for token in parameter {
        spelling += token.text;
        depth += nesting(token);
        if depth == 0 {
            return Some(spelling);
        }
    }
    None
}
