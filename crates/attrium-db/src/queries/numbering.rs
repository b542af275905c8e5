//! The numbering of one function, behind two queries that keep irrelevant changes from it.

use attrium_analysis::equivalences::{AccessTags, CallEffects, Equivalence, Inputs, find};

use super::bodies::lowered;
use super::items::ModuleResolver;
use super::prepare::prepared;
use super::summaries::CalleeSummaries;
use super::symbols::ModuleSymbols;
use crate::engine::{Db, Symbol, ignores_tbaa};

/// The little that the numbering reads of the callees. Most edits to one leave this equal.
#[salsa::tracked(returns(as_ref))]
fn call_effects(db: &dyn Db, function: Symbol) -> Option<CallEffects> {
    Some(CallEffects::new(prepared(db, function)?, &CalleeSummaries::new(db, function)))
}

#[salsa::tracked]
pub(super) fn access_tags(db: &dyn Db, function: Symbol) -> AccessTags {
    let lowered = lowered(db, function).filter(|_| !ignores_tbaa(db));
    let resolver = ModuleResolver::around(db, function);
    let attachments = lowered.map_or(&[][..], |lowered| &lowered.tbaa);
    AccessTags::new(attachments, |node| resolver.access_tag(node))
}

/// In the order of the text; empty for a declaration or a broken function.
#[salsa::tracked(returns(deref))]
pub fn equivalences(db: &dyn Db, function: Symbol) -> Box<[Equivalence]> {
    let (Some(prepared), Some(calls)) = (prepared(db, function), call_effects(db, function)) else {
        return Box::default();
    };
    let (tags, symbols) = (access_tags(db, function), &ModuleSymbols::around(db, function));
    find(&Inputs { prepared, calls, tags, symbols })
}
