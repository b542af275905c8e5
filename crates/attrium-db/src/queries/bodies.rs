//! Queries that take one function from text to its body as written.

use std::ops::Deref;
use std::sync::Arc;

use attrium_ir::{Body, Checked, Lowered, SourceMap, VerifiedBody};
use attrium_syntax::ItemKind;
use text_size::TextRange;

use super::items::{ModuleResolver, opening};
use super::link::drop_nocallback;
use crate::engine::{Db, Mentions, Symbol};

fn definition_text(db: &dyn Db, function: Symbol) -> Option<&str> {
    function.item(db).filter(|item| item.kind == ItemKind::Define).map(|item| item.text())
}

/// Holds offsets, so nearly every edit changes it. [`body`] is what shields the analyses.
#[salsa::tracked(returns(as_ref), no_eq, lru = 0)]
pub fn lowered(db: &dyn Db, function: Symbol) -> Option<Lowered> {
    let (text, opening) = (definition_text(db, function)?, opening(db, function)?);
    let lower = if function.is_being_typed_in(db) {
        attrium_ir::lower_with_source_map
    } else {
        attrium_ir::lower_function
    };
    let mut lowered = lower(text, opening, &ModuleResolver::around(db, function));
    if let Some(verified) = &mut lowered.body {
        drop_nocallback(db, Arc::make_mut(&mut verified.body));
    }
    Some(lowered)
}

/// The part of [`lowered`] that diagnostics read. It stays when that is evicted.
#[salsa::tracked(returns(as_deref), no_eq)]
pub(crate) fn checked(db: &dyn Db, function: Symbol) -> Option<Arc<Checked>> {
    Some(Arc::clone(&lowered(db, function)?.checked))
}

/// All that `prepared` needs of a function's text.
#[derive(PartialEq, Eq)]
pub struct ValidBody {
    pub(super) verified: VerifiedBody,
    pub(super) follows_addresses: bool,
}

impl Deref for ValidBody {
    type Target = Body;

    fn deref(&self) -> &Body {
        &self.verified
    }
}

#[salsa::tracked(returns(copy))]
pub fn is_valid(db: &dyn Db, function: Symbol) -> bool {
    lowered(db, function).is_some_and(|lowered| {
        lowered.body.is_some() && undefined_symbols(db, &lowered.checked).next().is_none()
    })
}

/// Asks `query` only of a valid body. Whatever may run while a typo breaks a function goes through this, so that the
/// memos of the last good body are left alone. If the same body comes back, they are all still valid.
pub fn if_valid<'db, T>(
    db: &'db dyn Db,
    function: Symbol,
    query: impl FnOnce(&'db dyn Db, Symbol) -> Option<T>,
) -> Option<T> {
    is_valid(db, function).then(|| query(db, function))?
}

/// `None` for a broken function, which proves nothing.
#[salsa::tracked(returns(as_ref), lru = 0)]
pub fn body(db: &dyn Db, function: Symbol) -> Option<ValidBody> {
    let verified = if_valid(db, function, lowered)?.body.clone()?;
    Some(ValidBody { verified, follows_addresses: function.follows_addresses(db) })
}

/// The first mention of each symbol that an item needs and the module lacks.
pub(crate) fn undefined_symbols(db: &dyn Db, item: &Checked) -> impl Iterator<Item = TextRange> {
    let undefined = item.symbols.iter().filter(move |&&(id, _)| !Symbol::of(db, id).exists(db));
    undefined.map(|&(_, range)| range)
}

#[salsa::tracked(returns(as_deref), no_eq)]
pub fn source_map(db: &dyn Db, function: Symbol) -> Option<Arc<SourceMap>> {
    let text = definition_text(db, function)?;
    let shared =
        function.is_being_typed_in(db).then(|| lowered(db, function)?.map.clone()).flatten();
    function.note_shown(db);
    shared.or_else(|| {
        Some(Arc::new(attrium_ir::source_map(text, &ModuleResolver::around(db, function))))
    })
}

/// No summary may depend on this: facts that flow from callers never feed back.
#[salsa::tracked]
pub fn mentions(db: &dyn Db, symbol: Symbol) -> Mentions {
    symbol.mentions(db)
}

pub(super) fn limit_written_bodies(db: &mut dyn Db, capacity: usize) {
    lowered::set_lru_capacity(db, capacity);
    body::set_lru_capacity(db, capacity);
}
