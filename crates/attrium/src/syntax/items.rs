//! A module's top-level items, and the tokens in them.

use std::ops::Range;

use attrium_db::text::ItemId;
use attrium_syntax as raw;

use super::{Token, TokenKind, classify};
use crate::{Module, Name, Result, Snapshot};

/// What a top-level [`Item`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ItemKind {
    /// `define`.
    Definition,
    /// `declare`.
    Declaration,
    /// A global variable, an alias or an ifunc.
    Global,
    /// A named type.
    Type,
    /// `attributes #N`.
    AttributeGroup,
    /// `!N`.
    Metadata,
    /// `!name`.
    NamedMetadata,
    /// `$name`.
    Comdat,
    /// Anything else, such as the target triple.
    Other,
}

impl ItemKind {
    /// `None` for the comments at the top of a module.
    fn of(kind: raw::ItemKind) -> Option<Self> {
        Some(match kind {
            raw::ItemKind::Preamble => return None,
            raw::ItemKind::Define => Self::Definition,
            raw::ItemKind::Declare => Self::Declaration,
            raw::ItemKind::Global => Self::Global,
            raw::ItemKind::Type => Self::Type,
            raw::ItemKind::AttributeGroup => Self::AttributeGroup,
            raw::ItemKind::Metadata => Self::Metadata,
            raw::ItemKind::NamedMetadata => Self::NamedMetadata,
            raw::ItemKind::Comdat => Self::Comdat,
            _ => Self::Other,
        })
    }
}

/// A top-level part of a module.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Item {
    /// What it is.
    pub kind: ItemKind,
    /// From its first token to its last.
    pub range: Range<usize>,
    /// Its name, and where that is.
    pub name: Option<(Name, Range<usize>)>,
}

impl Snapshot {
    /// The module's items of the wanted kinds, in the order of the text. Leaving out metadata saves
    /// most of the work in a module with debug information.
    pub fn items(&self, module: Module, is_wanted: impl Fn(ItemKind) -> bool) -> Result<Vec<Item>> {
        let document = &self.module_data(module)?.document;
        let mut items = Vec::new();
        for id in document.items() {
            if ItemKind::of(document.item(id).kind).is_some_and(&is_wanted) {
                self.check_cancelled()?;
                items.extend(self.public_item(module, id));
            }
        }
        Ok(items)
    }

    /// The item that holds `offset`, or whose trailing comments do.
    pub fn item_at(&self, module: Module, offset: usize) -> Result<Option<Item>> {
        let document = &self.module_data(module)?.document;
        Ok(document.item_at(offset).and_then(|id| self.public_item(module, id)))
    }

    /// The tokens and comments that overlap `range`. The cost is that of reading from the start of
    /// the first item to the end of the range.
    ///
    /// ```
    /// use attrium::syntax::TokenKind::{Block, Keyword, PrimitiveType};
    ///
    /// let mut db = attrium::Database::new();
    /// let module = db.add_module("a.ll", "define void @f() { a: br label %a }")?;
    /// let kinds: Vec<_> = db.tokens(module, 19..33)?.iter().map(|token| token.kind).collect();
    /// assert_eq!(kinds, [Block, Keyword, PrimitiveType, Block]);
    /// # Ok::<(), attrium::Error>(())
    /// ```
    pub fn tokens(&self, module: Module, range: Range<usize>) -> Result<Vec<Token<'_>>> {
        let mut tokens = Vec::new();
        for id in self.document_with(module, &range)?.items_in(range.clone()) {
            self.check_cancelled()?;
            let found = classify::tokens(self, module, id, range.end)?;
            let found = found.into_iter().map(|found| found.token);
            tokens.extend(found.filter(|token| token.range.end > range.start));
        }
        Ok(tokens)
    }

    /// The token that holds `offset`. Where two meet, a name or a word wins over punctuation.
    pub fn token_at(&self, module: Module, offset: usize) -> Result<Option<Token<'_>>> {
        Ok(self.classified_at(module, offset)?.map(|(_, found)| found.token))
    }

    pub(super) fn classified_at(
        &self,
        module: Module,
        offset: usize,
    ) -> Result<Option<(ItemId, classify::Classified<'_>)>> {
        let Some(id) = self.module_data(module)?.document.item_at(offset) else { return Ok(None) };
        let tokens = classify::tokens(self, module, id, offset.saturating_add(1))?;
        let touching = tokens.into_iter().filter(|found| found.token.range.end >= offset);
        Ok(touching.max_by_key(|found| found.token.kind != TokenKind::Other).map(|best| (id, best)))
    }

    pub(super) fn public_item(&self, module: Module, id: ItemId) -> Option<Item> {
        let document = &self.module_data(module).ok()?.document;
        let (item, start) = (document.item(id), document.start_of(id));
        let kind = ItemKind::of(item.kind)?;
        let name = item.name_range().map(|name| {
            let range = start + usize::from(name.start())..start + usize::from(name.end());
            (Name::with_sigil(&item.text()[name]), range)
        });
        Some(Item { kind, range: start..start + item.code_len(), name })
    }
}
