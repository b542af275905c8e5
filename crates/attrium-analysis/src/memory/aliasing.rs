//! Whether two accesses can touch the same bytes.

use std::cell::RefCell;

use attrium_domain::{Access, MemoryEffects, Predicate};
use attrium_ir::order::{ENTRY, Position};
use attrium_ir::{Atomicity, Gep, Inst, InstFlags, Op, SymbolId, Type, wrap_offset};
use la_arena::ArenaMap;
use rustc_hash::FxHashMap;

use super::addresses::{Addresses, Root};
use super::escapes::Escapes;
use super::tags::AccessTags;
use crate::calls::{CallRoles, Role};
use crate::globals::PrivateGlobals;
use crate::ids::{Address, Body, InstId, Order, Value};
use crate::liveness::{LiveBody, Liveness};
use crate::nullness::is_null_invalid;
use crate::pointers::{Object, Origins, StoredValues};
use crate::prepare::prepared::Prepared;
use crate::symbols::intrinsics::Intrinsic;
use crate::symbols::{ObjectFacts, Symbols};

/// How many indices of an address are looked through.
const MAX_INDICES: usize = 6;

/// All that aliasing reads of one function. No summary is among it.
#[derive(Clone, Copy)]
pub struct Inputs<'a> {
    pub prepared: &'a Prepared,
    pub calls: &'a CallRoles,
    pub tags: &'a AccessTags,
    pub symbols: &'a dyn Symbols,
    pub globals: &'a PrivateGlobals,
}

/// The bytes that one instruction accesses through one pointer.
#[derive(Clone, Copy)]
pub struct Bytes<A> {
    pub address: A,
    /// `None` for any bytes of the object, before the address too.
    pub size: Option<u32>,
    /// The accessed object has at least this many bytes.
    extent: u64,
    pub object: Object,
    tag: Option<u32>,
    scopes: Option<u32>,
    /// Its pointer was not computed from the name of a global.
    is_indirect: bool,
    position: Position,
    /// It is defined even at null.
    is_volatile: bool,
    /// Nothing changes these bytes while they can be read.
    pub is_invariant: bool,
}

impl<A> Bytes<A> {
    fn anywhere(address: A, position: Position) -> Self {
        Self {
            address,
            size: None,
            extent: 0,
            object: Object::Any,
            tag: None,
            scopes: None,
            is_indirect: false,
            position,
            is_volatile: false,
            is_invariant: false,
        }
    }

    pub fn at_address(&self, address: A) -> Self {
        Self { address, ..*self }
    }
}

/// Whether two accesses can touch the same bytes, with the rule that says so.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Alias {
    /// Both are at known offsets from one pointer, and overlap.
    Overlaps,
    /// No rule tells them apart.
    Unknown,
    AtNull,
    ApartInOneObject,
    DistinctObjects,
    /// One is in a local that had not escaped when the other's pointer was obtained.
    NotEscaped,
    /// One is in an object that is too small for the other.
    TooSmall,
    DistinctTypes,
    DistinctScopes,
    /// One is in a private global, and the other does not name it.
    Private,
}

impl Alias {
    pub fn is_possible(self) -> bool {
        matches!(self, Self::Overlaps | Self::Unknown)
    }
}

pub struct Aliasing<'a> {
    pub inputs: Inputs<'a>,
    pub body: &'a Body,
    pub order: &'a Order<'a>,
    origins: Origins,
    escapes: Escapes,
    tags: ArenaMap<InstId, u32>,
    tags_alias: RefCell<FxHashMap<(u32, u32), bool>>,
    /// A loop starts alias scopes anew, so an access that it repeats may have been in an earlier one.
    renews_scopes: bool,
}

