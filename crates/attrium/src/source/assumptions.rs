//! What a program keeps of its contracts.

use attrium_db::queries::effects::Verdicts;
use attrium_ir::SymbolId;
use rustc_hash::FxHashMap;

use crate::contracts::Contracts;

/// A project's contracts, and what follows from their assumptions.
pub(super) struct Assumptions {
    pub contracts: Contracts,
    pub verdicts: Verdicts,
    /// For each pattern of each assumption, whether it fits a function.
    pub is_matched: Vec<bool>,
    /// Each assumed function, with the places of its assumptions in the contracts.
    pub sources: FxHashMap<SymbolId, Vec<usize>>,
}
