//! What a load sees: what a store, a `memset` or a `memcpy` left, or a constant's initializer.

use attrium_domain::Int;
use attrium_ir::{
    Atomicity, BinaryOp, CastOp, Const, ConstId, Index, Initializer, InstId, Op, Type, Value,
};

use super::Location;
use super::walk::Footprint;
use crate::equivalences::Reason;
use crate::equivalences::calls::Role;
use crate::equivalences::order::{ENTRY, Point, Position};
use crate::equivalences::solver::Solver;
use crate::equivalences::terms::{Kind, Number, Term, Ty};

/// How many `memcpy` calls a load is followed through.
const MAX_COPIES: usize = 3;
/// The widest integer, in bytes, that is put together from single bytes.
const MAX_ASSEMBLED: u32 = 32;

enum Written {
    Value(Number),
    CopyOf(Location),
}

impl Solver<'_> {
    /// The number of a plain load that runs just after `memory`.
    pub fn load(
        &mut self,
        mut location: Location,
        ty: Ty,
        mut memory: Position,
    ) -> Option<(Number, Reason)> {
        let mut reason = Reason::SameMemory;
        for copies in 0.. {
            if self.aliasing.is_constant(&location, &self.terms) {
                if let Some(number) = self.initial_contents(&location, ty) {
                    return Some((number, Reason::Initializer));
                }
                if !location.is_invariant {
                    memory = ENTRY;
                    break;
                }
            }
            let birth = self.terms.latest(location.address);
            let read = Footprint { locations: &[location], reads_hidden: false, birth };
            let change = self.last_change(&read, memory);
            memory = if change <= birth || location.is_invariant { ENTRY } else { change };
            let Point::Inst(write) = self.order.point(change) else { break };
            let by_write = if copies == 0 { Reason::Written(write) } else { reason };
            match self.written(write, &location, ty) {
                Some(Written::Value(number)) => return Some((number, by_write)),
                Some(Written::CopyOf(source)) if copies < MAX_COPIES => {
                    memory = *self.memory_before.read(write.index(), &mut self.agenda);
                    (location, reason) = (source, by_write);
                }
                _ => break,
            }
        }
        let term = Term::new(Kind::Load { memory }, ty, &[location.address]);
        Some((self.terms.intern_at(term, memory), reason))
    }

    /// Whether a store puts back what a load has just read, and so changes nothing.
    pub fn stores_what_is_there(&mut self, store: InstId, memory: Position) -> bool {
        let body = self.body;
        let (Op::Store { atomicity: Atomicity::NotAtomic, .. }, &[value, pointer]) =
            (body.insts[store].op, body.operands(store))
        else {
            return false;
        };
        let mut is_there = || {
            let Value::Inst(load) = value else { return None };
            let location = self.aliasing.plain_load(load).filter(|read| !read.is_invariant)?;
            let (number, address) = (self.number_of(value)?, self.number_of(pointer)?);
            let Term { kind: Kind::Load { .. }, ty, operands } = self.terms.term(number) else {
                return None;
            };
            // Metadata can turn the loaded value into poison, and padding is not put back.
            let is_whole = matches!(ty, Ty::Ptr(_)) || matches!(ty, Ty::Int(bits) if bits % 8 == 0);
            if operands[0] != address || !is_whole || body.written_attrs(value).is_some() {
                return None;
            }
            Some(self.load(location.at_address(address), ty, memory)?.0 == number)
        };
        is_there() == Some(true) && !self.aliasing.is_volatile(store)
    }

    /// How far into the `size` bytes at `start` a read lies, if it lies wholly inside them.
    fn inside(&mut self, read: &Location, start: Value, size: Option<u32>) -> Option<u32> {
        let start = self.number_of(start)?;
        let offset =
            u32::try_from(self.aliasing.distance(start, read.address, &self.terms)?).ok()?;
        (offset.checked_add(read.size?)? <= size?).then_some(offset)
    }

    fn written(&mut self, write: InstId, read: &Location, ty: Ty) -> Option<Written> {
        let operands = self.body.operands(write);
        if let Op::Store { size, atomicity } = self.body.insts[write].op {
            if atomicity != Atomicity::NotAtomic || self.aliasing.is_volatile(write) {
                return None;
            }
            let stored = self.number_of(operands[0])?;
            if self.terms.ty(stored) == ty && self.number_of(operands[1])? == read.address {
                return Some(Written::Value(stored));
            }
            let offset = self.inside(read, operands[1], size)?;
            return self.part_of(stored, size?, offset, ty, read.size?).map(Written::Value);
        }
        match self.inputs.calls.of(self.body, write)?.role {
            Role::Allocates { zeroed: true } => {
                let block = self.number_of(Value::Inst(write))?;
                let is_in_block = self.terms.root(read.address) == block;
                is_in_block.then(|| self.repeated(0, ty, read.size?).map(Written::Value))?
            }
            Role::Fills => {
                let length = self.length(write);
                self.inside(read, operands[0], length)?;
                let byte = self.number_of(operands[1])?;
                if ty == Ty::Int(8) && self.terms.ty(byte) == ty {
                    return Some(Written::Value(byte));
                }
                let byte = self.terms.as_int(byte)?.to_u64()? as u8;
                self.repeated(byte, ty, read.size?).map(Written::Value)
            }
            Role::Copies => {
                let length = self.length(write);
                let offset = self.inside(read, operands[0], length)?;
                let source = self.location(write, operands[1], read.size);
                let Ty::Ptr(space) = self.terms.ty(source.address) else { return None };
                let address =
                    self.terms.offset(source.address, offset.into(), self.index_bits(space)?);
                Some(Written::CopyOf(source.at_address(address)))
            }
            _ => None,
        }
    }

    fn repeated(&mut self, byte: u8, ty: Ty, size: u32) -> Option<Number> {
        match ty {
            Ty::Ptr(1..) => None,
            _ if byte == 0 => Some(self.terms.zero(ty)),
            Ty::Int(bits) if size <= MAX_ASSEMBLED && bits == size * 8 => {
                Some(self.terms.int(Int::from_le_bytes(bits, &vec![byte; size as usize])))
            }
            _ => None,
        }
    }

    /// `size` bytes from `offset` on, out of the `whole_size` that hold `whole`. Bytes that were stored
    /// as a pointer and are read as an integer, or the reverse, are left alone.
    fn part_of(
        &mut self,
        whole: Number,
        whole_size: u32,
        offset: u32,
        ty: Ty,
        size: u32,
    ) -> Option<Number> {
        let fills = |bits: u32, size: u32| u64::from(bits) == u64::from(size) * 8;
        match (self.terms.ty(whole), ty) {
            (Ty::Int(bits), _) if !fills(bits, whole_size) => None,
            (Ty::Int(_) | Ty::Ptr(0), _) if self.terms.is_zero(whole) => self.repeated(0, ty, size),
            (Ty::Int(whole_bits), Ty::Int(bits)) if fills(bits, size) => {
                let skipped =
                    if self.layout.big_endian { whole_size - size - offset } else { offset };
                let amount = Int::new(whole_bits, u128::from(skipped) * 8);
                let shifted = self.terms.binary_int(BinaryOp::LShr, whole, amount);
                Some(self.terms.resized(shifted, CastOp::ZExt, bits))
            }
            (from, to) if size == whole_size => {
                let is_float = |ty| matches!(self.terms.type_of(ty), Type::Float(_));
                let converts = |int, float| {
                    matches!(int, Ty::Int(bits) if fills(bits, size)) && is_float(float)
                };
                (converts(from, to) || converts(to, from))
                    .then(|| self.terms.cast(CastOp::BitCast, whole, ty))
            }
            _ => None,
        }
    }

    fn initial_contents(&mut self, read: &Location, ty: Ty) -> Option<Number> {
        let Kind::Symbol(symbol) = self.terms.kind(self.terms.root(read.address)) else {
            return None;
        };
        let initializer = self
            .aliasing
            .global(symbol)
            .has_known_contents
            .then(|| self.inputs.symbols.initializer(symbol))??;
        let (base, offset) = self.terms.split_offset(read.address);
        let size = read.size?;
        if initializer.consts[initializer.root].1 == Const::Zero {
            return self.repeated(0, ty, size);
        }
        if base != self.terms.root(base) {
            return None;
        }
        let offset = u64::try_from(offset).ok()?;
        if let Some((leaf, 0)) = self.leaf_at(initializer, offset)
            && let (leaf_type, leaf) = &initializer.consts[leaf]
            && self.terms.ty_of(leaf_type) == ty
        {
            return self.number_of_scalar(leaf, ty);
        }
        if size > MAX_ASSEMBLED {
            return None;
        }
        let bytes = (0..size).map(|n| self.byte_at(initializer, offset + u64::from(n)));
        let mut bytes: Vec<u8> = bytes.collect::<Option<_>>()?;
        if self.layout.big_endian {
            bytes.reverse();
        }
        match ty {
            Ty::Int(bits) if bits == size * 8 => {
                Some(self.terms.int(Int::from_le_bytes(bits, &bytes)))
            }
            _ => bytes.iter().all(|&byte| byte == 0).then(|| self.repeated(0, ty, size))?,
        }
    }

    /// The innermost constant that holds the byte at `offset`, and where in it that is.
    fn leaf_at(&self, initializer: &Initializer, mut offset: u64) -> Option<(ConstId, u64)> {
        let mut id = initializer.root;
        loop {
            let (ty, constant) = &initializer.consts[id];
            if offset >= self.layout.store_size(ty)? {
                return None;
            }
            let Const::Aggregate(parts) = constant else { return Some((id, offset)) };
            let (index, start) = match ty {
                Type::Array(array) => {
                    let stride = self.layout.size(&array.element)?;
                    let index = offset.checked_div(stride)?;
                    (index as usize, index * stride)
                }
                Type::Struct(fields) => {
                    let starts = &fields.layout.as_ref()?.offsets;
                    let index = starts.partition_point(|&start| start <= offset).checked_sub(1)?;
                    (index, starts[index])
                }
                _ => return None,
            };
            (id, offset) = (*parts.get(index)?, offset - start);
        }
    }

    fn byte_at(&self, initializer: &Initializer, offset: u64) -> Option<u8> {
        let (leaf, offset) = self.leaf_at(initializer, offset)?;
        match &initializer.consts[leaf] {
            (_, Const::Zero) | (Type::Ptr(0), Const::Null) => Some(0),
            (_, Const::Bytes(bytes)) => bytes.get(offset as usize).copied(),
            (_, Const::Int(int)) if int.bits() % 8 == 0 => {
                let bytes = int.to_le_bytes();
                let last = bytes.len() - 1;
                let index =
                    if self.layout.big_endian { last - offset as usize } else { offset as usize };
                bytes.get(index).copied()
            }
            _ => None,
        }
    }
}
