//! A function of one version, with all that is compared.

use crate::{Effects, Function, FunctionAttributes, Name, Result, Snapshot};

pub(super) struct Definition<'db> {
    pub db: &'db Snapshot,
    /// For an alias, its target.
    pub function: Function,
    pub name: Name,
    pub is_alias: bool,
    pub attrs: FunctionAttributes,
    pub effects: Effects,
}

impl Definition<'_> {
    /// All that is compared.
    pub fn facts(&self) -> (&FunctionAttributes, Effects) {
        (&self.attrs, self.effects)
    }

    pub fn alias(&self) -> Option<Name> {
        self.is_alias.then(|| self.name.clone())
    }

    /// Whether the body has `internal` or `private` linkage.
    pub fn is_local(&self) -> Result<bool> {
        let start = self.db.function_range(self.function)?.start;
        let end = self.db.function_name_range(self.function)?.start.max(start);
        let tokens = self.db.tokens(self.function.module(), start..end)?;
        Ok(tokens.iter().any(|token| matches!(token.text, "internal" | "private")))
    }
}

/// Every definition, in the order of the modules and of their texts, and then every exact alias. An
/// optimiser turns one of two equal functions into an alias, and back when they come to differ.
pub(super) fn definitions(db: &Snapshot) -> Result<Vec<Definition<'_>>> {
    let (mut functions, mut aliases) = (Vec::new(), Vec::new());
    for module in db.modules() {
        functions.extend(db.functions(module)?);
        aliases.extend(db.function_aliases(module)?.into_iter().filter(|alias| alias.is_exact));
    }
    let attrs = db.map_functions(&functions, Snapshot::deduce_attrs)?;
    let (effects, mut definitions) = (db.effects_of(&functions)?, Vec::new());
    for ((function, attrs), effects) in functions.into_iter().zip(attrs).zip(effects) {
        let name = db.function_name(function)?;
        definitions.push(Definition { db, function, name, is_alias: false, attrs, effects });
    }
    for alias in aliases {
        let (function, attrs) = (alias.target, db.deduce_attrs(alias.target)?);
        let (name, effects) = (alias.name, db.effects(function)?);
        definitions.push(Definition { db, function, name, is_alias: true, attrs, effects });
    }
    Ok(definitions)
}
