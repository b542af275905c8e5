//! Summarises a large program a part at a time, callees first, and lets go of each part's bodies.
//!
//! Salsa keeps what an evicted memo has read, so no answer changes. A body that is needed later is parsed again.

use std::convert::identity;

use attrium_ir::SymbolId;

use crate::components::strongly_connected;
use crate::engine::{Cancelled, RootDatabase, Symbol};
use crate::queries::{self, FunctionSummaries};

/// How much text one wave parses. Its bodies take about three times as much memory.
const WAVE_BYTES: usize = 4 << 20;

impl RootDatabase {
    /// Works out all that the attributes and the diagnostics of `functions` read of any body.
    pub fn summarise_in_waves(&mut self, functions: &[SymbolId]) -> Result<(), Cancelled> {
        self.run_waves(self.waves(functions, WAVE_BYTES))
    }

    /// None if one would hold everything.
    pub(crate) fn waves(&self, functions: &[SymbolId], size: usize) -> Vec<Vec<SymbolId>> {
        let (state, mut waves, mut bytes) = (self.state(), Vec::<Vec<_>>::new(), size);
        let edges = |symbol| state.node(symbol).successors.iter().copied();
        strongly_connected(functions.iter().copied(), edges, |members| {
            if bytes >= size {
                bytes = 0;
                waves.push(Vec::new());
            }
            for &member in members.iter().filter(|&&member| state.node(member).has_body()) {
                bytes += state.item_of(member).map_or(0, |item| item.text().len());
                waves.last_mut().expect("one has been begun").push(member);
            }
        });
        if waves.len() > 1 { waves } else { Vec::new() }
    }

    pub(crate) fn run_waves(&mut self, waves: Vec<Vec<SymbolId>>) -> Result<(), Cancelled> {
        let outcome = waves.iter().try_for_each(|wave| {
            queries::limit_bodies(self.exclusive(), true);
            self.prefetch::<FunctionSummaries>(wave)?;
            self.map_parallel(wave, identity, |reader, &function| {
                reader.read(|db| queries::distil(db, Symbol::of(db, function)))
            })?;
            self.exclusive().trigger_lru_eviction();
            Ok(())
        });
        if !waves.is_empty() {
            queries::limit_bodies(self.exclusive(), false);
        }
        outcome
    }
}
