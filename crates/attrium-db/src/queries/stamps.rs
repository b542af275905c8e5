//! Queries that read a group of facts, and give the revision in which they last had to.
//!
//! Salsa runs one again only if something that it read has a different value. So a stamp that is later than a
//! revision says that the facts may differ from those of that revision, with no old value kept for comparing.

use attrium_analysis::Passed;
use attrium_ir::SymbolId;

use super::assumptions::is_assumed;
use super::bodies::{if_valid, is_valid, source_map};
use super::from_callers::{CallGraph, passed_arguments};
use super::globals::private_global;
use super::items::ModuleResolver;
use super::prepare::{is_exact, prepared};
use super::proofs::small_result;
use super::ranges::{ResultRanges, incoming_arguments, outgoing_arguments};
use super::recursion::recursive_callees;
use super::summaries::FunctionSummaries;
use super::symbol_facts::{facts, initializer};
use super::tags::access_tags;
use crate::engine::{BottomUp, Db, Revision, Symbol, revision};

pub(crate) type Stamp = fn(&dyn Db, Symbol) -> Revision;

/// What those that mention the symbol read of it, besides its bottom-up facts.
#[salsa::tracked(returns(copy))]
pub(crate) fn interface_stamp(db: &dyn Db, symbol: Symbol) -> Revision {
    symbol.exists(db);
    names_function(db, symbol);
    facts(db, symbol);
    initializer(db, symbol);
    // An explanation says so when a callee is broken.
    is_valid(db, symbol);
    is_assumed(db, symbol);
    revision(db)
}

/// A call then has a callee, even if that is broken or declared twice and so has no facts.
#[salsa::tracked(returns(copy))]
fn names_function(db: &dyn Db, symbol: Symbol) -> bool {
    symbol.has_function_item(db)
}

/// What the analyses of a function read of the function itself.
#[salsa::tracked(returns(copy))]
pub(crate) fn body_stamp(db: &dyn Db, function: Symbol) -> Revision {
    function.item(db);
    ModuleResolver::around(db, function).layout();
    if !is_valid(db, function) {
        // A broken function still has instructions to ask about, and how many depends on other items.
        source_map(db, function);
    }
    if_valid(db, function, prepared);
    access_tags(db, function);
    recursive_callees(db, function);
    revision(db)
}

#[salsa::tracked(returns(copy))]
pub(crate) fn summary_stamp(db: &dyn Db, function: Symbol) -> Revision {
    FunctionSummaries::of(db, function);
    revision(db)
}

/// It does not settle the range, which would visit all of the function's cycle.
#[salsa::tracked(returns(copy))]
pub(crate) fn result_stamp(db: &dyn Db, function: Symbol) -> Revision {
    if is_exact(db, function) {
        ResultRanges::analyse(db, function);
        small_result(db, function);
    }
    revision(db)
}

/// What those that mention a variable read of it, by way of all the others that do.
#[salsa::tracked(returns(copy))]
pub(crate) fn global_stamp(db: &dyn Db, variable: Symbol) -> Revision {
    private_global(db, variable);
    revision(db)
}

/// What the function passes to all of its callees.
#[salsa::tracked(returns(copy))]
pub(crate) fn outgoing_stamp(db: &dyn Db, function: Symbol) -> Revision {
    if_valid(db, function, passed_arguments);
    outgoing_arguments(db, function);
    revision(db)
}

/// The function's place among its callers, whatever they pass.
#[salsa::tracked(returns(copy))]
pub(crate) fn mentions_stamp(db: &dyn Db, function: Symbol) -> Revision {
    if CallGraph(db).callers().all(function.id(db)).is_some() {
        recursive_callees(db, function);
    }
    revision(db)
}

/// What a search up the call graph reads when it comes to the function.
#[salsa::tracked(returns(copy))]
pub(crate) fn incoming_stamp(db: &dyn Db, function: Symbol) -> Revision {
    known_callers(db, function);
    incoming_arguments(db, function);
    revision(db)
}

#[derive(PartialEq, Eq)]
struct KnownCallers {
    callers: Vec<SymbolId>,
    is_on_cycle: bool,
    /// For each parameter.
    passed: Vec<Vec<(SymbolId, Option<Passed>)>>,
}

#[salsa::tracked]
fn known_callers(db: &dyn Db, function: Symbol) -> Option<KnownCallers> {
    let (graph, id) = (CallGraph(db), function.id(db));
    let callers = graph.callers().all(id)?.to_vec();
    let count = facts(db, function).function.as_ref()?.header.params.len();
    let passed = (0..count as u32).map(|index| {
        let passing = graph.callers().passing(id, index).into_iter().flatten();
        passing.map(|(caller, passed)| (caller, passed.cloned())).collect()
    });
    Some(KnownCallers {
        callers,
        is_on_cycle: function.cycle(db).is_some(),
        passed: passed.collect(),
    })
}
