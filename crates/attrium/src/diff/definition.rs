//! A function of one version, with all that is compared.

use crate::{Function, FunctionAttributes, Name, Result, Snapshot};

pub(super) struct Definition<'db> {
    pub db: &'db Snapshot,
    pub function: Function,
    pub name: Name,
    pub attrs: FunctionAttributes,
}

/// Every definition, in the order of the modules and of their texts.
pub(super) fn definitions(db: &Snapshot) -> Result<Vec<Definition<'_>>> {
    let mut functions = Vec::new();
    for module in db.modules() {
        functions.extend(db.functions(module)?);
    }
    let attrs = db.map_functions(&functions, Snapshot::deduce_attrs)?;
    let define = |(function, attrs)| {
        Ok(Definition { db, function, name: db.function_name(function)?, attrs })
    };
    functions.into_iter().zip(attrs).map(define).collect()
}
