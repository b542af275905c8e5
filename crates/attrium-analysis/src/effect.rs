//! The three effects, the kinds of place where one starts, and what a function is known to do by its name.

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct EffectSet: u8 {
        const ALLOCATES = 1 << 0;
        const BLOCKS = 1 << 1;
        const PANICS = 1 << 2;
    }
}

/// What happens where an effect starts, or what hides the effects there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum SiteKind {
    Allocation,
    Deallocation,
    Lock,
    Wait,
    Io,
    SystemCall,
    Bounds,
    Overflow,
    Division,
    Unwrap,
    Assertion,
    Throw,
    Abort,
    Trap,
    OutOfMemory,
    Panic,
    IndirectCall,
    External,
    Assembly,
    Replaceable,
    Unreadable,
}

impl SiteKind {
    /// Empty for a kind that hides effects.
    pub fn effect(self) -> EffectSet {
        use SiteKind::*;
        match self {
            Allocation | Deallocation => EffectSet::ALLOCATES,
            Lock | Wait | Io | SystemCall => EffectSet::BLOCKS,
            Bounds | Overflow | Division | Unwrap | Assertion | Throw | Abort | Trap
            | OutOfMemory | Panic => EffectSet::PANICS,
            IndirectCall | External | Assembly | Replaceable | Unreadable => EffectSet::empty(),
        }
    }

    pub fn hides(self) -> bool {
        self.effect().is_empty()
    }
}

/// How a call can end, besides by a panic.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Returns,
    /// It may also exit, jump out or run for ever, so what follows it is not certain to happen.
    MayLeave,
    /// In no other way.
    Panics,
}

/// What a library function or an intrinsic does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Known {
    pub sites: &'static [SiteKind],
    /// It runs code that we cannot name.
    pub hides: bool,
    /// The argument that is a function which it calls.
    pub callback: Option<usize>,
    pub ending: Ending,
    /// It ends the unwinding of an exception.
    pub catches: bool,
    /// It looks at a lock without waiting, so a loop round it waits.
    pub polls: bool,
    /// It prints to memory by a format, for which it may read files.
    pub prints: bool,
}

impl Known {
    pub const fn of(sites: &'static [SiteKind]) -> Self {
        Self {
            sites,
            hides: false,
            callback: None,
            ending: Ending::Returns,
            catches: false,
            polls: false,
            prints: false,
        }
    }

    pub const fn panic(sites: &'static [SiteKind]) -> Self {
        Self { ending: Ending::Panics, ..Self::of(sites) }
    }

    pub const fn leaving(self) -> Self {
        Self { ending: Ending::MayLeave, ..self }
    }

    pub const fn hiding(self) -> Self {
        Self { hides: true, ..self.leaving() }
    }

    pub const fn calling(self, argument: usize) -> Self {
        Self { callback: Some(argument), ..self.leaving() }
    }
}
