//! The attributes that differ between two versions of one function.

use super::definition::Definition;
use super::parameters::match_parameters;
use crate::{Attribute, AttributeSet, EffectChange, Effects, Position, Result};

/// An attribute that only one version promises. Facts are compared by meaning, so going from
/// `readonly` to `readnone` is a gain and no loss.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FactChange {
    /// The function, its result or a parameter, in the new version.
    pub position: Position,
    /// Whether it is the old version that promises it.
    pub is_lost: bool,
    /// The promise.
    pub attribute: Attribute,
    /// The other version's attribute of the same kind.
    pub counterpart: Option<Attribute>,
}

pub(super) fn changed_effects(old: &Definition, new: &Definition) -> Vec<EffectChange> {
    Effects::changes(Some(old.effects), Some(new.effects))
}

pub(super) fn changed_facts(old: &Definition, new: &Definition) -> Result<Vec<FactChange>> {
    let mut facts = Vec::new();
    if old.attrs == new.attrs {
        return Ok(facts);
    }
    let mut compare = |position, before: &AttributeSet, after: &AttributeSet| {
        for (is_lost, set, other) in [(true, before, after), (false, after, before)] {
            facts.extend(set.beyond(other).iter().map(|attribute| FactChange {
                position,
                is_lost,
                attribute,
                counterpart: other.get(attribute.kind()),
            }));
        }
    };
    compare(Position::Function(new.function), old.attrs.function(), new.attrs.function());
    compare(Position::Result(new.function), old.attrs.result(), new.attrs.result());
    for (index, earlier) in match_parameters(old, new)?.into_iter().enumerate() {
        let before = earlier.map(|earlier| old.attrs.parameters()[earlier]).unwrap_or_default();
        compare(Position::Parameter(new.function, index), &before, &new.attrs.parameters()[index]);
    }
    Ok(facts)
}
