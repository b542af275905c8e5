//! Finding functions, and their names and places.

use std::ops::Range;

use attrium_db::queries::{self, Link};
use attrium_db::state::NameHash;
use attrium_db::text::{ItemId, Key, PlacedItem};
use attrium_db::{Db, Symbol};
use attrium_ir::{Opening, SymbolId};
use attrium_syntax::ItemKind;

use crate::name::candidate_names;
use crate::{Error, Module, Name, Result, Snapshot};

/// A handle to a function definition or declaration.
///
/// It stands for a name in a module, so it survives every edit that leaves a function of that name
/// there. While there is none, using it gives [`Error::FunctionRemoved`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Function {
    module: Module,
    /// Not the id of its symbol, which another name may get once this one is gone.
    name: NameHash,
}

impl Function {
    /// The module that it is in.
    pub fn module(self) -> Module {
        self.module
    }
}

impl Snapshot {
    /// The module's function definitions, broken ones included, in the order of the text.
    pub fn functions(&self, module: Module) -> Result<Vec<Function>> {
        self.functions_of_kind(module, ItemKind::Define, 0..self.text_len(module)?)
    }

    /// The function definitions that overlap `range`, or whose trailing comments do.
    pub fn functions_in(&self, module: Module, range: Range<usize>) -> Result<Vec<Function>> {
        self.functions_of_kind(module, ItemKind::Define, range)
    }

    /// The module's function declarations, in the order of the text.
    pub fn declarations(&self, module: Module) -> Result<Vec<Function>> {
        self.functions_of_kind(module, ItemKind::Declare, 0..self.text_len(module)?)
    }

    /// The definition or declaration called `name`. The `@` and any quotes may be left out.
    pub fn function(&self, module: Module, name: &str) -> Result<Option<Function>> {
        let data = self.module_data(module)?;
        let candidate_names = candidate_names(name, '@');
        Ok(candidate_names.iter().find_map(|name| self.function_handle(data.symbol(name)?)))
    }

    /// The definition or declaration whose text holds `offset`, or ends there.
    pub fn function_at(&self, module: Module, offset: usize) -> Result<Option<Function>> {
        let document = &self.module_data(module)?.document;
        let holds = |&id: &ItemId| offset <= document.start_of(id) + document.item(id).code_len();
        let item = document.item_at(offset);
        Ok(item.and_then(|id| self.function_of_item(module, id).filter(|_| holds(&id))))
    }

    /// The function's name.
    pub fn function_name(&self, function: Function) -> Result<Name> {
        Ok(Name::global(&self.function_item(function)?.item.spelling().unwrap_or_default()))
    }

    /// The names of the function's parameters, read from its header alone. Empty if that has an error.
    pub fn parameter_names(&self, function: Function) -> Result<Vec<Name>> {
        let text = self.function_item(function)?.item.text();
        self.read_function(function, |db, symbol| {
            // The first of several functions with one name is shown, although none of them proves anything.
            let read = || Opening::read(text, &queries::ModuleResolver::around(db, symbol));
            let names = |opening: &Opening| {
                opening.parameter_names(text).map(|name| Name::local(&name)).collect()
            };
            queries::opening(db, symbol).map_or_else(|| names(&read()), names)
        })
    }

    /// From `define` or `declare` to the function's last token.
    pub fn function_range(&self, function: Function) -> Result<Range<usize>> {
        let PlacedItem { item, start } = self.function_item(function)?;
        Ok(start..start + item.code_len())
    }

    /// The `@name` in the function's header.
    pub fn function_name_range(&self, function: Function) -> Result<Range<usize>> {
        let placed = self.function_item(function)?;
        Ok(placed.absolute(placed.item.name_range().unwrap_or_default()))
    }

    /// Whether the function has a body.
    pub fn is_definition(&self, function: Function) -> Result<bool> {
        Ok(self.function_item(function)?.item.kind == ItemKind::Define)
    }

    /// Whether the function has an error that keeps it from proving anything.
    pub fn is_broken(&self, function: Function) -> Result<bool> {
        let is_definition = self.is_definition(function)?;
        self.read_function(function, |db, symbol| match is_definition {
            true => !queries::is_valid(db, symbol),
            false => queries::header(db, symbol).is_none(),
        })
    }

    /// The definition in another module that a declaration is [linked](crate::Database::set_linked) to.
    pub fn linked_definition(&self, declaration: Function) -> Result<Option<Function>> {
        if self.is_definition(declaration)? {
            return Ok(None);
        }
        Ok(match self.read_function(declaration, queries::link)? {
            Link::Definition(definition) => self.function_handle(definition),
            _ => None,
        })
    }

    /// The definitions in the same module that call `function` or take its address, in name order.
    pub fn users(&self, function: Function) -> Result<Vec<Function>> {
        let mentions = self.read_function(function, queries::mentions)?;
        Ok(mentions.functions.iter().filter_map(|&user| self.function_handle(user)).collect())
    }

    fn functions_of_kind(
        &self,
        module: Module,
        kind: ItemKind,
        range: Range<usize>,
    ) -> Result<Vec<Function>> {
        let document = &self.module_data(module)?.document;
        let items = document.items_in(range).filter(|&id| document.item(id).kind == kind);
        // Of several items with one name, only the first is the function.
        let mut seen = rustc_hash::FxHashSet::default();
        let own = |id| {
            let function = self.function_of_item(module, id).filter(|&it| seen.insert(it))?;
            (self.resolve(function).ok()?.1 == id).then_some(function)
        };
        Ok(items.filter_map(own).collect())
    }

    fn function_of_item(&self, module: Module, id: ItemId) -> Option<Function> {
        let item = self.module_data(module).ok()?.document.item(id);
        match item.key()? {
            Key::Symbol(symbol) if item.kind != ItemKind::Global => {
                Some(Function { module, name: self.db.state().node(symbol).name_hash? })
            }
            _ => None,
        }
    }

    /// The handle of `symbol`, if that is a function.
    pub(crate) fn function_handle(&self, symbol: SymbolId) -> Option<Function> {
        let node = self.db.state().node(symbol);
        let function = Function { module: self.module_handle(node.module)?, name: node.name_hash? };
        self.db.state().function_item(symbol).map(|_| function)
    }

    /// The symbol that has the function's name now, and its item.
    pub(crate) fn resolve(&self, function: Function) -> Result<(SymbolId, ItemId)> {
        let symbol = self.module_data(function.module)?.function(function.name);
        let found =
            symbol.and_then(|symbol| Some((symbol, self.db.state().function_item(symbol)?)));
        found.ok_or_else(|| Error::FunctionRemoved(self.last_known_name(function)))
    }

    pub(crate) fn function_symbol(&self, function: Function) -> Result<SymbolId> {
        Ok(self.resolve(function)?.0)
    }

    pub(crate) fn function_item(&self, function: Function) -> Result<PlacedItem<'_>> {
        let (_, item) = self.resolve(function)?;
        Ok(self.db.state().module(function.module.id).document.placed(item))
    }

    pub(crate) fn last_known_name(&self, function: Function) -> String {
        self.db.state().function_name(function.module.id, function.name).unwrap_or_default().into()
    }

    /// Runs queries about one function.
    pub(crate) fn read_function<'db, T>(
        &'db self,
        function: Function,
        read: impl FnOnce(&'db dyn Db, Symbol) -> T,
    ) -> Result<T> {
        let symbol = self.function_symbol(function)?;
        self.read(|db| read(db, Symbol::of(db, symbol)))
    }
}
