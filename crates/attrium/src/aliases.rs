//! The other names that `alias` gives to functions.

use attrium_db::text::Key;
use attrium_db::{Db, Symbol, queries};
use attrium_ir::{SymbolId, SymbolKind};
use attrium_syntax::ItemKind;

use crate::{Function, Module, Name, Result, Snapshot};

/// Aliases may form a circle.
const LONGEST_CHAIN: usize = 64;

/// An `alias` of a function definition.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FunctionAlias {
    /// The alias's own name.
    pub name: Name,
    /// The definition that it leads to, perhaps through other aliases.
    pub target: Function,
    /// Whether it is certain to lead there: the linker can replace no alias on the way.
    pub is_exact: bool,
}

impl Snapshot {
    /// The module's aliases of function definitions, in the order of the text.
    pub fn function_aliases(&self, module: Module) -> Result<Vec<FunctionAlias>> {
        let document = &self.module_data(module)?.document;
        let mut aliases = Vec::new();
        for item in document.items().map(|id| document.item(id)) {
            if item.kind == ItemKind::Global
                && item.text().contains("alias")
                && let Some(Key::Symbol(symbol)) = item.key()
                && let Some((target, is_exact)) = self.read(|db| follow(db, symbol))?
                && let Some(target) = self.function_handle(target)
                && self.is_definition(target)?
            {
                let name = Name::global(&item.spelling().unwrap_or_default());
                aliases.push(FunctionAlias { name, target, is_exact });
            }
        }
        Ok(aliases)
    }

    /// The aliases that lead to `function`, in name order.
    pub(crate) fn aliases_of(&self, function: SymbolId) -> Result<Vec<SymbolId>> {
        let (state, mut names, mut next) = (self.db.state(), vec![function], 0);
        while let Some(&target) = names.get(next) {
            next += 1;
            for &user in &state.node(target).mentioned_by {
                // An alias has one target, so none is found twice.
                if state.item_of(user).is_some_and(|item| item.kind == ItemKind::Global)
                    && let Some(header) =
                        self.read(|db| queries::header(db, Symbol::of(db, user)))?
                    && matches!(&header.kind, SymbolKind::Alias(it) if it.target == Some(target))
                {
                    names.push(user);
                }
            }
        }
        names.remove(0);
        names.sort_by_key(|&alias| &state.node(alias).name);
        Ok(names)
    }
}

/// The first symbol on the way that is no alias, and whether every step to it is certain.
fn follow(db: &dyn Db, alias: SymbolId) -> Option<(SymbolId, bool)> {
    let (mut current, mut is_exact) = (alias, true);
    for _ in 0..LONGEST_CHAIN {
        let symbol = Symbol::of(db, current);
        let Some(SymbolKind::Alias(step)) = queries::header(db, symbol).map(|it| &it.kind) else {
            return (current != alias).then_some((current, is_exact));
        };
        is_exact &= queries::facts(db, symbol).forwards_to.is_some();
        current = step.target?;
    }
    None
}
