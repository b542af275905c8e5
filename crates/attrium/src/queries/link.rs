//! Matches declarations with the definitions in other modules, when modules are linked.

use std::sync::Arc;

use attrium_analysis::ObjectFacts;
use attrium_ir::{Body, FunctionFlags, Linkage, Resolver, SymbolHeader, SymbolId, SymbolKind};

use super::{Db, ModuleResolver, Symbol, header};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Link {
    /// No other module defines it.
    External,
    /// Another module may define it, but not in a way that gives facts.
    Inexact,
    Definition(SymbolId),
    /// Two of the definitions.
    Duplicate(SymbolId, SymbolId),
    /// The definition, and what differs.
    Mismatch(SymbolId, &'static str),
}

pub(crate) fn is_strong_definition(header: &SymbolHeader) -> bool {
    header.is_definition && header.linkage == Linkage::External
}

pub(super) fn is_replaceable_variable(header: &SymbolHeader) -> bool {
    matches!(header.kind, SymbolKind::Variable(_))
        && header.linkage != Linkage::Local
        && !is_strong_definition(header)
}

fn is_visible_definition(header: &SymbolHeader) -> bool {
    header.is_definition && !matches!(header.linkage, Linkage::Local | Linkage::AvailableExternally)
}

/// The symbols of the same name in the other modules whose headers pass `test`. One that cannot be
/// read counts, since it might.
pub(crate) fn exporters(
    db: &dyn Db,
    symbol: Symbol,
    test: fn(&SymbolHeader) -> bool,
) -> Vec<SymbolId> {
    symbol.watch_exporters(db);
    let state = db.state();
    let mut found: Vec<SymbolId> = state.exporters(symbol.id(db)).collect();
    state.sort_by_name(&mut found);
    found.retain(|&id| header(db, Symbol::of(db, id)).is_none_or(test));
    found
}

/// A written `nocallback` promises only that the callee stays out of the module that says so. It may
/// enter a linked one, so no summary that crosses modules can rest on it. An intrinsic enters none.
pub(super) fn without_nocallback(
    db: &dyn Db,
    symbol: Symbol,
    header: &SymbolHeader,
) -> Option<SymbolHeader> {
    let SymbolKind::Function(function) = &header.kind else { return None };
    let is_promised = function.attrs.flags.contains(FunctionFlags::NOCALLBACK);
    (is_promised && !symbol.name(db).starts_with("llvm.") && symbol.is_linked(db)).then(|| {
        let mut function = Arc::clone(function);
        Arc::make_mut(&mut function).attrs.flags -= FunctionFlags::NOCALLBACK;
        SymbolHeader { kind: SymbolKind::Function(function), ..header.clone() }
    })
}

/// The same, for what is written on the calls in a body.
pub(super) fn drop_nocallback(db: &dyn Db, function: Symbol, body: &mut Body) {
    for call in body.calls.values_mut() {
        if call.attrs.flags.contains(FunctionFlags::NOCALLBACK) && function.is_linked(db) {
            call.attrs.flags -= FunctionFlags::NOCALLBACK;
        }
    }
}

/// Another module may define a variable as a second name for some other one, or as mutable although it is
/// `constant` here.
pub(super) fn limit_to_definitions(db: &dyn Db, variable: Symbol, object: &mut ObjectFacts) {
    for other in exporters(db, variable, is_visible_definition) {
        let defined = match header(db, Symbol::of(db, other)).map(|header| &header.kind) {
            Some(SymbolKind::Variable(defined)) => Some(defined),
            _ => None,
        };
        object.is_variable &= defined.is_some();
        object.is_distinct &= defined.is_some();
        object.is_constant &= defined.is_some_and(|defined| defined.is_constant);
        object.has_known_contents &= object.is_constant;
    }
}

/// What a function declaration stands for.
pub(crate) fn link(db: &dyn Db, declaration: Symbol) -> Link {
    let Some(declared) = header(db, declaration) else { return Link::External };
    let SymbolKind::Function(expected) = &declared.kind else { return Link::External };
    // A linker prefers a strong definition to any number of weak ones.
    let id = match exporters(db, declaration, is_strong_definition)[..] {
        [] if exporters(db, declaration, is_visible_definition).is_empty() => {
            return Link::External;
        }
        [] => return Link::Inexact,
        [only] => only,
        [first, second, ..] => return Link::Duplicate(first, second),
    };
    let definition = Symbol::of(db, id);
    let Some(defined) = header(db, definition) else { return Link::Inexact };
    let layout = |symbol| ModuleResolver::around(db, symbol).data_layout();
    let difference = match &defined.kind {
        SymbolKind::Alias(_) | SymbolKind::IFunc => return Link::Inexact,
        SymbolKind::Variable(_) => "kind",
        SymbolKind::Function(found) if found.ty != expected.ty => "type",
        SymbolKind::Function(found) if found.calling_convention != expected.calling_convention => {
            "calling convention"
        }
        _ if defined.address_space != declared.address_space => "address space",
        _ if layout(definition) != layout(declaration) => "data layout",
        _ => return Link::Definition(id),
    };
    Link::Mismatch(id, difference)
}
