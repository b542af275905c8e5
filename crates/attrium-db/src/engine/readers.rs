//! Where each snapshot was last seen, so that an edit does not wait for its own thread.
//!
//! A move to another thread cannot be observed. A snapshot counts as being where it was made or last read, and one
//! that has really left shows that by being read or dropped.

use std::sync::{Arc, Mutex, MutexGuard, Weak};
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

/// How long a snapshot that was last seen on the editing thread has to turn up on another, once no other is left.
const HANDOVER: Duration = Duration::from_secs(2);
const POLL: Duration = Duration::from_micros(50);

#[derive(Clone, Copy)]
struct Sighting {
    thread: ThreadId,
    was_read: bool,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().expect("no panic under the lock")
}

/// A snapshot's entry among the [`Readers`]. A clone is a part of some request, and has none.
#[derive(Default)]
pub(super) struct Reader(Option<Arc<Mutex<Sighting>>>);

impl Clone for Reader {
    fn clone(&self) -> Self {
        Self(None)
    }
}

impl Reader {
    pub fn note_read(&self) {
        if let Some(sighting) = &self.0 {
            *lock(sighting) = Sighting { thread: thread::current().id(), was_read: true };
        }
    }
}

/// A snapshot that was last seen on this thread has stayed there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SnapshotHeld;

#[derive(Default)]
pub(super) struct Readers(Mutex<Vec<Weak<Mutex<Sighting>>>>);

impl Readers {
    pub fn add(&self) -> Reader {
        let sighting = Sighting { thread: thread::current().id(), was_read: false };
        let (sighting, mut all) = (Arc::new(Mutex::new(sighting)), lock(&self.0));
        if all.len() == all.capacity() {
            all.retain(|reader| reader.strong_count() > 0);
        }
        all.push(Arc::downgrade(&sighting));
        Reader(Some(sighting))
    }

    fn sightings(&self) -> Vec<Sighting> {
        let mut all = lock(&self.0);
        all.retain(|reader| reader.strong_count() > 0);
        all.iter().filter_map(|reader| Some(*lock(&*reader.upgrade()?))).collect()
    }

    pub fn was_any_last_read_here(&self) -> bool {
        self.sightings().iter().any(|it| it.was_read && it.thread == thread::current().id())
    }

    /// Waits until no snapshot is left that was last seen on this thread.
    pub fn wait_for_handover(&self) -> Result<(), SnapshotHeld> {
        let (mut since, mut count) = (Instant::now(), 0);
        loop {
            let sightings = self.sightings();
            let here = sightings.iter().filter(|it| it.thread == thread::current().id()).count();
            if here == 0 {
                return Ok(());
            }
            // While others are in use, or are being dropped, these may be in a queue behind them.
            if std::mem::replace(&mut count, here) != here || here < sightings.len() {
                since = Instant::now();
            } else if since.elapsed() > HANDOVER {
                return Err(SnapshotHeld);
            }
            thread::sleep(POLL + since.elapsed() / 16);
        }
    }
}
