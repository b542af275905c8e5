//! The numbering of one function and the questions about memory that rest on it, behind two queries that keep irrelevant changes from it.

use attrium_analysis::equivalences::{Accesses, Equivalence, Region, Touch, find};
use attrium_analysis::{AccessTags, Alias, CallRoles, Inputs};
use attrium_ir::InstId;

use super::bodies::{body, lowered};
use super::inside::calls;
use super::items::ModuleResolver;
use super::prepare::prepared;
use super::symbols::ModuleSymbols;
use crate::engine::{Db, Symbol, ignores_tbaa};

/// The little that the numbering reads of the callees. Most edits to one leave this equal.
#[salsa::tracked(returns(as_ref))]
fn call_roles(db: &dyn Db, function: Symbol) -> Option<CallRoles> {
    Some(CallRoles::new(prepared(db, function)?, calls(db, function)?))
}

#[salsa::tracked]
pub(super) fn access_tags(db: &dyn Db, function: Symbol) -> AccessTags {
    let lowered = lowered(db, function).filter(|_| !ignores_tbaa(db));
    let resolver = ModuleResolver::around(db, function);
    let attachments = lowered.map_or(&[][..], |lowered| &lowered.tbaa);
    AccessTags::new(attachments, |node| resolver.access_tag(node))
}

fn with_inputs<T>(db: &dyn Db, function: Symbol, ask: impl FnOnce(Inputs<'_>) -> T) -> Option<T> {
    let (prepared, calls) = (prepared(db, function)?, call_roles(db, function)?);
    let (tags, symbols) = (access_tags(db, function), &ModuleSymbols::around(db, function));
    Some(ask(Inputs { prepared, calls, tags, symbols }))
}

/// In the order of the text; empty for a declaration or a broken function.
#[salsa::tracked(returns(deref))]
pub fn equivalences(db: &dyn Db, function: Symbol) -> Box<[Equivalence]> {
    with_inputs(db, function, find).unwrap_or_default()
}

#[salsa::tracked(returns(as_ref), no_eq)]
pub(super) fn accesses(db: &dyn Db, function: Symbol) -> Option<Accesses> {
    with_inputs(db, function, Accesses::new)
}

#[salsa::tracked(returns(copy))]
pub fn alias(db: &dyn Db, function: Symbol, regions: [Region; 2]) -> Option<Alias> {
    let (accesses, written) = (accesses(db, function)?, body(db, function)?);
    with_inputs(db, function, |inputs| accesses.alias(inputs, written, regions))?
}

/// Whether `call` may read the region, and whether it may write it.
#[salsa::tracked(returns(copy))]
pub fn touches(db: &dyn Db, function: Symbol, call: InstId, region: Region) -> Option<[Touch; 2]> {
    let (accesses, written) = (accesses(db, function)?, body(db, function)?);
    with_inputs(db, function, |inputs| accesses.touches(inputs, written, call, region))?
}
