//! Memory SSA. A version of memory is the position of the write that made it, or of the start of the block where
//! different versions merge.

use attrium_ir::BlockId;
use attrium_ir::order::{ENTRY, Point, Position};
use smallvec::{SmallVec, smallvec};

use super::clobbers::{Clobbers, Footprint};
use crate::ids::InstId;

/// A walk of this many steps is worth remembering.
pub const LONG_WALK: usize = 16;

/// Nothing changes some bytes between these two versions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unchanged {
    pub earlier: Position,
    pub later: Position,
}

/// The version at the start of a block, which is at `start`, given those on its live edges.
pub fn merge(start: Position, incoming: impl Iterator<Item = Position>) -> Position {
    let mut others = incoming.filter(|&memory| memory != start);
    let first = others.next().unwrap_or(start);
    if others.all(|memory| memory == first) { first } else { start }
}

/// The links between versions. A client that finds dead edges as it goes keeps them itself.
pub trait MemorySsa<'a>: Clobbers<'a> {
    fn memory_before(&mut self, write: InstId) -> Position;
    /// The version on each live edge into a block; `None` if a walk must stop there.
    fn memory_on_edges(&mut self, block: BlockId) -> Option<SmallVec<[Position; 4]>>;

    /// The earliest write or merge that lies on every path to `memory`, and after which nothing changes what is
    /// `read`, with the number of steps that it took.
    ///
    /// `birth` is where the last leaf of the read's operands is defined. Above that they would name other bytes, as in
    /// an earlier iteration, so everything there counts as `ENTRY`. `shortcut` is what a dominating load of the same
    /// bytes has already walked.
    fn last_change(
        &mut self,
        read: &Footprint<'_, Self::Names>,
        (memory, birth): (Position, Position),
        shortcut: Option<Unchanged>,
    ) -> (Position, usize) {
        let order = self.aliasing().order;
        // The larger the body, the shorter each walk, so that their sum stays linear.
        let max_steps = (20_000_000 / order.len()).clamp(2 * LONG_WALK, 300);
        let clamp = |memory| if memory < birth { ENTRY } else { memory };
        // Sorted. Taking the highest first makes paths that split meet again.
        let mut frontier: SmallVec<[Position; 8]> = smallvec![clamp(memory)];
        let mut passed: SmallVec<[Position; 32]> = SmallVec::new();
        let (mut best, mut steps) = (clamp(memory), 0);
        while let Some(memory) = frontier.pop() {
            if frontier.is_empty() {
                if let Some(known) = shortcut.filter(|known| known.later == memory) {
                    return (known.earlier, steps + LONG_WALK);
                }
                best = memory;
            }
            if memory <= birth {
                break;
            }
            let earlier: SmallVec<[Position; 4]> = match order.point(memory) {
                Point::Inst(write) if self.may_change(write, read) => break,
                Point::Inst(write) => {
                    steps += 1;
                    smallvec![self.memory_before(write)]
                }
                Point::Start(block) => {
                    steps += order.incoming(block).len();
                    let merged =
                        (steps <= max_steps).then(|| self.memory_on_edges(block)).flatten();
                    let Some(merged) = merged else { break };
                    merged
                }
            };
            if steps > max_steps {
                break;
            }
            passed.insert(passed.partition_point(|&other| other > memory), memory);
            for memory in earlier.into_iter().map(clamp) {
                if passed.binary_search_by(|other| memory.cmp(other)).is_err()
                    && let Err(place) = frontier.binary_search(&memory)
                {
                    frontier.insert(place, memory);
                }
            }
        }
        (best, steps)
    }
}
