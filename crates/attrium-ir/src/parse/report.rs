//! How the parser words its errors and warnings.

use attrium_syntax::{Lexer, Token, TokenKind};
use text_size::TextRange;

use super::cursor::{Parser, Reported};
use crate::{Diagnostic, Quoted, Severity};

impl Parser<'_> {
    #[cold]
    pub fn error(&mut self, range: TextRange, message: impl Into<String>) -> Reported {
        self.checked.diagnostics.push(Diagnostic {
            severity: Severity::Error,
            range,
            message: message.into(),
        });
        Reported
    }

    #[cold]
    pub fn warn(&mut self, range: TextRange, message: String) {
        self.checked.diagnostics.push(Diagnostic { severity: Severity::Warning, range, message });
    }

    /// Warns of something that a newer LLVM may have.
    #[cold]
    pub fn warn_unknown(&mut self, what: &str, token: Token) {
        let message = format!(
            "unknown {what} {}, taken to be able to do anything",
            Quoted(token.text(self.text))
        );
        self.warn(token.range(), message);
    }

    /// Reports that `what` should have come next.
    #[cold]
    pub fn expected(&mut self, what: &str) -> Reported {
        let is_open = matches!(
            self.token.kind,
            TokenKind::UnterminatedString | TokenKind::UnterminatedComment
        );
        // What is missing belongs at the end of the line before, and this line may be fine.
        if !is_open
            && self.invisible_character().is_none()
            && self.previous.end() > 0
            && (self.at(TokenKind::End) || self.starts_line())
        {
            let previous = Quoted(self.previous.text(self.text));
            return self.error(self.previous.range(), format!("expected {what} after {previous}"));
        }
        self.unexpected(what)
    }

    #[cold]
    pub fn expected_word(&mut self, word: &str) -> Reported {
        self.expected(&format!("`{word}`"))
    }

    /// Reports that the current token is not `what`.
    #[cold]
    pub fn unexpected(&mut self, what: &str) -> Reported {
        if let Some((range, character)) = self.invisible_character() {
            let code = u32::from(character);
            return self.error(
                range,
                format!("expected {what}, but there is an invisible character here, U+{code:04X}"),
            );
        }
        let range = self.token.range();
        match self.token.kind {
            TokenKind::UnterminatedString => self.error(range, "this quote is never closed"),
            TokenKind::UnterminatedComment => {
                self.error(TextRange::at(range.start(), 2.into()), "this comment is never closed")
            }
            _ => self.error(range, format!("expected {what}, found {}", Quoted(self.spelling()))),
        }
    }

    /// One that stands, outside strings and comments, where the parser is or just after. It looks like a space or like
    /// nothing, so the text around it seems right. It also keeps `@name =` or `%name = type` from starting an item.
    fn invisible_character(&self) -> Option<(TextRange, char)> {
        const LONGEST_ITEM_HEADER: usize = 3;
        let start = self.token.start();
        let tokens = Lexer::starting_at(self.text, start as usize).take(LONGEST_ITEM_HEADER);
        let mut on_line = tokens.take_while(|token| !self.has_line_end(start, token.start()));
        on_line.find_map(|token| {
            let stray = Some(token.text(self.text)).filter(|_| token.kind == TokenKind::Unknown)?;
            let is_invisible = |character: &char| character.escape_debug().nth(1) == Some('u');
            Some((token.range(), stray.chars().find(is_invisible)?))
        })
    }

    pub fn has_errors(&self) -> bool {
        self.checked.diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error)
    }
}
