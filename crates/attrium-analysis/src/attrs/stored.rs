//! What a load from a stack slot may yield, where the slot is passed to callees that only look at it.
//! Slots that no callee sees have already been forwarded by `prepare`.

use attrium_domain::Int;
use attrium_ir::{InstFlags, InstId, Op, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Deduction;
use crate::{Address, Intrinsic, Span, Usage};

/// Each load is compared with every store to its slot, so their number is bounded.
const MAX_STORES: usize = 32;

#[derive(Default)]
pub(super) struct StoredValues {
    /// For each such load, the stores that it may see.
    seen: FxHashMap<InstId, SmallVec<[InstId; 2]>>,
    /// For each such slot, the markers that start its lifetime.
    starts: FxHashMap<InstId, SmallVec<[InstId; 2]>>,
}

impl StoredValues {
    pub fn stores_seen_by(&self, load: InstId) -> Option<&[InstId]> {
        self.seen.get(&load).map(|stores| &stores[..])
    }
}

fn may_overlap(first: Span, second: Span) -> bool {
    let ends_before = |a: Span, b: Span| Some(a.offset?.checked_add(a.size?)? <= b.offset?);
    ends_before(first, second) != Some(true) && ends_before(second, first) != Some(true)
}

impl Deduction<'_> {
    pub(super) fn find_stored_values(&self) -> StoredValues {
        let mut found = StoredValues::default();
        let slots = self.body.insts.iter().filter(|(_, inst)| matches!(inst.op, Op::Alloca { .. }));
        for (slot, data) in slots {
            let own = self.usage(Value::Inst(slot)).own;
            let is_private = !own.contains(Usage::WRITABLE_COPY)
                && !data.flags.contains(InstFlags::SPECIAL_SLOT);
            if own.contains(Usage::READ) && is_private {
                self.match_loads_with_stores(slot, &mut found);
            }
        }
        found
    }

    /// Gives up at any write that is not a plain store in sight.
    fn match_loads_with_stores(&self, slot: InstId, found: &mut StoredValues) -> Option<()> {
        let (mut loads, mut stores) = (Vec::new(), Vec::new());
        let mut pending = vec![(slot, Some(0_i64))];
        while let Some((pointer, offset)) = pending.pop() {
            for &used in self
                .prepared
                .uses
                .of(Value::Inst(pointer))
                .iter()
                .filter(|used| self.is_live(used.user))
            {
                match self.body.insts[used.user].op {
                    Op::Load { size, .. } => loads.push((used.user, Span::sized(offset, size))),
                    Op::Store { size, .. } if used.operand == 1 && stores.len() < MAX_STORES => {
                        stores.push((used.user, Span::sized(offset, size)));
                    }
                    _ if self.prepared.intrinsic(used.user) == Some(Intrinsic::LifetimeStart) => {
                        found.starts.entry(slot).or_default().push(used.user);
                    }
                    _ if self.prepared.is_lifetime_marker(used.user) => {}
                    _ => match Address::step(self.body, used.user) {
                        Some(step) => {
                            let moved = offset.zip(step.offset).map(|(a, b)| a + b);
                            pending.push((
                                used.user,
                                moved.filter(|moved| moved.unsigned_abs() < 1 << 15),
                            ));
                        }
                        None if self.usage_by(used).own.contains(Usage::WRITE) => return None,
                        None => {}
                    },
                }
            }
        }
        for (load, span) in loads {
            let seen = stores.iter().filter(|(_, stored)| may_overlap(span, *stored));
            // A variable index into an array of pointers is taken to hit whole elements only by
            // `origins`, for which a mixture of two pointers is no different from either.
            let is_whole = |&(store, stored): &(InstId, Span)| {
                let ty = self.body.type_of(self.body.operands(store)[0]);
                *ty == self.body.insts[load].ty
                    && (ty.is_pointer() || (stored == span && span.offset.is_some()))
            };
            if seen.clone().all(is_whole) {
                found.seen.insert(load, seen.map(|&(store, _)| store).collect());
            }
        }
        Some(())
    }

    /// The constant or parameter that a load always yields.
    pub(super) fn stored_value(&self, load: InstId) -> Option<Value> {
        let stores = self.stored.stores_seen_by(load)?;
        let value = self.body.operands(*stores.first()?)[0];
        let place = |pointer| {
            let at = Address::of(self.body, pointer);
            Some((self.prepared.as_slot(at.base)?, at.offset?))
        };
        let loaded = place(self.body.operands(load)[0])?;
        let stores_it = |&store: &InstId| {
            let operands = self.body.operands(store);
            operands[0] == value && place(operands[1]) == Some(loaded)
        };
        // A lifetime that starts between the two leaves `undef`. One that ends leaves only poison.
        let starts = self.stored.starts.get(&loaded.0).map_or(&[][..], |starts| starts);
        let reaches_load = |&store: &InstId| {
            self.prepared.dominates(store, load)
                && starts.len() <= MAX_STORES
                && starts.iter().all(|&start| self.prepared.dominates(start, store))
        };
        let is_certain = !matches!(value, Value::Inst(_))
            && stores.iter().all(stores_it)
            && stores.iter().any(reaches_load);
        is_certain.then_some(value)
    }

    pub(super) fn stored_constants(&self) -> FxHashMap<InstId, Int> {
        let constant =
            |&load: &InstId| Some((load, self.body.as_int(self.stored_value(load)?)?.clone()));
        self.stored.seen.keys().filter_map(constant).collect()
    }
}
