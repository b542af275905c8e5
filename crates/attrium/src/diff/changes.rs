//! The comparison of two whole versions.

use rustc_hash::FxHashMap;

use super::definition::{Definition, definitions};
use super::facts::{FactChange, changed_effects, changed_facts};
use super::functions::match_functions;
use crate::{EffectChange, Function, Name, Result, Snapshot};

/// What differs between two versions.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diff {
    /// The functions that were added or whose facts differ, in the order of the new text with
    /// aliases last, and then those that were removed, in the order of their names.
    pub functions: Vec<FunctionChange>,
    /// How many definitions were found in both versions, changed or not. If there are none, the
    /// absence of losses says nothing.
    pub matched: usize,
}

impl Diff {
    /// The facts gained and lost by the functions that are in both versions.
    pub fn facts(&self) -> impl Iterator<Item = &FactChange> {
        self.functions.iter().flat_map(|function| &function.facts)
    }

    /// The same for effects.
    pub fn effects(&self) -> impl Iterator<Item = &EffectChange> {
        self.functions.iter().flat_map(|function| &function.effects)
    }
}

/// A function that was added or removed, or whose facts differ.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FunctionChange {
    /// Its handle in the old database; `None` if it was added.
    pub old: Option<Function>,
    /// Its handle in the new database; `None` if it was removed.
    pub new: Option<Function>,
    /// Its name in the old version, if it is an [alias](Snapshot::function_aliases) there. `old` is
    /// then the alias's target.
    pub old_alias: Option<Name>,
    /// The same for the new version.
    pub new_alias: Option<Name>,
    /// Empty if it was added or removed.
    pub facts: Vec<FactChange>,
    /// The effects that only one version is proved free of.
    pub effects: Vec<EffectChange>,
    /// The functions of the new version that it calls or mentions and that changed too, which are
    /// the likely cause.
    pub changed_callees: Vec<Function>,
}

impl FunctionChange {
    fn new(old: Option<&Definition>, new: Option<&Definition>, facts: Vec<FactChange>) -> Self {
        Self {
            old: old.map(|it| it.function),
            new: new.map(|it| it.function),
            old_alias: old.and_then(Definition::alias),
            new_alias: new.and_then(Definition::alias),
            facts,
            effects: old.zip(new).map(|(old, new)| changed_effects(old, new)).unwrap_or_default(),
            changed_callees: Vec::new(),
        }
    }
}

/// Compares the [deduced attributes](Snapshot::deduce_attrs) and the [effects](Snapshot::effects) of all definitions
/// in two databases, each under its own settings. The work runs on the threads of the current rayon pool.
pub fn compare(old: &Snapshot, new: &Snapshot) -> Result<Diff> {
    let (before, after) = (definitions(old)?, definitions(new)?);
    let matching = match_functions(&before, &after)?;

    let mut functions = Vec::new();
    for (definition, earlier) in after.iter().zip(&matching.old_of_new) {
        let earlier = earlier.map(|index| &before[index]);
        let facts = earlier.map_or(Ok(Vec::new()), |earlier| changed_facts(earlier, definition))?;
        let change = FunctionChange::new(earlier, Some(definition), facts);
        if earlier.is_none() || !change.facts.is_empty() || !change.effects.is_empty() {
            functions.push(change);
        }
    }
    add_changed_callees(new, &mut functions)?;

    let mut removed: Vec<_> = matching.unmatched_old().map(|index| &before[index]).collect();
    removed.sort_by_key(|definition| definition.name.as_str());
    functions.extend(removed.iter().map(|it| FunctionChange::new(Some(it), None, Vec::new())));
    Ok(Diff { functions, matched: matching.old_of_new.iter().flatten().count() })
}

fn add_changed_callees(db: &Snapshot, changes: &mut [FunctionChange]) -> Result<()> {
    let own = changes.iter().filter(|change| change.new_alias.is_none());
    let changed: Vec<Function> = own.filter_map(|change| change.new).collect();
    let indices: FxHashMap<Function, usize> = changed.iter().copied().zip(0..).collect();
    // Other modules mention a function through their declarations of it.
    let mut symbols: Vec<Vec<Function>> = changed.iter().map(|&function| vec![function]).collect();
    for module in db.modules().into_iter().filter(|_| db.is_linked()) {
        for declaration in db.declarations(module)? {
            if let Some(&index) = db.linked_definition(declaration)?.and_then(|it| indices.get(&it))
            {
                symbols[index].push(declaration);
            }
        }
    }
    let mut callees: FxHashMap<Function, Vec<Function>> = FxHashMap::default();
    for (&callee, symbols) in changed.iter().zip(symbols) {
        for symbol in symbols {
            for user in db.users(symbol)?.into_iter().filter(|&user| user != callee) {
                callees.entry(user).or_default().push(callee);
            }
        }
    }
    for change in changes {
        change.changed_callees =
            change.new.and_then(|it| callees.get(&it).cloned()).unwrap_or_default();
    }
    Ok(())
}
