//! Checks a metadata line without tokens when it is laid out exactly as LLVM prints it.
//!
//! Such lines are more than half of a module with debug information. Anything else is left to the parser.

use super::printed::Printed;

/// Whether `!N = ...` is valid and `is_defined` holds of each of its references. False also if the line is merely
/// unusual.
pub fn is_valid_as_printed(text: &str, is_defined: impl Fn(u32) -> bool) -> bool {
    Line { text: Printed::new(text, 0), is_defined }.definition().is_some()
}

struct Line<'a, IsDefined> {
    text: Printed<'a>,
    is_defined: IsDefined,
}

impl<IsDefined: Fn(u32) -> bool> Line<'_, IsDefined> {
    #[inline(always)]
    fn definition(&mut self) -> Option<()> {
        self.text.metadata_reference()?;
        self.text.expect(b" = ")?;
        self.text.eat(b"distinct ");
        self.text.expect(b"!")?;
        if self.text.eat(b"{") {
            self.list(
                b"}",
                |line| if line.text.eat(b"null") { Some(()) } else { line.reference() },
            )?;
        } else {
            self.capitalised_word()?;
            self.text.expect(b"(")?;
            self.list(b")", Self::field)?;
        }
        self.text.rest().iter().all(|byte| matches!(byte, b'\n' | b'\r')).then_some(())
    }

    /// No type or constant starts with a capital.
    #[inline(always)]
    fn capitalised_word(&mut self) -> Option<()> {
        self.text.name()?[0].is_ascii_uppercase().then_some(())
    }

    #[inline(always)]
    fn list(&mut self, close: &[u8; 1], element: impl Fn(&mut Self) -> Option<()>) -> Option<()> {
        if self.text.eat(close) {
            return Some(());
        }
        loop {
            element(self)?;
            if !self.text.eat(b", ") {
                return self.text.expect(close);
            }
        }
    }

    #[inline(always)]
    fn reference(&mut self) -> Option<()> {
        let (number, _) = self.text.metadata_reference()?;
        (self.is_defined)(number).then_some(())
    }

    #[inline(always)]
    fn field(&mut self) -> Option<()> {
        let text = &mut self.text;
        text.name().filter(|name| name[0].is_ascii_alphabetic())?;
        text.expect(b": ")?;
        match text.rest() {
            [b'!', ..] => self.reference(),
            [b'0'..=b'9', ..] => text.digits().map(drop),
            [b'"', inside @ ..] => text.take(memchr::memchr(b'"', inside)? + 2).map(drop),
            [b'a'..=b'z', ..] => {
                (text.eat(b"true") || text.eat(b"false") || text.eat(b"null")).then_some(())
            }
            _ => loop {
                self.capitalised_word()?;
                if !self.text.eat(b" | ") {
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
