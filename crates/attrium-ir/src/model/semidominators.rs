//! Lengauer and Tarjan's semidominators, for the graphs whose cycles have several entries.

use crate::{BlockId, Body, Cfg, Index};

/// A reachable block. Its number is its place in the pre-order of the search that [`Cfg`] makes.
#[derive(Clone, Copy)]
struct Visit {
    block: BlockId,
    /// At first its parent in the search. Compression moves it further up.
    ancestor: usize,
    /// The least semidominator from it up to `ancestor`, which is not included.
    least: usize,
}

/// The rank of each block's semidominator, by the block's rank.
pub(super) fn semidominators(body: &Body, cfg: &Cfg) -> Vec<u32> {
    let (mut visits, mut numbers) = (Vec::new(), vec![None; body.blocks.len()]);
    let mut pending = vec![(body.entry(), 0)];
    while let Some((block, ancestor)) = pending.pop() {
        if numbers[block.index()].is_none() {
            numbers[block.index()] = Some(visits.len());
            pending.extend(body.successors(block).iter().map(|&next| (next, visits.len())));
            visits.push(Visit { block, ancestor, least: ancestor });
        }
    }
    let rank = |visit: Visit| cfg.rank(visit.block).expect("it was visited");
    let mut ranks = vec![0; visits.len()];
    for number in (1..visits.len()).rev() {
        let predecessors = cfg.predecessors(visits[number].block).iter();
        for from in predecessors.filter_map(|from| numbers[from.index()]) {
            let candidate =
                if from <= number { from } else { least_above(&mut visits, from, number) };
            visits[number].least = visits[number].least.min(candidate);
        }
        ranks[rank(visits[number]) as usize] = rank(visits[visits[number].least]);
    }
    ranks
}

/// The least semidominator of `start` and of its ancestors that come after `limit`. It shortens their paths.
fn least_above(visits: &mut [Visit], start: usize, limit: usize) -> usize {
    let above = |&number: &usize| Some(visits[number].ancestor).filter(|&next| next > limit);
    let path: Vec<usize> = std::iter::successors(Some(start), above).collect();
    for &[lower, upper] in path.array_windows().rev() {
        visits[lower].least = visits[lower].least.min(visits[upper].least);
        visits[lower].ancestor = visits[upper].ancestor;
    }
    visits[start].least
}
