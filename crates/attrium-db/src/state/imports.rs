//! Which of a module's items came with a function, and how often the text mentions each name.
//!
//! An imported item has no list of owners. It lives while any text mentions it, however that text got there.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::text::{Document, Item, ItemName};

#[derive(Clone, Default)]
pub(crate) struct Imports {
    mention_counts: FxHashMap<ItemName, usize>,
    /// Each with the hash of its contents, if other functions may share it.
    items: FxHashMap<ItemName, Option<u64>>,
    by_contents: FxHashMap<u64, ItemName>,
    /// How its callers last declared each function, as a text of its own. It stands in if the definition goes.
    pub declarations: FxHashMap<ItemName, String>,
    /// Every `#N` and `!N` that has been handed out is lower.
    pub next_group: u32,
    pub next_node: u32,
}

impl Imports {
    pub(super) fn new(document: &Document) -> Self {
        let mut imports = Self::default();
        document.items().for_each(|id| imports.count(document.item(id)));
        imports
    }

    pub fn mention_count(&self, name: &ItemName) -> usize {
        self.mention_counts.get(name).copied().unwrap_or(0)
    }

    pub fn has(&self, name: &ItemName) -> bool {
        self.items.contains_key(name)
    }

    /// An item that may have these contents. An edit or a collision of hashes can make it a wrong one.
    pub fn likely_with(&self, contents: &str) -> Option<&ItemName> {
        self.by_contents.get(&FxBuildHasher.hash_one(contents))
    }

    pub fn insert(&mut self, name: ItemName, shared_contents: Option<&str>) {
        self.remove(&name);
        let hash = shared_contents.map(|contents| FxBuildHasher.hash_one(contents));
        self.by_contents.extend(hash.map(|hash| (hash, name.clone())));
        self.items.insert(name, hash);
    }

    pub fn remove(&mut self, name: &ItemName) {
        if let Some(Some(hash)) = self.items.remove(name)
            && self.by_contents.get(&hash) == Some(name)
        {
            self.by_contents.remove(&hash);
        }
    }

    pub(super) fn count(&mut self, added: &Item) {
        for (name, _) in ItemName::mentioned_by(added) {
            *self.mention_counts.entry(name).or_default() += 1;
        }
    }

    pub(super) fn discount(&mut self, removed: &Item) {
        for (name, _) in ItemName::mentioned_by(removed) {
            let count = self.mention_counts.get_mut(&name).expect("the item was counted");
            *count -= 1;
            if *count == 0 {
                self.mention_counts.remove(&name);
                self.declarations.remove(&name);
            }
        }
    }
}
