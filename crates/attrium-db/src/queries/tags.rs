//! What metadata says of a function's accesses, in a form that most edits leave equal.

use attrium_analysis::AccessTags;

use super::bodies::lowered;
use super::items::ModuleResolver;
use crate::engine::{Db, Symbol, ignores_tbaa};

#[salsa::tracked]
pub(super) fn access_tags(db: &dyn Db, function: Symbol) -> AccessTags {
    let Some(lowered) = lowered(db, function) else { return AccessTags::default() };
    let resolver = ModuleResolver::around(db, function);
    let attachments = if ignores_tbaa(db) { &[][..] } else { &lowered.tbaa };
    let scopes = attrium_ir::alias_scopes(&lowered.scopes, &resolver);
    AccessTags::new(attachments, |node| resolver.access_tag(node), scopes)
}
