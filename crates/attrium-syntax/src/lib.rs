//! Tokens and top-level items of textual LLVM IR.
//!
//! [`split`] cuts a module into items without lexing function bodies, and a [`Lexer`] reads one item when it is
//! needed. Offsets are 32 bits wide, so callers refuse text of 4 GiB or more.

mod lexer;
mod mentions;
mod name;
mod scan;
mod split;

pub use lexer::{Lexer, Token, TokenKind};
pub use mentions::{Mention, has_token, may_call_indirectly, mentions};
pub use name::{canonical_name, name_bytes, unescape};
pub use split::{Item, ItemKind, Splitter, split, split_from};
pub use text_size::{TextRange, TextSize};

/// The range between two byte offsets.
#[inline]
pub fn range(start: usize, end: usize) -> TextRange {
    TextRange::new(TextSize::new(start as u32), TextSize::new(end as u32))
}
