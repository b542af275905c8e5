//! Checks a metadata line without tokens when it is laid out exactly as LLVM prints it.
//!
//! Such lines are more than half of a module with debug information. Anything else is left to the parser.

use text_size::TextSize;

/// The references of `!N = ...`, or `None` if the line has an error or is merely unusual.
pub(super) fn references(text: &str) -> Option<Vec<(u32, TextSize)>> {
    let mut line = Line { rest: text.as_bytes(), length: text.len(), references: Vec::new() };
    line.expect(b"!")?;
    line.number()?;
    line.expect(b" = ")?;
    line.eat(b"distinct ");
    line.expect(b"!")?;
    if line.eat(b"{") {
        line.list(b"}", |line| if line.eat(b"null") { Some(()) } else { line.reference() })?;
    } else {
        line.word()?;
        line.expect(b"(")?;
        line.list(b")", Line::field)?;
    }
    line.rest.iter().all(|byte| matches!(byte, b'\n' | b'\r')).then_some(line.references)
}

struct Line<'a> {
    rest: &'a [u8],
    length: usize,
    references: Vec<(u32, TextSize)>,
}

impl<'a> Line<'a> {
    #[inline(always)]
    fn expect<const N: usize>(&mut self, bytes: &[u8; N]) -> Option<()> {
        self.rest = self.rest.strip_prefix(bytes)?;
        Some(())
    }

    #[inline(always)]
    fn eat<const N: usize>(&mut self, bytes: &[u8; N]) -> bool {
        self.expect(bytes).is_some()
    }

    /// A run of one or more bytes.
    #[inline(always)]
    fn run(&mut self, accept: impl Fn(&u8) -> bool) -> Option<&'a [u8]> {
        let length =
            self.rest.iter().position(|byte| !accept(byte)).filter(|&length| length > 0)?;
        self.rest.split_off(..length)
    }

    #[inline(always)]
    fn number(&mut self) -> Option<u32> {
        let digits = self.run(u8::is_ascii_digit).filter(|digits| digits.len() <= 9)?;
        Some(digits.iter().fold(0, |number, digit| number * 10 + u32::from(digit - b'0')))
    }

    /// A word that starts with a capital, as no type or constant does.
    #[inline(always)]
    fn word(&mut self) -> Option<()> {
        self.run(|byte| byte.is_ascii_alphanumeric() || *byte == b'_')?[0]
            .is_ascii_uppercase()
            .then_some(())
    }

    #[inline(always)]
    fn list(&mut self, close: &[u8; 1], element: impl Fn(&mut Self) -> Option<()>) -> Option<()> {
        if self.eat(close) {
            return Some(());
        }
        loop {
            element(self)?;
            if !self.eat(b", ") {
                return self.expect(close);
            }
        }
    }

    #[inline(always)]
    fn reference(&mut self) -> Option<()> {
        let offset = TextSize::new((self.length - self.rest.len()) as u32);
        self.expect(b"!")?;
        let number = self.number()?;
        self.references.push((number, offset));
        Some(())
    }

    #[inline(always)]
    fn field(&mut self) -> Option<()> {
        self.run(u8::is_ascii_alphabetic)?;
        self.expect(b": ")?;
        match self.rest.first()? {
            b'!' => self.reference(),
            b'0'..=b'9' => self.run(u8::is_ascii_digit).map(drop),
            b'"' => self.rest.split_off(..memchr::memchr(b'"', &self.rest[1..])? + 2).map(drop),
            b'a'..=b'z' => {
                (self.eat(b"true") || self.eat(b"false") || self.eat(b"null")).then_some(())
            }
            _ => loop {
                self.word()?;
                if !self.eat(b" | ") {
                    return Some(());
                }
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use attrium_syntax::ItemKind;

    use super::references;
    use crate::parse::{Checked, Isolated, check_with_parser};

    /// Whatever it accepts, the parser reads the same way.
    #[test]
    fn agrees_with_the_parser() {
        for line in [
            "!1 = distinct !DIa(b: !22, c: 3, d: \"e\", f: G_1 | H, i: true)\n",
            "!0 = !{!1, null}\r\n",
        ] {
            assert!(references(line).is_some());
            for at in 0..line.len() {
                for replacement in
                    ["", "!", "1", "a", "A", "\"", " ", ",", ":", ")", "}", ";", "99999999999"]
                {
                    let text = [&line[..at], replacement, &line[at + 1..]].concat();
                    if let Some(metadata_references) = references(&text) {
                        let parsed =
                            check_with_parser(ItemKind::Metadata, &text, &Isolated::default());
                        assert_eq!(
                            parsed,
                            Checked { metadata_references, ..Checked::default() },
                            "{text}"
                        );
                    }
                }
            }
        }
    }
}
