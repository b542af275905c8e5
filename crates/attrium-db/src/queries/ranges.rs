//! Value ranges, in two phases that keep the queries acyclic.
//!
//! ```text
//! ranges_for_any_arguments -> result_range -> settled -> the same, of a caller
//!                         \-> outgoing_arguments -> incoming_arguments -> argument_ranges -> value_ranges
//! ```
//!
//! The first phase knows nothing of callers, and the second never feeds back into it.

use std::collections::BTreeMap;
use std::sync::Arc;

use attrium_analysis::Symbols;
use attrium_analysis::ranges::{self, PassedRanges, RangeSources, Ranges};
use attrium_domain::WrappedRange;
use attrium_ir::SymbolId;

use super::bodies::body;
use super::from_callers::CallGraph;
use super::inside::calls;
use super::prepare::prepared;
use super::symbols::{ModuleSymbols, facts};
use crate::engine::{BottomUp, Db, Stage, Symbol};

/// What each function can return, whatever its arguments.
pub struct ResultRanges;

impl BottomUp for ResultRanges {
    type Fact = WrappedRange;

    const STAGES: &[Stage] =
        &[|db, function| _ = body(db, function), |db, function| _ = prepared(db, function)];

    fn analyse(db: &dyn Db, function: Symbol) -> Option<Arc<WrappedRange>> {
        result_range(db, function)
    }
}

struct Sources<'db> {
    db: &'db dyn Db,
    function: Symbol,
    symbols: ModuleSymbols<'db>,
}

impl RangeSources for Sources<'_> {
    fn result_range(&self, callee: SymbolId) -> Option<&WrappedRange> {
        if self.function.is_in_cycle_with(self.db, callee) {
            return None;
        }
        ResultRanges::of(self.db, Symbol::of(self.db, callee))
    }

    fn symbols(&self) -> &dyn Symbols {
        &self.symbols
    }
}

fn solve(db: &dyn Db, function: Symbol, arguments: &[Option<WrappedRange>]) -> Option<Arc<Ranges>> {
    let sources = Sources { db, function, symbols: ModuleSymbols::around(db, function) };
    Some(Arc::new(ranges::solve(
        prepared(db, function)?,
        calls(db, function)?,
        &sources,
        arguments,
    )))
}

#[salsa::tracked(returns(as_ref), no_eq)]
fn ranges_for_any_arguments(db: &dyn Db, function: Symbol) -> Option<Arc<Ranges>> {
    solve(db, function, &[])
}

#[salsa::tracked(returns(clone))]
fn result_range(db: &dyn Db, function: Symbol) -> Option<Arc<WrappedRange>> {
    // A function that returns nothing of interest is not even parsed.
    ranges::tracked_bits(&facts(db, function).function.as_ref()?.header.ty.result)?;
    ranges_for_any_arguments(db, function)?.result(prepared(db, function)?).map(Arc::new)
}

#[salsa::tracked]
pub(super) fn outgoing_arguments(db: &dyn Db, caller: Symbol) -> BTreeMap<SymbolId, PassedRanges> {
    let solved = ranges_for_any_arguments(db, caller).zip(prepared(db, caller));
    solved
        .map(|(ranges, prepared)| ranges.passed_arguments(prepared, caller.id(db)))
        .unwrap_or_default()
}

/// Unknown unless every use of the function is a direct call in a valid body.
#[salsa::tracked]
pub(super) fn incoming_arguments(db: &dyn Db, function: Symbol) -> PassedRanges {
    let params = facts(db, function).function.iter().flat_map(|own| &own.header.ty.params);
    if params.filter_map(ranges::tracked_bits).next().is_none() {
        return PassedRanges::default();
    }
    let passed_by = |&caller| outgoing_arguments(db, Symbol::of(db, caller)).get(&function.id(db));
    PassedRanges::join(
        CallGraph(db).callers().all(function.id(db)).into_iter().flatten().map(passed_by),
    )
}

/// Empty if callers say nothing about any parameter.
#[salsa::tracked(returns(deref))]
pub fn argument_ranges(db: &dyn Db, function: Symbol) -> Vec<Option<WrappedRange>> {
    ranges::argument_ranges(function.id(db), &|callee| {
        incoming_arguments(db, Symbol::of(db, callee))
    })
}

/// `None` for a declaration or a broken function.
#[salsa::tracked(returns(as_deref), no_eq)]
pub fn value_ranges(db: &dyn Db, function: Symbol) -> Option<Arc<Ranges>> {
    match argument_ranges(db, function) {
        [] => ranges_for_any_arguments(db, function).cloned(),
        arguments => solve(db, function, arguments),
    }
}
