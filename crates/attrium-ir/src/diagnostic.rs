//! Problems in the text, as data.

use std::fmt::{self, Write};

use text_size::TextRange;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// The item proves nothing.
    Error,
    /// Something unknown, which is taken to be able to do anything.
    Warning,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub severity: Severity,
    /// Measured from the start of the item.
    pub range: TextRange,
    pub message: String,
}

/// Shows part of the input in a message: in backticks, cut short, and with no control characters.
pub struct Quoted<T>(pub T);

impl<T: fmt::Display> fmt::Display for Quoted<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        /// Fails once it is full, which also stops the printing of a huge type.
        struct Short(String);

        impl Write for Short {
            fn write_str(&mut self, text: &str) -> fmt::Result {
                for character in text.chars() {
                    if self.0.len() >= 80 {
                        return Err(fmt::Error);
                    }
                    match character {
                        '"' | '\'' | '\\' => self.0.push(character),
                        _ => self.0.extend(character.escape_debug()),
                    }
                }
                Ok(())
            }
        }

        let mut short = Short(String::new());
        let cut = if write!(short, "{}", self.0).is_ok() { "" } else { "..." };
        write!(f, "`{}{cut}`", short.0)
    }
}
