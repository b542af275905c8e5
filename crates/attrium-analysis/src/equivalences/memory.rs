//! The numbering as a client of aliasing and memory SSA: addresses are numbers, and the links are assumptions.

use attrium_ir::order::{ENTRY, Position};
use attrium_ir::{BlockId, Index};
use smallvec::SmallVec;

use super::solver::Solver;
use super::terms::{Kind, Number, Term, Terms, Ty};
use crate::ids::{InstId, Value};
use crate::memory::{Addresses, Aliasing, Clobbers, MemorySsa, Root};

impl Addresses for Terms {
    type Address = Number;
    const UNKNOWN: Number = Number::NONE;

    fn split_offset(&self, address: Number) -> (Number, i64) {
        self.split_offset(address)
    }

    fn split_index(&self, base: Number) -> Option<(Number, i64)> {
        let Term { kind: Kind::Indexed(scale), operands: [pointer, ..], .. } = self.term(base)
        else {
            return None;
        };
        Some((pointer, scale))
    }

    fn root(&self, address: Number) -> Number {
        self.root(address)
    }

    fn describe(&self, root: Number) -> Root {
        match self.kind(root) {
            Kind::Symbol(symbol) => Root::Symbol(symbol),
            Kind::Opaque(value) => Root::Value(value),
            Kind::Literal(_) if self.is_zero(root) => Root::Null,
            _ => Root::Other,
        }
    }

    fn obtained_at(&self, root: Number) -> Option<Position> {
        match self.kind(root) {
            Kind::Load { memory: ENTRY } if self.has_invariant_pointers => None,
            kind => matches!(kind, Kind::Load { .. } | Kind::Opaque(_)).then(|| self.latest(root)),
        }
    }

    fn address_space(&self, address: Number) -> Option<u32> {
        if let Ty::Ptr(space) = self.ty(address) { Some(space) } else { None }
    }
}

impl<'a> Clobbers<'a> for Solver<'a> {
    type Names = Terms;

    fn aliasing(&self) -> &'a Aliasing<'a> {
        self.aliasing
    }

    fn names(&self) -> &Terms {
        &self.terms
    }

    fn address(&mut self, pointer: Value) -> Number {
        self.number_of(pointer).unwrap_or(Number::NONE)
    }

    fn length(&mut self, call: InstId) -> Option<u32> {
        let length = self.number_of(self.body.arguments(call)[2])?;
        self.terms.as_int(length)?.to_u64()?.try_into().ok()
    }
}

impl<'a> MemorySsa<'a> for Solver<'a> {
    fn memory_before(&mut self, write: InstId) -> Position {
        *self.memory_before.read(write.index(), &mut self.agenda)
    }

    fn memory_on_edges(&mut self, block: BlockId) -> Option<SmallVec<[Position; 4]>> {
        (!self.is_sealed(block))
            .then(|| self.live_edges(block).into_iter().map(|(_, memory)| memory).collect())
    }
}
