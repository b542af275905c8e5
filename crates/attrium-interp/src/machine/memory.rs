//! Objects, their bytes, and checked access to them.

use attrium_ir::domain::Access;
use attrium_ir::{AccessTag, FloatKind, Type};

use super::integer::mask;
use super::objects::{Byte, Object, Place, Storage};
use super::value::{Datum, Provenance, Scalar, State};
use super::{Machine, Stop};

const LARGEST_OBJECT: u128 = 4096;
const LARGEST_ALIGNMENT: u64 = 4096;
const MOST_OBJECTS: usize = 2000;

pub fn width(ty: &Type) -> Result<u32, Stop> {
    match ty {
        Type::Int(width @ ..=128) => Ok(*width),
        Type::Ptr(0) | Type::Float(FloatKind::Double) => Ok(64),
        _ => Err(Stop::Unsupported),
    }
}

impl<'a> Machine<'a> {
    pub(super) fn allocate(&mut self, size: u128, storage: Storage) -> Result<Scalar, Stop> {
        if size > LARGEST_OBJECT || self.objects.len() > MOST_OBJECTS {
            return Err(Stop::Unsupported);
        }
        self.changes += 1;
        // Addresses are never reused, and their order differs from run to run.
        let object = self.objects.len() as u16;
        let rank = u64::from(object ^ self.seed as u16);
        let address = (rank + 1) << 16 | (self.seed >> 16).wrapping_mul(rank) & 0xff0;
        let bytes = vec![Byte::of(Scalar::UNDEF, 0); size as usize];
        self.objects.push(Object {
            address,
            bytes,
            storage,
            is_live: true,
            is_dormant: false,
            born: self.calls,
        });
        Ok(self.start_of(object))
    }

    /// Moves a new object to an address that has this alignment and no more.
    pub(super) fn realign(&mut self, object: Scalar, bytes: u64) -> Result<Scalar, Stop> {
        if bytes > LARGEST_ALIGNMENT {
            return Err(Stop::Unsupported);
        }
        let address = &mut self.object_mut(object.provenance).address;
        *address = *address & !(bytes - 1) | bytes;
        Ok(self.start_of(object.provenance.object))
    }

    pub(super) fn is_aligned(&self, pointer: Scalar, bytes: u64) -> bool {
        bytes == 1
            || pointer.state != State::Undef && self.true_address(pointer).is_multiple_of(bytes)
    }

    pub(super) fn start_of(&self, object: u16) -> Scalar {
        let bits = self.objects[usize::from(object)].address.into();
        Scalar { bits, state: State::Defined, provenance: Provenance { object, tag: 0 } }
    }

    pub(super) fn object(&self, provenance: Provenance) -> &Object {
        &self.objects[usize::from(provenance.object)]
    }

    pub(super) fn object_mut(&mut self, provenance: Provenance) -> &mut Object {
        &mut self.objects[usize::from(provenance.object)]
    }

    /// The address as it would be if no probe had moved it.
    pub(super) fn true_address(&self, pointer: Scalar) -> u64 {
        (pointer.bits as u64).wrapping_sub(self.tags[usize::from(pointer.provenance.tag)].shift)
    }

    pub(super) fn offset(&self, pointer: Scalar) -> u64 {
        self.true_address(pointer).wrapping_sub(self.object(pointer.provenance).address)
    }

    pub(super) fn place(&self, pointer: Scalar, size: u128) -> Result<Place, Stop> {
        self.place_given(pointer, size, self.is_null_valid())
    }

    pub(super) fn place_given(
        &self,
        pointer: Scalar,
        size: u128,
        is_null_valid: bool,
    ) -> Result<Place, Stop> {
        let (object, start) = (self.object(pointer.provenance), u128::from(self.offset(pointer)));
        if !pointer.is_defined() {
            Err(Stop::Undefined("access through an undefined pointer"))
        } else if pointer.provenance.object == 0 && !is_null_valid {
            Err(Stop::Undefined("access without provenance"))
        } else if !object.is_live {
            Err(Stop::Undefined("access to a dead object"))
        } else if start.saturating_add(size) > object.bytes.len() as u128 {
            Err(Stop::Undefined("access out of bounds"))
        } else {
            Ok(Place {
                provenance: pointer.provenance,
                range: start as usize..(start + size) as usize,
            })
        }
    }

    /// `counts` is false for a load whose result has no use.
    pub(super) fn read(
        &mut self,
        pointer: Scalar,
        size: u128,
        counts: bool,
    ) -> Result<Vec<Byte>, Stop> {
        let place = self.place(pointer, size)?;
        if self.observe_poison_read(&place, counts) {
            return Ok(vec![Byte::of(Scalar::POISON, 0); place.range.len()]);
        }
        self.observe_access(&place, Access::READ, counts)?;
        Ok(self.object(place.provenance).bytes[place.range].to_vec())
    }

    pub(super) fn may_write(&self, provenance: Provenance) -> bool {
        let object = self.object(provenance);
        object.storage != Storage::Constant
            && !object.is_dormant
            && self.bases(provenance).all(|tag| !tag.is_read_only)
    }

