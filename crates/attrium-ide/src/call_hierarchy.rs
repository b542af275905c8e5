//! Who calls whom directly.

use std::collections::hash_map::{Entry, HashMap};
use std::ops::Range;

use attrium::syntax::{ItemKind, Role};
use attrium::{Module, Result, Snapshot};

use crate::navigation::{definitions, references};
use crate::symbols::{Symbol, SymbolKind};

/// The direct calls from one function to another.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Calls {
    /// The function at the other end.
    pub function: Symbol,
    /// The callee's name in each call. They are in the caller's module.
    pub sites: Vec<Range<usize>>,
}

/// The function that the name at `offset` refers to: its definition, if any module has one.
pub fn function_named_at(db: &Snapshot, module: Module, offset: usize) -> Result<Option<Symbol>> {
    let Some(place) = definitions(db, module, offset)?.into_iter().next() else { return Ok(None) };
    let function = function_around(db, place.module, place.range.start)?;
    Ok(function.filter(|function| function.name_range == place.range))
}

/// The callers of the function named at `offset`, in the order of the text.
pub fn incoming_calls(db: &Snapshot, module: Module, offset: usize) -> Result<Vec<Calls>> {
    let mut found: Vec<Calls> = Vec::new();
    for site in references(db, module, offset)?.into_iter().filter(|site| site.role == Role::Call) {
        let holds_site = |calls: &&mut Calls| {
            let caller = &calls.function.location;
            caller.module == site.module && caller.range.contains(&site.range.start)
        };
        if let Some(calls) = found.last_mut().filter(holds_site) {
            calls.sites.push(site.range);
        } else if let Some(function) = function_around(db, site.module, site.range.start)? {
            found.push(Calls { function, sites: vec![site.range] });
        }
    }
    Ok(found)
}

/// The callees of the function whose text holds `offset`, in the order of their first calls.
pub fn outgoing_calls(db: &Snapshot, module: Module, offset: usize) -> Result<Vec<Calls>> {
    let Some(caller) = function_around(db, module, offset)? else { return Ok(Vec::new()) };
    let mut found: Vec<Calls> = Vec::new();
    let mut index_of_callee = HashMap::new();
    for token in db.tokens(module, caller.location.range)? {
        let callee = if token.role == Role::Call { db.function(module, token.text)? } else { None };
        let Some(callee) = callee else { continue };
        if let Entry::Vacant(first_call) = index_of_callee.entry(callee) {
            let name = db.function_name_range(callee)?;
            let Some(function) = function_named_at(db, module, name.start)? else { continue };
            first_call.insert(found.len());
            found.push(Calls { function, sites: Vec::new() });
        }
        found[index_of_callee[&callee]].sites.push(token.range);
    }
    Ok(found)
}

fn function_around(db: &Snapshot, module: Module, offset: usize) -> Result<Option<Symbol>> {
    let symbol = db.item_at(module, offset)?.and_then(|item| Symbol::of_item(module, item));
    Ok(symbol.filter(|symbol| {
        matches!(symbol.kind, SymbolKind::Item(ItemKind::Definition | ItemKind::Declaration))
    }))
}
