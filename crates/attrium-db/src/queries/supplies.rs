//! What all of a symbol's users hand it: the one way in which a prepared body depends on who mentions a symbol.
//!
//! Two things keep that from going stale. The call graph has an edge from the symbol to each address that is found
//! here, and [`Symbol::users`] has an edit to any user unsettle the symbol's readers.

use attrium_analysis::supplies::{Held, Pointers, User};
use attrium_ir::{Const, SymbolId};
use attrium_syntax::{assembly_names, references};

use super::bodies::{body, if_valid};
use super::items::ModuleResolver;
use super::symbol_facts::{facts, is_local_variable};
use crate::engine::{Db, Symbol};

/// Each user is parsed, so a symbol with more is left alone.
const MAX_USERS: usize = 64;

/// What `ask` finds in each user of `symbol`, provided that it accounts for every mention.
fn in_all_users<T>(
    db: &dyn Db,
    symbol: Symbol,
    ask: impl Fn(&User) -> Option<(usize, T)>,
) -> Option<Vec<(SymbolId, T)>> {
    let (users, name) =
        (symbol.users(db).filter(|users| users.len() <= MAX_USERS)?, symbol.name(db));
    let in_user = |id: SymbolId| {
        let user = Symbol::of(db, id);
        let (count, found) = ask(&User::new(&if_valid(db, user, body)?.verified))?;
        let item = user.item(db)?;
        let mentions = references(item.text()).mentions.into_iter();
        let mentions = mentions
            .filter(|it| Some(it.range) != item.name_range() && it.name(item.text()) == name);
        let is_all =
            mentions.count() == count && !assembly_names(item.text()).iter().any(|it| it == name);
        is_all.then_some((id, found))
    };
    users.into_iter().map(in_user).collect()
}

/// Forgets the pointers among which is one that the call graph does not lead to.
fn keep_if_supplied(db: &dyn Db, holder: Symbol, pointers: &mut Pointers) {
    let is_unreached = |it: &Const| match *it {
        Const::Address { symbol, .. } => !holder.is_supplied_with(db, symbol),
        _ => false,
    };
    pointers.take_if(|all| all.iter().any(is_unreached));
}

#[salsa::tracked(returns(as_ref))]
pub(super) fn held(db: &dyn Db, variable: Symbol) -> Option<Held> {
    if !is_local_variable(db, variable) || !variable.is_supplied(db) {
        return None;
    }
    let stores = in_all_users(db, variable, |user| user.stores_to(variable.id(db)))?;
    let mut stores: Vec<_> = stores.into_iter().flat_map(|(_, stores)| stores).collect();
    stores.iter_mut().for_each(|store| keep_if_supplied(db, variable, &mut store.pointers));
    let resolver = ModuleResolver::around(db, variable);
    let mut initializer = attrium_ir::parse_initializer(variable.item(db)?.text(), &resolver)?;
    for (_, constant) in initializer.consts.values_mut() {
        if matches!(*constant, Const::Address { symbol, .. } if !variable.is_supplied_with(db, symbol))
        {
            *constant = Const::Opaque;
        }
    }
    Some(Held { initializer, stores })
}

/// For each parameter of a local function, what the other functions pass.
#[salsa::tracked(returns(as_deref))]
pub(super) fn passed_pointers(db: &dyn Db, function: Symbol) -> Option<Vec<Pointers>> {
    let (id, facts) = (function.id(db), facts(db, function).function.as_ref()?);
    if !facts.has_callers_in_sight || !facts.is_exact || !function.is_supplied(db) {
        return None;
    }
    let mut all = vec![Some(Vec::new()); facts.header.params.len()];
    let calls = in_all_users(db, function, |user| user.passed_to(id, &facts.header))?;
    for (_, passed) in calls.into_iter().filter(|&(user, _)| user != id) {
        for (all, own) in all.iter_mut().zip(passed) {
            *all = all.take().zip(own).map(|(all, own)| [all, own].concat());
        }
    }
    all.iter_mut().for_each(|pointers| keep_if_supplied(db, function, pointers));
    Some(all)
}

/// It is then as good as declared `nocallback`.
#[salsa::tracked(returns(copy))]
pub(super) fn never_calls_back(db: &dyn Db, declaration: Symbol) -> bool {
    let id = declaration.id(db);
    in_all_users(db, declaration, |user| Some((user.calls_without_callback(id), ()))).is_some()
}
