//! Checks a metadata line without tokens when it is laid out exactly as LLVM prints it.
//!
//! Such lines are more than half of a module with debug information. Anything else is left to the parser.

use attrium_syntax::{name_end, short_number};

/// Whether `!N = ...` is valid and `is_defined` holds of each of its references. False also if the line is merely
/// unusual.
pub fn is_valid_as_printed(text: &str, is_defined: impl Fn(u32) -> bool) -> bool {
    read(Line { rest: text.as_bytes(), is_defined }).is_some()
}

fn read(mut line: Line<impl Fn(u32) -> bool>) -> Option<()> {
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
    line.rest.iter().all(|byte| matches!(byte, b'\n' | b'\r')).then_some(())
}

struct Line<'a, IsDefined> {
    rest: &'a [u8],
    is_defined: IsDefined,
}

impl<'a, IsDefined: Fn(u32) -> bool> Line<'a, IsDefined> {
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
        short_number(self.run(u8::is_ascii_digit)?)
    }

    #[inline(always)]
    fn name(&mut self) -> Option<&'a [u8]> {
        self.rest.split_off(..name_end(self.rest, 0)).filter(|name| !name.is_empty())
    }

    /// A word that starts with a capital, as no type or constant does.
    #[inline(always)]
    fn word(&mut self) -> Option<()> {
        self.name()?[0].is_ascii_uppercase().then_some(())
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
        self.expect(b"!")?;
        let number = self.number()?;
        (self.is_defined)(number).then_some(())
    }

    #[inline(always)]
    fn field(&mut self) -> Option<()> {
        self.name().filter(|name| name[0].is_ascii_alphabetic())?;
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
    use std::cell::RefCell;

    use attrium_syntax::ItemKind;

    use super::is_valid_as_printed;
    use crate::parse::{Isolated, check_item};

    fn references(text: &str) -> Option<Vec<u32>> {
        let found = RefCell::new(Vec::new());
        let is_valid = is_valid_as_printed(text, |number| {
            found.borrow_mut().push(number);
            true
        });
        is_valid.then(|| found.into_inner())
    }

    /// Whatever it accepts, the parser reads the same way.
    #[test]
    fn agrees_with_the_parser() {
        for line in [
            "!1 = distinct !DIa(b: !22, c: 3, d: \"e\", f: G_1 | H, i: true)\n",
            "!0 = !{!1, null}\r\n",
        ] {
            assert!(references(line).is_some());
            for at in 0..line.len() {
                for replacement in [
                    "",
                    "!",
                    "1",
                    "a",
                    "A",
                    "\"",
                    " ",
                    ",",
                    ":",
                    ")",
                    "}",
                    ";",
                    "-",
                    ".",
                    "$",
                    "99999999999",
                ] {
                    let text = [&line[..at], replacement, &line[at + 1..]].concat();
                    if let Some(found) = references(&text) {
                        let parsed = check_item(ItemKind::Metadata, &text, &Isolated::default());
                        assert_eq!(parsed.diagnostics, [], "{text}");
                        let expected = parsed.metadata_references.iter().map(|(number, _)| *number);
                        assert_eq!(found, Vec::from_iter(expected), "{text}");
                    }
                }
            }
        }
    }
}
