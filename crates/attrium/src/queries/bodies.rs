//! Queries that take one function from text to the form that the analyses read.

use std::sync::Arc;

use attrium_analysis::Prepared;
use attrium_ir::{Body, Checked, InstId, SourceMap, Spellings, SymbolId};
use attrium_syntax::ItemKind;
use text_size::TextRange;

use super::{Db, ModuleResolver, ModuleSymbols, Symbol};

fn definition_text(db: &dyn Db, function: Symbol) -> Option<&str> {
    function.item(db).filter(|item| item.kind == ItemKind::Define).map(|item| item.text())
}

/// [`attrium_ir::Lowered`], with a body that can be shared.
pub(crate) struct Lowered {
    body: Option<Arc<Body>>,
    pub checked: Checked,
    pub tbaa: Vec<(InstId, u32)>,
    pub spellings: Spellings,
}

/// Holds offsets, so nearly every edit changes it. [`body`] is what shields the analyses.
#[salsa::tracked(returns(as_ref), no_eq)]
pub(crate) fn lowered(db: &dyn Db, function: Symbol) -> Option<Lowered> {
    let text = definition_text(db, function)?;
    let attrium_ir::Lowered { body, checked, tbaa, spellings } =
        attrium_ir::lower_function(text, &ModuleResolver::around(db, function));
    let body = body.map(|mut body| {
        super::link::drop_nocallback(db, function, &mut body);
        Arc::new(body)
    });
    Some(Lowered { body, checked, tbaa, spellings })
}

/// `None` for a broken function, which proves nothing.
#[salsa::tracked(returns(as_ref))]
pub(crate) fn body(db: &dyn Db, function: Symbol) -> Option<Arc<Body>> {
    let lowered = lowered(db, function)?;
    let is_complete = undefined_symbols(db, &lowered.checked).next().is_none();
    lowered.body.clone().filter(|_| is_complete)
}

/// The first mention of each symbol that an item needs and the module lacks.
pub(crate) fn undefined_symbols(db: &dyn Db, item: &Checked) -> impl Iterator<Item = TextRange> {
    let undefined = item.symbols.iter().filter(move |&&(id, _)| !Symbol::of(db, id).exists(db));
    undefined.map(|&(_, range)| range)
}

#[salsa::tracked(returns(as_ref), no_eq)]
pub(crate) fn source_map(db: &dyn Db, function: Symbol) -> Option<SourceMap> {
    let text = definition_text(db, function)?;
    Some(attrium_ir::source_map(text, &ModuleResolver::around(db, function)))
}

/// A query of its own, so that `prepared` need not depend on the text.
#[salsa::tracked(returns(copy))]
fn follows_addresses(db: &dyn Db, function: Symbol) -> bool {
    function.watch_text(db);
    function.watch_follows_addresses(db);
    db.state().follows_addresses(function.id(db))
}

#[salsa::tracked(returns(as_ref))]
pub(crate) fn prepared(db: &dyn Db, function: Symbol) -> Option<Prepared> {
    let body = body(db, function)?;
    let symbols = ModuleSymbols::around(db, function);
    Some(attrium_analysis::prepare(body, &symbols, follows_addresses(db, function)))
}

/// Where a symbol's name appears in its module, outside its own header.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Mentions {
    /// The function definitions that mention it, broken ones included, in name order.
    pub functions: Vec<SymbolId>,
    /// It appears other than as the callee of a direct call: as an operand, in a constant expression,
    /// as a personality, or in a global, an alias or metadata.
    pub is_address_taken: bool,
}

/// No summary may depend on this: facts that flow from callers never feed back.
#[salsa::tracked]
pub(crate) fn mentions(db: &dyn Db, symbol: Symbol) -> Mentions {
    symbol.watch_mentions(db);
    let (state, id) = (db.state(), symbol.id(db));
    let mut mentions = Mentions { functions: Vec::new(), is_address_taken: false };
    for &user in &state.node(id).mentioned_by {
        let scan = &state.node(user).scan;
        let is_function =
            scan.kind == Some(ItemKind::Define) && user != state.module_of(id).bystander;
        mentions.functions.extend(is_function.then_some(user));
        mentions.is_address_taken |= !is_function || scan.addressed.binary_search(&id).is_ok();
    }
    state.sort_by_name(&mut mentions.functions);
    mentions
}
