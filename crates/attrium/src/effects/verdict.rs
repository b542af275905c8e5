//! The three effects, and what is known of each.

use std::fmt;

use attrium_analysis::effects::EffectSet;
use attrium_db::queries::effects as queries;

/// Something that may happen during a call, at any depth. It displays as its [keyword](Self::keyword).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Effect {
    /// Memory is taken from the heap or given back.
    Allocates,
    /// The thread may wait: for a lock, a condition, a sleep, I/O or any other system call.
    Blocks,
    /// A panic starts, caught or not: a Rust panic, a C++ `throw`, `abort`, a failed assertion or a trap.
    Panics,
}

impl Effect {
    /// All of them.
    pub const ALL: &[Self] = &[Self::Allocates, Self::Blocks, Self::Panics];

    /// `allocates`, `blocks` or `panics`.
    pub fn keyword(self) -> &'static str {
        ["allocates", "blocks", "panics"][self as usize]
    }

    /// `allocate`, `block` or `panic`.
    pub fn verb(self) -> &'static str {
        ["allocate", "block", "panic"][self as usize]
    }

    /// The effect that has this keyword.
    pub fn from_keyword(keyword: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|effect| effect.keyword() == keyword)
    }

    pub(crate) fn as_set(self) -> EffectSet {
        [EffectSet::ALLOCATES, EffectSet::BLOCKS, EffectSet::PANICS][self as usize]
    }
}

impl fmt::Display for Effect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.keyword())
    }
}

/// What is known of one effect. It displays as its [keyword](Self::keyword).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Verdict {
    /// It is proved not to happen.
    Never,
    /// A path through live code leads to it. That path need not be feasible.
    May,
    /// Code that cannot be seen hides the answer.
    Unknown,
}

impl Verdict {
    /// `never`, `may` or `unknown`.
    pub fn keyword(self) -> &'static str {
        ["never", "may", "unknown"][self as usize]
    }

    /// The words after a function's name: `never panics`, `may panic` or `is not known never to panic`.
    pub fn phrase(self, effect: Effect) -> String {
        match self {
            Self::Never => format!("never {effect}"),
            Self::May => format!("may {}", effect.verb()),
            Self::Unknown => format!("is not known never to {}", effect.verb()),
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.keyword())
    }
}

/// The verdicts on one function. They hold for any arguments.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Effects(queries::Verdict);

impl Effects {
    /// Keeps only what the methods show, so that equal answers compare equal.
    pub(crate) fn new(found: queries::Verdict) -> Self {
        let (may, hidden) = (found.may, found.hidden - found.may);
        Self(queries::Verdict { may, hidden, assumed: found.assumed - may - hidden })
    }

    /// The verdict on one effect.
    pub fn get(self, effect: Effect) -> Verdict {
        match effect.as_set() {
            effect if self.0.may.contains(effect) => Verdict::May,
            effect if self.0.hidden.contains(effect) => Verdict::Unknown,
            _ => Verdict::Never,
        }
    }

    /// Whether the verdict is `never` only by an [assumption](crate::source::Program::set_contracts).
    pub fn is_assumed(self, effect: Effect) -> bool {
        self.0.assumed.contains(effect.as_set())
    }

    /// The effects that only one of two versions is proved free of. `None` is a version that was not analysed.
    pub fn changes(old: Option<Self>, new: Option<Self>) -> Vec<EffectChange> {
        let change = |&effect: &Effect| {
            let [was, now] = [old, new].map(|it| it.map_or(Verdict::Unknown, |it| it.get(effect)));
            ((was == Verdict::Never) != (now == Verdict::Never)).then_some(EffectChange {
                effect,
                was,
                now,
            })
        };
        Effect::ALL.iter().filter_map(change).collect()
    }
}

impl fmt::Debug for Effects {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(Effect::ALL.iter().map(|&it| (it, self.get(it)))).finish()
    }
}

/// An effect that only one of two versions of a function is proved free of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct EffectChange {
    /// The effect.
    pub effect: Effect,
    /// The verdict on the old version.
    pub was: Verdict,
    /// The verdict on the new one.
    pub now: Verdict,
}

impl EffectChange {
    /// Whether it is the old version that was proved free of it.
    pub fn is_lost(self) -> bool {
        self.was == Verdict::Never
    }

    /// The verdict on the version that is not proved free of it.
    pub fn counterpart(self) -> Verdict {
        if self.is_lost() { self.now } else { self.was }
    }
}
