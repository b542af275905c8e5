//! Which function of the old version each one of the new version is.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::assignment::assign;
use super::definition::Definition;
use super::fingerprint::{Fingerprint, hash};
use super::paths::{
    RustMangling, is_unnamed, path, rust_mangling, uncounted_path, without_generics,
};
use crate::Result;

const OLD: usize = 0;
const NEW: usize = 1;

/// The indices of some old and some new functions, which may be the same ones.
type Group = [Vec<usize>; 2];

/// Functions of a group that agree on this are paired.
type Evidence = fn(&Fingerprint) -> u64;

/// Strongest first. Each shows that the function's signature has stayed the same.
const EVIDENCE: [Evidence; 6] = [
    |it| hash((it.users, it.text)),
    |it| hash((it.users, it.header)),
    |it| it.text,
    |it| hash((it.users, it.signature)),
    |it| it.header,
    |it| it.signature,
];

pub(super) struct Matching<'a> {
    versions: [&'a [Definition<'a>]; 2],
    pub old_of_new: Vec<Option<usize>>,
    is_old_matched: Vec<bool>,
}

pub(super) fn match_functions<'a>(
    old: &'a [Definition<'a>],
    new: &'a [Definition<'a>],
) -> Result<Matching<'a>> {
    let mut matching = Matching {
        versions: [old, new],
        old_of_new: vec![None; new.len()],
        is_old_matched: vec![false; old.len()],
    };
    matching.across_counters()?;
    matching.by_symbol()?;
    matching.by_path()?;
    matching.across_manglings()?;
    Ok(matching)
}

