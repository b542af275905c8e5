//! Unknown code, which does whatever its written attributes leave open.
//!
//! Its choices are drawn from a hash of all that it may read. So two calls that LLVM may merge do
//! the same, and any two others most likely do not.

use attrium_ir::domain::{Access, CaptureParts, Captures, Location, MemoryEffects};
use attrium_ir::{Callback, FunctionFlags, Type, ValueAttrs, ValueFlags};
use fastrand::Rng;

use super::call::{Promises, Site, Written};
use super::host::NODE_SIZE;
use super::integer::mask;
use super::memory::width;
use super::objects::{Byte, Storage, pointer_in};
use super::value::{Datum, Digest, Provenance, Scalar, State};
use super::{LangRef, Machine, Stop};
use crate::claims::Interval;

/// A pointer that the code has got hold of, and what it may do with it.
#[derive(Clone, Copy)]
struct Held {
    pointer: Scalar,
    access: Access,
    may_free: bool,
    captures: Captures,
}

struct UnknownCode {
    flags: FunctionFlags,
    memory: MemoryEffects,
    held: Vec<Held>,
    knowledge: Digest,
}

impl UnknownCode {
    fn may(&self, location: Location, access: Access) -> bool {
        self.memory.get(location).contains(access)
    }

    /// Takes a pointer that is not an argument.
    fn find(&mut self, pointer: Scalar) {
        if self.held.len() < 16 && self.held.iter().all(|held| held.pointer != pointer) {
            let access = self.memory.get(Location::Other);
            self.held.push(Held { pointer, access, may_free: true, captures: Captures::ALL });
        }
    }

    fn pick(&self, rng: &mut Rng, suits: impl Fn(&Held) -> bool) -> Option<Scalar> {
        let suitable: Vec<_> = self.held.iter().filter(|held| suits(held)).collect();
        rng.choice(suitable).map(|held| held.pointer)
    }
}

const SHARED: CaptureParts = CaptureParts::ADDRESS.union(CaptureParts::READ_PROVENANCE);

impl<'a> Machine<'a> {
    pub(super) fn call_unknown_code(
        &mut self,
        identity: u32,
        site: &Site<'a>,
        written: Written<'a>,
    ) -> Result<Datum, Stop> {
        self.depends_on_choices = true;
        self.observe_unknown_effects();
        // Calls that may be merged must act alike, whatever else their sites promise.
        let may_write = (written.on_callee.function.memory & written.at_site.function.memory)
            .any()
            .contains(Access::WRITE);
        let written =
            if may_write { written } else { Written { at_site: Promises::NONE, ..written } };
        let [declared, at_site] = written.both().map(|promises| promises.function);
        let (flags, memory) = (declared.flags | at_site.flags, declared.memory & at_site.memory);
        let mut code =
            UnknownCode { flags, memory, held: Vec::new(), knowledge: Digest(self.seed) };
        code.knowledge.add(identity);
        let returned = self.take_arguments(&mut code, site, written)?;
        self.look_around(&mut code)?;
        let mut rng = Rng::with_seed(code.knowledge.0);
        for _ in 0..rng.u8(..5) {
            self.meddle(&code, &mut rng)?;
        }
        let ending = rng.u8(..24);
        let never_returns = flags.contains(FunctionFlags::NORETURN);
        if !flags.contains(FunctionFlags::NOUNWIND) && (ending < 4 || never_returns && ending < 12)
        {
            return Err(Stop::Unwinding);
        }
        if never_returns
            || ending == 23
                && !flags.intersects(FunctionFlags::WILLRETURN | FunctionFlags::MUSTPROGRESS)
        {
            return Err(Stop::Halted);
        }
        match returned {
            Some(argument) => Ok(argument.into()),
            None => {
                self.invent_result(&code, &mut rng, site.result, written.both().map(|it| it.result))
            }
        }
    }

    /// A broker only passes its callback's arguments on, and calls it any number of times.
    pub(super) fn act_as_broker(
        &mut self,
        identity: u32,
        callback: &Callback,
        site: &Site<'a>,
        written: Written<'a>,
    ) -> Result<Datum, Stop> {
        let argument = |index: Option<u32>| {
            index
                .and_then(|index| site.arguments.get(index as usize))
                .cloned()
                .ok_or(Stop::Unsupported)
        };
        let callee = argument(Some(callback.callee))?.1.as_scalar().ok_or(Stop::Unsupported)?;
        let result = match self.object(callee.provenance).storage {
            Storage::Code(Some(symbol)) => {
                self.program.symbol(symbol).function().map(|header| &header.ty.result)
            }
            _ => None,
        };
        for _ in 0..self.choose().u8(..3) {
            let arguments =
                callback.payload.iter().map(|&index| argument(index)).collect::<Result<_, _>>()?;
            self.call(callee, Site::outside(result.unwrap_or(&Type::Void), arguments))?;
        }
        self.call_unknown_code(identity, &Site { arguments: Vec::new(), ..*site }, written)
    }