impl<'a> Aliasing<'a> {
    pub fn new(inputs: Inputs<'a>, order: &'a Order<'a>) -> Self {
        let (prepared, liveness) = (inputs.prepared, Liveness::of_cfg(inputs.prepared));
        let live = LiveBody::new(prepared, &inputs.calls.calls, &liveness);
        let origins = Origins::new(live, &StoredValues::default());
        let escapes = Escapes::new(live, &origins, order);
        let tags = inputs.tags.tagged().map(|(inst, tag)| (prepared.promoted(inst), tag));
        let is_access = |&(inst, _): &(InstId, u32)| {
            matches!(live.body.insts[inst].op, Op::Load { .. } | Op::Store { .. })
        };
        let tags = tags.filter(is_access).collect();
        let renews =
            |inst| prepared.does_at_least(inst, Intrinsic::ScopeStart) && order.may_repeat(inst);
        let renews_scopes = inputs.tags.has_scopes() && live.insts().any(renews);
        Self {
            inputs,
            body: &prepared.body,
            order,
            origins,
            escapes,
            tags,
            tags_alias: RefCell::default(),
            renews_scopes,
        }
    }

    pub fn role(&self, inst: InstId) -> Role {
        self.inputs.calls.role(self.body, inst)
    }

    /// What a call may do to memory; `None` for any other instruction.
    pub fn call_memory(&self, inst: InstId) -> Option<MemoryEffects> {
        Some(self.inputs.calls.calls.of(self.body, inst)?.memory)
    }

