//! Matches the functions of two versions of a module, and lists the attributes that differ.

use std::collections::{BTreeMap, HashMap};

use attrium::{Attribute, AttributeSet, Function, FunctionAttributes, Name, Snapshot};

pub struct Definition {
    pub function: Function,
    pub name: Name,
    pub parameters: Vec<Name>,
    pub attrs: FunctionAttributes,
}

#[derive(Clone, Copy)]
pub enum Position<'a> {
    Function,
    Result,
    Parameter(usize, &'a Name),
}

pub struct Fact<'a> {
    pub position: Position<'a>,
    pub is_lost: bool,
    pub attribute: Attribute,
    /// The attribute of the same kind in the other version.
    pub counterpart: Option<Attribute>,
}

pub enum Change<'a> {
    Added,
    Removed,
    Facts(Vec<Fact<'a>>),
}

pub struct Entry<'a> {
    pub db: &'a Snapshot,
    pub definition: &'a Definition,
    pub change: Change<'a>,
    /// The functions that it mentions whose facts changed too, which are the likely cause.
    pub changed_callees: Vec<&'a Name>,
}

type Version<'a> = (&'a Snapshot, &'a [Definition]);

/// The functions that differ, in the order of the new text, and then those that are gone.
pub fn compare<'a>(
    (old_db, old): Version<'a>,
    (db, new): Version<'a>,
) -> attrium::Result<Vec<Entry<'a>>> {
    let entry =
        |db, definition, change| Entry { db, definition, change, changed_callees: Vec::new() };
    let mut unmatched: BTreeMap<String, &Definition> =
        old.iter().map(|old| (key(&old.name), old)).collect();
    let mut entries = Vec::new();
    for definition in new {
        match unmatched.remove(&key(&definition.name)).map(|old| changed_facts(old, definition)) {
            None => entries.push(entry(db, definition, Change::Added)),
            Some(facts) if facts.is_empty() => {}
            Some(facts) => entries.push(entry(db, definition, Change::Facts(facts))),
        }
    }

    let places: HashMap<Function, usize> =
        entries.iter().map(|entry| entry.definition.function).zip(0..).collect();
    for callee in 0..entries.len() {
        let definition = entries[callee].definition;
        for user in db.users(definition.function)? {
            if let Some(&caller) = places.get(&user).filter(|&&caller| caller != callee) {
                entries[caller].changed_callees.push(&definition.name);
            }
        }
    }
    entries.extend(unmatched.into_values().map(|old| entry(old_db, old, Change::Removed)));
    Ok(entries)
}

/// Needless quotes do not make another name, but `@"1"` is not `@1`.
fn key(name: &Name) -> String {
    let is_number = name.as_str().bytes().all(|byte| byte.is_ascii_digit());
    if is_number { name.to_string() } else { name.as_str().to_owned() }
}

fn changed_facts<'a>(old: &'a Definition, new: &'a Definition) -> Vec<Fact<'a>> {
    let (before, after) = (&old.attrs, &new.attrs);
    let mut pairs = vec![
        (Position::Function, *before.function(), *after.function()),
        (Position::Result, *before.result(), *after.result()),
    ];
    // Parameters go by place, unless some have been added or removed.
    let is_same_count = old.parameters.len() == new.parameters.len();
    for (index, (name, set)) in new.parameters.iter().zip(after.parameters()).enumerate() {
        let earlier = if is_same_count {
            Some(index)
        } else {
            old.parameters.iter().position(|old| old == name)
        };
        let earlier = earlier.and_then(|index| before.parameters().get(index));
        pairs.push((Position::Parameter(index, name), earlier.copied().unwrap_or_default(), *set));
    }
    let mut facts = Vec::new();
    for (position, old, new) in pairs {
        facts.extend(only_in(position, true, old, new));
        facts.extend(only_in(position, false, new, old));
    }
    facts
}

fn only_in(
    position: Position<'_>,
    is_lost: bool,
    set: AttributeSet,
    other: AttributeSet,
) -> impl Iterator<Item = Fact<'_>> {
    set.beyond(&other).iter().map(move |attribute| Fact {
        position,
        is_lost,
        attribute,
        counterpart: other.get(attribute.kind()),
    })
}

impl<'a> Entry<'a> {
    pub fn facts(&self) -> &[Fact<'a>] {
        match &self.change {
            Change::Facts(facts) => facts,
            Change::Added | Change::Removed => &[],
        }
    }
}
