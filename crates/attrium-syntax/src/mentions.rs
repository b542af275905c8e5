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
    ["call", "callbr", "invoke"]
        .into_iter()
        .any(|opcode| any_token(text, opcode, |end| !has_plain_callee(text, end)))
}

/// Whether a valid item has `token`, a keyword or a `!name`, outside comments, strings and other names.
pub fn has_token(text: &str, token: &str) -> bool {
    any_token(text, token, |_| true)
}

/// Whether `test` holds of the end of some occurrence of `token`.
fn any_token(text: &str, token: &str, test: impl Fn(usize) -> bool) -> bool {
    let bytes = text.as_bytes();
    // Never inside a comment or a string. It moves only for a match that passes the other tests.
    let mut code = 0;
    memmem::find_iter(bytes, token).any(|start| {
        let end = start + token.len();
        let is_longer = is_name_byte(byte_at(bytes, end)) || byte_at(bytes, end) == b':';
        if is_longer || continues_a_name(bytes, start) || !test(end) {
            return false;
        }
        while code < start {
            code = match bytes[code] {
                b'"' => string_end(bytes, code).unwrap_or_else(|| line_end(bytes, code)),
                b';' => line_end(bytes, code),
                b'/' if byte_at(bytes, code + 1) == b'*' => {
                    block_comment_end(bytes, code).unwrap_or(bytes.len())
                }
                _ => code + 1,
            };
        }
        code == start
    })
}

/// A number ends at its last digit, so `%1call` is two tokens, and `%on.call` one.
fn continues_a_name(bytes: &[u8], at: usize) -> bool {
    let length = bytes[..at].iter().rev().take_while(|&&byte| is_name_byte(byte)).count();
    let has_sigil =
        matches!(byte_at(bytes, (at - length).wrapping_sub(1)), b'%' | b'@' | b'!' | b'$');
    is_name_byte(bytes[at]) && has_sigil && !bytes[at - length].is_ascii_digit()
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
            "ret void ; we call it later",
            "/* call */ br label %on.call call: ret void \"an invoke\"",
        ] {
            assert!(!may_call_indirectly(direct), "{direct}");
        }
        for indirect in [
            "call void %f(ptr @g)",
            "; call\n%x = load i8, ptr %1call void %f()",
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
