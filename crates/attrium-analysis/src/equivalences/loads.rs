//! What a load sees: what a store, a `memset` or a `memcpy` left there.

use attrium_domain::{Access, Int};
use attrium_ir::order::{ENTRY, Point, Position};
use attrium_ir::{Atomicity, BinaryOp, CastOp, Const, Constant, Op, Type, repeated};

use super::answers::Reason;
use super::solver::{Location, Solver};
use super::terms::{Kind, Number, Term, Ty};
use crate::calls::Role;
use crate::ids::{InstId, Value};
use crate::memory::{Clobbers, Footprint, LONG_WALK, MemorySsa, Unchanged, hidden_access};

/// How many `memcpy` calls a load is followed through.
const MAX_COPIES: usize = 3;

enum Written {
    Value(Number),
    CopyOf(Location),
    MayBeUndef,
}

impl Solver<'_> {
    /// The number of a plain load that runs just after `memory`. `site` is that load, if it is the
    /// instruction being visited. `None` if it reads a stored `undef`.
    pub fn load(
        &mut self,
        mut location: Location,
        ty: Ty,
        mut memory: Position,
        mut site: Option<InstId>,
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
            let change = self.last_change_of(location, memory, site.take());
            memory = if change <= birth || location.is_invariant { ENTRY } else { change };
            let Point::Inst(write) = self.order.point(change) else { break };
            let by_write = if copies == 0 { Reason::Written(write) } else { reason };
            match self.written(write, &location, ty) {
                Some(Written::Value(number)) => return Some((number, by_write)),
                Some(Written::MayBeUndef) => return None,
                Some(Written::CopyOf(source)) if copies < MAX_COPIES => {
                    memory = self.memory_before(write);
                    (location, reason) = (source, by_write);
                }
                _ => break,
            }
        }
        let term = Term::new(Kind::Load { memory }, ty, &[location.address]);
        Some((self.terms.intern_at(term, memory), reason))
    }

    fn last_change_of(
        &mut self,
        location: Location,
        later: Position,
        site: Option<InstId>,
    ) -> Position {
        let (address, site) = (location.address, site.zip(location.size));
        let read = Footprint { bytes: &[location], reads_hidden: false };
        let shortcut = site.and_then(|(_, size)| self.conditions.unchanged(address, size));
        let (earlier, steps) =
            self.last_change(&read, (later, self.terms.latest(address)), shortcut);
        if let Some((site, size)) = site.filter(|_| steps >= LONG_WALK && earlier != later) {
            self.conditions.note_unchanged(address, size, Unchanged { earlier, later }, site);
        }
        earlier
    }

    /// What tells apart two calls with the operands `list`.
    pub fn memory_read_by_call(
        &mut self,
        call: InstId,
        list: Number,
        memory: Position,
    ) -> Position {
        let Some(effects) = self.aliasing.call_memory(call) else { return memory };
        if effects.any().is_empty() {
            return ENTRY;
        }
        let (bytes, birth) = (self.reach_of_call(call, Access::READ), self.terms.latest(list));
        let read = Footprint { bytes: &bytes, reads_hidden: !hidden_access(effects).is_empty() };
        let (memory, _) = self.last_change(&read, (memory, birth), None);
        if memory <= birth { ENTRY } else { memory }
    }

    /// A value whose bytes are all `byte`.
    fn repeated(&mut self, byte: u8, ty: Ty) -> Option<Number> {
        self.number_of_scalar(&repeated(byte, &self.terms.type_of(ty), self.layout)?, ty)
    }

    fn part_of_constant(&mut self, whole: Constant<'_>, offset: u64, ty: Ty) -> Option<Number> {
        self.number_of_scalar(&whole.read(offset, &self.terms.type_of(ty), self.layout)?, ty)
    }

    /// What a load sees of a constant global whose initializer is the one that will be linked.
    fn initial_contents(&mut self, read: &Location, ty: Ty) -> Option<Number> {
        let root = self.terms.root(read.address);
        let Kind::Symbol(symbol) = self.terms.kind(root) else { return None };
        let is_known = self.aliasing.global(symbol).has_known_contents && read.size.is_some();
        let initializer = is_known.then(|| self.aliasing.inputs.symbols.initializer(symbol))??;
        if initializer.consts[initializer.root].1 == Const::Zero
            && let Some(zero) = self.repeated(0, ty)
        {
            return Some(zero);
        }
        let offset = self.aliasing.distance(root, read.address, &self.terms)?;
        self.part_of_constant(Constant::of(initializer), offset.try_into().ok()?, ty)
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
            let Some(stored) = self.number_of(operands[0]) else {
                return self.inside(read, operands[1], size).map(|_| Written::MayBeUndef);
            };
            if self.terms.ty(stored) == ty && self.number_of(operands[1])? == read.address {
                return Some(
                    self.steady_number(operands[0]).map_or(Written::MayBeUndef, Written::Value),
                );
            }
            let offset = self.inside(read, operands[1], size)?;
            if let Value::Const(constant) = operands[0]
                && matches!(self.terms.kind(stored), Kind::Aggregate(_) | Kind::Splat)
            {
                let whole = Constant { parts: &self.body.consts, id: constant };
                whole
                    .is_stored_at(offset.into(), &self.terms.type_of(ty), self.layout)
                    .then_some(())?;
                return self.part_of_constant(whole, offset.into(), ty).map(Written::Value);
            }
            return self.part_of(stored, size?, offset, ty, read.size?).map(Written::Value);
        }
        match self.aliasing.role(write) {
            Role::Allocates { zeroed: true } => {
                let block = self.number_of(Value::Inst(write))?;
                let is_in_block = self.terms.root(read.address) == block && read.size.is_some();
                is_in_block.then(|| self.repeated(0, ty).map(Written::Value))?
            }
            Role::Fills => {
                let length = self.length(write);
                self.inside(read, operands[0], length)?;
                let byte = self.number_of(operands[1])?;
                if ty == Ty::Int(8) && self.terms.ty(byte) == ty {
                    return Some(Written::Value(byte));
                }
                let byte = self.terms.as_int(byte)?.to_u64()? as u8;
                self.repeated(byte, ty).map(Written::Value)
            }
            Role::Copies => {
                let length = self.length(write);
                let offset = self.inside(read, operands[0], length)?;
                let source = self.bytes(write, operands[1], read.size);
                let Ty::Ptr(space) = self.terms.ty(source.address) else { return None };
                let address =
                    self.terms.offset(source.address, offset.into(), self.index_bits(space)?);
                Some(Written::CopyOf(source.at_address(address)))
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
            (Ty::Int(_) | Ty::Ptr(0), _) if self.terms.is_zero(whole) => self.repeated(0, ty),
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
}
