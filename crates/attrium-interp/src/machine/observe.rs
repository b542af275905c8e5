//! What each call in progress has done so far.
//!
//! A pointer argument gets a new [`Tag`] at each call, which every copy of it keeps, in registers and
//! in memory. So an access tells exactly which parameters of which calls it is based on.

use attrium_ir::FunctionFlags;
use attrium_ir::domain::{Access, CaptureParts, Location};

use super::activation::{Activation, Param, Tag};
use super::objects::{Byte, Place, Storage};
use super::value::{Datum, Digest, Provenance, Scalar, State};
use super::{LangRef, Machine, Stop};

fn bases(tags: &[Tag], provenance: Provenance) -> impl Iterator<Item = &Tag> {
    let mut next = provenance.tag;
    std::iter::from_fn(move || {
        let tag = (next != 0).then(|| &tags[usize::from(next)])?;
        next = tag.parent;
        Some(tag)
    })
}

impl Machine<'_> {
    /// The parameters that a pointer is based on, the latest call's first.
    pub(super) fn bases(&self, provenance: Provenance) -> impl Iterator<Item = &Tag> {
        bases(&self.tags, provenance)
    }

    fn each_base(&mut self, provenance: Provenance, mut visit: impl FnMut(&mut Param)) {
        for tag in bases(&self.tags, provenance) {
            match self.stack.get_mut(usize::from(tag.depth)) {
                Some(call) if call.number == tag.call => {
                    visit(&mut call.params[usize::from(tag.param)])
                }
                _ => {}
            }
        }
    }

    pub(super) fn is_null_valid(&self) -> bool {
        self.stack
            .last()
            .is_some_and(|call| call.flags.contains(FunctionFlags::NULL_POINTER_IS_VALID))
    }

    pub(super) fn observe_access(
        &mut self,
        place: &Place,
        access: Access,
        counts: bool,
    ) -> Result<(), Stop> {
        let object = &self.objects[usize::from(place.provenance.object)];
        let oldest = object.bytes[place.range.clone()].iter().map(|byte| byte.written).min();
        for call in &mut self.stack {
            // Nobody outside a call sees what it does to its own objects, nor that it reads constants
            // or what it wrote itself.
            let is_visible = counts
                && object.born < call.number
                && object.storage != Storage::Constant
                && (access == Access::WRITE || oldest.is_some_and(|oldest| oldest < call.number));
            let base = bases(&self.tags, place.provenance).find(|tag| tag.call == call.number);
            let base = base.map(|tag| usize::from(tag.param));
            match base {
                _ if !is_visible => {}
                Some(index) => {
                    call.params[index].access |= access;
                    call.argument_memory |= access;
                }
                None => call.other_memory |= access,
            }
            for (index, param) in call.params.iter_mut().enumerate() {
                param.watch(place.provenance.object, &place.range, access, base == Some(index));
                if counts && base == Some(index) {
                    param.touch(&place.range, access == Access::WRITE);
                }
                let Some(log) = &mut param.exclusive else { continue };
                // By whole objects, which loses some defined runs and keeps no undefined one.
                let found = log.iter().position(|(object, _)| *object == place.provenance.object);
                let entry = found.unwrap_or_else(|| {
                    log.push((place.provenance.object, [Access::empty(); 2]));
                    log.len() - 1
                });
                let ways = &mut log[entry].1;
                ways[usize::from(base == Some(index))] |= access;
                if !ways[0].is_empty()
                    && !ways[1].is_empty()
                    && (ways[0] | ways[1]).contains(Access::WRITE)
                {
                    return Err(Stop::Undefined("aliased noalias parameter"));
                }
            }
        }
        Ok(())
    }

    /// An atomic or volatile write is about to be made.
    pub(super) fn observe_special_write(
        &mut self,
        pointer: Scalar,
        size: u128,
    ) -> Result<(), Stop> {
        let place = self.place(pointer, size)?;
        self.each_base(place.provenance, |param| param.touch(&place.range, false));
        Ok(())
    }

    /// Whether reading `place` gives poison, because a `writeonly` parameter leads to bytes older than its call.
    pub(super) fn observe_poison_read(&mut self, place: &Place, counts: bool) -> bool {
        let bytes = &self.objects[usize::from(place.provenance.object)].bytes[place.range.clone()];
        let is_poison = self.bases(place.provenance).any(|tag| {
            self.stack.get(usize::from(tag.depth)).is_some_and(|call| {
                call.number == tag.call
                    && call.params[usize::from(tag.param)].is_write_only
                    && bytes.iter().all(|byte| byte.written < call.number)
            })
        });
        let is_poison = is_poison && self.object(place.provenance).storage != Storage::Constant;
        self.each_base(place.provenance, |param| param.has_read_poison |= is_poison && counts);
        is_poison
    }

    pub(super) fn observe_free(&mut self, provenance: Provenance) {
        let born = self.object(provenance).born;
        for call in &mut self.stack {
            call.frees |= born < call.number;
        }
        self.each_base(provenance, |param| param.is_freed = true);
    }

    /// An access to state that is in no object.
    pub(super) fn observe_hidden(&mut self, location: Location, access: Access) {
        self.changes += u32::from(access.contains(Access::WRITE));
        for call in &mut self.stack {
            match location {
                Location::Inaccessible => call.inaccessible_memory |= access,
                _ => call.other_memory |= access,
            }
        }
    }

    pub(super) fn observe_synchronization(&mut self) {
        self.changes += 1;
        self.stack.iter_mut().for_each(|call| call.synchronizes = true);
    }

    pub(super) fn observe_volatile(&mut self, pointer: Scalar) {
        self.observe_address(pointer.provenance);
        self.world.add(pointer.bits);
        self.observe_hidden(Location::Inaccessible, Access::all());
        if self.langref == LangRef::Llvm22 {
            self.observe_synchronization();
        }
    }

    pub(super) fn observe_address(&mut self, provenance: Provenance) {
        self.each_base(provenance, |param| param.inspected |= CaptureParts::ADDRESS);
    }

    pub(super) fn observe_bytes(&mut self, bytes: &[Byte]) {
        bytes.iter().for_each(|byte| self.observe_address(byte.provenance));
    }

    pub(super) fn observe_comparison(&mut self, pointer: Scalar, other: Scalar, is_equality: bool) {
        let address = self.true_address(pointer);
        self.each_base(pointer.provenance, |param| {
            let is_unmoved = param.argument.as_scalar().is_some_and(|it| it.bits == address.into());
            if is_equality && is_unmoved && other == Scalar::new(0) {
                param.inspected |= CaptureParts::ADDRESS_IS_NULL;
            } else {
                param.inspected |= CaptureParts::ADDRESS;
                param.telling_shift = (other.bits as u64).wrapping_sub(address);
            }
        });
    }

    /// Which objects the caller of call `number` can get at, once it has ended with `result`.
    fn reachable(&self, number: u16, result: Option<&Datum>) -> Vec<u16> {
        let old = (0..).zip(&self.objects).filter(|(_, object)| object.born < number);
        let mut pending: Vec<u16> = old.map(|(index, _)| index).collect();
        pending.extend(self.kept.iter().map(|pointer| pointer.provenance.object));
        if let Some(result) = result {
            result.each_scalar(&mut |scalar| pending.push(scalar.provenance.object));
        }
        let (mut seen, mut found) = (vec![false; self.objects.len()], Vec::new());
        while let Some(index) = pending.pop() {
            let object = &self.objects[usize::from(index)];
            if !std::mem::replace(&mut seen[usize::from(index)], true) && object.is_live {
                found.push(index);
                let held = object.bytes.iter().map(|byte| byte.provenance.object);
                pending.extend(held.filter(|&held| !seen[usize::from(held)]));
            }
        }
        found
    }

    /// Records the copies of its parameters that `call` leaves behind.
    pub(super) fn observe_end(&self, call: &mut Activation, result: Option<&Datum>) {
        let number = call.number;
        let mut note = |provenance: Provenance, state: State, is_result: bool| {
            let mut parts = match provenance.object != 0 && self.object(provenance).is_live {
                true => CaptureParts::all(),
                false => CaptureParts::ADDRESS,
            };
            for tag in self.bases(provenance).filter(|_| state != State::Poison) {
                if tag.is_read_only {
                    parts &= CaptureParts::ADDRESS | CaptureParts::READ_PROVENANCE;
                }
                if tag.call == number {
                    let param = &mut call.params[usize::from(tag.param)];
                    *if is_result { &mut param.in_result } else { &mut param.in_memory } |= parts;
                }
            }
        };
        if let Some(result) = result {
            result.each_scalar(&mut |scalar| note(scalar.provenance, scalar.state, true));
        }
        if self.last_tag_store >= number {
            self.kept.iter().for_each(|pointer| note(pointer.provenance, pointer.state, false));
            for index in self.reachable(number, result) {
                let bytes = self.objects[usize::from(index)].bytes.iter();
                for byte in bytes.filter(|byte| byte.written >= number) {
                    note(byte.provenance, byte.state, false);
                }
            }
        }
    }

    /// Whether `result` is the only pointer to an object that call `number` allocated.
    pub(super) fn is_fresh(&self, number: u16, result: Scalar) -> bool {
        let is_copy = |provenance: Provenance| provenance.object == result.provenance.object;
        // A copy in memory that has been leaked can never be read. It is no capture either.
        let holders = self.reachable(number, Some(&result.into())).into_iter();
        let mut bytes = holders.flat_map(|index| &self.objects[usize::from(index)].bytes);
        self.object(result.provenance).born >= number
            && !self.kept.iter().any(|pointer| is_copy(pointer.provenance))
            && !bytes.any(|byte| is_copy(byte.provenance))
    }

    /// All that the caller of call `number` can see once it has ended, but for the address of a
    /// parameter that it returns.
    pub(super) fn visible_state(&self, number: u16, outcome: &Result<Datum, Stop>) -> Digest {
        let mut digest = self.world;
        match outcome {
            Ok(result) => result.each_scalar(&mut |scalar| {
                let is_moved = scalar.provenance.tag != 0;
                let bits = if is_moved { self.true_address(scalar).into() } else { scalar.bits };
                digest.add(if scalar.is_defined() { bits } else { 0 });
            }),
            Err(Stop::Unwinding) => digest.add(u64::MAX),
            Err(_) => return digest,
        }
        for index in self.reachable(number, outcome.as_ref().ok()) {
            for byte in &self.objects[usize::from(index)].bytes {
                digest.add(if byte.state == State::Defined { byte.value } else { 0 });
            }
        }
        digest
    }
}
