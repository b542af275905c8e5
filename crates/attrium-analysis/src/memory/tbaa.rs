//! The `!tbaa` tags of a function's loads and stores.

use attrium_ir::AccessTag;
use rustc_hash::FxHashMap;

/// The `!tbaa` tags of one function, by structure, so that renumbering metadata leaves them equal.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct AccessTags {
    tags: Vec<AccessTag>,
    /// Instructions of the text, each with an index into `tags`.
    tagged: Vec<(attrium_ir::InstId, u32)>,
}

impl AccessTags {
    /// From the `N` of each `!tbaa !N`. `resolve` is asked once for each.
    pub fn new(
        attachments: &[(attrium_ir::InstId, u32)],
        mut resolve: impl FnMut(u32) -> Option<AccessTag>,
    ) -> Self {
        let mut all = Self::default();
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

    pub(crate) fn is_constant(&self, tag: u32) -> bool {
        self.tags[tag as usize].is_constant
    }

    pub(crate) fn may_alias(&self, first: u32, second: u32) -> bool {
        self.tags[first as usize].may_alias(&self.tags[second as usize])
    }
}