    /// Returns the `returned` argument.
    fn take_arguments(
        &mut self,
        code: &mut UnknownCode,
        site: &Site<'a>,
        written: Written<'a>,
    ) -> Result<Option<Scalar>, Stop> {
        let mut returned = None;
        for (index, (ty, argument)) in site.arguments.iter().enumerate() {
            let argument = argument.as_scalar().ok_or(Stop::Unsupported)?;
            let [a, b] = written.both().map(|promises| promises.param(index));
            let (flags, captures) = (a.flags | b.flags, a.captures & b.captures);
            if flags.contains(ValueFlags::RETURNED) {
                returned = Some(argument);
            }
            if !argument.is_defined() {
                // It may ignore the argument, but LLVM may also replace one with any other.
                if ty.is_pointer() && argument.state == State::Poison {
                    continue;
                }
                return Err(Stop::Undefined("undefined argument of unknown code"));
            }
            if !ty.is_pointer() {
                code.knowledge.add(argument.bits);
                continue;
            }
            // The address of a `byval` copy differs between calls that are otherwise the same.
            if captures.other().contains(CaptureParts::ADDRESS) && a.byval_size == 0 {
                self.observe_address(argument.provenance);
                code.knowledge.add(argument.bits);
            } else if captures.other().contains(CaptureParts::ADDRESS_IS_NULL) {
                self.observe_comparison(argument, Scalar::new(0), true);
                code.knowledge.add(argument.bits == 0);
            }
            let captures = if a.byval_size == 0 { captures } else { Captures::NONE };
            let access = a.access & b.access & code.memory.get(Location::Argument);
            let may_free = !flags.contains(ValueFlags::NOFREE)
                && (self.langref == LangRef::Llvm23
                    || a.dereferenceable + a.dereferenceable_or_null == 0);
            code.held.push(Held { pointer: argument, access, may_free, captures });
        }
        Ok(returned)
    }

    /// Reads all that it may, and picks up the pointers that it finds.
    fn look_around(&mut self, code: &mut UnknownCode) -> Result<(), Stop> {
        if code.may(Location::Inaccessible, Access::READ) {
            self.observe_hidden(Location::Inaccessible, Access::READ);
            code.knowledge.add(self.world.0);
            self.kept.iter().rev().for_each(|&pointer| code.find(pointer));
        }
        if !code.memory.get(Location::Other).is_empty() {
            self.observe_hidden(Location::Other, code.memory.get(Location::Other));
            self.visible_globals.iter().for_each(|&object| code.find(self.start_of(object)));
        }
        let mut next = 0;
        while let Some(&Held { pointer, access, .. }) = code.held.get(next) {
            next += 1;
            let size = self.extent(pointer);
            if !access.contains(Access::READ) || size == 0 {
                continue;
            }
            let bytes = self.read(pointer, size as u128, true)?;
            self.observe_bytes(&bytes);
            for chunk in bytes.chunks(8) {
                let defined = chunk.iter().filter(|byte| byte.state == State::Defined);
                code.knowledge
                    .add(defined.fold(0u64, |word, byte| word << 8 | u64::from(byte.value)));
                if let Some(inner) = pointer_in(chunk) {
                    code.find(inner);
                }
            }
        }
        Ok(())
    }

    /// How many bytes, up to a node's worth, may be accessed from `pointer` on.
    fn extent(&self, pointer: Scalar) -> usize {
        self.place(pointer, 0).map_or(0, |place| {
            (self.object(place.provenance).bytes.len() - place.range.start).min(NODE_SIZE)
        })
    }

    fn meddle(&mut self, code: &UnknownCode, rng: &mut Rng) -> Result<(), Stop> {
        let has_own_state = code.may(Location::Inaccessible, Access::WRITE);
        if has_own_state {
            self.world.add(code.knowledge.0);
            self.observe_hidden(Location::Inaccessible, Access::WRITE);
        }
        let is_writable = |held: &Held| {
            held.access.contains(Access::WRITE)
                && self.extent(held.pointer) > 0
                && self.may_write(held.pointer.provenance)
        };
        match rng.u8(..12) {
            0..=4 => {
                let is_node = |held: &Held| {
                    held.captures.other().is_all() && self.extent(held.pointer) == NODE_SIZE
                };
                if let Some(target) = code.pick(rng, is_writable) {
                    let node = code.pick(rng, is_node);
                    self.scribble(target, node, rng)?;
                }
            }
            5..=7 if has_own_state => {
                self.kept.extend(code.pick(rng, |held| held.captures.other().contains(SHARED)));
                self.last_tag_store = self.calls;
            }
            8 if !code.flags.contains(FunctionFlags::NOFREE) && rng.u8(..3) == 0 => {
                let is_freeable = |held: &Held| {
                    let is_heap = self.object(held.pointer.provenance).storage == Storage::Heap;
                    held.may_free && is_writable(held) && is_heap && self.offset(held.pointer) == 0
                };
                code.pick(rng, is_freeable).map_or(Ok(()), |pointer| self.free(pointer))?;
            }
            9 if !code.flags.contains(FunctionFlags::NOSYNC) && has_own_state => {
                self.observe_synchronization();
                self.let_another_thread_write();
            }
            10..=11
                if !code.flags.contains(FunctionFlags::NOCALLBACK)
                    && code.memory == MemoryEffects::ALL =>
            {
                self.call_back(code, rng)?;
            }
            _ => {}
        }
        Ok(())
    }

