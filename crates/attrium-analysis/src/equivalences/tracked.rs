//! Tables that remember who read them, and the blocks that wait for another visit.
//!
//! Everything that the solver assumes and may retract is in a [`Table`]. The only way to read one
//! takes the [`Agenda`] and records the block being visited, so no rule can use an assumption and
//! drop its dependency. An expression that was translated through a phi has no block of its own:
//! what it reads is charged to the instruction that asked for it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use attrium_ir::order::Position;
use attrium_ir::{BlockId, Index};

use crate::ids::Order;

/// One entry of a linked list of readers. Link 0 ends every list.
#[derive(Clone, Copy)]
struct Link {
    reader: BlockId,
    next: u32,
}

#[derive(Clone, Copy)]
struct Visits {
    region: Position,
    start: Position,
    is_queued: bool,
    /// Lower links were made by earlier visits, whose reads no longer matter.
    first_link: u32,
}

pub(super) struct Agenda {
    links: Vec<Link>,
    blocks: Vec<Visits>,
    /// Ordered by region, so that a loop settles before the code after it is numbered; then by sweep
    /// and by position.
    queue: BinaryHeap<Reverse<(Position, u32, Position, BlockId)>>,
    sweep: u32,
    current: BlockId,
    /// The current block's first link, or 0 when nothing can change any more.
    recording_from: u32,
    /// Without cycles each block is visited once, after all that it reads has been written.
    has_cycles: bool,
}

impl Agenda {
    /// Starts with the entry block queued.
    pub fn new(order: &Order<'_>, block_count: usize) -> Self {
        let entry = BlockId::at(0);
        let visits = |block| Visits {
            region: order.region(block),
            start: order.start(block),
            is_queued: false,
            first_link: 0,
        };
        let mut agenda = Self {
            links: vec![Link { reader: entry, next: 0 }],
            blocks: (0..block_count).map(BlockId::at).map(visits).collect(),
            queue: BinaryHeap::new(),
            sweep: 0,
            current: entry,
            recording_from: 0,
            has_cycles: order.first_loop != Position::MAX,
        };
        agenda.revisit(entry);
        agenda
    }

    /// Queues a block: for this sweep if it is still ahead, and otherwise for the next.
    pub fn revisit(&mut self, block: BlockId) {
        let here = self.blocks[self.current.index()];
        let visits = &mut self.blocks[block.index()];
        if !std::mem::replace(&mut visits.is_queued, true) {
            let Visits { region, start, .. } = *visits;
            let sweep =
                if region == here.region { self.sweep + u32::from(start <= here.start) } else { 0 };
            self.queue.push(Reverse((region, sweep, start, block)));
        }
    }

    /// Makes the next queued block the reader of all that follows.
    pub fn next_block(&mut self) -> Option<BlockId> {
        self.recording_from = 0;
        let Reverse((region, sweep, start, block)) = self.queue.pop()?;
        let first_link = self.links.len() as u32;
        self.blocks[block.index()] = Visits { region, start, is_queued: false, first_link };
        (self.sweep, self.current) = (sweep, block);
        if self.has_cycles {
            self.recording_from = first_link;
        }
        Some(block)
    }
}

pub(super) struct Table<T> {
    /// Each value, with the head of its list of readers.
    cells: Vec<(T, u32)>,
}

impl<T: Clone + PartialEq> Table<T> {
    pub fn new(len: usize, initial: T) -> Self {
        Self { cells: vec![(initial, 0); len] }
    }

    pub fn read(&mut self, index: usize, agenda: &mut Agenda) -> &T {
        let (value, head) = &mut self.cells[index];
        if *head < agenda.recording_from {
            agenda.links.push(Link { reader: agenda.current, next: *head });
            *head = agenda.links.len() as u32 - 1;
        }
        value
    }

    /// Queues every reader if this changes the cell, and says whether it did.
    pub fn write(&mut self, index: usize, value: T, agenda: &mut Agenda) -> bool {
        if self.cells[index].0 == value {
            return false;
        }
        let (_, mut head) = std::mem::replace(&mut self.cells[index], (value, 0));
        while head != 0 {
            let Link { reader, next } = agenda.links[head as usize];
            if head >= agenda.blocks[reader.index()].first_link {
                agenda.revisit(reader);
            }
            head = next;
        }
        true
    }
}
