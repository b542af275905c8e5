//! What an edit has changed.

use attrium_ir::SymbolId;

use crate::text::Key;

/// A part of the state that belongs to one symbol.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Signal {
    Text,
    Existence,
    FollowsAddresses,
    Cycle,
    Mentions,
    Supplies,
    /// Its bottom-up facts, which rest on those of its callees.
    Callees,
    /// Anything that its text refers to.
    References,
}

#[derive(Default)]
pub(crate) struct Changes {
    pub signals: Vec<(SymbolId, Signal)>,
    /// The watched keys whose definitions differ. None is a symbol.
    pub keys: Vec<Key>,
    /// Some metadata node may differ.
    pub has_metadata: bool,
    /// The symbols whose facts or edges may differ.
    pub affected: Vec<SymbolId>,
    /// The edited symbols that other modules could or can link to.
    pub exporters: Vec<SymbolId>,
    /// The symbols that had a function body and now have none.
    pub lost_bodies: Vec<SymbolId>,
    /// Any symbol's cycle may differ, now and until a cycle is next read.
    pub affects_all_cycles: bool,
}
