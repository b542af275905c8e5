//! An order of all the points of a body: the dominator tree in pre-order.
//!
//! Every block's start and every instruction has a position, so "is dominated by" is an interval
//! of positions, and only an edge that closes a cycle leads to a lower one.

use std::ops::Range;

use la_arena::Idx;

use crate::{BlockId, Body, Cfg, DenseMap, Dominators, Index, Lists, RetypedBody, Value};

pub type Position = u32;

/// The start of the entry block, where parameters and constants are defined.
pub const ENTRY: Position = 0;

#[derive(Clone, Copy)]
pub enum Point<I> {
    Start(BlockId),
    Inst(I),
}

/// All of a terminator's edges to one block.
#[derive(Clone, Copy)]
pub struct Edge {
    pub from: BlockId,
    pub to: BlockId,
    /// The position among the terminator's targets, unless there are several.
    pub target: Option<u32>,
}

#[derive(Clone, Default)]
struct Place {
    dominated: Range<Position>,
    /// The lowest position that some path from here may reach.
    floor: Position,
    incoming: Range<u32>,
    first_input: u32,
    phi_count: u32,
}

pub struct Order<'a, S> {
    body: &'a RetypedBody<S>,
    /// The reachable blocks.
    pub blocks: Vec<BlockId>,
    pub edges: Vec<Edge>,
    /// What each phi takes from each edge; see [`Order::input`].
    pub inputs: Vec<Value<Idx<S>>>,
    points: Vec<Point<Idx<S>>>,
    places: DenseMap<BlockId, Place>,
    outgoing: Lists<u32>,
    /// The position of the first block that a backward edge leads to.
    pub first_loop: Position,
}

impl<'a, S> Order<'a, S> {
    pub fn new(body: &'a RetypedBody<S>, cfg: &Cfg, dominators: &Dominators) -> Self {
        let mut blocks = cfg.reverse_post_order().to_vec();
        for &block in cfg.reverse_post_order() {
            blocks[dominators.subtree(block).start as usize] = block;
        }
        let mut places = DenseMap::filled(body.blocks.len(), Place::default());
        let mut points = Vec::with_capacity(blocks.len() + body.insts.len());
        for &block in &blocks {
            places[block].dominated.start = points.len() as Position;
            points.push(Point::Start(block));
            points.extend(body.block_insts(block).map(Point::Inst));
        }
        for &block in &blocks {
            let next = blocks.get(dominators.subtree(block).end as usize);
            places[block].dominated.end =
                next.map_or(points.len() as Position, |next| places[*next].dominated.start);
        }

        let edges = merged_edges(body, &blocks);
        let sources: Vec<_> = (0..).zip(&edges).map(|(n, e)| (e.from.index() as u32, n)).collect();
        let outgoing = Lists::grouped(body.blocks.len(), &sources);
        let (inputs, first_loop) = (Vec::new(), Position::MAX);
        let mut order = Self { body, blocks, edges, inputs, points, places, outgoing, first_loop };
        order.place_inputs();
        order.place_floors();
        order
    }

    fn place_inputs(&mut self) {
        let mut columns = DenseMap::filled(self.body.blocks.len(), usize::MAX);
        let mut first_edge = 0;
        for edges in self.edges.chunk_by(|a, b| a.to == b.to) {
            let place = &mut self.places[edges[0].to];
            place.incoming = first_edge..first_edge + edges.len() as u32;
            place.first_input = self.inputs.len() as u32;
            first_edge = place.incoming.end;
            for (column, edge) in edges.iter().enumerate() {
                columns[edge.from] = column;
            }
            for phi in self.body.phis(edges[0].to) {
                let row = self.inputs.len();
                self.inputs.resize(row + edges.len(), Value::Inst(phi));
                for (from, value) in self.body.incoming(phi) {
                    // An unreachable predecessor has no column.
                    if columns[from] < edges.len() {
                        self.inputs[row + columns[from]] = value;
                    }
                }
                place.phi_count += 1;
            }
        }
    }

