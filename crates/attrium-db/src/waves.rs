//! Summarises a large program a part at a time, callees first, and lets go of each part's bodies.
//!
//! Salsa keeps what an evicted memo has read, so no answer changes. A body that is needed later is parsed again.

use attrium_ir::{SymbolId, strongly_connected};

use crate::engine::{Cancelled, RootDatabase};
use crate::queries::{self, FunctionSummaries};

/// How much text one wave parses. Its bodies take about three times as much memory.
const WAVE_BYTES: usize = 4 << 20;
/// The answers about so small a program would not fill the memory of the last wave's bodies, so freeing those is no use.
const FEW_WAVES: usize = 4;

impl RootDatabase {
    /// Works out all that the attributes and the diagnostics of `functions` read of any body.
    pub fn summarise_in_waves(&mut self, functions: &[SymbolId]) -> Result<(), Cancelled> {
        self.run_waves(self.waves(functions, WAVE_BYTES))
    }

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
        waves
    }

    pub(crate) fn run_waves(&mut self, mut waves: Vec<Vec<SymbolId>>) -> Result<(), Cancelled> {
        let last = if waves.len() <= FEW_WAVES { waves.pop() } else { None }.unwrap_or_default();
        if !waves.is_empty() {
            queries::limit_bodies(self.exclusive(), true);
            let outcome = waves.iter().try_for_each(|wave| self.run_and_evict(wave));
            queries::limit_bodies(self.exclusive(), false);
            outcome?;
        }
        self.prefetch_with::<FunctionSummaries>(&last, queries::distil)
    }

    fn run_and_evict(&mut self, wave: &[SymbolId]) -> Result<(), Cancelled> {
        self.prefetch_with::<FunctionSummaries>(wave, queries::distil)?;
        self.exclusive().trigger_lru_eviction();
        Ok(())
    }
}
