//! Turns text into tokens, one at a time and without allocating.

use text_size::TextRange;

use crate::scan::{byte_at, is_name_byte, line_end, name_end, skip_trivia, skip_while, string_end};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TokenKind {
    /// A keyword, a primitive type or any other bare word.
    Word,
    /// `name:`, `12:` or `"name":`, colon included. Fields such as `argmem:` and `line:` are labels too.
    Label,
    /// `@name`, `@12` or `@"name"`.
    Global,
    /// `%name`, `%12` or `%"name"`.
    Local,
    /// `$name`.
    Comdat,
    /// `#12`.
    AttributeGroup,
    /// `#dbg_value` and its kin.
    DebugRecord,
    /// `!name`.
    MetadataName,
    /// `!12`.
    MetadataId,
    /// `^12`.
    SummaryId,
    /// Decimal digits with an optional minus sign. `u0x..` and `s0x..` are words.
    Integer,
    /// `1.5e3` or `0x1.8p1`; a bit pattern such as `f0x3C00` or `0xH3C00`; a signed word such as `+inf` or
    /// `-snan(0x1)`.
    Float,
    /// Text in quotes, quotes included. The `c` of `c"..."` is a word of its own.
    String,
    Bang,
    Equal,
    Comma,
    Colon,
    Star,
    Bar,
    Ellipsis,
    LeftParen,
    RightParen,
    LeftBracket,
    RightBracket,
    LeftBrace,
    RightBrace,
    Less,
    Greater,
    /// A quote that is never closed, up to the end of its line.
    UnterminatedString,
    /// A `/*` that is never closed, up to the end of the text.
    UnterminatedComment,
    /// A character that starts no token.
    Unknown,
    End,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token {
    pub kind: TokenKind,
    /// Both offsets in one word. A token then moves in two registers, and reading it back never stalls on
    /// narrower stores.
    span: u64,
}

impl Token {
    #[inline]
    pub fn new(kind: TokenKind, start: usize, end: usize) -> Self {
        Self { kind, span: start as u64 | (end as u64) << 32 }
    }

    #[inline]
    pub fn start(self) -> u32 {
        self.span as u32
    }

    #[inline]
    pub fn end(self) -> u32 {
        (self.span >> 32) as u32
    }

    #[inline]
    pub fn range(self) -> TextRange {
        TextRange::new(self.start().into(), self.end().into())
    }

    /// The token's spelling in `text`, which is what the lexer was given.
    #[inline]
    pub fn text(self, text: &str) -> &str {
        &text[self.start() as usize..self.end() as usize]
    }
}

/// Skips white space and comments. As an iterator, it stops before [`TokenKind::End`].
#[derive(Clone, Debug)]
pub struct Lexer<'a> {
    bytes: &'a [u8],
    at: usize,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str) -> Self {
        Self::starting_at(text, 0)
    }

    /// Starts at `offset`, which lies between tokens. Ranges still count from the start of `text`.
    #[inline]
    pub fn starting_at(text: &'a str, offset: usize) -> Self {
        Lexer { bytes: text.as_bytes(), at: offset }
    }

    /// The next token, or [`TokenKind::End`] for ever after the last.
    #[inline(always)]
    pub fn next_token(&mut self) -> Token {
        let start = skip_trivia(self.bytes, self.at);
        let (kind, end) = self.token_at(start);
        self.at = end;
        Token::new(kind, start, end)
    }

    #[inline(always)]
    fn token_at(&self, start: usize) -> (TokenKind, usize) {
        use TokenKind::*;
        let bytes = self.bytes;
        let Some(&first) = bytes.get(start) else { return (End, start) };
        let next = start + 1;
        match first {
            b'f' if bytes[next..].starts_with(b"0x") => self.label_or(Float, name_end(bytes, next)),
            b'a'..=b'z' | b'A'..=b'Z' | b'_' => self.label_or(Word, name_end(bytes, next)),
            b'%' => self.name(Local, next),
            b'@' => self.name(Global, next),
            b'0'..=b'9' | b'-' | b'+' => self.number(start),
            b',' => (Comma, next),
            b'=' => (Equal, next),
            b'(' => (LeftParen, next),
            b')' => (RightParen, next),
            b'[' => (LeftBracket, next),
            b']' => (RightBracket, next),
            b'{' => (LeftBrace, next),
            b'}' => (RightBrace, next),
            b'<' => (Less, next),
            b'>' => (Greater, next),
            b'*' => (Star, next),
            b'|' => (Bar, next),
            b':' => (Colon, next),
            b'!' => match byte_at(bytes, next) {
                b'0'..=b'9' => (MetadataId, self.digits(next)),
                byte if is_name_byte(byte) || byte == b'\\' => (
                    MetadataName,
                    skip_while(bytes, next, |byte| is_name_byte(byte) || byte == b'\\'),
                ),
                _ => (Bang, next),
            },
            b'#' => match byte_at(bytes, next) {
                b'0'..=b'9' => (AttributeGroup, self.digits(next)),
                b'a'..=b'z' => (DebugRecord, name_end(bytes, next)),
                _ => (Unknown, next),
            },
            b'^' if byte_at(bytes, next).is_ascii_digit() => (SummaryId, self.digits(next)),
            b'"' => match string_end(bytes, start) {
                Some(end) => self.label_or(String, end),
                None => (UnterminatedString, line_end(bytes, start)),
            },
            b'$' | b'.' => match self.label_or(Unknown, name_end(bytes, next)) {
                label @ (Label, _) => label,
                _ if first == b'$' => self.name(Comdat, next),
                _ if bytes[start..].starts_with(b"...") => (Ellipsis, start + 3),
                unknown => unknown,
            },
            b'/' if byte_at(bytes, next) == b'*' => (UnterminatedComment, bytes.len()),
            _ => (Unknown, skip_while(bytes, next, |byte| !byte.is_ascii())),
        }
    }

    #[inline(always)]
    fn label_or(&self, kind: TokenKind, end: usize) -> (TokenKind, usize) {
        if byte_at(self.bytes, end) == b':' { (TokenKind::Label, end + 1) } else { (kind, end) }
    }

    #[inline(always)]
    fn digits(&self, at: usize) -> usize {
        skip_while(self.bytes, at, |byte| byte.is_ascii_digit())
    }

    /// What follows a sigil.
    #[inline(always)]
    fn name(&self, kind: TokenKind, at: usize) -> (TokenKind, usize) {
        match byte_at(self.bytes, at) {
            b'0'..=b'9' => (kind, self.digits(at)),
            byte if is_name_byte(byte) => (kind, name_end(self.bytes, at)),
            b'"' => match string_end(self.bytes, at) {
                Some(end) => (kind, end),
                None => (TokenKind::UnterminatedString, line_end(self.bytes, at)),
            },
            _ => (TokenKind::Unknown, at),
        }
    }

    #[inline(always)]
    fn number(&self, start: usize) -> (TokenKind, usize) {
        let end = self.digits(start + 1);
        let first = self.bytes[start];
        let is_integer = first != b'+' && (first != b'-' || end > start + 1);
        if is_integer && !is_name_byte(byte_at(self.bytes, end)) {
            return self.label_or(TokenKind::Integer, end);
        }
        self.unusual_number(start, end, is_integer)
    }

    #[inline(never)]
    fn unusual_number(
        &self,
        start: usize,
        digits_end: usize,
        is_integer: bool,
    ) -> (TokenKind, usize) {
        let bytes = self.bytes;
        let word_end = skip_while(bytes, digits_end, is_name_byte);
        if bytes[start] != b'+' && byte_at(bytes, word_end) == b':' {
            return (TokenKind::Label, word_end + 1);
        }
        let unsigned = start + usize::from(!bytes[start].is_ascii_digit());
        if byte_at(bytes, unsigned).is_ascii_alphabetic() {
            let payload_end = self.alphanumerics(word_end + 1);
            let has_payload =
                byte_at(bytes, word_end) == b'(' && byte_at(bytes, payload_end) == b')';
            return (TokenKind::Float, if has_payload { payload_end + 1 } else { word_end });
        }
        if bytes[unsigned..].starts_with(b"0x") {
            let end = self.alphanumerics(digits_end);
            if byte_at(bytes, end) != b'.' {
                return (TokenKind::Float, end);
            }
            let end = skip_while(bytes, end + 1, |byte| byte.is_ascii_hexdigit());
            return (TokenKind::Float, self.exponent(end, b'p'));
        }
        if byte_at(bytes, digits_end) == b'.' && bytes[digits_end - 1].is_ascii_digit() {
            return (TokenKind::Float, self.exponent(self.digits(digits_end + 1), b'e'));
        }
        // The `4` of `[4x i32]`.
        if is_integer { (TokenKind::Integer, digits_end) } else { (TokenKind::Unknown, word_end) }
    }

    fn alphanumerics(&self, at: usize) -> usize {
        skip_while(self.bytes, at, |byte| byte.is_ascii_alphanumeric())
    }

    /// The end of the exponent that `letter` starts at `at`, or `at` if there is none.
    fn exponent(&self, at: usize, letter: u8) -> usize {
        let digits = at + 1 + usize::from(matches!(byte_at(self.bytes, at + 1), b'+' | b'-'));
        let is_there = byte_at(self.bytes, at).to_ascii_lowercase() == letter
            && byte_at(self.bytes, digits).is_ascii_digit();
        if is_there { self.digits(digits) } else { at }
    }
}

