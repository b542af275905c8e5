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

/// A point in the history of edits.
#[derive(Clone, Copy, Default)]
pub(super) struct Time {
    /// Counts the changes that emptied every slot at once.
    pub epoch: u64,
    /// Counts the others.
    pub round: u64,
}

struct Filled {
    fact: Option<AnyFact>,
    /// An edit to something that the symbol reaches clears this.
    is_settled: bool,
    /// The slot counts as empty in any other epoch.
    settled_at: Time,
    /// The round in which the fact last became another.
    changed_in: u64,
}

pub(super) struct Slot<Key> {
    analysis: TypeId,
    /// Made when a query first asks for the fact.
    pub key: OnceLock<Key>,
    filled: Mutex<Option<Filled>>,
    next: Slots<Key>,
}

impl<Key> Slot<Key> {
    fn lock(&self) -> MutexGuard<'_, Option<Filled>> {
        self.filled.lock().expect("no panic under the lock")
    }

    fn read<T>(&self, now: Time, read: impl FnOnce(&mut Filled) -> Option<T>) -> Option<T> {
        self.lock().as_mut().filter(|it| it.settled_at.epoch == now.epoch).and_then(read)
    }

    pub fn get(&self, now: Time) -> Option<Option<AnyFact>> {
        self.read(now, |it| it.is_settled.then(|| it.fact.clone()))
    }

    pub fn is_settled(&self, now: Time) -> bool {
        self.read(now, |it| it.is_settled.then_some(())).is_some()
    }

    /// The round in which an unsettled fact was last known to be right.
    pub fn last_settled_in(&self, now: Time) -> Option<u64> {
        self.read(now, |it| (!it.is_settled).then_some(it.settled_at.round))
    }

    /// Whether the fact is the one of `round`. An unsettled one may yet change.
    pub fn is_same_since(&self, round: u64, must_be_settled: bool, now: Time) -> bool {
        let is_same = |it: &Filled| it.changed_in <= round && (it.is_settled || !must_be_settled);
        self.read(now, |it| is_same(it).then_some(())).is_some()
    }

    /// Settles the fact that is there.
    pub fn confirm(&self, now: Time) {
        self.read(now, |it| {
            (it.is_settled, it.settled_at) = (true, now);
            Some(())
        });
    }

    /// Readers look through a table or a link, at facts that its own does not show. So it always counts as changed.
    pub fn fill_without_body(&self, now: Time) {
        let changed_in = now.round;
        *self.lock() = Some(Filled { fact: None, is_settled: true, settled_at: now, changed_in });
    }

    pub fn fill(&self, fact: Option<AnyFact>, now: Time) {
        let mut filled = self.lock();
        let same = filled.as_ref().filter(|it| it.settled_at.epoch == now.epoch && it.fact == fact);
        let changed_in = same.map_or(now.round, |it| it.changed_in);
        *filled = Some(Filled { fact, is_settled: true, settled_at: now, changed_in });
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

    /// Says whether any was settled.
    pub fn unsettle(&self, now: Time) -> bool {
        let take = |it: &mut Filled| std::mem::take(&mut it.is_settled).then_some(());
        self.iter().filter_map(|slot| slot.read(now, take)).count() > 0
    }

    /// An unsettled fact that is forgotten cannot be confirmed, and the next one counts as changed.
    pub fn forget_unsettled(&self) {
        self.iter().for_each(|slot| _ = slot.lock().take_if(|it| !it.is_settled));
    }
}
