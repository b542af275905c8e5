//! The read-only side of the database.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use attrium_db::{Db, RootDatabase};

use crate::{Error, Result};

/// A view of a [`Database`](crate::Database) that another thread can read. A database dereferences
/// to one, so it has all of these methods too.
///
/// An edit cancels the requests that are running on snapshots, which return [`Error::Cancelled`],
/// and then **waits until every snapshot has been dropped**. So never edit on a thread that holds one.
/// If that thread was also the last to read it, the edit fails after two seconds with [`Error::SnapshotHeld`].
///
/// ```
/// let mut db = attrium::Database::new();
/// let module = db.add_module("a.ll", "declare void @f()")?;
/// let snapshot = db.snapshot();
/// let reader = std::thread::spawn(move || snapshot.diagnostics(module));
/// db.edit(module, 14..15, "g")?;
/// // The reader either finished in time or was cancelled; it never sees half an edit.
/// let seen = reader.join().unwrap();
/// assert!(seen == Ok(vec![]) || seen == Err(attrium::Error::Cancelled));
/// # Ok::<(), attrium::Error>(())
/// ```
pub struct Snapshot {
    pub(crate) db: RootDatabase,
}

impl Snapshot {
    /// Another view of the same text, which shares all that has been computed. This is cheap.
    pub fn snapshot(&self) -> Snapshot {
        Snapshot { db: self.db.snapshot(None) }
    }

    /// A snapshot whose requests also fail with [`Error::Cancelled`] once `stop` is set. The analysis
    /// of one function, with its callees, is finished first, and other snapshots are not affected.
    ///
    /// ```
    /// use std::sync::{Arc, atomic::AtomicBool, atomic::Ordering};
    ///
    /// let mut db = attrium::Database::new();
    /// let module = db.add_module("a.ll", "declare void @f()")?;
    /// let stop = Arc::new(AtomicBool::new(false));
    /// let snapshot = db.snapshot_until(Arc::clone(&stop));
    /// stop.store(true, Ordering::Relaxed);
    /// assert_eq!(snapshot.diagnostics(module), Err(attrium::Error::Cancelled));
    /// assert_eq!(db.diagnostics(module), Ok(vec![]));
    /// # Ok::<(), attrium::Error>(())
    /// ```
    pub fn snapshot_until(&self, stop: Arc<AtomicBool>) -> Snapshot {
        Snapshot { db: self.db.snapshot(Some(stop)) }
    }

    /// Fails if an edit is waiting. A long loop over a snapshot should call this now and then.
    pub fn check_cancelled(&self) -> Result<()> {
        self.read(|db| db.unwind_if_revision_cancelled())
    }

    /// Runs queries.
    pub(crate) fn read<'db, T>(&'db self, read: impl FnOnce(&'db dyn Db) -> T) -> Result<T> {
        self.db.read(read).map_err(Error::cancelled)
    }
}

impl fmt::Debug for Snapshot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = self.modules().into_iter().filter_map(|module| self.module_name(module).ok());
        f.debug_struct("Snapshot").field("modules", &names.collect::<Vec<_>>()).finish()
    }
}
