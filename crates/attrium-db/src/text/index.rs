//! Which items of a module define which names.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::document::ItemId;
use super::key::Key;

const PAGE: u32 = 64;

#[derive(Clone, Default)]
pub struct Index {
    /// In pages, because debug information has hundreds of thousands of nodes, numbered in a row.
    metadata: FxHashMap<u32, Box<[Option<ItemId>; PAGE as usize]>>,
    others: FxHashMap<Key, ItemId>,
    /// The definitions beyond the one in the tables above. No set is empty.
    duplicates: FxHashMap<Key, BTreeSet<ItemId>>,
}

impl Index {
    /// Every item that defines `key`, in no particular order.
    pub fn all(&self, key: &Key) -> impl Iterator<Item = ItemId> + use<'_> {
        self.any(key).into_iter().chain(self.duplicates.get(key).into_iter().flatten().copied())
    }

    /// Which of several it is depends on the edits so far, so no answer may.
    fn any(&self, key: &Key) -> Option<ItemId> {
        match key {
            &Key::Metadata(number) => self.metadata(number),
            _ => self.others.get(key).copied(),
        }
    }

    #[inline]
    pub fn metadata(&self, number: u32) -> Option<ItemId> {
        self.metadata.get(&(number / PAGE))?[(number % PAGE) as usize]
    }

    /// The definition of `key`, unless there are several.
    pub fn unique(&self, key: &Key) -> Option<ItemId> {
        self.any(key).filter(|_| !self.is_duplicated(key))
    }

    pub fn has(&self, key: &Key) -> bool {
        self.any(key).is_some()
    }

    pub fn is_duplicated(&self, key: &Key) -> bool {
        !self.duplicates.is_empty() && self.duplicates.contains_key(key)
    }

    pub(crate) fn insert(&mut self, key: Key, item: ItemId) {
        if let Some(earlier) = self.set(&key, Some(item)) {
            self.duplicates.entry(key).or_default().insert(earlier);
        }
    }

    pub(crate) fn remove(&mut self, key: &Key, item: ItemId) {
        let Some(duplicates) = self.duplicates.get_mut(key) else {
            self.set(key, None);
            return;
        };
        let promoted = if duplicates.remove(&item) { None } else { duplicates.pop_first() };
        if duplicates.is_empty() {
            self.duplicates.remove(key);
        }
        if promoted.is_some() {
            self.set(key, promoted);
        }
    }

    fn set(&mut self, key: &Key, item: Option<ItemId>) -> Option<ItemId> {
        match (key, item) {
            (Key::Metadata(number), _) => {
                let page = self
                    .metadata
                    .entry(number / PAGE)
                    .or_insert_with(|| Box::new([None; PAGE as usize]));
                let old = std::mem::replace(&mut page[(number % PAGE) as usize], item);
                if item.is_none() && page.iter().rev().all(Option::is_none) {
                    self.metadata.remove(&(number / PAGE));
                }
                old
            }
            (_, Some(item)) => self.others.insert(key.clone(), item),
            (_, None) => self.others.remove(key),
        }
    }
}
