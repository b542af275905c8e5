//! Evaluates a per-function query over the call graph, callees first, and cuts salsa's dependency
//! chain at every call.
//!
//! Left to itself, salsa validates an answer by recursing through every transitive callee: slow
//! after each edit, and a stack overflow on a long chain of calls. But the edit code knows the call
//! graph, so it signals only the functions that can reach an edited symbol. A query built on
//! [`settled`] depends on that signal alone. When it fires, the real queries are revalidated in a
//! loop, and salsa decides as usual which of them rerun.
//!
//! Invariant: if a symbol's slot is filled, so are the slots of all that it reaches.

use std::sync::{Arc, Mutex, MutexGuard};

use attrium_analysis::Summary;
use attrium_domain::WrappedRange;
use attrium_ir::SymbolId;

use super::{Db, Symbol};
use crate::state::strongly_connected;

/// A value, with the epoch that it was computed in. It counts as empty in any other.
pub(crate) struct Slot<T>(Mutex<Option<(u64, T)>>);

impl<T> Default for Slot<T> {
    fn default() -> Self {
        Self(Mutex::new(None))
    }
}

impl<T: Clone> Slot<T> {
    fn lock(&self) -> MutexGuard<'_, Option<(u64, T)>> {
        self.0.lock().expect("no panic under the lock")
    }

    fn get(&self, epoch: u64) -> Option<T> {
        self.lock().as_ref().filter(|(filled, _)| *filled == epoch).map(|(_, value)| value.clone())
    }

    pub fn is_filled(&self, epoch: u64) -> bool {
        self.lock().as_ref().is_some_and(|(filled, _)| *filled == epoch)
    }

    fn clear(&mut self, epoch: u64) -> bool {
        self.lock().take().is_some_and(|(filled, _)| filled == epoch)
    }
}

/// A symbol's slots: one for each analysis whose results flow from callees to callers.
#[derive(Default)]
pub(crate) struct Settled {
    pub summary: Slot<Option<Arc<Summary>>>,
    pub result_range: Slot<Option<WrappedRange>>,
}

impl Settled {
    /// Empties every slot, and says whether any was filled.
    pub fn clear(&mut self, epoch: u64) -> bool {
        let Self { summary, result_range } = self;
        summary.clear(epoch) | result_range.clear(epoch)
    }
}

/// The value of `query` for `root`; the default for a symbol without a body. Call this from a
/// tracked function of its own, and have `query` read its callees through that function.
///
/// `query` may depend on the bodies that its function reaches in the call graph, and on whatever
/// their text refers to, but never on who mentions a symbol. The members of a cycle are evaluated in
/// name order, so that a fixpoint does not depend on which of them was asked for.
pub(crate) fn settled<T: Clone + Default>(
    db: &dyn Db,
    root: Symbol,
    slot: fn(&Settled) -> &Slot<T>,
    query: fn(&dyn Db, Symbol) -> T,
) -> T {
    db.settings().watch_epoch(db);
    root.watch_callees(db);
    let (state, root) = (db.state(), root.id(db));
    let slot = |symbol| slot(&state.node(symbol).settled);
    if let Some(value) = slot(root).get(state.epoch) {
        return value;
    }

    let fork = db.fork();
    let evaluate = |&symbol: &SymbolId| {
        if state.node(symbol).has_body() {
            query(&fork, Symbol::of(&fork, symbol))
        } else {
            T::default()
        }
    };
    let is_open = |symbol| !slot(symbol).is_filled(state.epoch);
    let edges =
        |symbol| state.node(symbol).successors.iter().copied().filter(|&next| is_open(next));
    salsa::attach_allow_change(&fork, || {
        strongly_connected([root], edges, |found| {
            // Another thread may have come first.
            if !found.iter().any(|&member| is_open(member)) {
                return;
            }
            let members = state.node(found[0]).cycle.as_deref().unwrap_or(found);
            // Cancellation may strike while evaluating, and must not leave a cycle half filled.
            let values: Vec<T> = members.iter().map(evaluate).collect();
            for (&member, value) in members.iter().zip(values) {
                *slot(member).lock() = Some((state.epoch, value));
            }
        });
    });
    slot(root).get(state.epoch).expect("the root is in the last component")
}
