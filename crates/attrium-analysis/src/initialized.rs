//! The bytes behind each of a function's parameters that it writes before it reads them or returns.

use std::sync::Arc;

use attrium_domain::ByteRanges;
use attrium_ir::{ValueAttrs, ValueFlags};

/// Most functions have none, and then this takes no memory.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Initialized(Option<Arc<Vec<(u32, ByteRanges)>>>);

/// `writable` stands for a load and a store on entry, which would leave poison for others to find.
pub(crate) fn is_read_on_entry(flags: ValueFlags) -> bool {
    flags.contains(ValueFlags::WRITABLE)
        && !flags.contains(ValueFlags::NOALIAS | ValueFlags::DEAD_AFTER_CALL)
}

impl Initialized {
    pub(crate) const NONE: Self = Self(None);

    pub(crate) fn written(params: &[ValueAttrs]) -> Self {
        (0..)
            .zip(params)
            .filter_map(|(index, it)| Some((index, **it.initializes.as_ref()?)))
            .collect()
    }

    pub fn of(&self, param: u32) -> ByteRanges {
        let all = self.entries();
        all.binary_search_by_key(&param, |it| it.0).map_or(ByteRanges::NONE, |found| all[found].1)
    }

    pub(crate) fn entries(&self) -> &[(u32, ByteRanges)] {
        self.0.as_deref().map_or(&[], |all| all)
    }

    /// What a call initializes, whichever of two functions it runs.
    pub(crate) fn join(&self, other: &Self) -> Self {
        self.entries()
            .iter()
            .map(|(index, ours)| (*index, ours.intersect(&other.of(*index))))
            .collect()
    }

    pub(crate) fn strengthen(&mut self, promised: &Self) {
        if promised.0.is_some() {
            let mut params: Vec<_> =
                self.entries().iter().chain(promised.entries()).map(|it| it.0).collect();
            params.sort_unstable();
            params.dedup();
            *self =
                params.into_iter().map(|it| (it, self.of(it).union(&promised.of(it)))).collect();
        }
    }
}

/// The parameters come in ascending order.
impl FromIterator<(u32, ByteRanges)> for Initialized {
    fn from_iter<I: IntoIterator<Item = (u32, ByteRanges)>>(params: I) -> Self {
        let all: Vec<_> = params.into_iter().filter(|(_, bytes)| !bytes.is_empty()).collect();
        Self((!all.is_empty()).then(|| Arc::new(all)))
    }
}
