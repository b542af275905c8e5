//! What a load from a stack slot may yield, where the slot is passed to callees that only look at it.
//! Slots that no callee sees have already been forwarded by `prepare`.

use attrium_domain::Int;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::ids::{Address, InstId, Value};
use crate::prepare::prepared::Prepared;

/// Each load is compared with every store to its slot, so their number is bounded.
pub(super) const MAX_STORES: usize = 32;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct StoredValues {
    /// For each such load, the stores that it may see.
    pub(super) seen: FxHashMap<InstId, SmallVec<[InstId; 2]>>,
    /// For each such slot, the markers that start its lifetime.
    pub(super) starts: FxHashMap<InstId, SmallVec<[InstId; 2]>>,
}

impl StoredValues {
    pub fn stores_seen_by(&self, load: InstId) -> Option<&[InstId]> {
        self.seen.get(&load).map(|stores| &stores[..])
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
