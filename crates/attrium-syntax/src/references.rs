//! What an item refers to, found without parsing it.

use std::borrow::Cow;

use text_size::TextRange;

use crate::scan::{block_comment_end, byte_at, is_name_byte, line_end, skip_trivia, string_end};
use crate::window::find_stop;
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

/// What one pass over an item finds outside its comments and strings.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct References {
    /// Every `@name` token that a [`Lexer`] would find, in order; the item's own name is among them.
    pub mentions: Vec<Mention>,
    /// False only if the callee of every `call`, `invoke` and `callbr` in a valid function is a plain `@name`.
    pub calls_indirectly: bool,
    /// `!callees` appears.
    pub has_callees: bool,
    /// `!callback` appears.
    pub has_callback: bool,
}

pub fn references(text: &str) -> References {
    let bytes = text.as_bytes();
    let mut found = References::default();
    // The start of the last call whose callee has not been seen. In a valid function only a callee is an
    // `@name(`, so a call has a plain callee just if one comes before any other name or call.
    let mut open_call = None;
    let mut at = 0;
    loop {
        at = find_stop(bytes, at, |window| {
            let may_be_call = window.is_any(b"c") & window.has_at(3, b'l');
            let may_be_invoke = window.is_any(b"i") & window.has_at(2, b'v');
            window.is_any(b"@\";/") | may_be_call | may_be_invoke
        });
        at = match bytes[at..] {
            [] => break,
            [b'@', ..] => {
                let token = Lexer::starting_at(text, at).next_token();
                let end = token.end() as usize;
                if token.kind == TokenKind::Global {
                    let call = open_call.take();
                    let is_called = byte_at(bytes, skip_trivia(bytes, end)) == b'('
                        && !call.is_some_and(|call| may_wrap_callee(&text[call..at]));
                    found.calls_indirectly |= call.is_some() && !is_called;
                    found.mentions.push(Mention { range: token.range(), is_called });
                }
                end
            }
            [b'"', ..] => string_end(bytes, at).unwrap_or_else(|| line_end(bytes, at)),
            [b';', ..] => line_end(bytes, at),
            [b'/', b'*', ..] => block_comment_end(bytes, at).unwrap_or(bytes.len()),
            _ if at > 0 && bytes[at - 1] == b'!' => {
                found.has_callees |= is_word_at(bytes, at, b"callees");
                found.has_callback |= is_word_at(bytes, at, b"callback");
                at + 1
            }
            _ => {
                let opcodes: [&[u8]; 3] = [b"call", b"invoke", b"callbr"];
                if opcodes.iter().any(|opcode| is_word_at(bytes, at, opcode))
                    && !continues_a_name(bytes, at)
                {
                    found.calls_indirectly |= open_call.replace(at).is_some();
                }
                at + 1
            }
        };
    }
    found.calls_indirectly |= open_call.is_some();
    found
}

/// Whether `word` is at `at`, and is not the start of a longer word or of a label.
#[inline(always)]
fn is_word_at(bytes: &[u8], at: usize, word: &[u8]) -> bool {
    let after = byte_at(bytes, at + word.len());
    bytes[at..].starts_with(word) && !is_name_byte(after) && after != b':'
}

/// In `call void no_cfi @f()` the callee is a constant that no analysis sees through, so the call must not
/// pass for one of the known calls of `@f`.
fn may_wrap_callee(before_name: &str) -> bool {
    before_name.as_bytes().contains(&b'_')
        && ["no_cfi", "dso_local_equivalent"].iter().any(|wrapper| before_name.contains(wrapper))
}

/// A number ends at its last digit, so `%1call` is two tokens, and `%on.call` one.
fn continues_a_name(bytes: &[u8], at: usize) -> bool {
    let length = bytes[..at].iter().rev().take_while(|&&byte| is_name_byte(byte)).count();
    let has_sigil =
        matches!(byte_at(bytes, (at - length).wrapping_sub(1)), b'%' | b'@' | b'!' | b'$');
    has_sigil && !bytes[at - length].is_ascii_digit()
}

#[cfg(test)]
mod tests {
    use super::references;

    #[test]
    fn mentions_skip_comments_and_strings() {
        let text = "call void @\"\\66\" /* @no */ (ptr @g, ptr @1) \"@no\" ; @no\n @last";
        let mentions = references(text).mentions;
        let found: Vec<_> =
            mentions.iter().map(|mention| (mention.name(text), mention.is_called)).collect();
        assert_eq!(
            found,
            [("f".into(), true), ("g".into(), false), ("1".into(), false), ("last".into(), false)]
        );
    }

    #[test]
    fn metadata_about_calls() {
        let flags = |text| (references(text).has_callees, references(text).has_callback);
        assert_eq!(flags("call void %f(), !callees !0"), (true, false));
        assert_eq!(flags("declare !callback !0 void @f()"), (false, true));
        assert_eq!(flags("\"!callees\" !callbacks %callees ; !callback"), (false, false));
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
            assert!(!references(direct).calls_indirectly, "{direct}");
        }
        for indirect in [
            "call void %f(ptr @g)",
            "; call\n%x = load i8, ptr %1call void %f()",
            "call void %f()\n call void @g()",
            "invoke void null() to label %a unwind label %b }",
            "call void bitcast (ptr @f to ptr)()",
            "call void no_cfi @f()",
            "call void dso_local_equivalent /* */ @f()",
            "call void %f() store ptr @g, ptr %p",
            "call void @g() call void %f()",
            "callbr void asm \"\", \"\"() to label %a []",
        ] {
            assert!(references(indirect).calls_indirectly, "{indirect}");
        }
    }
}
