//! Which parameter of the old version each one of the new version is.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::definition::Definition;
use super::signature::{Signature, tokens};
use crate::{AttributeSet, Name, Result};

/// Longer lists of one type are paired in order, since aligning them takes quadratic time.
const MOST_ALIGNED_PAIRS: usize = 1 << 16;

struct Parameter {
    index: usize,
    /// `None` if it only has a number, which changes with its place.
    name: Option<String>,
    ty: String,
    attrs: AttributeSet,
}

/// For each new parameter, the index of the old one.
pub(super) fn match_parameters(old: &Definition, new: &Definition) -> Result<Vec<Option<usize>>> {
    let (before, after) = (old.attrs.parameters(), new.attrs.parameters());
    let losses = |matching: &[Option<usize>]| -> usize {
        let pairs = matching.iter().zip(after);
        pairs.filter_map(|(&old, new)| Some(count_beyond(&before[old?], new))).sum()
    };
    let by_place =
        (before.len() == after.len()).then(|| Vec::from_iter((0..after.len()).map(Some)));
    if let Some(by_place) = by_place.as_ref().filter(|matching| losses(matching) == 0) {
        return Ok(by_place.clone());
    }
    // Swapped parameters look like swapped names, so the reading that loses less is taken.
    let by_name = by_name_and_type(&parameters(old)?, &parameters(new)?);
    Ok(by_place.filter(|by_place| losses(by_place) <= losses(&by_name)).unwrap_or(by_name))
}

fn parameters(definition: &Definition) -> Result<Vec<Parameter>> {
    let names = definition.db.parameter_names(definition.function)?;
    let (signature, _) = Signature::read(&tokens(definition.db, definition.function)?);
    let parameter = |(index, &attrs)| Parameter {
        index,
        name: names.get(index).and_then(source_name),
        ty: signature.parameters.get(index).cloned().unwrap_or_default(),
        attrs,
    };
    Ok(definition.attrs.parameters().iter().enumerate().map(parameter).collect())
}

/// rustc calls a parameter without a name `%_1`, after its place.
fn source_name(name: &Name) -> Option<String> {
    let digits = name.as_str().strip_prefix('_').unwrap_or(name.as_str());
    (!digits.bytes().all(|byte| byte.is_ascii_digit())).then(|| name.as_str().to_owned())
}

fn count_beyond(set: &AttributeSet, other: &AttributeSet) -> usize {
    set.beyond(other).iter().count()
}

fn by_name_and_type(old: &[Parameter], new: &[Parameter]) -> Vec<Option<usize>> {
    let named: FxHashMap<_, _> =
        old.iter().filter_map(|it| Some((it.name.as_ref()?, it.index))).collect();
    let mut matching: Vec<_> = new.iter().map(|it| named.get(it.name.as_ref()?).copied()).collect();
    let mut is_taken = vec![false; old.len()];
    matching.iter().flatten().for_each(|&index| is_taken[index] = true);

    let mut by_type: BTreeMap<&str, [Vec<&Parameter>; 2]> = BTreeMap::new();
    for parameter in old.iter().filter(|it| !is_taken[it.index]) {
        by_type.entry(&parameter.ty).or_default()[0].push(parameter);
    }
    for parameter in new.iter().filter(|it| matching[it.index].is_none()) {
        by_type.entry(&parameter.ty).or_default()[1].push(parameter);
    }
    // Two names are two parameters, unless one has just taken the other's place.
    let may_pair = |a: &Parameter, b: &Parameter| {
        a.name.is_none() || b.name.is_none() || (old.len() == new.len() && a.index == b.index)
    };
    for [old, new] in by_type.values() {
        for (old, new) in align(old, new, may_pair) {
            matching[new] = Some(old);
        }
    }
    matching
}

/// Pairs indices without changing their order: as many as can be, then with the fewest losses, and
/// then the fewest gains.
fn align(
    old: &[&Parameter],
    new: &[&Parameter],
    may_pair: impl Fn(&Parameter, &Parameter) -> bool,
) -> Vec<(usize, usize)> {
    if old.len() * new.len() > MOST_ALIGNED_PAIRS {
        let pairs = old.iter().zip(new).filter(|(old, new)| may_pair(old, new));
        return pairs.map(|(old, new)| (old.index, new.index)).collect();
    }
    type Cost = (Reverse<usize>, usize, usize);
    let paired = |best: &[Vec<Cost>], i: usize, j: usize| {
        let (Reverse(pairs), losses, gains) = best[i + 1][j + 1];
        let (a, b) = (&old[i].attrs, &new[j].attrs);
        may_pair(old[i], new[j])
            .then(|| (Reverse(pairs + 1), losses + count_beyond(a, b), gains + count_beyond(b, a)))
    };
    // `best[i][j]` is the cost of aligning `old[i..]` with `new[j..]`.
    let mut best = vec![vec![Cost::default(); new.len() + 1]; old.len() + 1];
    for i in (0..old.len()).rev() {
        for j in (0..new.len()).rev() {
            let skipped = best[i + 1][j].min(best[i][j + 1]);
            best[i][j] = paired(&best, i, j).map_or(skipped, |paired| paired.min(skipped));
        }
    }
    let (mut i, mut j, mut pairs) = (0, 0, Vec::new());
    while i < old.len() && j < new.len() {
        if paired(&best, i, j) == Some(best[i][j]) {
            pairs.push((old[i].index, new[j].index));
            (i, j) = (i + 1, j + 1);
        } else if best[i + 1][j] == best[i][j] {
            i += 1;
        } else {
            j += 1;
        }
    }
    pairs
}