    /// Overlapping backward edges are treated as one loop.
    fn place_floors(&mut self) {
        let lowest_target = |order: &Self, block| {
            let targets = order.outgoing(block).iter().map(|&edge| order.edges[edge as usize].to);
            targets.map(|to| order.start(to)).min().unwrap_or(Position::MAX)
        };
        for index in (0..self.blocks.len()).rev() {
            let block = self.blocks[index];
            let lowest = lowest_target(self, block);
            if lowest <= self.start(block) {
                self.first_loop = self.first_loop.min(lowest);
            }
            self.places[block].floor = self.first_loop;
        }
        for index in 0..self.blocks.len() {
            let block = self.blocks[index];
            let floor = self.places[block].floor;
            if floor < self.start(block) {
                let header = self.block_at(floor);
                self.places[block].floor = self.places[header].floor;
            }
        }
    }

    #[expect(clippy::len_without_is_empty, reason = "the entry has a position")]
    pub fn len(&self) -> usize {
        self.points.len()
    }

    pub fn point(&self, position: Position) -> Point<Idx<S>> {
        self.points[position as usize]
    }

    pub fn block_at(&self, position: Position) -> BlockId {
        match self.point(position) {
            Point::Start(block) => block,
            Point::Inst(inst) => self.body.insts[inst].block,
        }
    }

    pub fn start(&self, block: BlockId) -> Position {
        self.places[block].dominated.start
    }

    /// The position of the block's terminator.
    pub fn end(&self, block: BlockId) -> Position {
        self.position(self.body.terminator(block))
    }

    pub fn position(&self, inst: Idx<S>) -> Position {
        let block = self.body.insts[inst].block;
        self.start(block) + 1 + self.row(inst)
    }

    fn row(&self, inst: Idx<S>) -> u32 {
        let first = self.body.blocks[self.body.insts[inst].block].insts.start();
        (inst.index() - first.index()) as u32
    }

    pub fn dominated_by(&self, block: BlockId) -> Range<Position> {
        self.places[block].dominated.clone()
    }

    /// No instruction at a lower position can run after `inst`.
    pub fn floor(&self, inst: Idx<S>) -> Position {
        self.position(inst).min(self.places[self.body.insts[inst].block].floor)
    }

    /// False only if `inst` runs at most once in a call.
    pub fn may_repeat(&self, inst: Idx<S>) -> bool {
        self.floor(inst) < self.position(inst)
    }

    /// The start of the outermost loop around a block, or else its own.
    pub fn region(&self, block: BlockId) -> Position {
        self.start(block).min(self.places[block].floor)
    }

    pub fn incoming(&self, block: BlockId) -> Range<usize> {
        let edges = &self.places[block].incoming;
        edges.start as usize..edges.end as usize
    }

    pub fn outgoing(&self, block: BlockId) -> &[u32] {
        self.outgoing.get(block.index())
    }

    pub fn is_backward(&self, edge: usize) -> bool {
        self.start(self.edges[edge].to) <= self.start(self.edges[edge].from)
    }

    pub fn phi_count(&self, block: BlockId) -> usize {
        self.places[block].phi_count as usize
    }

    /// The place in `inputs` of what `phi` takes from one of its block's incoming edges.
    pub fn input(&self, phi: Idx<S>, edge: usize) -> usize {
        let place = &self.places[self.body.insts[phi].block];
        let row = self.row(phi) as usize * place.incoming.len();
        place.first_input as usize + row + edge - place.incoming.start as usize
    }
}

/// The edges from reachable blocks, grouped by target, and in the order of their sources.
fn merged_edges(body: &Body, blocks: &[BlockId]) -> Vec<Edge> {
    let mut all = Vec::with_capacity(body.targets.len());
    for &from in blocks {
        for (target, &to) in (0..).zip(body.successors(from)) {
            all.push((to.index() as u32, Edge { from, to, target: Some(target) }));
        }
    }
    let by_target = Lists::grouped(body.blocks.len(), &all);
    let mut edges = Vec::with_capacity(all.len());
    for block in blocks {
        for same in by_target.get(block.index()).chunk_by(|a, b| a.from == b.from) {
            edges.push(Edge { target: same[0].target.filter(|_| same.len() == 1), ..same[0] });
        }
    }
    edges
}
