//! The module that a function is imported into, by the names of its items.

use std::ops::Range;

use attrium_syntax::ItemKind;

use super::source::is_distinct;
use crate::state::{Imports, ModuleData};
use crate::text::{Item, ItemId, ItemName};

#[derive(Clone, Copy)]
pub(super) struct Target<'a> {
    pub data: &'a ModuleData,
    pub imports: &'a Imports,
}

impl<'a> Target<'a> {
    /// Whether the text neither defines nor mentions `name`.
    pub fn is_free(self, name: &ItemName) -> bool {
        !self.data.defines(name) && self.imports.mention_count(name) == 0
    }

    /// The definition of `name`, unless there are several.
    pub fn item(self, name: &ItemName) -> Option<&'a Item> {
        Some(self.data.document.item(self.id(name)?))
    }

    fn id(self, name: &ItemName) -> Option<ItemId> {
        self.data.index.unique(&self.data.key(name)?)
    }

    /// The definition of `name`, with the lines after it that list it alone, as `!llvm.dbg.cu` does a compile
    /// unit. They come and go with it, and so do not keep it alive.
    fn ids(self, name: &ItemName) -> Vec<ItemId> {
        let Some(id) = self.id(name) else { return Vec::new() };
        let document = &self.data.document;
        let is_listing = |&next: &ItemId| {
            let next = document.item(next);
            next.kind == ItemKind::NamedMetadata
                && ItemName::mentioned_by(next).map(|it| it.0).eq([name.clone()])
        };
        let mut ids = vec![id];
        if is_distinct(document.item(id)) {
            ids.extend(document.items_from(document.start_of(id)).skip(1).take_while(is_listing));
        }
        ids
    }

    pub fn mentions(self, name: &ItemName) -> Vec<ItemName> {
        let items = self.ids(name).into_iter().map(|id| self.data.document.item(id));
        items.flat_map(ItemName::mentioned_by).map(|(name, _)| name).collect()
    }

    /// From the first token of the definition to its last.
    pub fn range(self, name: &ItemName) -> Option<Range<usize>> {
        let (ids, document) = (self.ids(name), &self.data.document);
        let (&first, &last) = ids.first().zip(ids.last())?;
        Some(document.start_of(first)..document.start_of(last) + document.item(last).code_len())
    }

    /// The same, with the line feed after it.
    pub fn lines(self, name: &ItemName) -> Option<Range<usize>> {
        let (range, last) = (self.range(name)?, self.data.document.item(self.ids(name).pop()?));
        Some(range.start..range.end + usize::from(last.text()[last.code_len()..].starts_with('\n')))
    }

    pub fn code(self, name: &ItemName) -> Option<String> {
        Some(self.data.document.pieces(self.range(name)?).collect())
    }

    /// The end of the comments, the target lines and the types that the module starts with.
    pub fn end_of_types(self) -> usize {
        use ItemKind::{DataLayout, Preamble, SourceFilename, Triple, Type};
        let document = &self.data.document;
        let kind = |&id: &ItemId| document.item(id).kind;
        let mut later = document.items();
        let first = later
            .find(|id| !matches!(kind(id), Preamble | SourceFilename | DataLayout | Triple | Type));
        first.map_or(document.len(), |id| document.start_of(id))
    }
}
