//! Which defect would defeat an attribute, and which attribute would rule a defect out.

use attrium_analysis::ids::Value;
use attrium_analysis::{Behavior, Defect, Prepared, Quality};
use attrium_domain::{Access, Location, MemoryEffects, Usage};

use crate::attributes::{BEHAVIORS, Place};
use crate::{AttributeKind as Kind, AttributeSet};

/// The kinds that each tell one thing about a value.
const QUALITIES: [(Kind, Quality); 5] = [
    (Kind::NoUndef, Quality::Defined),
    (Kind::Align, Quality::Aligned),
    (Kind::Range, Quality::Range),
    (Kind::NoFpClass, Quality::FloatClasses),
    (Kind::DereferenceableOrNull, Quality::DereferenceableOrNull),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Question {
    pub place: Place,
    pub attribute: Kind,
    /// What holds at the place.
    pub known: AttributeSet,
}

impl Question {
    /// The defect of the function, or for a call's own positions that of its callee.
    pub fn defect(&self, prepared: &Prepared) -> Option<Defect> {
        let quality = QUALITIES.iter().find(|it| it.0 == self.attribute).map(|it| it.1);
        Some(match (self.place, self.attribute) {
            (Place::Result | Place::CallResult(_), _) if let Some(it) = quality => {
                Defect::ResultLacks(it)
            }
            (Place::Parameter(index), _) if let Some(it) = quality => Defect::ParamLacks(index, it),
            (Place::Parameter(index), Kind::Initializes) => Defect::Uninitialized(index),
            (Place::Parameter(index), Kind::NoAlias) => Defect::SharedParam(index),
            (Place::Function | Place::Call(_), Kind::NoReturn) => Defect::Returns,
            (Place::Function | Place::Call(_), kind) => {
                match BEHAVIORS.iter().find(|(other, ..)| *other == kind) {
                    Some(&(_, promise, _)) => Defect::Breaks(promise),
                    None => Defect::Memory(self.unwanted_effects()),
                }
            }
            (Place::Result | Place::CallResult(_), Kind::NonNull) => Defect::NullResult,
            (Place::Result | Place::CallResult(_), _) => Defect::SharedResult,
            (Place::Parameter(index), Kind::Returned) => Defect::OtherResult(index),
            (Place::Parameter(index), Kind::NonNull | Kind::Dereferenceable) => {
                Defect::Unaccessed(index)
            }
            (Place::Parameter(index), _) => {
                Defect::Pointer(Value::Param(index), self.unwanted_usage()?)
            }
            (Place::CallArgument(call, index), _) => {
                Defect::Argument(prepared.promoted(call), index, self.unwanted_usage()?)
            }
            (Place::Value(inst), _) => {
                Defect::Pointer(prepared.forwarded(prepared.promoted(inst)), self.unwanted_usage()?)
            }
        })
    }

    fn unwanted_usage(&self) -> Option<Usage> {
        let known =
            Usage::from_captures(self.known.captures) | Usage::from_access(self.known.access);
        let worst_first: &[Usage] = match self.attribute {
            Kind::Captures => &[
                Usage::WRITABLE_COPY,
                Usage::ADDRESS_LEAKS - Usage::NULLNESS_LEAKS,
                Usage::PROVENANCE_RETURNED,
                Usage::ESCAPES,
                Usage::RETURNED,
            ],
            Kind::ReadNone => &[Usage::WRITE, Usage::READ],
            Kind::ReadOnly => &[Usage::WRITE],
            Kind::WriteOnly => &[Usage::READ],
            Kind::NoFree => &[Usage::FREE],
            _ => return None,
        };
        let worst = worst_first.iter().copied().find(|&usage| known.intersects(usage));
        Some(worst.unwrap_or_else(|| worst_first.iter().copied().collect()))
    }

    fn unwanted_effects(&self) -> MemoryEffects {
        let accesses: &[Access] = match self.attribute {
            Kind::ReadOnly => &[Access::WRITE],
            Kind::WriteOnly => &[Access::READ],
            _ => &[Access::WRITE, Access::READ],
        };
        let elsewhere = |&access| MemoryEffects::everywhere(access).without(Location::Argument);
        let through_arguments = |&access| MemoryEffects::only(Location::Argument, access);
        let worst_first =
            accesses.iter().flat_map(|access| [elsewhere(access), through_arguments(access)]);
        let worst =
            worst_first.clone().find(|&effects| effects & self.known.memory != MemoryEffects::NONE);
        worst.unwrap_or_else(|| worst_first.fold(MemoryEffects::NONE, |all, effects| all | effects))
    }
}

/// The place in a callee's header, and the attribute there, that would rule a defect out.
pub(super) fn remedy(defect: Defect) -> Option<(Place, Kind)> {
    Some(match defect {
        Defect::Pointer(Value::Param(index), usage)
        | Defect::Direct(Value::Param(index), usage) => {
            let kind = match usage & (Usage::READ | Usage::WRITE | Usage::FREE) {
                Usage::FREE => Kind::NoFree,
                Usage::WRITE => Kind::ReadOnly,
                Usage::READ => Kind::WriteOnly,
                accesses if accesses.is_empty() => Kind::Captures,
                _ => Kind::ReadNone,
            };
            (Place::Parameter(index), kind)
        }
        Defect::Stored(Value::Param(index), ..) => (Place::Parameter(index), Kind::WriteOnly),
        Defect::Memory(effects) if effects.any() == Access::WRITE => {
            (Place::Function, Kind::ReadOnly)
        }
        Defect::Memory(effects) if effects.any() == Access::READ => {
            (Place::Function, Kind::WriteOnly)
        }
        Defect::Memory(_) => (Place::Function, Kind::Memory),
        Defect::Breaks(Behavior::NOCALLBACK) => (Place::Function, Kind::NoRecurse),
        Defect::Breaks(broken) => {
            (Place::Function, BEHAVIORS.iter().find(|(_, promise, _)| *promise == broken)?.0)
        }
        Defect::Returns => (Place::Function, Kind::NoReturn),
        Defect::NullResult => (Place::Result, Kind::NonNull),
        Defect::SharedResult => (Place::Result, Kind::NoAlias),
        Defect::ResultLacks(quality) => {
            (Place::Result, QUALITIES.iter().find(|it| it.1 == quality)?.0)
        }
        _ => return None,
    })
}