    /// Whether `inst` may change what a load or a call sees, if only by letting another thread in.
    pub fn writes(&self, inst: InstId) -> bool {
        match self.body.insts[inst].op {
            Op::Load { atomicity, .. } => {
                self.is_volatile(inst) || atomicity > Atomicity::Unordered
            }
            Op::Call(_) | Op::Invoke(_) | Op::CallBr(_) => {
                self.call_memory(inst).is_none_or(|memory| memory.any().contains(Access::WRITE))
            }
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

    /// The bytes at `pointer`, which its client names `address`. They need not all exist.
    pub fn at<A>(&self, pointer: Value, address: A, size: Option<u32>) -> Bytes<A> {
        let object = match self.origins.of(self.inputs.prepared, pointer).object {
            Object::None => Object::NonLocal,
            object => object,
        };
        let position =
            if let Value::Inst(inst) = pointer { self.order.position(inst) } else { ENTRY };
        let is_indirect = !self.inputs.globals.is_empty() && {
            let base = Address::of(self.body, pointer).base;
            self.body.as_const(base).is_none()
                && !matches!(self.body.definition(base), Some((Op::Gep(_), _)))
        };
        Bytes { size, object, is_indirect, ..Bytes::anywhere(address, position) }
    }

    /// What `inst` accesses there.
    pub fn through<A>(
        &self,
        inst: InstId,
        pointer: Value,
        address: A,
        size: Option<u32>,
    ) -> Bytes<A> {
        let extent =
            size.map_or(0, |size| self.inbounds_offset(pointer).unwrap_or(0) + u64::from(size));
        let (tag, position) = (self.tags.get(inst).copied(), self.order.position(inst));
        let is_volatile =
            self.is_volatile(inst) || self.inputs.prepared.is_volatile_intrinsic(inst);
        let Inputs { prepared, tags, .. } = self.inputs;
        let is_in_one_scope =
            || !(prepared.has_hidden_edges || self.renews_scopes && self.order.may_repeat(inst));
        let scopes = (tags.has_scopes() && is_in_one_scope())
            .then(|| tags.scopes_of(prepared.original(inst)?))
            .flatten();
        Bytes { extent, tag, scopes, position, is_volatile, ..self.at(pointer, address, size) }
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
    pub fn shared<A>(&self, inst: InstId, address: A) -> Bytes<A> {
        Bytes::anywhere(address, self.order.position(inst))
    }

    /// Whether some load of a pointer promises that its memory never changes.
    pub fn has_invariant_pointers(&self) -> bool {
        let mut pointers = self.body.insts.iter().filter(|(_, data)| data.ty.is_pointer());
        pointers.any(|(inst, _)| self.plain_load(inst, ()).is_some_and(|it| it.is_invariant))
    }

    /// `None` for a volatile or atomic load, which can see a new value at any time.
    pub fn plain_load<A>(&self, inst: InstId, address: A) -> Option<Bytes<A>> {
        let Op::Load { size, atomicity: Atomicity::NotAtomic } = self.body.insts[inst].op else {
            return None;
        };
        let is_invariant = self.body.insts[inst].flags.contains(InstFlags::INVARIANT_LOAD)
            || self.tags.get(inst).is_some_and(|&tag| self.inputs.tags.is_constant(tag));
        let bytes = self.through(inst, self.body.operands(inst)[0], address, size);
        (!self.is_volatile(inst)).then_some(Bytes { is_invariant, ..bytes })
    }

    pub fn global(&self, symbol: SymbolId) -> ObjectFacts {
        self.inputs.prepared.object_or(symbol, self.inputs.symbols)
    }

    /// An address can name an object where the instructions do not, as after a forwarded store.
    fn object<N: Addresses>(&self, bytes: &Bytes<N::Address>, names: &N) -> Object {
        match (bytes.object, names.describe(names.root(bytes.address))) {
            (Object::Local(_) | Object::Global(_), _) => bytes.object,
            (_, Root::Symbol(symbol)) => Object::Global(symbol),
            (_, Root::Value(root)) => match self.origins.of(self.inputs.prepared, root).object {
                object @ (Object::Local(_) | Object::NonLocal) => object,
                _ => bytes.object,
            },
            _ => bytes.object,
        }
    }

    pub fn is_constant<N: Addresses>(&self, bytes: &Bytes<N::Address>, names: &N) -> bool {
        bytes.is_invariant
            || matches!(self.object(bytes, names), Object::Global(symbol) if self.global(symbol).is_constant)
    }

    /// The size of an object that the linker cannot replace with a larger one.
    fn size_of(&self, object: Object) -> Option<u64> {
        match object {
            Object::Local(local) => match self.body.definition(local)? {
                (Op::Alloca { size }, _) => size.map(u64::from),
                _ => None,
            },
            Object::Global(symbol) => {
                let ObjectFacts { is_distinct, size, .. } = self.global(symbol);
                // The largest size stands for every larger one too.
                (is_distinct && (1..u32::MAX).contains(&size)).then_some(size.into())
            }
            _ => None,
        }
    }

    /// Where in an object `pointer` lies, if it is certain to be inside, or at the end if `may_be_end`.
    pub fn object_around<N: Addresses>(
        &self,
        pointer: N::Address,
        may_be_end: bool,
        names: &N,
    ) -> Option<u64> {
        let (base, offset) = names.split_offset(pointer);
        let size = match names.describe(base) {
            Root::Symbol(symbol) => self.size_of(Object::Global(symbol))?,
            Root::Value(local) => self.size_of(Object::Local(local))?,
            _ => return None,
        };
        u64::try_from(offset).ok().filter(|&offset| offset < size + u64::from(may_be_end))
    }

    /// How two addresses compare, going by the objects that they are in. An object does not wrap
    /// around. Two stack slots with disjoint lifetimes may share an address.
    pub fn address_relation<N: Addresses>(
        &self,
        a: N::Address,
        b: N::Address,
        names: &N,
    ) -> Option<Predicate> {
        let is_one_object = names.root(a) == names.root(b);
        let first = self.object_around(a, is_one_object, names)?;
        let second = self.object_around(b, is_one_object, names)?;
        if is_one_object {
            return (first != second).then_some(if first < second {
                Predicate::Ult
            } else {
                Predicate::Ugt
            });
        }
        let is_global = |pointer| matches!(names.describe(names.root(pointer)), Root::Symbol(_));
        (is_global(a) || is_global(b)).then_some(Predicate::Ne)
    }

    pub fn alias<N: Addresses>(
        &self,
        a: &Bytes<N::Address>,
        b: &Bytes<N::Address>,
        names: &N,
    ) -> Alias {
        let is_at_null = |address| {
            names.describe(address) == Root::Null
                && names
                    .address_space(address)
                    .is_some_and(|space| is_null_invalid(&Type::Ptr(space), self.body.header.attrs))
        };
        if [a, b].iter().any(|it| is_at_null(it.address)) && !a.is_volatile && !b.is_volatile {
            return Alias::AtNull;
        }
        if let Some(overlaps) = self.overlap(a, b, names) {
            return if overlaps { Alias::Overlaps } else { Alias::ApartInOneObject };
        }
        let (first, second) = (self.object(a, names), self.object(b, names));
        let by_objects = self
            .separation(first, second, b, names)
            .or_else(|| self.separation(second, first, a, names));
        let by_types = || {
            let (pair @ (first, second), mut known) =
                (a.tag.zip(b.tag)?, self.tags_alias.borrow_mut());
            let may_alias = first == second
                || *known.entry(pair).or_insert_with(|| self.inputs.tags.may_alias(first, second));
            (!may_alias).then_some(Alias::DistinctTypes)
        };
        let by_scopes = || {
            self.inputs.tags.scopes_exclude(a.scopes?, b.scopes?).then_some(Alias::DistinctScopes)
        };
        by_objects.or_else(by_types).or_else(by_scopes).unwrap_or(Alias::Unknown)
    }

    /// Why `access`, through a pointer to `other`, cannot touch `object`.
    fn separation<N: Addresses>(
        &self,
        object: Object,
        other: Object,
        access: &Bytes<N::Address>,
        names: &N,
    ) -> Option<Alias> {
        match (object, other) {
            _ if object == other => return None,
            (Object::Local(local), Object::Any) => {
                // What matters is when the pointer was obtained, if that is known.
                let obtained =
                    names.obtained_at(names.root(access.address)).unwrap_or(access.position);
                if !self.escapes.has_escaped(local, obtained.min(access.position)) {
                    return Some(Alias::NotEscaped);
                }
            }
            (Object::Local(_), _) => return Some(Alias::DistinctObjects),
            (Object::Global(symbol), _)
                if access.is_indirect && self.inputs.globals.get(symbol).is_some() =>
            {
                return Some(Alias::Private);
            }
            (Object::Global(first), Object::Global(second))
                if self.global(first).is_variable && self.global(second).is_variable =>
            {
                return Some(Alias::DistinctObjects);
            }
            _ => {}
        }
        self.size_of(object).filter(|&size| size < access.extent).map(|_| Alias::TooSmall)
    }

    /// How far `to` lies after `from`, if that is a constant.
    pub fn distance<N: Addresses>(
        &self,
        from: N::Address,
        to: N::Address,
        names: &N,
    ) -> Option<i64> {
        let ((first, start), (second, end)) = (names.split_offset(from), names.split_offset(to));
        let bits = self.inputs.symbols.data_layout().index_bits(names.address_space(first)?);
        (first == second && (1..=64).contains(&bits))
            .then(|| wrap_offset(end.wrapping_sub(start), bits))
    }

    /// The answer where both addresses are computed from one pointer and that settles it.
    fn overlap<N: Addresses>(
        &self,
        a: &Bytes<N::Address>,
        b: &Bytes<N::Address>,
        names: &N,
    ) -> Option<bool> {
        let (first_size, second_size) = (i64::from(a.size?), i64::from(b.size?));
        if a.address == N::UNKNOWN || names.root(a.address) != names.root(b.address) {
            return None;
        }
        if let Some(distance) = self.distance(a.address, b.address, names) {
            return Some(distance < first_size && distance > -second_size);
        }
        // Indices move an address by multiples of their scales. Only a power of two in those
        // survives wrapping.
        let (mut scales, mut offsets) = (0, [0; 2]);
        for (location, offset) in [a, b].into_iter().zip(&mut offsets) {
            let mut base;
            (base, *offset) = names.split_offset(location.address);
            for _ in 0..MAX_INDICES {
                let Some((indexed, scale)) = names.split_index(base) else { break };
                (base, scales) = (indexed, scales | scale);
            }
            if base != names.root(base) {
                return None;
            }
        }
        let period = 1_i64 << scales.trailing_zeros().min(32);
        let gap = offsets[1].wrapping_sub(offsets[0]).rem_euclid(period);
        (gap >= first_size && gap + second_size <= period).then_some(false)
    }
}
