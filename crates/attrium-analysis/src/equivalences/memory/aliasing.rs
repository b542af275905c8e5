//! Whether two accesses can touch the same bytes.

use attrium_domain::{Access, Location as Memory, MemoryEffects, Predicate};
use attrium_ir::{
    Atomicity, Body, FunctionFlags, Gep, Index, Inst, InstFlags, InstId, Op, SymbolId, Type, Value,
    wrap_offset,
};
use rustc_hash::FxHashMap;

use super::origins::{Origin, Origins};
use crate::ObjectFacts;
use crate::equivalences::Inputs;
use crate::equivalences::order::{Order, Position};
use crate::equivalences::terms::{Kind, Number, Terms, Ty};

/// How many indices of an address are looked through.
const MAX_INDICES: usize = 6;

/// The bytes that one instruction accesses through one pointer.
#[derive(Clone, Copy)]
pub struct Location {
    /// `NONE` if it is not known.
    pub address: Number,
    /// `None` for any bytes of the object, before the address too.
    pub size: Option<u32>,
    /// The accessed object has at least this many bytes.
    pub(super) extent: u64,
    pub(super) origin: Origin,
    pub(super) tag: Option<u32>,
    pub(super) position: Position,
    /// Nothing changes these bytes while they can be read.
    pub(super) is_invariant: bool,
}

impl Location {
    pub fn at_address(&self, address: Number) -> Self {
        Self { address, ..*self }
    }
}

pub struct Aliasing<'a> {
    inputs: &'a Inputs<'a>,
    body: &'a Body,
    order: &'a Order<'a>,
    origins: Origins<'a>,
    /// The tag of each instruction.
    tags: Vec<Option<u32>>,
    tags_alias: FxHashMap<(u32, u32), bool>,
}

impl<'a> Aliasing<'a> {
    pub fn new(inputs: &'a Inputs<'a>, order: &'a Order<'a>) -> Self {
        let body = &*inputs.prepared.body;
        let tag = |(id, inst): (InstId, &Inst)| match inst.op {
            Op::Load { .. } | Op::Store { .. } => inputs.tags.of(inputs.prepared.original(id)?),
            _ => None,
        };
        let (origins, tags) = (Origins::new(inputs, order), body.insts.iter().map(tag).collect());
        Self { inputs, body, order, origins, tags, tags_alias: FxHashMap::default() }
    }

    /// Whether `inst` may change what a load or a call sees, if only by letting another thread in.
    pub fn writes(&self, inst: InstId) -> bool {
        match self.body.insts[inst].op {
            Op::Load { atomicity, .. } => {
                self.is_volatile(inst) || atomicity > Atomicity::Unordered
            }
            Op::Call(_) | Op::Invoke(_) | Op::CallBr(_) => (self.inputs.calls.of(self.body, inst))
                .is_none_or(|call| call.memory.any().contains(Access::WRITE)),
            Op::Store { .. }
            | Op::CmpXchg { .. }
            | Op::AtomicRmw { .. }
            | Op::Fence(_)
            | Op::VaArg
            | Op::CatchPad
            | Op::CleanupPad
            | Op::CatchSwitch { .. }
            | Op::CatchRet
            | Op::CleanupRet
            | Op::Unknown => true,
            _ => false,
        }
    }

    pub fn is_volatile(&self, inst: InstId) -> bool {
        self.body.insts[inst].flags.contains(InstFlags::VOLATILE)
    }

    /// What `inst` accesses through `pointer`, with the address left unknown.
    pub(super) fn through(&self, inst: InstId, pointer: Value, size: Option<u32>) -> Location {
        let origin = match self.origins.of(pointer) {
            Origin::Nowhere => Origin::Anywhere,
            origin => origin,
        };
        let tag = self.tags[inst.index()];
        let extent =
            size.map_or(0, |size| self.inbounds_offset(pointer).unwrap_or(0) + u64::from(size));
        Location { size, extent, origin, tag, ..self.shared(inst) }
    }

    /// How far `pointer` is from another pointer into its object, if that is a positive constant.
    fn inbounds_offset(&self, pointer: Value) -> Option<u64> {
        let Value::Inst(inst) = pointer else { return None };
        let Inst { op: Op::Gep(gep), flags, .. } = self.body.insts[inst] else { return None };
        let Gep::Bytes { offset, scales, .. } = &self.body.geps[gep] else { return None };
        (*offset)
            .try_into()
            .ok()
            .filter(|_| scales.is_empty() && flags.contains(InstFlags::INBOUNDS))
    }

