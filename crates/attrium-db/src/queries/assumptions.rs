//! Adds what is assumed of an external function to what its declaration says.

use std::sync::Arc;

use attrium_analysis::exclusions;
use attrium_ir::{
    FunctionFlags, FunctionHeader, Opening, SymbolHeader, SymbolKind, ValueAttrs, ValueFlags,
};

use super::items::{ModuleResolver, header};
use super::link::{Link, link};
use crate::engine::{Db, Symbol};

/// The flags that only promise something. The others change how a call is made or what it may do.
const FUNCTION_PROMISES: FunctionFlags = FunctionFlags::NOFREE
    .union(FunctionFlags::NOUNWIND)
    .union(FunctionFlags::NORETURN)
    .union(FunctionFlags::WILLRETURN)
    .union(FunctionFlags::NOSYNC)
    .union(FunctionFlags::NORECURSE)
    .union(FunctionFlags::NOCALLBACK)
    .union(FunctionFlags::MUSTPROGRESS);
const VALUE_PROMISES: ValueFlags = ValueFlags::NOFREE
    .union(ValueFlags::NONNULL)
    .union(ValueFlags::NOUNDEF)
    .union(ValueFlags::NOALIAS)
    .union(ValueFlags::INITIALIZES)
    .union(ValueFlags::RETURNED);

/// The declaration's header with its assumption, if it has one that is in force.
pub(super) fn assumed_header(db: &dyn Db, symbol: Symbol) -> Option<SymbolHeader> {
    let text = symbol.assumption(db)?;
    let assumed = Opening::read(text, &ModuleResolver::around(db, symbol)).header?;
    let merged = merge(header(db, symbol)?, &assumed).ok()?;
    // A body that can be analysed says what the function really does.
    (!matches!(link(db, symbol), Link::Definition(_))).then_some(merged)
}

/// Its readers do not run again for an edit to the symbol's text.
#[salsa::tracked(returns(copy))]
pub fn is_assumed(db: &dyn Db, symbol: Symbol) -> bool {
    assumed_header(db, symbol).is_some()
}

/// `written` with the promises of `assumed`, or why the two do not go together.
pub(crate) fn merge(
    written: &SymbolHeader,
    assumed: &SymbolHeader,
) -> Result<SymbolHeader, String> {
    let (SymbolKind::Function(own), SymbolKind::Function(assumed)) = (&written.kind, &assumed.kind)
    else {
        return Err("it is not a function in the module".into());
    };
    if written.is_definition {
        return Err("the module defines it, so its facts come from its body".into());
    }
    if own.ty != assumed.ty {
        return Err("the module declares it with another type".into());
    }
    let mut merged = FunctionHeader::clone(own);
    merged.attrs.flags |= assumed.attrs.flags & FUNCTION_PROMISES;
    merged.attrs.memory = merged.attrs.memory & assumed.attrs.memory;
    let values = merged.params.iter_mut().chain([&mut merged.result]);
    for (own, assumed) in values.zip(assumed.params.iter().chain([&assumed.result])) {
        merge_value(own, assumed)?;
    }
    if merged.params.iter().filter(|it| it.flags.contains(ValueFlags::RETURNED)).count() > 1 {
        return Err("only one parameter can be `returned`".into());
    }
    match exclusions(&merged, false).into_iter().next() {
        Some(clash) => Err(clash),
        None => {
            Ok(SymbolHeader { kind: SymbolKind::Function(Arc::new(merged)), ..written.clone() })
        }
    }
}

fn merge_value(own: &mut ValueAttrs, assumed: &ValueAttrs) -> Result<(), String> {
    own.flags |= assumed.flags & VALUE_PROMISES;
    own.captures = own.captures & assumed.captures;
    own.access &= assumed.access;
    own.dereferenceable = own.dereferenceable.max(assumed.dereferenceable);
    own.dereferenceable_or_null = own.dereferenceable_or_null.max(assumed.dereferenceable_or_null);
    // On an argument that is passed in memory, `align` is part of how it is passed.
    if !own.flags.intersects(ValueFlags::BYVAL | ValueFlags::BYREF | ValueFlags::IN_PLACE) {
        own.set_align(own.align.max(assumed.align));
    }
    if !assumed.nofpclass.is_empty() {
        own.set_nofpclass(own.nofpclass | assumed.nofpclass);
    }
    if let Some(bytes) = &assumed.initializes {
        own.initializes =
            Some(Arc::new(bytes.union(&own.initializes.as_deref().copied().unwrap_or_default())));
    }
    if let Some(range) = &assumed.range {
        let both = own.range.as_ref().map_or_else(|| (**range).clone(), |own| own.intersect(range));
        if both.is_empty() {
            return Err("its `range` leaves no value".into());
        }
        own.range = Some(Arc::new(both));
    }
    Ok(())
}
