//! What metadata says of a function's accesses: their `!tbaa` tags and their alias scopes.

use attrium_ir::{AccessTag, AliasScopes};
use rustc_hash::FxHashMap;

/// By structure, so that renumbering metadata leaves them equal.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct AccessTags {
    tags: Vec<AccessTag>,
    /// Instructions of the text, each with an index into `tags`.
    tagged: Vec<(attrium_ir::InstId, u32)>,
    /// In the order of the text.
    scopes: Vec<(attrium_ir::InstId, AliasScopes)>,
}

impl AccessTags {
    /// From the `N` of each `!tbaa !N`. `resolve` is asked once for each.
    pub fn new(
        attachments: &[(attrium_ir::InstId, u32)],
        mut resolve: impl FnMut(u32) -> Option<AccessTag>,
        scopes: Vec<(attrium_ir::InstId, AliasScopes)>,
    ) -> Self {
        let mut all = Self { scopes, ..Self::default() };
        let mut indices = FxHashMap::default();
        for &(inst, node) in attachments {
            let index = *indices.entry(node).or_insert_with(|| {
                all.tags.push(resolve(node)?);
                Some(all.tags.len() as u32 - 1)
            });
            all.tagged.extend(index.map(|index| (inst, index)));
        }
        all
    }

    /// Each tagged instruction of the text, with its tag.
    pub(crate) fn tagged(&self) -> impl Iterator<Item = (attrium_ir::InstId, u32)> {
        self.tagged.iter().copied()
    }

    pub(crate) fn has_scopes(&self) -> bool {
        !self.scopes.is_empty()
    }

    pub(crate) fn scopes_of(&self, inst: attrium_ir::InstId) -> Option<u32> {
        self.scopes.binary_search_by_key(&inst, |it| it.0).ok().map(|place| place as u32)
    }

    pub(crate) fn scopes_exclude(&self, first: u32, second: u32) -> bool {
        self.scopes[first as usize].1.exclude(&self.scopes[second as usize].1)
    }

    pub(crate) fn is_constant(&self, tag: u32) -> bool {
        self.tags[tag as usize].is_constant
    }

    pub(crate) fn may_alias(&self, first: u32, second: u32) -> bool {
        self.tags[first as usize].may_alias(&self.tags[second as usize])
    }
}
