//! The largest input that is read. Each limit is far above what front ends emit.

/// The size of a module's text, in bytes. Offsets are 32 bits wide.
pub const MAX_TEXT_BYTES: usize = 2 << 30;
/// How deeply types, constants and metadata may nest. The names in a type count as written out.
pub const MAX_NESTING: u32 = 256;
/// How many parts a type may have once the names in it are written out. An array counts its element once.
pub const MAX_TYPE_PARTS: u32 = 1 << 22;
/// The widest integer type, as in LLVM.
pub const MAX_INT_BITS: u32 = 1 << 23;
/// The widest integer constant whose value is kept. A wider one is read as an unknown constant.
pub const MAX_CONSTANT_BITS: u32 = 1 << 16;
/// The longest integer literal, in characters.
pub const MAX_LITERAL_LENGTH: usize = 20_000;
/// The longest global whose contents are kept, in bytes of text. A longer one is checked, but nothing is known of
/// what it holds.
pub const MAX_INITIALIZER_BYTES: usize = 4 << 20;
