//! Written attributes that the body plainly breaks.

use attrium_analysis::{self as analysis, Deduction};

use super::prepare::prepared;
use super::summaries::CalleeSummaries;
use crate::engine::{Db, Symbol};

/// Their instructions are those of the body as written.
#[salsa::tracked]
pub fn contradictions(db: &dyn Db, function: Symbol) -> Vec<analysis::Contradiction> {
    let Some(prepared) = prepared(db, function) else { return Vec::new() };
    let mut found = analysis::contradictions(prepared, function.id(db));
    // Nearly every function has none, and so need not wait for its callees.
    if !found.is_empty() {
        let deduction = Deduction::new(prepared, &CalleeSummaries::new(db, function));
        let mut reported = rustc_hash::FxHashSet::default();
        found.retain(|it| {
            deduction.liveness().is_live(prepared, it.inst)
                && reported.insert((it.subject, it.keyword))
        });
    }
    let as_written = |it: analysis::Contradiction| {
        Some(analysis::Contradiction { inst: prepared.original(it.inst)?, ..it })
    };
    found.into_iter().filter_map(as_written).collect()
}
