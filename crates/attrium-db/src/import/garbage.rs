//! Finds the imported items that nothing needs. Metadata has cycles, so counts of mentions alone would not do.

use rustc_hash::{FxHashMap, FxHashSet};

use super::target::Target;
use crate::text::ItemName;

/// Of the imported items that `released` and the items of `replaced` lead to, those that only they mention.
/// It reads no other item. Those of `kept` are about to be mentioned.
pub(super) fn garbage(
    target: Target,
    replaced: &[ItemName],
    mut released: Vec<ItemName>,
    kept: &FxHashSet<ItemName>,
) -> FxHashSet<ItemName> {
    let mut inner_counts = FxHashMap::<ItemName, usize>::default();
    let mut visit = |name: &ItemName, pending: &mut Vec<ItemName>| {
        let mut mentions = target.mentions(name);
        mentions.retain(|name| target.imports.has(name));
        mentions.iter().for_each(|name| *inner_counts.entry(name.clone()).or_default() += 1);
        pending.extend_from_slice(&mentions);
        mentions
    };
    replaced.iter().for_each(|name| _ = visit(name, &mut released));

    let (mut candidates, replaced) = (FxHashMap::default(), FxHashSet::from_iter(replaced));
    while let Some(name) = released.pop() {
        if target.imports.has(&name) && !candidates.contains_key(&name) && !replaced.contains(&name)
        {
            let mentions = visit(&name, &mut released);
            candidates.insert(name, mentions);
        }
    }

    let is_needed = |name: &&ItemName| {
        kept.contains(*name)
            || target.imports.mention_count(name) > inner_counts.get(*name).copied().unwrap_or(0)
    };
    let mut needed: Vec<ItemName> = candidates.keys().filter(is_needed).cloned().collect();
    while let Some(name) = needed.pop() {
        needed.extend(candidates.remove(&name).into_iter().flatten());
    }
    candidates.into_keys().collect()
}
