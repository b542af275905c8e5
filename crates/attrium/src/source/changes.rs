//! The facts that the user's functions gained and lost between two versions of a program.

use std::collections::BTreeMap;

use super::attributes::{SourceAttributes, Subject, SubjectAttributes};
use super::language::Language;
use super::program::{Definition, Program, in_parallel};
use super::words;
use crate::{Attribute, EffectChange, Effects, Result, Snapshot};

/// What differs between two versions of the user's code.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SourceDiff {
    /// The functions that were added or whose facts differ, in the order of the new source, and then the removed.
    pub functions: Vec<SourceChange>,
    /// How many functions are in both versions, changed or not.
    pub matched: usize,
}

/// A function that only one version has code for, or whose facts differ.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SourceChange {
    /// `None` if it was added.
    pub old: Option<Definition>,
    /// `None` if it was removed, or if the compiler no longer makes code for it.
    pub new: Option<Definition>,
    /// Empty unless both versions have it. A function that is no longer analysed has lost all of its facts.
    pub facts: Vec<ChangedFact>,
    /// The effects that only one version is proved free of.
    pub effects: Vec<EffectChange>,
    /// The functions that it calls and that changed too, which are the likely cause.
    pub changed_callees: Vec<Definition>,
}

/// An attribute that only one version promises.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ChangedFact {
    /// What it is about, by its name in the version that promises it.
    pub subject: Subject,
    /// Whether it is the old version that promises it.
    pub is_lost: bool,
    /// The promise.
    pub attribute: Attribute,
    /// The same in plain words.
    pub words: String,
    /// The other version's attribute of the same kind.
    pub counterpart: Option<Attribute>,
}

/// A definition, with what is compared.
struct Compared<'a> {
    definition: &'a Definition,
    known: Option<SourceAttributes>,
    effects: Option<Effects>,
    /// The spellings of its parameters' types.
    types: String,
}

impl Compared<'_> {
    /// Strongest first. Overloads share a name, and so may the `static` functions of several files.
    const KEYS: [fn(&Self) -> String; 5] = [
        |it| format!("{}\n{}\n{}", it.definition.name, it.types, it.definition.location.file),
        |it| format!("{}\n{}", it.definition.name, it.types),
        |it| format!("{}\n{}", it.definition.name, it.definition.location.file),
        |it| it.definition.name.clone(),
        // A single file is a crate of its own name.
        |it| match it.definition.name.trim_start_matches('<').split_inclusive("::").next() {
            Some(root) if it.definition.language == Language::Rust => {
                it.definition.name.replace(root, "")
            }
            _ => it.definition.name.clone(),
        },
    ];
}

impl Program<'_> {
    fn compared(&self, db: &Snapshot) -> Result<Vec<Compared<'_>>> {
        let instances: Vec<_> =
            self.definitions().iter().flat_map(|it| it.instances.clone()).collect();
        db.map_functions(&instances, |db, function| db.deduce_attrs(function).map(drop))?;
        let found = in_parallel(db, self.definitions(), |db, definition| {
            let signature =
                definition.instances.first().map(|&it| db.source_signature(it)).transpose()?;
            let parameters = signature.flatten().into_iter().flat_map(|it| it.parameters);
            Ok((
                self.attributes(db, definition)?,
                parameters.map(|it| it.ty.spelling + ",").collect(),
            ))
        })?;
        let effects = self.effects_of(db, self.definitions())?;
        let compared = |((definition, (known, types)), effects)| Compared {
            definition,
            known,
            effects,
            types,
        };
        Ok(self.definitions().iter().zip(found).zip(effects).map(compared).collect())
    }
}

