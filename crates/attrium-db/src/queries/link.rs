//! Matches declarations with the definitions in other modules, when modules are linked.

use std::sync::Arc;

use attrium_analysis::{ObjectFacts, SymbolFacts};
use attrium_ir::{Body, FunctionFlags, Linkage, Resolver, SymbolHeader, SymbolId, SymbolKind};
use smallvec::SmallVec;

use super::items::{ModuleResolver, header};
use crate::engine::{Db, LinkName, Symbol, is_linked, trusts_odr};

/// Aliases may form a circle.
const LONGEST_ALIAS_CHAIN: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Link {
    /// No other module defines it.
    External,
    /// Another module may define it, but not in a way that gives facts.
    Inexact,
    /// The function, with any aliases followed.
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

/// The first few exporters of some kind, in the order of their modules' names. Any question is about two at
/// most, besides the asker.
#[derive(Default, PartialEq, Eq)]
struct FirstFew(SmallVec<[SymbolId; 3]>);

impl FirstFew {
    fn add_if(&mut self, symbol: SymbolId, is_wanted: bool) {
        if is_wanted && self.0.len() < self.0.inline_size() {
            self.0.push(symbol);
        }
    }

    fn besides(&self, asker: SymbolId) -> impl Iterator<Item = SymbolId> {
        self.0.iter().copied().filter(move |&other| other != asker)
    }
}

/// The definitions of one name. One that cannot be read counts as strong, since it might be.
#[derive(Default, PartialEq, Eq)]
struct Definitions {
    visible: FirstFew,
    strong: FirstFew,
    readable_strong: FirstFew,
    not_variables: FirstFew,
    not_constants: FirstFew,
    /// The one to which the call graph leads.
    sole: Option<SymbolId>,
}

/// Once for each name, since a thousand modules may each define it and ask about the others.
#[salsa::tracked]
fn definitions(db: &dyn Db, name: LinkName) -> Definitions {
    let mut found = Definitions { sole: name.sole_definition(db), ..Definitions::default() };
    for id in name.exporters(db) {
        let header = header(db, Symbol::of(db, id));
        if header.is_none_or(is_visible_definition) {
            let variable = match header.map(|header| &header.kind) {
                Some(SymbolKind::Variable(variable)) => Some(variable),
                _ => None,
            };
            found.visible.add_if(id, true);
            found.strong.add_if(id, header.is_none_or(is_strong_definition));
            found.readable_strong.add_if(id, header.is_some_and(is_strong_definition));
            found.not_variables.add_if(id, variable.is_none());
            found.not_constants.add_if(id, !variable.is_some_and(|variable| variable.is_constant));
        }
    }
    found
}

/// `None` unless the modules are linked.
fn definitions_of(db: &dyn Db, symbol: Symbol) -> Option<&Definitions> {
    Some(definitions(db, symbol.link_name(db)?))
}

/// A valid strong definition of the same name in another module.
pub(crate) fn other_strong_definition(db: &dyn Db, symbol: Symbol) -> Option<SymbolId> {
    definitions_of(db, symbol)?.readable_strong.besides(symbol.id(db)).next()
}

/// The definition in another module that a declared variable stands for, or else the symbol itself.
pub(super) fn defining_symbol(db: &dyn Db, symbol: Symbol) -> SymbolId {
    let is_declared = header(db, symbol).is_some_and(|header| !header.is_definition);
    let definition = is_declared.then(|| definitions_of(db, symbol)?.sole).flatten();
    definition.unwrap_or(symbol.id(db))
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
    (is_promised && !symbol.name(db).starts_with("llvm.") && is_linked(db)).then(|| {
        let mut function = Arc::clone(function);
        Arc::make_mut(&mut function).attrs.flags -= FunctionFlags::NOCALLBACK;
        SymbolHeader { kind: SymbolKind::Function(function), ..header.clone() }
    })
}

/// The same, for what is written on the calls in a body.
pub(super) fn drop_nocallback(db: &dyn Db, body: &mut Body) {
    for call in body.calls.values_mut() {
        if call.attrs.flags.contains(FunctionFlags::NOCALLBACK) && is_linked(db) {
            call.attrs.flags -= FunctionFlags::NOCALLBACK;
        }
    }
}

/// Another module may define a variable as a second name for some other one, or as mutable although it is
/// `constant` here.
pub(super) fn limit_to_definitions(db: &dyn Db, variable: Symbol, object: &mut ObjectFacts) {
    let Some(all) = definitions_of(db, variable) else { return };
    let lacks = |kind: &FirstFew| kind.besides(variable.id(db)).next().is_none();
    if !lacks(&all.visible) {
        object.is_variable &= lacks(&all.not_variables);
        object.is_distinct &= lacks(&all.not_variables);
        object.is_constant &= lacks(&all.not_constants);
        object.has_known_contents &= object.is_constant;
    }
}

/// The definition that `symbol` is certain to stand for in its own module.
fn behind_aliases(db: &dyn Db, mut symbol: SymbolId) -> Option<(Symbol, &SymbolHeader)> {
    for _ in 0..LONGEST_ALIAS_CHAIN {
        let current = Symbol::of(db, symbol);
        let found = header(db, current).filter(|it| it.is_definition)?;
        if !matches!(found.kind, SymbolKind::Alias(_)) {
            return Some((current, found));
        }
        let traits = ModuleResolver::around(db, current).traits();
        symbol = SymbolFacts::new(current.name(db), Some(found), traits, None).forwards_to?;
    }
    None
}

fn is_trusted_odr(db: &dyn Db, definition: SymbolId) -> bool {
    header(db, Symbol::of(db, definition)).is_some_and(|it| it.linkage == Linkage::Odr)
        && trusts_odr(db)
}

/// What a function declaration stands for.
pub fn link(db: &dyn Db, declaration: Symbol) -> Link {
    let Some(declared) = header(db, declaration) else { return Link::External };
    let SymbolKind::Function(expected) = &declared.kind else { return Link::External };
    let Some(all) = definitions_of(db, declaration) else { return Link::External };
    let own = declaration.id(db);
    // A linker prefers a strong definition to any number of weak ones.
    let mut strong = all.strong.besides(own);
    let id = match (strong.next(), strong.next()) {
        (Some(first), Some(second)) => return Link::Duplicate(first, second),
        (Some(only), None) if all.sole == Some(only) => only,
        _ if all.visible.besides(own).next().is_none() => return Link::External,
        // Such as the one instance of an `extern template`.
        (None, _) if let Some(only) = all.sole.filter(|&it| is_trusted_odr(db, it)) => only,
        _ => return Link::Inexact,
    };
    let Some((definition, defined)) = behind_aliases(db, id) else { return Link::Inexact };
    let id = definition.id(db);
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
