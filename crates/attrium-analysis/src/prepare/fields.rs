//! Splits private slots into the fields that are loaded, and lists what reads and writes each field.

use attrium_ir::{Const, Type};
use smallvec::SmallVec;

use super::prepared::Prepared;
use super::slots::{AccessKind, SlotAccess, Slots};
use crate::ids::{Address, InstId, Value};

/// A write must be checked against each field of its slot, so their number is bounded.
const MAX_FIELDS_PER_SLOT: usize = 64;

pub(super) type FieldId = u32;

pub(super) struct Field {
    pub ty: Type,
    slot: usize,
    start: i64,
    end: i64,
}

/// What a field holds after a write.
#[derive(Clone, Debug)]
pub(super) enum Source {
    Value(Value),
    Constant(Const),
    /// What another field held.
    Field(FieldId),
    Unknown,
}

#[derive(Clone, Debug)]
pub(super) struct Event {
    pub inst: InstId,
    pub field: FieldId,
    /// `None` for a load.
    pub written: Option<Source>,
}

pub(super) struct Fields<'a> {
    prepared: &'a Prepared,
    slots: &'a Slots,
    pub all: Vec<Field>,
    of_slot: Vec<SmallVec<[FieldId; 2]>>,
}

impl<'a> Fields<'a> {
    pub fn new(prepared: &'a Prepared, slots: &'a Slots) -> Self {
        let of_slot = vec![SmallVec::new(); slots.private.len()];
        let mut fields = Self { prepared, slots, all: Vec::new(), of_slot };
        for (index, slot) in slots.private.iter().enumerate() {
            for access in slot.accesses.iter().filter(|access| access.kind == AccessKind::Load) {
                if let Some((start, end)) = access.bytes {
                    let ty = prepared.body.insts[access.inst].ty.clone();
                    fields.add(Field { ty, slot: index, start, end });
                }
            }
        }
        // A field that is copied into is a field of the copy's source too.
        let mut next = 0;
        while next < fields.all.len() {
            for access in &slots.private[fields.all[next].slot].accesses {
                if let Some(source) = fields.copied_from(&fields.all[next], access) {
                    fields.add(source);
                }
            }
            next += 1;
        }
        fields
    }

    fn find(&self, slot: usize, start: i64, ty: &Type) -> Option<FieldId> {
        let is_it = |&&id: &&FieldId| {
            self.all[id as usize].start == start && self.all[id as usize].ty == *ty
        };
        self.of_slot[slot].iter().find(is_it).copied()
    }

    fn add(&mut self, field: Field) {
        let has_room = self.of_slot[field.slot].len() < MAX_FIELDS_PER_SLOT;
        if has_room && self.find(field.slot, field.start, &field.ty).is_none() {
            self.of_slot[field.slot].push(self.all.len() as FieldId);
            self.all.push(field);
        }
    }

    /// Where `access` takes all of `field` from, if it is a copy from another private slot.
    fn copied_from(&self, field: &Field, access: &SlotAccess) -> Option<Field> {
        let (start, end) = access.bytes.filter(|_| access.kind == AccessKind::CopyIn)?;
        if start > field.start || end < field.end {
            return None;
        }
        let source = Address::of(&self.prepared.body, self.prepared.body.operands(access.inst)[1]);
        let slot = self.slots.position(self.prepared.as_slot(source.base)?)?;
        let shift =
            source.offset?.checked_sub(start).filter(|shift| shift.unsigned_abs() < 1 << 15)?;
        let (start, end) = (field.start + shift, field.end + shift);
        (slot != field.slot).then(|| Field { ty: field.ty.clone(), slot, start, end })
    }

    /// What a write that overlaps `field` leaves in it.
    fn source(&self, field: &Field, access: &SlotAccess) -> Source {
        let body = &self.prepared.body;
        let covers =
            access.bytes.is_some_and(|(start, end)| start <= field.start && field.end <= end);
        let found = match access.kind {
            AccessKind::Reset => Some(Source::Constant(Const::Undef)),
            AccessKind::Store => {
                let value = body.operands(access.inst)[0];
                let is_exact = access.bytes == Some((field.start, field.end));
                (is_exact && *body.type_of(value) == field.ty).then_some(Source::Value(value))
            }
            AccessKind::CopyIn => self
                .copied_from(field, access)
                .and_then(|from| self.find(from.slot, from.start, &from.ty))
                .map(Source::Field),
            AccessKind::Fill if covers => {
                let is_zero =
                    body.as_int(body.operands(access.inst)[1]).is_some_and(|byte| byte.is_zero());
                match field.ty {
                    Type::Int(bits) if is_zero && bits % 8 == 0 => {
                        Some(Source::Constant(Const::Int(attrium_domain::Int::zero(bits))))
                    }
                    Type::Ptr(0) if is_zero => Some(Source::Constant(Const::Null)),
                    _ => None,
                }
            }
            _ => None,
        };
        found.unwrap_or(Source::Unknown)
    }

    /// In the order of their instructions.
    pub fn events(&self) -> Vec<Event> {
        let mut events = Vec::new();
        for (index, slot) in self.slots.private.iter().enumerate() {
            for access in &slot.accesses {
                let inst = access.inst;
                match access.kind {
                    AccessKind::Observe | AccessKind::CopyOut => {}
                    AccessKind::Load => {
                        let ty = &self.prepared.body.insts[inst].ty;
                        let field = access.bytes.and_then(|(start, _)| self.find(index, start, ty));
                        events.extend(field.map(|field| Event { inst, field, written: None }));
                    }
                    _ => {
                        for &id in &self.of_slot[index] {
                            let field = &self.all[id as usize];
                            if access
                                .bytes
                                .is_none_or(|(start, end)| start < field.end && field.start < end)
                            {
                                let written = Some(self.source(field, access));
                                events.push(Event { inst, field: id, written });
                            }
                        }
                    }
                }
            }
        }
        events.sort_by_key(|event| event.inst);
        events
    }
}
