//! Queries that take one function from text to the form that the analyses read.

use std::ops::Deref;
use std::sync::Arc;

use attrium_analysis::Prepared;
use attrium_ir::{Body, Checked, Lowered, SourceMap, SymbolId, VerifiedBody};
use attrium_syntax::ItemKind;
use text_size::TextRange;

use super::{Db, ModuleResolver, ModuleSymbols, Symbol, opening};

fn definition_text(db: &dyn Db, function: Symbol) -> Option<&str> {
    function.item(db).filter(|item| item.kind == ItemKind::Define).map(|item| item.text())
}

/// Holds offsets, so nearly every edit changes it. [`body`] is what shields the analyses.
#[salsa::tracked(returns(as_ref), no_eq)]
pub(crate) fn lowered(db: &dyn Db, function: Symbol) -> Option<Lowered> {
    let (text, opening) = (definition_text(db, function)?, opening(db, function)?);
    let mut lowered =
        attrium_ir::lower_function(text, opening, &ModuleResolver::around(db, function));
    if let Some(verified) = &mut lowered.body {
        super::link::drop_nocallback(db, function, Arc::make_mut(&mut verified.body));
    }
    Some(lowered)
}

/// All that `prepared` needs of a function's text.
#[derive(PartialEq, Eq)]
pub(crate) struct ValidBody {
    verified: VerifiedBody,
    follows_addresses: bool,
}

impl Deref for ValidBody {
    type Target = Body;

    fn deref(&self) -> &Body {
        &self.verified
    }
}

/// `None` for a broken function, which proves nothing.
#[salsa::tracked(returns(as_ref))]
pub(crate) fn body(db: &dyn Db, function: Symbol) -> Option<ValidBody> {
    let lowered = lowered(db, function)?;
    let is_complete = undefined_symbols(db, &lowered.checked).next().is_none();
    let verified = lowered.body.clone().filter(|_| is_complete)?;
    function.watch_text(db);
    function.watch_follows_addresses(db);
    Some(ValidBody { verified, follows_addresses: db.state().follows_addresses(function.id(db)) })
}

/// The first mention of each symbol that an item needs and the module lacks.
pub(crate) fn undefined_symbols(db: &dyn Db, item: &Checked) -> impl Iterator<Item = TextRange> {
    let undefined = item.symbols.iter().filter(move |&&(id, _)| !Symbol::exists(db, id));
    undefined.map(|&(_, range)| range)
}

#[salsa::tracked(returns(as_ref), no_eq)]
pub(crate) fn source_map(db: &dyn Db, function: Symbol) -> Option<SourceMap> {
    let text = definition_text(db, function)?;
    Some(attrium_ir::source_map(text, &ModuleResolver::around(db, function)))
}

#[salsa::tracked(returns(as_ref))]
pub(crate) fn prepared(db: &dyn Db, function: Symbol) -> Option<Prepared> {
    let body = body(db, function)?;
    let symbols = ModuleSymbols::around(db, function);
    Some(attrium_analysis::prepare(&body.verified, &symbols, body.follows_addresses))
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