/// Compares the effects, and the facts that [`SourceAttributes::facts`] can show, for the functions of two programs.
/// Functions are matched by their source names and parameters by theirs, so neither moved code nor a new hash is a change.
pub fn compare(
    (old_db, old): (&Snapshot, &Program),
    (new_db, new): (&Snapshot, &Program),
) -> Result<SourceDiff> {
    let (before, after) = (old.compared(old_db)?, new.compared(new_db)?);
    let (mut old_of_new, mut is_matched) = (vec![None; after.len()], vec![false; before.len()]);
    for key in Compared::KEYS {
        let mut unmatched = BTreeMap::<String, Vec<usize>>::new();
        for (index, it) in before.iter().enumerate().rev().filter(|&(index, _)| !is_matched[index])
        {
            unmatched.entry(key(it)).or_default().push(index);
        }
        for (it, earlier) in after.iter().zip(&mut old_of_new).filter(|it| it.1.is_none()) {
            *earlier = unmatched.get_mut(&key(it)).and_then(Vec::pop);
            earlier.inspect(|&index| is_matched[index] = true);
        }
    }

    let mut functions = Vec::new();
    let mut add = |old: Option<&Compared>, new: Option<&Compared>| {
        let (mut facts, mut effects) = (Vec::new(), Vec::new());
        if let Some((old, new)) = old.zip(new) {
            effects = Effects::changes(old.effects, new.effects);
            facts.extend(promised_by_one(old, new, true).chain(promised_by_one(new, old, false)));
        }
        if !facts.is_empty() || !effects.is_empty() || old.is_none() || new.is_none() {
            let [old, new] = [old, new].map(|it| it.map(|it| it.definition.clone()));
            functions.push(SourceChange { old, new, facts, effects, changed_callees: Vec::new() });
        }
    };
    after
        .iter()
        .zip(&old_of_new)
        .for_each(|(it, earlier)| add(earlier.map(|at| &before[at]), Some(it)));
    before.iter().zip(&is_matched).filter(|it| !it.1).for_each(|(it, _)| add(Some(it), None));

    let changed: rustc_hash::FxHashSet<_> =
        functions.iter().flat_map(|it| &it.new).flat_map(|it| it.instances.clone()).collect();
    for SourceChange { new: definition, changed_callees, .. } in
        functions.iter_mut().filter(|it| it.old.is_some())
    {
        let Some(definition) = definition else { continue };
        let callees =
            new.callees(new_db, definition)?.into_iter().filter(|it| changed.contains(&it.0));
        for callee in
            callees.filter_map(|it| new.definition_of(it.0)).filter(|it| *it != definition)
        {
            changed_callees.extend((!changed_callees.contains(callee)).then(|| callee.clone()));
        }
    }
    Ok(SourceDiff { functions, matched: old_of_new.iter().flatten().count() })
}

fn promised_by_one(
    ours: &Compared,
    theirs: &Compared,
    is_lost: bool,
) -> impl Iterator<Item = ChangedFact> {
    let mut facts = Vec::new();
    for (all, (at, of)) in
        ours.known.iter().flat_map(|all| all.subjects.iter().enumerate().map(move |it| (all, it)))
    {
        let other = match &theirs.known {
            Some(others) => match counterpart(all, at, others) {
                Some(other) => other.attributes,
                // The parameter is gone, and no fact about it is lost.
                None if is_lost => continue,
                None => Default::default(),
            },
            None => Default::default(),
        };
        let beyond = of.attributes.beyond(&other);
        for attribute in words::notable(of, all.language).filter_map(|kind| beyond.get(kind)) {
            let (subject, words) = (of.subject.clone(), words::phrase(attribute, of, all));
            facts.push(ChangedFact {
                subject,
                is_lost,
                attribute,
                words,
                counterpart: other.get(attribute.kind()),
            });
        }
    }
    facts.into_iter()
}

/// The subject of the same name, or else the one in the same place if that has only been renamed.
fn counterpart<'a>(
    ours: &SourceAttributes,
    at: usize,
    theirs: &'a SourceAttributes,
) -> Option<&'a SubjectAttributes> {
    let in_place = || theirs.subjects.get(at).filter(|it| ours.get(&it.subject).is_none());
    theirs.get(&ours.subjects[at].subject).or_else(in_place)
}
