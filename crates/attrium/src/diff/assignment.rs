//! Pairs functions that nothing tells apart, so that a loss is reported only if every pairing has one.

use std::collections::VecDeque;
use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::definition::Definition;
use super::facts::{changed_effects, changed_facts};
use crate::Result;

/// Pairs of indices into `old` and `new`, as many as the shorter has.
pub(super) fn assign(old: &[&Definition], new: &[&Definition]) -> Result<Vec<(usize, usize)>> {
    // Keeping all facts is transitive, so pairing equals first spoils no other pair.
    let mut by_attrs: FxHashMap<_, Vec<usize>> = FxHashMap::default();
    for (index, definition) in new.iter().enumerate().rev() {
        by_attrs.entry(definition.facts()).or_default().push(index);
    }
    let (mut pairs, mut lefts) = (Vec::new(), Vec::new());
    for (index, definition) in old.iter().enumerate() {
        match by_attrs.get_mut(&definition.facts()).and_then(Vec::pop) {
            Some(equal) => pairs.push((index, equal)),
            None => lefts.push(index),
        }
    }
    let mut rights: Vec<usize> = by_attrs.into_values().flatten().collect();
    rights.sort_unstable();

    // Thousands of instances have only a few sets of attributes among them, so one stands for each set.
    let mut right_classes: FxHashMap<_, Vec<usize>> = FxHashMap::default();
    for (index, &right) in rights.iter().enumerate() {
        right_classes.entry(new[right].facts()).or_default().push(index);
    }
    let mut lossless = FxHashMap::default();
    for &left in &lefts {
        let Entry::Vacant(entry) = lossless.entry(old[left].facts()) else { continue };
        let edges: &mut Vec<usize> = entry.insert(Vec::new());
        for class in right_classes.values() {
            let (before, after) = (old[left], new[rights[class[0]]]);
            if changed_facts(before, after)?.iter().all(|fact| !fact.is_lost)
                && changed_effects(before, after).iter().all(|change| !change.is_lost())
            {
                edges.extend(class);
            }
        }
        edges.sort_unstable();
    }
    let edges: Vec<&[usize]> =
        lefts.iter().map(|&left| &lossless[&old[left].facts()][..]).collect();
    let partners = maximum_matching(&edges, rights.len());
    let mut is_taken = vec![false; rights.len()];
    partners.iter().flatten().for_each(|&right| is_taken[right] = true);
    let mut free = (0..rights.len()).filter(|&right| !is_taken[right]);
    for (left, partner) in lefts.into_iter().zip(partners) {
        pairs.extend(partner.or_else(|| free.next()).map(|right| (left, rights[right])));
    }
    Ok(pairs)
}

/// Kuhn's algorithm for a bipartite graph. Gives the right vertex of each left one.
fn maximum_matching(edges: &[&[usize]], rights: usize) -> Vec<Option<usize>> {
    let (mut right_of, mut left_of) = (vec![None; edges.len()], vec![None; rights]);
    // What a failed search has reached leads nowhere until the matching changes.
    let mut reached_from = vec![None; rights];
    for root in 0..edges.len() {
        let (mut queue, mut end) = (VecDeque::from([root]), None);
        while let Some(left) = queue.pop_front().filter(|_| end.is_none()) {
            for &right in edges[left] {
                if reached_from[right].is_none() {
                    reached_from[right] = Some(left);
                    match left_of[right] {
                        Some(next) => queue.push_back(next),
                        None => end = end.or(Some(right)),
                    }
                }
            }
        }
        if end.is_some() {
            while let Some((right, left)) = end.and_then(|it| Some((it, reached_from[it]?))) {
                left_of[right] = Some(left);
                end = right_of[left].replace(right);
            }
            reached_from.fill(None);
        }
    }
    right_of
}

#[cfg(test)]
mod tests {
    use super::maximum_matching;

    #[test]
    fn earlier_pairs_give_way() {
        let edges: [&[usize]; 5] = [&[0, 1], &[1, 2], &[0], &[0], &[2, 3]];
        assert_eq!(maximum_matching(&edges, 4), [Some(1), Some(2), Some(0), None, Some(3)]);
    }
}