    /// All memory that `inst` could reach without being handed a pointer.
    pub(super) fn shared(&self, inst: InstId) -> Location {
        Location {
            address: Number::NONE,
            size: None,
            extent: 0,
            origin: Origin::Anywhere,
            tag: None,
            position: self.order.position(inst),
            is_invariant: false,
        }
    }

    /// `None` for a volatile or atomic load, which can see a new value at any time.
    pub fn plain_load(&self, inst: InstId) -> Option<Location> {
        let Op::Load { size, atomicity: Atomicity::NotAtomic } = self.body.insts[inst].op else {
            return None;
        };
        let is_invariant = self.body.insts[inst].flags.contains(InstFlags::INVARIANT_LOAD)
            || self.tags[inst.index()].is_some_and(|tag| self.inputs.tags.is_constant(tag));
        let location = self.through(inst, self.body.operands(inst)[0], size);
        (!self.is_volatile(inst)).then_some(Location { is_invariant, ..location })
    }

    /// Asks the module only about symbols that the body does not mention itself.
    pub fn global(&self, symbol: SymbolId) -> ObjectFacts {
        match self.inputs.prepared.object(symbol) {
            facts if facts == ObjectFacts::default() => self.inputs.symbols.facts(symbol).object,
            facts => facts,
        }
    }

    /// The number can name an object where the instructions do not, as after a forwarded store.
    fn origin(&self, location: &Location, terms: &Terms) -> Origin {
        match (location.origin, terms.kind(terms.root(location.address))) {
            (Origin::Local(_) | Origin::Global(_), _) => location.origin,
            (_, Kind::Symbol(symbol)) => Origin::Global(symbol),
            (_, Kind::Opaque(root)) => match self.origins.of(root) {
                origin @ (Origin::Local(_) | Origin::Argument) => origin,
                _ => location.origin,
            },
            _ => location.origin,
        }
    }

    pub(super) fn is_constant(&self, location: &Location, terms: &Terms) -> bool {
        location.is_invariant
            || matches!(self.origin(location, terms), Origin::Global(symbol)
                if self.global(symbol).is_constant)
    }

    /// The size of an object that the linker cannot replace with a larger one.
    fn size_of(&self, origin: Origin) -> Option<u64> {
        match origin {
            Origin::Local(local) => match self.body.definition(local)? {
                (Op::Alloca { size }, _) => size.map(u64::from),
                _ => None,
            },
            Origin::Global(symbol) => {
                let ObjectFacts { is_distinct, size, .. } = self.global(symbol);
                // The largest size stands for every larger one too.
                (is_distinct && (1..u32::MAX).contains(&size)).then_some(size.into())
            }
            _ => None,
        }
    }

    /// Where in an object `pointer` lies, if it is certain to be inside, or at the end if `may_be_end`.
    pub fn object_around(&self, pointer: Number, may_be_end: bool, terms: &Terms) -> Option<u64> {
        let (base, offset) = terms.split_offset(pointer);
        let size = match terms.kind(base) {
            Kind::Symbol(symbol) => self.size_of(Origin::Global(symbol))?,
            Kind::Opaque(local) => self.size_of(Origin::Local(local))?,
            _ => return None,
        };
        u64::try_from(offset).ok().filter(|&offset| offset < size + u64::from(may_be_end))
    }

    /// How two addresses compare, going by the objects that they are in. An object does not wrap
    /// around. Two stack slots with disjoint lifetimes may share an address.
    pub fn address_relation(&self, a: Number, b: Number, terms: &Terms) -> Option<Predicate> {
        let is_one_object = terms.root(a) == terms.root(b);
        let first = self.object_around(a, is_one_object, terms)?;
        let second = self.object_around(b, is_one_object, terms)?;
        if is_one_object {
            return (first != second).then_some(if first < second {
                Predicate::Ult
            } else {
                Predicate::Ugt
            });
        }
        let is_global = |pointer| matches!(terms.kind(terms.root(pointer)), Kind::Symbol(_));
        (is_global(a) || is_global(b)).then_some(Predicate::Ne)
    }

