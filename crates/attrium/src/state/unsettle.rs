//! Finds the [settled](crate::queries::settled) values that an edit may have changed.
//!
//! Forgetting one too many costs only a check by salsa. Forgetting one too few is a stale fact.

use attrium_ir::SymbolId;
use rustc_hash::FxHashSet;

use super::{Changes, Signal, State};

impl State {
    /// Forgets what was settled for `changed`, for their readers, and for all that can reach those.
    pub(super) fn unsettle(&mut self, changed: Vec<SymbolId>, changes: &mut Changes) {
        let (epoch, mut pending) = (self.epoch, self.with_readers(changed));
        while let Some(symbol) = pending.pop() {
            // Whatever reaches an unsettled symbol is unsettled too, so this undoes no more than
            // queries have done.
            if self.node_mut(symbol).settled.clear(epoch) {
                changes.signal(self, symbol, Signal::Callees);
                pending.extend(&self.node(symbol).predecessors);
            }
        }
    }

    pub(super) fn unsettle_all(&mut self, changes: &mut Changes) {
        self.epoch += 1;
        changes.is_new_epoch = true;
    }

    /// An analysis reads the header or initializer of each symbol that its function mentions, and of
    /// those that they mention in turn, but never looks through a function's body.
    fn with_readers(&self, changed: Vec<SymbolId>) -> Vec<SymbolId> {
        let mut expanded = FxHashSet::default();
        let (mut all, mut pending) = (changed.clone(), changed);
        while let Some(symbol) = pending.pop() {
            let node = self.node(symbol);
            if node.input.get().is_some() && expanded.insert(symbol) {
                all.extend(&node.mentioned_by);
                pending
                    .extend(node.mentioned_by.iter().filter(|&&user| !self.node(user).has_body()));
            }
        }
        all
    }
}
