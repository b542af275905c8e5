//! Which symbols each edit touched, so that what has changed can be found without a look at the rest.

use std::sync::atomic::{AtomicU64, Ordering};

use attrium_ir::SymbolId;

/// The journal is forgotten when it is this much longer than the table of symbols.
const SPARE_ENTRIES: usize = 4096;

/// A point in the history of one salsa storage. The default is before that of any.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Revision {
    storage: u64,
    edits: u64,
}

impl Revision {
    /// A point of another storage says nothing about this one's memos, so all of these are later.
    pub(crate) fn is_later_than(self, other: Self) -> bool {
        self.storage != other.storage || self.edits > other.edits
    }
}

pub(super) struct Journal {
    pub now: Revision,
    /// `touched` has every edit after this one.
    start: Revision,
    touched: Vec<(Revision, SymbolId)>,
}

impl Default for Journal {
    fn default() -> Self {
        static NEXT_STORAGE: AtomicU64 = AtomicU64::new(1);
        let now = Revision { storage: NEXT_STORAGE.fetch_add(1, Ordering::Relaxed), edits: 0 };
        Self { now, start: now, touched: Vec::new() }
    }
}

impl Journal {
    pub fn record(&mut self, symbols: impl Iterator<Item = SymbolId>, symbol_count: usize) {
        self.now.edits += 1;
        let now = self.now;
        self.touched.extend(symbols.map(|symbol| (now, symbol)));
        if self.touched.len() > symbol_count + SPARE_ENTRIES {
            self.record_everything();
        }
    }

    /// For an edit that may have touched any symbol.
    pub fn record_everything(&mut self) {
        self.now.edits += 1;
        (self.start, self.touched) = (self.now, Vec::new());
    }

    /// `None` if any symbol may have been touched. One may come several times.
    pub fn touched_since(&self, since: Revision) -> Option<Vec<SymbolId>> {
        let later = self.touched.iter().rev().take_while(|(edit, _)| edit.is_later_than(since));
        (!self.start.is_later_than(since)).then(|| later.map(|&(_, symbol)| symbol).collect())
    }
}
