//! What an item refers to, found without parsing it.

use std::borrow::Cow;

use memchr::memmem;
use text_size::TextRange;

use crate::scan::{
    block_comment_end, byte_at, find_stop, is_name_byte, line_end, skip_trivia, string_end,
};
use crate::{Lexer, TokenKind, canonical_name};

/// One `@name` outside comments and strings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mention {
    /// The name with its `@`.
    pub range: TextRange,
    /// Whether `(` follows: a direct call, or the name in a function's own header.
    pub is_called: bool,
}

impl Mention {
    /// The canonical name, given the text that was scanned.
    pub fn name(self, text: &str) -> Cow<'_, str> {
        canonical_name(&text[self.range][1..])
    }
}

/// Every `@name` token that a [`Lexer`] would find in `text`, in order; the item's own name is among them.
pub fn mentions(text: &str) -> impl Iterator<Item = Mention> {
    let bytes = text.as_bytes();
    let mut at = 0;
    std::iter::from_fn(move || {
        loop {
            at = find_stop(bytes, at, |byte, _| {
                (byte == b'@') | (byte == b'"') | (byte == b';') | (byte == b'/')
            });
            at = match *bytes.get(at)? {
                b'@' => {
                    let token = Lexer::starting_at(text, at).next_token();
                    at = token.end as usize;
                    if token.kind == TokenKind::Global {
                        let is_called = byte_at(bytes, skip_trivia(bytes, at)) == b'(';
                        return Some(Mention { range: token.range(), is_called });
                    }
                    at
                }
                b'"' => string_end(bytes, at).unwrap_or_else(|| line_end(bytes, at)),
                b';' => line_end(bytes, at),
                _ if byte_at(bytes, at + 1) == b'*' => {
                    block_comment_end(bytes, at).unwrap_or(bytes.len())
                }
                _ => at + 1,
            };
        }
    })
}

/// False only if the callee of every `call`, `invoke` and `callbr` in a valid function is a plain `@name`.
pub fn may_call_indirectly(text: &str) -> bool {
    let bytes = text.as_bytes();
    // A match inside a comment or a string can only add a needless `true`.
    ["call", "invoke"].into_iter().any(|opcode| {
        memmem::find_iter(bytes, opcode).any(|start| {
            let before = byte_at(bytes, start.wrapping_sub(1));
            // A digit may end the token before, as in `%1call`; a letter or a sigil makes this part of a name.
            if before.is_ascii_alphabetic() || matches!(before, b'%' | b'@' | b'_') {
                return false;
            }
            let end =
                start + opcode.len() + if bytes[start..].starts_with(b"callbr") { 2 } else { 0 };
            !is_name_byte(byte_at(bytes, end)) && !has_plain_callee(text, end)
        })
    })
}

/// Reads on from a call's opcode. Any other kind of callee is seen before an `@name(` can be.
fn has_plain_callee(text: &str, after_opcode: usize) -> bool {
    // Giving up keeps the scan linear.
    const MAX_TOKENS: usize = 256;
    let mut lexer = Lexer::starting_at(text, after_opcode);
    for _ in 0..MAX_TOKENS {
        let token = lexer.next_token();
        match token.kind {
            TokenKind::Global => return lexer.next_token().kind == TokenKind::LeftParen,
            // Only a later call can supply an `@name(`, and its opcode comes first.
            TokenKind::Word => {
                if matches!(
                    token.text(text),
                    "call" | "invoke" | "callbr" | "dso_local_equivalent" | "no_cfi"
                ) {
                    return false;
                }
            }
            TokenKind::Equal | TokenKind::Label | TokenKind::End => return false,
            _ => {}
        }
    }
    false
}

#[cfg(test)]
mod tests {
    use super::{may_call_indirectly, mentions};

    #[test]
    fn mentions_skip_comments_and_strings() {
        let text = "call void @\"\\66\" /* @no */ (ptr @g, ptr @1) \"@no\" ; @no\n @last";
        let found: Vec<_> =
            mentions(text).map(|mention| (mention.name(text), mention.is_called)).collect();
        assert_eq!(
            found,
            [("f".into(), true), ("g".into(), false), ("1".into(), false), ("last".into(), false)]
        );
    }

    #[test]
    fn indirect_calls() {
        for direct in [
            "%call = tail call i32 (ptr, ...) @f(ptr %call)",
            "invoke %T @f() to label %a",
            "ret void",
        ] {
            assert!(!may_call_indirectly(direct), "{direct}");
        }
        for indirect in [
            "call void %f(ptr @g)",
            "call void %f()\n call void @g()",
            "invoke void null() to label %a unwind label %b }",
            "call void bitcast (ptr @f to ptr)()",
            "call void no_cfi @f()",
            "callbr void asm \"\", \"\"() to label %a []",
        ] {
            assert!(may_call_indirectly(indirect), "{indirect}");
        }
    }
}
