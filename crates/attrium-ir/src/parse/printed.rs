//! Reads text that is laid out exactly as LLVM prints it, byte by byte and with no tokens.
//!
//! The shortcuts built on this never report anything. Whatever they do not expect is left to the parser.

use attrium_domain::{Alignment, CaptureParts, Captures};
use attrium_syntax::{Token, TokenKind, name_end};
use text_size::TextSize;

use super::value_keywords::apply_value_keyword;
use crate::ValueAttrs;

#[derive(Clone, Copy)]
pub(super) struct Printed<'a> {
    rest: &'a [u8],
    text_length: usize,
}

impl<'a> Printed<'a> {
    #[inline(always)]
    pub fn new(text: &'a str, offset: usize) -> Self {
        Self { rest: &text.as_bytes()[offset..], text_length: text.len() }
    }

    #[inline(always)]
    pub fn offset(&self) -> usize {
        self.text_length - self.rest.len()
    }

    #[inline(always)]
    pub fn rest(&self) -> &'a [u8] {
        self.rest
    }

    #[inline(always)]
    pub fn take(&mut self, length: usize) -> Option<&'a [u8]> {
        self.rest.split_off(..length)
    }

    #[inline(always)]
    pub fn expect<const N: usize>(&mut self, bytes: &[u8; N]) -> Option<()> {
        self.rest = self.rest.strip_prefix(bytes)?;
        Some(())
    }

    #[inline(always)]
    pub fn eat<const N: usize>(&mut self, bytes: &[u8; N]) -> bool {
        self.expect(bytes).is_some()
    }

    /// One or more digits.
    #[inline(always)]
    pub fn digits(&mut self) -> Option<&'a [u8]> {
        self.take(
            self.rest
                .iter()
                .position(|byte| !byte.is_ascii_digit())
                .filter(|&length| length > 0)?,
        )
    }

    /// A number of up to nine digits.
    #[inline(always)]
    pub fn number(&mut self) -> Option<u32> {
        let (mut number, mut length) = (0_u32, 0);
        while let digit @ 0..=9 = self.rest.get(length)?.wrapping_sub(b'0') {
            number = number.wrapping_mul(10).wrapping_add(digit.into());
            length += 1;
        }
        self.take(length)?;
        (1..=9).contains(&length).then_some(number)
    }

    /// `%name`, or `%12` with its number.
    #[inline(always)]
    pub fn local(&mut self) -> Option<(Token, Option<u32>)> {
        let start = self.offset();
        self.expect(b"%")?;
        let is_number = self.rest.first()?.is_ascii_digit();
        let number = if is_number { Some(self.number()?) } else { self.name().map(|_| None)? };
        Some((Token::new(TokenKind::Local, start, self.offset()), number))
    }

    /// `iN 123, ` where another integer type follows. A literal of any 64-bit value is valid, since it wraps.
    #[inline(always)]
    pub fn integer_element(&mut self, bits: u32) -> Option<()> {
        const LONGEST_LITERAL: usize = 20;
        self.expect(b"i")?;
        self.number().filter(|&written| written == bits)?;
        self.expect(b" ")?;
        self.eat(b"-");
        self.digits().filter(|digits| digits.len() <= LONGEST_LITERAL)?;
        self.expect(b", ")?;
        self.rest.starts_with(b"i").then_some(())
    }

    /// What most often follows an operand: a comma, or the name or the opcode that starts the next line.
    #[inline(always)]
    pub fn usual_next_token(mut self) -> Option<Token> {
        if self.rest.starts_with(b",") {
            return Some(Token::new(TokenKind::Comma, self.offset(), self.offset() + 1));
        }
        self.expect(b"\n  ")?;
        let start = self.offset();
        if self.rest.starts_with(b"%") {
            return Some(self.local()?.0);
        }
        (self.eat(b"br ") || self.eat(b"store ") || self.eat(b"call "))
            .then(|| Token::new(TokenKind::Word, start, self.offset() - 1))
    }

    /// A name or the inside of brackets, which may spell a whole type. A literal type is taken only if short.
    #[inline]
    pub fn type_spelling(&mut self) -> Option<()> {
        const LONGEST_LITERAL: usize = 40;
        let through =
            |closer| self.rest.iter().take(LONGEST_LITERAL).position(|&byte| byte == closer);
        match self.rest {
            [b'[', ..] => self.take(through(b']')? + 1),
            [b'{', ..] => self.take(through(b'}')? + 1),
            [b'%', b'"', inside @ ..] => self.take(memchr::memchr(b'"', inside)? + 3),
            _ => self.expect(b"%").and_then(|()| self.name()),
        }
        .map(drop)
    }

    /// Reads a common attribute of a value and the space after it, and gives its last token. Otherwise it changes
    /// nothing.
    #[inline(always)]
    pub fn value_attr(&mut self, attrs: &mut ValueAttrs) -> Option<Token> {
        let mut after = *self;
        let word = if after.eat(b"noundef") { b"noundef" } else { after.name()? };
        let (kind, start) = match word {
            b"align" => {
                after.expect(b" ")?;
                let start = after.offset();
                let bytes = after.number().filter(|bytes| bytes.is_power_of_two())?;
                after.expect(b" ")?;
                attrs.set_align(Alignment::of_bytes(bytes.into()));
                (TokenKind::Integer, start)
            }
            b"dereferenceable" => {
                after.expect(b"(")?;
                let bytes = after.number()?;
                after.expect(b") ")?;
                attrs.dereferenceable = bytes;
                (TokenKind::RightParen, after.offset() - 2)
            }
            b"captures" => {
                let parts = if after.eat(b"(none) ") {
                    CaptureParts::empty()
                } else if after.eat(b"(address) ") {
                    CaptureParts::ADDRESS
                } else {
                    after.expect(b"(address, read_provenance) ")?;
                    CaptureParts::ADDRESS | CaptureParts::READ_PROVENANCE
                };
                attrs.captures = Captures::anywhere(parts);
                (TokenKind::RightParen, after.offset() - 2)
            }
            _ if after.eat(b" ") && apply_value_keyword(word, attrs) => {
                (TokenKind::Word, self.offset())
            }
            _ => return None,
        };
        *self = after;
        Some(Token::new(kind, start, self.offset() - 1))
    }

    /// The number and the offset of `!N`.
    #[inline(always)]
    pub fn metadata_reference(&mut self) -> Option<(u32, TextSize)> {
        let start = TextSize::new(self.offset() as u32);
        self.expect(b"!")?;
        Some((self.number()?, start))
    }

    /// One or more name bytes.
    #[inline(always)]
    pub fn name(&mut self) -> Option<&'a [u8]> {
        self.take(name_end(self.rest, 0)).filter(|name| !name.is_empty())
    }
}
