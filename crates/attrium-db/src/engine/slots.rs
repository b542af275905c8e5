//! Where a symbol keeps its settled facts: one slot for each bottom-up analysis that has reached it.

use std::any::{Any, TypeId};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};

/// The fact of any analysis. A salsa query cannot be generic, so one query serves them all through this.
#[derive(Clone)]
pub(super) struct AnyFact {
    pub value: Arc<dyn Any + Send + Sync>,
    is_equal: fn(&dyn Any, &dyn Any) -> bool,
}

impl AnyFact {
    pub fn new<T: Any + Eq + Send + Sync>(value: Arc<T>) -> Self {
        Self { value, is_equal: |a, b| a.downcast_ref::<T>() == b.downcast_ref::<T>() }
    }
}

impl PartialEq for AnyFact {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.value, &other.value) || (self.is_equal)(&*self.value, &*other.value)
    }
}

/// A fact, with the epoch that it was computed in. It counts as empty in any other.
pub(super) struct Slot<Key> {
    analysis: TypeId,
    /// Made when a query first asks for the fact.
    pub key: OnceLock<Key>,
    filled: Mutex<Option<(u64, Option<AnyFact>)>>,
    next: Slots<Key>,
}

impl<Key> Slot<Key> {
    fn lock(&self) -> MutexGuard<'_, Option<(u64, Option<AnyFact>)>> {
        self.filled.lock().expect("no panic under the lock")
    }

    pub fn get(&self, epoch: u64) -> Option<Option<AnyFact>> {
        self.lock().as_ref().filter(|(filled, _)| *filled == epoch).map(|(_, fact)| fact.clone())
    }

    pub fn is_filled(&self, epoch: u64) -> bool {
        self.lock().as_ref().is_some_and(|(filled, _)| *filled == epoch)
    }

    pub fn fill(&self, epoch: u64, fact: Option<AnyFact>) {
        *self.lock() = Some((epoch, fact));
    }
}

/// A list that readers can extend without a lock.
pub(super) struct Slots<Key>(OnceLock<Box<Slot<Key>>>);

impl<Key> Default for Slots<Key> {
    fn default() -> Self {
        Self(OnceLock::new())
    }
}

impl<Key> Slots<Key> {
    pub fn of(&self, analysis: TypeId) -> &Slot<Key> {
        let slot = self.0.get_or_init(|| {
            let (key, filled, next) = Default::default();
            Box::new(Slot { analysis, key, filled, next })
        });
        if slot.analysis == analysis { slot } else { slot.next.of(analysis) }
    }

    pub fn iter(&self) -> impl Iterator<Item = &Slot<Key>> {
        std::iter::successors(self.0.get(), |slot| slot.next.0.get()).map(Box::as_ref)
    }

    /// Empties every slot, and says whether any was filled.
    pub fn clear(&self, epoch: u64) -> bool {
        let emptied = self.iter().filter_map(|slot| slot.lock().take());
        emptied.filter(|(filled, _)| *filled == epoch).count() > 0
    }
}
