//! The generations of LLVM, and which attributes and memory effects each can spell.

use attrium_domain::{Access, Location, MemoryEffects};
use attrium_ir::old_memory_keyword;

use crate::AttributeKind;

/// A run of LLVM releases that spell attributes alike. Each later one reads the earlier spellings too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum LlvmGeneration {
    /// LLVM 14 and 15: `nocapture`, and keywords such as `readonly` and `argmemonly` on functions.
    Llvm14,
    /// LLVM 16: `nocapture` and `memory(...)`.
    Llvm16,
    /// LLVM 17 and 18: also `nofpclass`.
    Llvm17,
    /// LLVM 19 and 20: also `range` and `initializes`.
    Llvm19,
    /// LLVM 21: `captures(...)`, and `errnomem` in `memory(...)`.
    Llvm21,
    /// LLVM 22: also `target_mem0` and `target_mem1`.
    Llvm22,
    /// LLVM 23: also `target_mem` for both of those.
    Llvm23,
}

impl LlvmGeneration {
    /// The generation of an LLVM major version. One that is out of range gets the nearest.
    pub fn of_version(major: u32) -> Self {
        match major {
            ..=15 => Self::Llvm14,
            16 => Self::Llvm16,
            17..=18 => Self::Llvm17,
            19..=20 => Self::Llvm19,
            21 => Self::Llvm21,
            22 => Self::Llvm22,
            23.. => Self::Llvm23,
        }
    }

    /// Whether it has attributes of this kind, in any spelling.
    pub(super) fn has(self, kind: AttributeKind) -> bool {
        match kind {
            AttributeKind::NoFpClass => self >= Self::Llvm17,
            AttributeKind::Range | AttributeKind::Initializes => self >= Self::Llvm19,
            _ => true,
        }
    }

    /// The least effects that include `effects` and that this generation can spell.
    pub(super) fn widen(self, effects: MemoryEffects) -> MemoryEffects {
        let get = |location| effects.get(location);
        let target = get(Location::Target0) | get(Location::Target1);
        let other = get(Location::Other) | target;
        let with_default = |default| {
            // An LLVM that lacks the target's locations counts them as inaccessible.
            let inaccessible = get(Location::Inaccessible) | (target - get(Location::Other));
            let effects = MemoryEffects::everywhere(default)
                .with(Location::Argument, get(Location::Argument));
            effects.with(Location::Inaccessible, inaccessible)
        };
        match self {
            Self::Llvm22 | Self::Llvm23 => effects,
            Self::Llvm21 => with_default(other).with(Location::Errno, get(Location::Errno)),
            Self::Llvm16 | Self::Llvm17 | Self::Llvm19 => {
                with_default(other | get(Location::Errno))
            }
            Self::Llvm14 => old_keywords(effects)
                .filter_map(old_memory_keyword)
                .fold(MemoryEffects::ALL, |a, b| a & b),
        }
    }

    /// How this generation writes `effects`, which have been [widened](Self::widen).
    pub(super) fn spell(self, effects: MemoryEffects) -> String {
        match self {
            Self::Llvm14 => old_keywords(effects).collect::<Vec<_>>().join(" "),
            Self::Llvm23 => format!("{effects:#}"),
            _ => effects.to_string(),
        }
    }
}

/// The strongest keyword that holds about places, then the strongest about accesses. LLVM rejects any more.
fn old_keywords(effects: MemoryEffects) -> impl Iterator<Item = &'static str> {
    let strongest = |keywords: [&'static str; 3]| {
        keywords.into_iter().find(|keyword| {
            old_memory_keyword(keyword).is_some_and(|limit| limit.contains(effects))
        })
    };
    let places = strongest(["argmemonly", "inaccessiblememonly", "inaccessiblemem_or_argmemonly"]);
    let places = places.filter(|_| effects.any() != Access::empty());
    places.into_iter().chain(strongest(["readnone", "readonly", "writeonly"]))
}
