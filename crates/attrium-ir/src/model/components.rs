//! Tarjan's strongly connected components, without recursion.

use std::hash::Hash;

use rustc_hash::FxHashMap;

/// The number of a node whose component has been reported.
const FINISHED: usize = usize::MAX;

struct Frame<Edges> {
    /// The node's place on the stack of unfinished nodes, which serves as its number.
    number: usize,
    lowest: usize,
    edges: Edges,
}

/// Reports each component that `roots` reach, after those that it reaches. Members come in the
/// order in which they were found.
pub fn strongly_connected<Node, Edges>(
    roots: impl IntoIterator<Item = Node>,
    mut edges: impl FnMut(Node) -> Edges,
    mut report: impl FnMut(&[Node]),
) where
    Node: Copy + Eq + Hash,
    Edges: Iterator<Item = Node>,
{
    let mut numbers = FxHashMap::default();
    let mut unfinished = Vec::new();
    let mut path: Vec<Frame<Edges>> = Vec::new();
    for root in roots {
        let mut next = Some(root);
        loop {
            if let Some(node) = next {
                let number = *numbers.entry(node).or_insert(unfinished.len());
                if number == unfinished.len() {
                    unfinished.push(node);
                    path.push(Frame { number, lowest: number, edges: edges(node) });
                } else if let Some(frame) = path.last_mut() {
                    frame.lowest = frame.lowest.min(number);
                }
            } else if let Some(Frame { number, lowest, .. }) = path.pop() {
                if lowest == number {
                    report(&unfinished[number..]);
                    numbers.extend(unfinished.drain(number..).map(|member| (member, FINISHED)));
                } else if let Some(parent) = path.last_mut() {
                    parent.lowest = parent.lowest.min(lowest);
                }
            }
            let Some(frame) = path.last_mut() else { break };
            next = frame.edges.next();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::strongly_connected;

    #[test]
    fn components_come_after_those_they_reach() {
        let edges: [&[usize]; 6] = [&[1, 4], &[2], &[1, 3], &[], &[3, 0], &[5, 2]];
        let mut found = Vec::new();
        strongly_connected(0..6, |node| edges[node].iter().copied(), |c| found.push(c.to_vec()));
        assert_eq!(found, [vec![3], vec![1, 2], vec![0, 4], vec![5]]);
    }
}
