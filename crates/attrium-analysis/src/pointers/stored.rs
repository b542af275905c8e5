//! What a load from a stack slot may yield, where the slot is passed to callees that only look at it.
//! Slots that no callee sees have already been forwarded by `prepare`.

use attrium_domain::{Int, Span, Usage};
use attrium_ir::{InstFlags, Op};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::uses::PointerUses;
use crate::ids::{Address, InstId, Value};
use crate::liveness::LiveBody;
use crate::prepare::prepared::Prepared;
use crate::symbols::intrinsics::Intrinsic;

/// Each load is compared with every store to its slot, so their number is bounded.
const MAX_STORES: usize = 32;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct StoredValues {
    /// For each such load, the stores that it may see.
    seen: FxHashMap<InstId, SmallVec<[InstId; 2]>>,
    /// For each such slot, the markers that start its lifetime.
    starts: FxHashMap<InstId, SmallVec<[InstId; 2]>>,
}

fn may_overlap(first: Span, second: Span) -> bool {
    let ends_before = |a: Span, b: Span| Some(a.offset?.checked_add(a.size?)? <= b.offset?);
    ends_before(first, second) != Some(true) && ends_before(second, first) != Some(true)
}

impl StoredValues {
    pub fn new(live: LiveBody<'_>, uses: &PointerUses) -> Self {
        let mut found = Self::default();
        let insts = live.body.insts.iter().take_while(|_| live.prepared.has_slots);
        for (slot, data) in insts.filter(|(_, inst)| matches!(inst.op, Op::Alloca { .. })) {
            let own = uses.of(Value::Inst(slot)).own;
            let is_private = !own.contains(Usage::WRITABLE_COPY)
                && !data.flags.contains(InstFlags::SPECIAL_SLOT);
            if own.contains(Usage::READ) && is_private {
                found.match_loads_with_stores(live, uses, slot);
            }
        }
        found
    }

    pub fn stores_seen_by(&self, load: InstId) -> Option<&[InstId]> {
        self.seen.get(&load).map(|stores| &stores[..])
    }

    /// Gives up at any write that is not a plain store in sight.
    fn match_loads_with_stores(
        &mut self,
        live: LiveBody<'_>,
        uses: &PointerUses,
        slot: InstId,
    ) -> Option<()> {
        let LiveBody { prepared, body, .. } = live;
        let (mut loads, mut stores) = (Vec::new(), Vec::new());
        let mut pending = vec![(slot, Some(0_i64))];
        while let Some((pointer, offset)) = pending.pop() {
            for used in live.uses(Value::Inst(pointer)) {
                match body.insts[used.user].op {
                    Op::Load { size, .. } => loads.push((used.user, Span::sized(offset, size))),
                    Op::Store { size, .. } if used.operand == 1 && stores.len() < MAX_STORES => {
                        stores.push((used.user, Span::sized(offset, size)));
                    }
                    _ if prepared.intrinsic(used.user) == Some(Intrinsic::LifetimeStart) => {
                        self.starts.entry(slot).or_default().push(used.user);
                    }
                    _ if prepared.is_lifetime_marker(used.user) => {}
                    _ => match Address::step(body, used.user) {
                        Some(step) => {
                            let moved = offset.zip(step.offset).map(|(a, b)| a + b);
                            pending.push((
                                used.user,
                                moved.filter(|moved| moved.unsigned_abs() < 1 << 15),
                            ));
                        }
                        None if uses.by(live, used).0.own.contains(Usage::WRITE) => return None,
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
                let ty = body.type_of(body.operands(store)[0]);
                *ty == body.insts[load].ty
                    && (ty.is_pointer() || (stored == span && span.offset.is_some()))
            };
            if seen.clone().all(is_whole) {
                self.seen.insert(load, seen.map(|&(store, _)| store).collect());
            }
        }
        Some(())
    }

    /// The constant or parameter that a load always yields.
    pub fn value(&self, prepared: &Prepared, load: InstId) -> Option<Value> {
        let body = &prepared.body;
        let stores = self.stores_seen_by(load)?;
        let value = body.operands(*stores.first()?)[0];
        let place = |pointer| {
            let at = Address::of(body, pointer);
            Some((prepared.as_slot(at.base)?, at.offset?))
        };
        let loaded = place(body.operands(load)[0])?;
        let stores_it = |&store: &InstId| {
            let operands = body.operands(store);
            operands[0] == value && place(operands[1]) == Some(loaded)
        };
        // A lifetime that starts between the two leaves `undef`. One that ends leaves only poison.
        let starts = self.starts.get(&loaded.0).map_or(&[][..], |starts| starts);
        let reaches_load = |&store: &InstId| {
            prepared.dominates(store, load)
                && starts.len() <= MAX_STORES
                && starts.iter().all(|&start| prepared.dominates(start, store))
        };
        let is_certain = !matches!(value, Value::Inst(_))
            && stores.iter().all(stores_it)
            && stores.iter().any(reaches_load);
        is_certain.then_some(value)
    }

    pub fn constants(&self, prepared: &Prepared) -> FxHashMap<InstId, Int> {
        let constant = |&load: &InstId| {
            Some((load, prepared.body.as_int(self.value(prepared, load)?)?.clone()))
        };
        self.seen.keys().filter_map(constant).collect()
    }
}
