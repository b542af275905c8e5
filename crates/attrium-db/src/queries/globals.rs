//! Private globals. Their facts depend on who mentions them, so no bottom-up analysis reads any of this.

use std::collections::BTreeMap;

use attrium_analysis::Symbols;
use attrium_analysis::globals::{self, GlobalUse, PrivateGlobal, PrivateGlobals};
use attrium_analysis::ranges::{Stored, global_range};
use attrium_ir::{Const, Constant, SymbolId};
use attrium_syntax::{assembly_names, references};

use super::bodies::{if_valid, mentions};
use super::items::ModuleResolver;
use super::prepare::prepared;
use super::ranges::ranges_for_any_arguments;
use super::symbol_facts::is_local_variable;
use super::symbols::ModuleSymbols;
use crate::engine::{Db, Symbol};

/// The variables that a function mentions only to load from them and store to them.
#[salsa::tracked]
pub fn global_uses(db: &dyn Db, function: Symbol) -> BTreeMap<SymbolId, GlobalUse> {
    let mut uses = if_valid(db, function, prepared).map(globals::global_uses).unwrap_or_default();
    uses.retain(|&symbol, _| is_local_variable(db, Symbol::of(db, symbol)));
    let Some(item) = function.item(db).filter(|_| !uses.is_empty()) else { return BTreeMap::new() };
    let (text, mut counts) = (item.text(), BTreeMap::<_, usize>::new());
    let names = references(text).mentions.into_iter().map(|mention| mention.name(text));
    names
        .chain(assembly_names(text).into_iter().map(Into::into))
        .for_each(|name| *counts.entry(name).or_default() += 1);
    let is_all = |symbol, count| counts.get(Symbol::of(db, symbol).name(db)) == Some(&count);
    uses.into_iter()
        .filter(|&(symbol, (count, _))| is_all(symbol, count))
        .map(|(symbol, (_, usage))| (symbol, usage))
        .collect()
}

/// `None` unless loads and stores by name are all that can reach it.
#[salsa::tracked(returns(as_ref))]
pub fn private_global(db: &dyn Db, symbol: Symbol) -> Option<PrivateGlobal> {
    let mentions = is_local_variable(db, symbol)
        .then(|| mentions(db, symbol))
        .filter(|it| !it.is_outside_functions)?;
    let (id, mut all, mut writers) = (symbol.id(db), GlobalUse::default(), Vec::new());
    for user in mentions.functions.iter().map(|&user| Symbol::of(db, user)) {
        let usage = global_uses(db, user).get(&id)?;
        all.add(usage);
        writers.extend(usage.writes.then_some(user));
    }
    let range = all
        .whole_type()
        .filter(|ty| attrium_analysis::ranges::tracked_bits(ty).is_some())
        .and_then(|ty| {
            let initializer = attrium_ir::parse_initializer(
                symbol.item(db)?.text(),
                &ModuleResolver::around(db, symbol),
            )?;
            let first: Const = Constant::of(&initializer).read(
                0,
                ty,
                ModuleSymbols::around(db, symbol).data_layout(),
            )?;
            let stores: Vec<_> = writers
                .iter()
                .filter_map(|&writer| stored(db, writer).get(&id))
                .flatten()
                .collect();
            global_range(ty, &first, &stores)
        });
    Some(PrivateGlobal { is_written: all.writes, range })
}

#[salsa::tracked]
fn stored(db: &dyn Db, function: Symbol) -> BTreeMap<SymbolId, Vec<Stored>> {
    if_valid(db, function, ranges_for_any_arguments).map(|it| it.stored.clone()).unwrap_or_default()
}

/// Those that `function` mentions.
#[salsa::tracked]
pub(super) fn private_globals(db: &dyn Db, function: Symbol) -> PrivateGlobals {
    let facts = |&id: &SymbolId| Some((id, private_global(db, Symbol::of(db, id))?.clone()));
    PrivateGlobals(global_uses(db, function).keys().filter_map(facts).collect())
}