    /// Overwrites an integer with an integer, or a data pointer with `node`, so that the run goes on.
    fn scribble(&mut self, start: Scalar, node: Option<Scalar>, rng: &mut Rng) -> Result<(), Stop> {
        let extent = self.extent(start);
        let skip = rng.usize(..extent.div_ceil(4)) * 4;
        let (bytes, offset) = (&self.object(start.provenance).bytes, self.offset(start) as usize);
        let held = bytes[offset + skip].provenance;
        let (skip, size, scalar) = match node {
            _ if held == Provenance::default() => {
                (skip, (extent - skip).min(4), Scalar::new(self.integer_from(rng, 32)))
            }
            Some(node)
                if skip / 8 * 8 + 8 <= extent
                    && !matches!(self.object(held).storage, Storage::Code(_)) =>
            {
                (skip / 8 * 8, 8, node)
            }
            _ => return Ok(()),
        };
        let bytes: Vec<_> = (0..size).map(|index| Byte::of(scalar, index)).collect();
        self.write(Scalar { bits: (start.bits + skip as u128) & mask(64), ..start }, &bytes)
    }

    fn call_back(&mut self, code: &UnknownCode, rng: &mut Rng) -> Result<(), Stop> {
        let is_code = |held: &Held| {
            matches!(self.object(held.pointer.provenance).storage, Storage::Code(Some(_)))
        };
        let visible =
            rng.choice(self.program.entry_points()).map(|&symbol| self.address_of(symbol, 0));
        let callee = code.pick(rng, is_code).filter(|_| rng.bool()).or(visible);
        let is_node = |held: &&Held| {
            held.captures == Captures::ALL
                && held.access.is_all()
                && self.extent(held.pointer) == NODE_SIZE
        };
        let nodes: Vec<_> = code.held.iter().filter(is_node).map(|held| held.pointer).collect();
        match callee {
            Some(callee) if self.stack.len() < 6 => {
                match self.call_from_outside(callee, &nodes, rng) {
                    Ok(_) | Err(Stop::Unwinding) => Ok(()),
                    Err(stop) => Err(stop),
                }
            }
            _ => Ok(()),
        }
    }

    fn invent_result(
        &mut self,
        code: &UnknownCode,
        rng: &mut Rng,
        ty: &Type,
        attrs: [&ValueAttrs; 2],
    ) -> Result<Datum, Stop> {
        let flags = attrs[0].flags | attrs[1].flags;
        let may_allocate = code.may(Location::Inaccessible, Access::all());
        let scalar = match ty {
            Type::Void => Scalar::new(0),
            Type::Ptr(_) if rng.u8(..8) == 0 => Scalar::new(0),
            Type::Ptr(_) if flags.contains(ValueFlags::NOALIAS) && !may_allocate => Scalar::new(0),
            Type::Ptr(_)
                if may_allocate && (flags.contains(ValueFlags::NOALIAS) || rng.u8(..6) == 0) =>
            {
                self.observe_hidden(Location::Inaccessible, Access::all());
                self.world.add(1u8);
                self.new_node(rng, Some(self.nodes[0]))?
            }
            Type::Ptr(_) => {
                // Only a callee with hidden state can tell whether an object is still alive.
                let is_returnable = |held: &Held| {
                    held.captures.result().contains(SHARED)
                        && (!may_allocate || self.extent(held.pointer) > 0)
                };
                code.pick(rng, is_returnable).unwrap_or(self.nodes[0])
            }
            _ => {
                let bits = self.integer_from(rng, width(ty)?);
                let range = attrs[0].range.as_deref().and_then(Interval::of);
                Scalar::new(
                    range
                        .filter(|range| !range.admits(Scalar::new(bits)))
                        .and_then(Interval::first)
                        .unwrap_or(bits),
                )
            }
        };
        Ok(scalar.into())
    }
}