    pub(super) fn may_alias(&mut self, a: &Location, b: &Location, terms: &Terms) -> bool {
        if self.null_is_only_access(a, terms) || self.null_is_only_access(b, terms) {
            return false;
        }
        if let Some(overlaps) = self.overlap(a, b, terms) {
            return overlaps;
        }
        let (first, second) = (self.origin(a, terms), self.origin(b, terms));
        if !self.can_reach(first, second, b, terms) || !self.can_reach(second, first, a, terms) {
            return false;
        }
        let (Some(first), Some(second)) = (a.tag, b.tag) else { return true };
        let tags = self.inputs.tags;
        first == second
            || *self
                .tags_alias
                .entry((first, second))
                .or_insert_with(|| tags.may_alias(first, second))
    }

    /// Null itself has no bytes to access, unless the function says that it has.
    fn null_is_only_access(&self, location: &Location, terms: &Terms) -> bool {
        terms.is_zero(location.address)
            && terms.ty(location.address) == Ty::Ptr(0)
            && !self.body.header.attrs.flags.contains(FunctionFlags::NULL_POINTER_IS_VALID)
    }

    /// Whether `access`, through a pointer from `origin`, can touch `object`.
    fn can_reach(&self, object: Origin, origin: Origin, access: &Location, terms: &Terms) -> bool {
        let is_same_kind = match (object, origin) {
            _ if object == origin => return true,
            (Origin::Local(local), Origin::Anywhere) => {
                // What matters is when the pointer was obtained, if that is known.
                let root = terms.root(access.address);
                let is_obtained = matches!(terms.kind(root), Kind::Load { .. } | Kind::Opaque(_));
                let obtained = if is_obtained { terms.latest(root) } else { access.position };
                self.origins.has_escaped(local, obtained.min(access.position))
            }
            (Origin::Local(_), _) => false,
            (Origin::Global(first), Origin::Global(second)) => {
                !self.global(first).is_variable || !self.global(second).is_variable
            }
            _ => true,
        };
        is_same_kind && self.size_of(object).is_none_or(|size| size >= access.extent)
    }

    /// How far `to` lies after `from`, if that is a constant.
    pub(super) fn distance(&self, from: Number, to: Number, terms: &Terms) -> Option<i64> {
        let ((first, start), (second, end)) = (terms.split_offset(from), terms.split_offset(to));
        let Ty::Ptr(space) = terms.ty(first) else { return None };
        let bits = self.inputs.symbols.data_layout().index_bits(space);
        (first == second && (1..=64).contains(&bits))
            .then(|| wrap_offset(end.wrapping_sub(start), bits))
    }

    /// The answer where both addresses are computed from one pointer and that settles it.
    fn overlap(&self, a: &Location, b: &Location, terms: &Terms) -> Option<bool> {
        let (first_size, second_size) = (i64::from(a.size?), i64::from(b.size?));
        if a.address == Number::NONE || terms.root(a.address) != terms.root(b.address) {
            return None;
        }
        if let Some(distance) = self.distance(a.address, b.address, terms) {
            return Some(distance < first_size && distance > -second_size);
        }
        // Indices move an address by multiples of their scales. Only a power of two in those
        // survives wrapping.
        let (mut scales, mut offsets) = (0, [0; 2]);
        for (location, offset) in [a, b].into_iter().zip(&mut offsets) {
            let mut base;
            (base, *offset) = terms.split_offset(location.address);
            for _ in 0..MAX_INDICES {
                let Kind::Indexed(scale) = terms.kind(base) else { break };
                (base, scales) = (terms.term(base).operands[0], scales | scale);
            }
            if base != terms.root(base) {
                return None;
            }
        }
        let period = 1_i64 << scales.trailing_zeros().min(32);
        let gap = offsets[1].wrapping_sub(offsets[0]).rem_euclid(period);
        (gap >= first_size && gap + second_size <= period).then_some(false)
    }
}

/// What a call may do to memory that a load could see without the call's arguments.
pub(super) fn shared_access(effects: MemoryEffects) -> Access {
    effects.get(Memory::Other) | effects.get(Memory::Errno)
}

/// What a call may do to memory that only other calls can see.
pub(super) fn hidden_access(effects: MemoryEffects) -> Access {
    effects.get(Memory::Inaccessible) | effects.get(Memory::Target0) | effects.get(Memory::Target1)
}

/// Whether a value of this type is no pointer, but may hold some.
pub(super) fn may_wrap_pointers(ty: &Type) -> bool {
    !ty.is_pointer() && ty.may_hold_pointer()
}
