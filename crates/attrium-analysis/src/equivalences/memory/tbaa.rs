//! Type-based alias analysis, over the `!tbaa` tags of a function's loads and stores.

use attrium_ir::{AccessTag, InstId, TbaaType};
use rustc_hash::FxHashMap;

/// The `!tbaa` tags of one function, by structure, so that renumbering metadata leaves them equal.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct AccessTags {
    tags: Vec<AccessTag>,
    /// The instructions of the text in order, each with an index into `tags`.
    tagged: Vec<(InstId, u32)>,
}

impl AccessTags {
    /// From the `N` of each `!tbaa !N`. `resolve` is asked once for each.
    pub fn new(
        attachments: &[(InstId, u32)],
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
        all.tagged.sort_unstable();
        all
    }

    pub(super) fn of(&self, inst: InstId) -> Option<u32> {
        let found = self.tagged.binary_search_by_key(&inst, |&(inst, _)| inst).ok()?;
        Some(self.tagged[found].1)
    }

    pub(super) fn is_constant(&self, tag: u32) -> bool {
        self.tags[tag as usize].is_constant
    }

    pub(super) fn may_alias(&self, first: u32, second: u32) -> bool {
        let (first, second) = (&self.tags[first as usize], &self.tags[second as usize]);
        // Types under different roots come from type systems that know nothing of each other.
        let shared = |ty: &&TbaaType| ancestors(&second.access).any(|other| other == *ty);
        let Some(common) = ancestors(&first.access).find(shared) else { return true };
        (reaches(first, second, common).or_else(|| reaches(second, first, common))).unwrap_or(false)
    }
}

fn ancestors(scalar: &TbaaType) -> impl Iterator<Item = &TbaaType> {
    std::iter::successors(Some(scalar), |ty| Some(&*ty.fields.first()?.1))
}

/// If the path of `outer` leads through the base type of `inner`, whether they can meet there.
fn reaches(outer: &AccessTag, inner: &AccessTag, common: &TbaaType) -> Option<bool> {
    if outer.base == outer.access && *outer.access == *common {
        return Some(true);
    }
    let (mut ty, mut offset) = (&outer.base, outer.offset);
    while *ty != inner.base {
        let (start, field) = ty.fields.iter().rfind(|(start, _)| *start <= offset)?;
        (ty, offset) = (field, offset - start);
    }
    Some(offset == inner.offset || *ty == outer.access || inner.base == inner.access)
}