impl Matching<'_> {
    pub fn unmatched_old(&self) -> impl Iterator<Item = usize> {
        (0..self.is_old_matched.len()).filter(|&index| !self.is_old_matched[index])
    }

    /// A new lambda renumbers those after it, so one symbol may stand for two different functions.
    fn across_counters(&mut self) -> Result<()> {
        let versions = self.versions;
        let counted =
            versions.map(|all| Vec::from_iter(all.iter().map(|it| uncounted_path(&it.name))));
        let stems: FxHashSet<&str> =
            counted.iter().flatten().flatten().map(String::as_str).collect();
        let mut keys = FxHashMap::default();
        for (side, index) in members(&self.everything()) {
            let definition = &versions[side][index];
            // The first of `f`, `f.1` and `f.2` has no number.
            let stem = counted[side][index].as_deref().unwrap_or(definition.name.as_str());
            if stems.contains(stem) && definition.is_local()? {
                keys.insert((side, index), stem);
            }
        }
        for group in self.split(&self.everything(), |side, index| keys.get(&(side, index))) {
            self.for_each_module(&group, |matching, part| matching.by_fingerprint(part, false))?;
            self.by_fingerprint(&group, false)?;
        }
        Ok(())
    }

    fn by_symbol(&mut self) -> Result<()> {
        let versions = self.versions;
        let symbol = |side: usize, index: usize| {
            let name = &versions[side][index].name;
            (!is_unnamed(name)).then(|| name.as_str())
        };
        for group in self.split(&self.everything(), symbol) {
            self.by_module(&group)?;
            self.by_fingerprint(&group, false)?;
        }
        Ok(())
    }

    fn by_path(&mut self) -> Result<()> {
        let versions = self.versions;
        if self.unmatched_old().next().is_none() {
            return Ok(());
        }
        // Where one instance of a generic has kept its hash, the others would have too.
        let kept = self.old_of_new.iter().flatten().map(|&index| &versions[OLD][index].name);
        let is_legacy = |name: &&_| rust_mangling(name) == Some(RustMangling::Legacy);
        let stable: FxHashSet<String> = kept.filter(is_legacy).map(path).collect();
        let path_of = |side: usize, index: usize| Some(path(&versions[side][index].name));
        for group in self.split(&self.everything(), path_of) {
            let name = &versions[OLD][group[OLD][0]].name;
            if !is_legacy(&name) && !is_unnamed(name) {
                self.by_module(&group)?;
            }
            self.by_fingerprint(&group, stable.contains(&path(name)))?;
        }
        Ok(())
    }

    /// A new compiler may have changed the scheme.
    fn across_manglings(&mut self) -> Result<()> {
        use RustMangling::{Legacy, V0};
        let versions = self.versions;
        for schemes in [[Legacy, V0], [V0, Legacy]] {
            let shared_path = |side: usize, index: usize| {
                let name = &versions[side][index].name;
                (rust_mangling(name) == Some(schemes[side])).then(|| without_generics(&path(name)))
            };
            for group in self.split(&self.everything(), shared_path) {
                self.by_fingerprint(&group, false)?;
            }
        }
        Ok(())
    }

    /// Several modules may each have a function of one name.
    fn by_module(&mut self, group: &Group) -> Result<()> {
        if let [[old], [new]] = [&group[OLD][..], &group[NEW][..]] {
            self.pair(*old, *new);
            return Ok(());
        }
        self.for_each_module(group, |matching, part| {
            matching.pair_by(part, |_, _| Some(())).map(drop)
        })
    }

    /// The versions lie in different folders, so their modules are told by the longest end that their
    /// paths share.
    fn for_each_module(
        &mut self,
        group: &Group,
        pair: impl Fn(&mut Self, &Group) -> Result<()>,
    ) -> Result<()> {
        let mut paths = FxHashMap::default();
        for (side, index) in members(group) {
            let Definition { db, function, .. } = self.versions[side][index];
            let parts: Vec<&str> = db.module_name(function.module())?.rsplit(['/', '\\']).collect();
            paths.insert((side, index), parts);
        }
        for length in (1..=paths.values().map(Vec::len).max().unwrap_or(0)).rev() {
            for part in self.split(group, |side, index| paths[&(side, index)].get(..length)) {
                pair(self, &part)?;
            }
        }
        Ok(())
    }

    /// With `is_strict`, the functions are taken to be different ones unless they are plainly the same.
    fn by_fingerprint(&mut self, group: &Group, is_strict: bool) -> Result<()> {
        let Some(mut group) = self.split(group, |_, _| Some(())).pop() else { return Ok(()) };
        let mut prints = FxHashMap::default();
        for (side, index) in members(&group) {
            prints.insert((side, index), Fingerprint::of(&self.versions[side][index])?);
        }
        let print = |side, index| &prints[&(side, index)];

        for instance in self.split(&group, |side, index| print(side, index).instance.as_ref()) {
            self.by_evidence(&instance, &print, false)?;
        }
        // If both versions name their instances, those that are left are different ones.
        let is_named = |side, index| print(side, index).instance.is_some();
        if [OLD, NEW].iter().all(|&side| group[side].iter().any(|&index| is_named(side, index))) {
            for side in [OLD, NEW] {
                group[side].retain(|&index| !is_named(side, index));
            }
        }
        self.by_evidence(&group, &print, is_strict)
    }

    fn by_evidence<'p>(
        &mut self,
        group: &Group,
        print: &impl Fn(usize, usize) -> &'p Fingerprint,
        is_strict: bool,
    ) -> Result<()> {
        let mut paired = 0;
        for evidence in &EVIDENCE[..if is_strict { 1 } else { EVIDENCE.len() }] {
            paired += self.pair_by(group, |side, index| Some(evidence(print(side, index))))?;
        }
        // No signature has survived, so it is the function that changed, not the set of its instances.
        if paired == 0 && !is_strict {
            self.pair_by(group, |side, index| Some(print(side, index).users))?;
            self.pair_by(group, |_, _| Some(()))?;
        }
        Ok(())
    }

    /// Pairs the functions that have the same key, and counts the pairs.
    fn pair_by<K: Ord>(
        &mut self,
        group: &Group,
        key: impl Fn(usize, usize) -> Option<K>,
    ) -> Result<usize> {
        let (versions, mut count) = (self.versions, 0);
        for part in self.split(group, key) {
            let [old, new] = [OLD, NEW]
                .map(|side| Vec::from_iter(part[side].iter().map(|&index| &versions[side][index])));
            for (old, new) in assign(&old, &new)? {
                self.pair(part[OLD][old], part[NEW][new]);
                count += 1;
            }
        }
        Ok(count)
    }

    fn pair(&mut self, old: usize, new: usize) {
        (self.old_of_new[new], self.is_old_matched[old]) = (Some(old), true);
    }

    /// Groups the unmatched functions by key, and keeps the groups that have some of each version.
    fn split<K: Ord>(&self, group: &Group, key: impl Fn(usize, usize) -> Option<K>) -> Vec<Group> {
        let is_unmatched = |&(side, index): &(usize, usize)| match side {
            OLD => !self.is_old_matched[index],
            _ => self.old_of_new[index].is_none(),
        };
        let mut parts: BTreeMap<K, Group> = BTreeMap::new();
        for (side, index) in members(group).filter(is_unmatched) {
            if let Some(key) = key(side, index) {
                parts.entry(key).or_default()[side].push(index);
            }
        }
        parts.into_values().filter(|part| part.iter().all(|side| !side.is_empty())).collect()
    }

    fn everything(&self) -> Group {
        self.versions.map(|definitions| (0..definitions.len()).collect())
    }
}

fn members(group: &Group) -> impl Iterator<Item = (usize, usize)> {
    [OLD, NEW].into_iter().flat_map(|side| group[side].iter().map(move |&index| (side, index)))
}