    pub(super) fn write(&mut self, pointer: Scalar, bytes: &[Byte]) -> Result<(), Stop> {
        let place = self.place(pointer, bytes.len() as u128)?;
        if !self.may_write(place.provenance) {
            return Err(Stop::Undefined("write to read-only memory"));
        }
        self.observe_access(&place, Access::WRITE, true)?;
        let (written, mut has_changed, mut has_tag) = (self.calls, false, false);
        for (old, new) in self.object_mut(place.provenance).bytes[place.range].iter_mut().zip(bytes)
        {
            has_changed |=
                (old.value, old.state, old.provenance) != (new.value, new.state, new.provenance);
            has_tag |= new.provenance.tag != 0;
            *old = Byte { written, ..*new };
        }
        self.changes += u32::from(has_changed);
        if has_tag {
            self.last_tag_store = written;
        }
        Ok(())
    }

    /// Two tagged accesses to one byte are undefined unless they plainly agree: one is of `char`, or both
    /// are of one type, and they do not name different fields.
    pub(super) fn access_as(
        &mut self,
        pointer: Scalar,
        size: usize,
        tag: &'a AccessTag,
    ) -> Result<(), Stop> {
        let place = self.place(pointer, size as u128)?;
        let is_char = |tag: &AccessTag| &*tag.access.name == "omnipotent char";
        let is_field = |tag: &AccessTag| tag.base.name != tag.access.name;
        let conflicts = |(other_place, other): &(Place, &AccessTag)| {
            let is_other_field = is_field(tag)
                && is_field(other)
                && (&tag.base.name, tag.offset) != (&other.base.name, other.offset);
            other_place.provenance.object == place.provenance.object
                && other_place.range.start.max(place.range.start)
                    < other_place.range.end.min(place.range.end)
                && (tag.access.name != other.access.name || is_other_field)
                && !is_char(tag)
                && !is_char(other)
        };
        if self.typed_accesses.iter().any(conflicts) {
            return Err(Stop::Undefined("access with another type"));
        }
        self.typed_accesses.push((place, tag));
        Ok(())
    }

    pub(super) fn free(&mut self, pointer: Scalar) -> Result<(), Stop> {
        let place = self.place(pointer, self.object(pointer.provenance).bytes.len() as u128)?;
        if self.object(place.provenance).storage != Storage::Heap
            || !self.may_write(place.provenance)
        {
            return Err(Stop::Undefined("invalid free"));
        }
        self.observe_access(&place, Access::WRITE, true)?;
        self.observe_free(place.provenance);
        self.object_mut(place.provenance).is_live = false;
        self.changes += 1;
        Ok(())
    }

    pub(super) fn load(&mut self, pointer: Scalar, ty: &Type, counts: bool) -> Result<Datum, Stop> {
        let bytes = self.read(pointer, self.program.store_size(ty)? as u128, counts)?;
        self.decode(&bytes, ty)
    }

    pub(super) fn store(&mut self, pointer: Scalar, ty: &Type, datum: &Datum) -> Result<(), Stop> {
        let mut bytes = vec![Byte::of(Scalar::UNDEF, 0); self.program.store_size(ty)?];
        self.encode(&mut bytes, ty, datum)?;
        self.write(pointer, &bytes)
    }

    pub(super) fn encode(&self, bytes: &mut [Byte], ty: &Type, datum: &Datum) -> Result<(), Stop> {
        match datum {
            Datum::Scalar(scalar) => {
                for (index, byte) in bytes[..width(ty)?.div_ceil(8) as usize].iter_mut().enumerate()
                {
                    *byte = Byte::of(*scalar, index);
                }
            }
            Datum::Aggregate(elements) => {
                for ((offset, ty), element) in
                    self.program.elements(ty)?.into_iter().zip(&**elements)
                {
                    self.encode(&mut bytes[offset..], ty, element)?;
                }
            }
        }
        Ok(())
    }

    pub(super) fn decode(&mut self, bytes: &[Byte], ty: &Type) -> Result<Datum, Stop> {
        let Ok(width) = width(ty) else {
            let elements = self.program.elements(ty)?.into_iter();
            let elements = elements.map(|(offset, ty)| self.decode(&bytes[offset..], ty));
            return Ok(Datum::Aggregate(elements.collect::<Result<_, _>>()?));
        };
        let bytes = &bytes[..width.div_ceil(8) as usize];
        if bytes.iter().all(|byte| byte.state == State::Undef) {
            return Ok(Scalar::UNDEF.into());
        }
        let mut scalar = Scalar::new(0);
        for (index, byte) in bytes.iter().enumerate() {
            let (value, state) = match byte.state {
                State::Undef => (self.choose().u8(..), State::Unsettled),
                state => (byte.value, state),
            };
            scalar.bits |= u128::from(value) << (8 * index);
            scalar = scalar.at_best(state);
        }
        scalar.bits &= mask(width);
        let is_whole =
            width == 64 && bytes.iter().all(|byte| byte.provenance == bytes[0].provenance);
        if is_whole {
            scalar.provenance = bytes[0].provenance;
        }
        if !is_whole || !ty.is_pointer() {
            self.observe_bytes(bytes);
        }
        Ok(scalar.into())
    }
}
