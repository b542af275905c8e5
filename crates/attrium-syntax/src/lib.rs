//! Tokens and top-level items of textual LLVM IR.
//!
//! [`split`] cuts a module into items without lexing function bodies, and a [`Lexer`] reads one item when it is
//! needed. Offsets are 32 bits wide, so callers refuse text of 4 GiB or more.

mod assembly;
mod lexer;
mod name;
mod numbering;
mod offsets;
mod references;
mod scan;
mod split;
mod window;

pub use assembly::{assembly_names, is_plain_symbol, namesakes};
pub use lexer::{Lexer, Token, TokenKind};
pub use name::{canonical_name, name_bytes, unescape};
pub use numbering::{EMPTY_NAME, GlobalNumbers};
pub use offsets::range;
pub use references::{Mention, References, references};
pub use scan::{name_end, short_number};
pub use split::{Item, ItemKind, Splitter, split, split_from};
pub use text_size::{TextRange, TextSize};
