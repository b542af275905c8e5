//! Where a function's local names are spelled. Lowering keeps this, so that output which only needs
//! names does not pay for a source map.

use la_arena::ArenaMap;
use smol_str::{SmolStr, ToSmolStr};
use text_size::TextRange;

use crate::{InstId, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spelling {
    /// Without sigil or colon, and measured from the start of the item.
    Written(TextRange),
    Implicit(u32),
}

impl Spelling {
    /// `item` is the text that was lowered.
    pub fn read(self, item: &str) -> SmolStr {
        match self {
            Self::Written(range) => SmolStr::new(&item[range]),
            Self::Implicit(number) => number.to_smolstr(),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Spellings {
    pub params: Vec<Spelling>,
    pub blocks: ArenaMap<crate::BlockId, Spelling>,
    pub results: ArenaMap<InstId, Spelling>,
}

impl Spellings {
    pub fn value(&self, value: Value) -> Option<Spelling> {
        match value {
            Value::Param(index) => self.params.get(index as usize).copied(),
            Value::Inst(inst) => self.results.get(inst).copied(),
            Value::Const(_) => None,
        }
    }
}