impl Iterator for Lexer<'_> {
    type Item = Token;

    fn next(&mut self) -> Option<Token> {
        Some(self.next_token()).filter(|token| token.kind != TokenKind::End)
    }
}

#[cfg(test)]
mod tests {
    use expect_test::{Expect, expect};

    use super::Lexer;

    fn check(text: &str, expected: Expect) {
        let tokens: Vec<_> = Lexer::new(text)
            .map(|token| format!("{:?}({})", token.kind, token.text(text)))
            .collect();
        expected.assert_eq(&tokens.join(" "));
    }

    #[test]
    fn names_and_labels() {
        check(
            "a.b: 12: \"x y\": -1a: %1 %\"1\" @-x $c $l: !dbg !7 !{ #0 #dbg_value ^2 ...",
            expect![[
                r#"Label(a.b:) Label(12:) Label("x y":) Label(-1a:) Local(%1) Local(%"1") Global(@-x) Comdat($c) Label($l:) MetadataName(!dbg) MetadataId(!7) Bang(!) LeftBrace({) AttributeGroup(#0) DebugRecord(#dbg_value) SummaryId(^2) Ellipsis(...)"#
            ]],
        );
    }

    #[test]
    fn numbers() {
        check(
            "0 -12 1.5e+10 +2. 0xH3C00 u0xFF 4x - +",
            expect![
                "Integer(0) Integer(-12) Float(1.5e+10) Float(+2.) Float(0xH3C00) Word(u0xFF) Integer(4) Word(x) Unknown(-) Unknown(+)"
            ],
        );
    }

    #[test]
    fn floats_of_llvm_23() {
        check(
            "f0x3C00, +inf -qnan +snan(0x1)) -0x1.8p-1 +0x1.P+3 0x1.fp13] f0x1: -inf: f0",
            expect![
                "Float(f0x3C00) Comma(,) Float(+inf) Float(-qnan) Float(+snan(0x1)) RightParen()) Float(-0x1.8p-1) Float(+0x1.P+3) Float(0x1.fp13) RightBracket(]) Label(f0x1:) Label(-inf:) Word(f0)"
            ],
        );
    }

    #[test]
    fn trivia_and_damage() {
        check(
            "a ; b\r\n\t/* c\n */ é @ \"d\ne /* f",
            expect![[
                r#"Word(a) Unknown(é) Unknown(@) UnterminatedString("d) Word(e) UnterminatedComment(/* f)"#
            ]],
        );
    }
}
