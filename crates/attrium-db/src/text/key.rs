//! The names that top-level items define.

use attrium_ir::SymbolId;
use smol_str::SmolStr;

/// What an item defines. Names are canonical and have no sigil.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Key {
    Symbol(SymbolId),
    Type(SmolStr),
    /// No item defines it, and its signal is fired with that of every type.
    AnyType,
    Comdat(SmolStr),
    AttributeGroup(u32),
    Metadata(u32),
    /// No item defines it. Its signal is fired when any numbered metadata changes, and no analysis reads it.
    DebugInfo,
    NamedMetadata(SmolStr),
    DataLayout,
    Triple,
}
