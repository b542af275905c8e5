//! Names and places of a function's parts, measured from the start of its item.

use la_arena::ArenaMap;
use smol_str::SmolStr;
use text_size::TextRange;

use crate::{BlockId, InstId};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LocalName {
    /// As written, without sigil or colon but with any quotes; its number if it is unnamed.
    pub spelling: SmolStr,
    /// The defining token. `None` if the name is implicit.
    pub range: Option<TextRange>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SourceMap {
    pub params: Vec<LocalName>,
    pub blocks: ArenaMap<BlockId, LocalName>,
    /// Instructions that have a result.
    pub results: ArenaMap<InstId, LocalName>,
    /// Each whole instruction, without its metadata attachments.
    pub insts: ArenaMap<InstId, TextRange>,
    /// The value of each entry of `Body::operands`, without its type; empty if it is not in the text.
    pub operands: Vec<TextRange>,
    /// The `N` of each `!dbg !N`.
    pub debug_locations: ArenaMap<InstId, u32>,
}

impl SourceMap {
    /// Empty, with room for what a compiler usually prints in so much text.
    pub(crate) fn for_text(text: &str) -> Self {
        let insts = text.len() / 56;
        Self {
            results: ArenaMap::with_capacity(insts),
            insts: ArenaMap::with_capacity(insts),
            operands: Vec::with_capacity(2 * insts),
            ..Self::default()
        }
    }
}
