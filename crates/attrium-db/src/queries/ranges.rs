//! The ranges that cross calls.
//!
//! ```text
//! ranges_for_any_arguments -> result_range -> settled -> the same, of a caller
//!                         \-> outgoing_arguments -> incoming_arguments -> argument_ranges
//! ```
//!
//! The first knows nothing of callers, and the last never feeds back into it.

use std::collections::BTreeMap;
use std::sync::Arc;

use attrium_analysis::Symbols;
use attrium_analysis::globals::PrivateGlobals;
use attrium_analysis::ranges::{
    self, PassedRanges, Premises, RangeSources, Ranges, Returned, Stored,
};
use attrium_domain::WrappedRange;
use attrium_ir::SymbolId;

use super::bodies::{body, if_valid};
use super::calls::calls_for_ranges;
use super::from_callers::CallGraph;
use super::prepare::prepared;
use super::recursion::Recursion;
use super::summaries::FunctionSummaries;
use super::symbol_facts::facts;
use super::symbols::ModuleSymbols;
use crate::engine::{BottomUp, Db, Stage, Symbol, Upstream};

/// What each function can return, whatever its arguments.
pub struct ResultRanges;

impl BottomUp for ResultRanges {
    type Fact = Returned;

    const STAGES: &[Stage] = &[
        |db, function| _ = if_valid(db, function, body),
        |db, function| _ = if_valid(db, function, prepared),
    ];
    const UPSTREAM: Option<&[Upstream]> = Some(&[Upstream::of::<FunctionSummaries>()]);

    fn analyse(db: &dyn Db, function: Symbol) -> Option<Arc<Returned>> {
        result_range(db, function)
    }
}

struct Sources<'db> {
    db: &'db dyn Db,
    recursion: Recursion<'db>,
    symbols: ModuleSymbols<'db>,
    scope: Scope,
}

/// Whose results a solution may read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scope {
    OutsideCycle,
    /// Only for a solution that no result rests on.
    AllCallees,
}

impl<'db> Sources<'db> {
    fn new(db: &'db dyn Db, caller: Symbol, scope: Scope) -> Self {
        Self {
            db,
            recursion: Recursion::of(db, caller),
            symbols: ModuleSymbols::around(db, caller),
            scope,
        }
    }
}

impl RangeSources for Sources<'_> {
    fn returned(&self, callee: SymbolId) -> Option<Arc<Returned>> {
        if self.recursion.includes(callee) {
            return (self.scope == Scope::AllCallees)
                .then(|| result_range(self.db, Symbol::of(self.db, callee)))?;
        }
        ResultRanges::shared(self.db, Symbol::of(self.db, callee))
    }

    fn symbols(&self) -> &dyn Symbols {
        &self.symbols
    }
}

pub(super) fn solve(
    db: &dyn Db,
    symbol: Symbol,
    scope: Scope,
    solve: impl FnOnce(Premises<'_>) -> Ranges,
) -> Option<Ranges> {
    let sources = &Sources::new(db, symbol, scope);
    let (function, calls) = (prepared(db, symbol)?, calls_for_ranges(db, symbol)?);
    Some(solve(Premises {
        function,
        calls,
        sources,
        arguments: &[],
        globals: PrivateGlobals::NONE,
    }))
}

/// Works out what a solution of `function` reads of its callers and its callees.
pub(super) fn read_neighbours(db: &dyn Db, function: Symbol) {
    let sources = Sources::new(db, function, Scope::AllCallees);
    let targets = prepared(db, function).into_iter().flat_map(|it| it.targets());
    let callees = targets.filter(|it| ranges::has_ranges(&it.function.header.ty.result));
    callees.filter_map(|it| it.definition).for_each(|callee| _ = sources.returned(callee));
    argument_ranges(db, function);
}

/// What other functions read of one's ranges. The ranges themselves are large, and are not kept.
pub(super) struct Exported {
    returned: Option<Arc<Returned>>,
    passed: BTreeMap<SymbolId, PassedRanges>,
    pub stored: BTreeMap<SymbolId, Vec<Stored>>,
}

#[salsa::tracked(returns(as_ref), no_eq)]
pub(super) fn ranges_for_any_arguments(db: &dyn Db, function: Symbol) -> Option<Exported> {
    let (ranges, prepared) =
        (solve(db, function, Scope::OutsideCycle, ranges::solve_roughly)?, prepared(db, function)?);
    let returned = ranges.for_callers(prepared, calls_for_ranges(db, function)?).map(Arc::new);
    Some(Exported {
        returned,
        passed: ranges.passed_arguments(prepared, function.id(db)),
        stored: ranges.stored(prepared),
    })
}

#[salsa::tracked(returns(clone))]
fn result_range(db: &dyn Db, function: Symbol) -> Option<Arc<Returned>> {
    // A function that returns nothing of interest is not even parsed.
    facts(db, function).function.as_ref().filter(|it| ranges::has_ranges(&it.header.ty.result))?;
    if_valid(db, function, ranges_for_any_arguments)?.returned.clone()
}

#[salsa::tracked]
pub(super) fn outgoing_arguments(db: &dyn Db, caller: Symbol) -> BTreeMap<SymbolId, PassedRanges> {
    if_valid(db, caller, ranges_for_any_arguments).map(|it| it.passed.clone()).unwrap_or_default()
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
