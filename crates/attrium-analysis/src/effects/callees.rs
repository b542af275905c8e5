//! What one call leads to: bodies, library functions, or code that we cannot see.

use attrium_ir::{Atomicity, Const, FunctionFlags, Inst, Op, SymbolId};
use smallvec::SmallVec;

use super::steps::Action;
use crate::calls::{bundle_access, bundles_keep_callee, bundles_may_trap};
use crate::effect::{EffectSet, Ending, Known, SiteKind};
use crate::ids::InstId;
use crate::prepare::formats::constant_text;
use crate::prepare::prepared::Prepared;
use crate::prepare::targets::Target;
use crate::symbols::{FunctionFacts, ModuleTraits, Symbols, intrinsics, library};
use crate::variadic::needs_locale_files;

/// Where a step may turn out never to be taken, the nearest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Doubt {
    Here,
    /// In a caller that knows the arguments.
    ByArguments,
    /// In one that knows what they point to.
    ByMemory,
    None,
}

/// What callers go by before anything is inlined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outline {
    /// It has no other effect. Value facts may rule out more.
    pub effects: EffectSet,
    pub ending: Ending,
    /// How deep inlining it can go. `None` if it is never inlined.
    pub height: Option<u8>,
    /// For each effect, in the order of their bits, the farthest that may help to rule out all of its steps.
    pub(super) doubts: [Doubt; 3],
    /// The effects that it is likely to keep if nothing is known of its arguments.
    pub(super) staying: EffectSet,
    /// Inlining it shows a panic behind a condition.
    pub(super) has_check: bool,
    /// Inlining it shows an atomic or volatile read, for which a caller's loop may wait.
    pub(super) polls: bool,
    /// It does no [work](super::spins::Spins::works), so a caller's loop round it may be a wait even if it is not inlined.
    pub(super) is_idle: bool,
    /// It is idle, and polls at some depth.
    pub(super) only_polls: bool,
}

impl Outline {
    pub const UNKNOWN: Self = Self {
        effects: EffectSet::all(),
        ending: Ending::MayLeave,
        height: None,
        doubts: [Doubt::None; 3],
        staying: EffectSet::all(),
        has_check: false,
        polls: false,
        is_idle: false,
        only_polls: false,
    };

    pub(super) const POLL: Self = Self { is_idle: true, only_polls: true, ..Self::UNKNOWN };

    /// Not if every caller would be left with all of its effects, and with all of its sites.
    pub(super) fn is_worth_inlining(self) -> bool {
        let is_firm = |(effect, doubt)| !self.effects.contains(effect) || doubt == Doubt::None;
        let is_all_firm = EffectSet::all().iter().zip(self.doubts).all(is_firm);
        self.height.is_some()
            && (self.effects.is_empty() || self.has_check || self.polls || !is_all_firm)
    }
}

/// The other functions, as the effects of one see them.
pub trait Callees {
    fn name(&self, function: SymbolId) -> &str;
    /// [`known_effects`] of a function that is no intrinsic.
    fn known(&self, function: SymbolId) -> Option<Known>;
    fn outline(&self, definition: SymbolId) -> Outline;
    fn module(&self) -> (&dyn Symbols, &ModuleTraits);
}

/// What a function does by its name. It `is_external` if no module of the program defines it.
pub fn known_effects(
    name: &str,
    function: &FunctionFacts,
    traits: &ModuleTraits,
    is_external: bool,
) -> Option<Known> {
    match name.strip_prefix("llvm.") {
        Some(name) => intrinsics::known_effects(name, &function.header, function.is_known),
        None => library::known_effects(name, function, traits, is_external).copied(),
    }
}

/// All that one instruction may do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Callout {
    pub actions: SmallVec<[(Action, EffectSet); 1]>,
    pub ending: Ending,
    pub catches: bool,
}

impl Callout {
    const NOTHING: Self =
        Self { actions: SmallVec::new_const(), ending: Ending::Returns, catches: false };

    fn site(&mut self, kind: SiteKind, callee: Option<SymbolId>) {
        let effects = if kind.hides() { EffectSet::all() } else { kind.effect() };
        self.actions.push((Action::Site(kind, callee), effects));
    }

    pub fn spin() -> Self {
        let mut callout = Self::NOTHING;
        callout.site(SiteKind::Wait, None);
        callout
    }

    fn hidden(kind: SiteKind, callee: Option<SymbolId>) -> Self {
        let mut callout = Self { ending: Ending::MayLeave, ..Self::NOTHING };
        callout.site(kind, callee);
        callout
    }

    /// `None` unless `inst` can have an effect or decide how a path ends.
    pub fn of(prepared: &Prepared, inst: InstId, callees: &dyn Callees) -> Option<Self> {
        let body = &*prepared.body;
        if body.insts[inst].op == Op::Unknown {
            return Some(Self::hidden(SiteKind::Unreadable, None));
        }
        if takes_a_lock(&body.insts[inst], callees) {
            let mut callout = Self::NOTHING;
            callout.site(SiteKind::Lock, None);
            return Some(callout);
        }
        let id = body.insts[inst].op.call()?;
        let resolved = prepared.call(id);
        let of_target = |target| Self::of_target(prepared, inst, target, callees);
        let mut callout =
            resolved.targets.iter().map(of_target).reduce(Self::or).unwrap_or_else(|| {
                match body.operands(inst).last().and_then(|&callee| body.as_const(callee)) {
                    // A barrier for the compiler, such as `black_box`, runs no instruction.
                    Some(Const::InlineAsm { is_empty: true, .. }) => Self::NOTHING,
                    Some(Const::InlineAsm { .. }) => Self::hidden(SiteKind::Assembly, None),
                    Some(&Const::Address { symbol, .. }) => {
                        Self::hidden(SiteKind::Replaceable, Some(symbol))
                    }
                    _ => Self::hidden(SiteKind::IndirectCall, None),
                }
            });
        if body.calls[id].attrs.flags.contains(FunctionFlags::UNKNOWN)
            || !bundles_keep_callee(prepared, id)
            || !bundle_access(prepared, id).is_empty()
        {
            callout = callout.or(Self::hidden(SiteKind::Unreadable, None));
        }
        if bundles_may_trap(prepared, id) {
            callout.site(SiteKind::Trap, None);
        }
        (callout != Self::NOTHING).then_some(callout)
    }

    fn or(mut self, other: Self) -> Self {
        self.ending = match (self.ending, other.ending) {
            (Ending::MayLeave, _) | (_, Ending::MayLeave) => Ending::MayLeave,
            (Ending::Panics, Ending::Panics) => Ending::Panics,
            _ => Ending::Returns,
        };
        self.catches |= other.catches;
        self.actions.extend(other.actions);
        self
    }

    fn of_target(
        prepared: &Prepared,
        inst: InstId,
        target: &Target,
        callees: &dyn Callees,
    ) -> Self {
        let (symbol, function) = (target.symbol, &*target.function);
        let known = match function.intrinsic {
            Some(it) if it != intrinsics::Intrinsic::Guard => return Self::NOTHING,
            _ if let Some(name) = callees.name(symbol).strip_prefix("llvm.") => {
                intrinsics::known_effects(name, &function.header, function.is_known)
            }
            _ => callees.known(symbol),
        };
        let Some(known) = known else {
            let mut callout = Self::of_unlisted(target, callees);
            let flags = function.header.attrs.flags;
            let is_own_heap = !function.is_local
                && ["malloc", "calloc", "realloc", "aligned_alloc", "posix_memalign", "free"]
                    .contains(&callees.name(symbol));
            if is_own_heap
                || flags.intersects(FunctionFlags::ALLOCATES | FunctionFlags::DEALLOCATES)
            {
                callout.site(SiteKind::Allocation, Some(symbol));
            }
            return callout;
        };
        let mut callout = Self { ending: known.ending, catches: known.catches, ..Self::NOTHING };
        known.sites.iter().for_each(|&kind| callout.site(kind, Some(symbol)));
        if known.prints && !has_plain_format(prepared, inst, callees) {
            callout.site(SiteKind::Io, Some(symbol));
        }
        // Under `nobuiltin` a C name still suggests what the function may do, but rules nothing out.
        let is_doubted = !target.may_be_builtin
            && !["_Z", "_R", "llvm."].iter().any(|start| callees.name(symbol).starts_with(start))
            && !library::is_replaceable_allocator(callees.name(symbol));
        if is_doubted && known.ending != Ending::Panics {
            return callout.or(Self::hidden(SiteKind::External, Some(symbol)));
        }
        if known.hides {
            callout.site(SiteKind::IndirectCall, Some(symbol));
        }
        if let Some(argument) = known.callback {
            let passed = prepared.body.arguments(inst).get(argument);
            match passed.and_then(|&it| prepared.body.as_symbol(it)) {
                Some(called) => callout.actions.push((Action::Call(called), EffectSet::all())),
                None => callout.site(SiteKind::IndirectCall, Some(symbol)),
            }
        }
        callout
    }

    fn of_unlisted(target: &Target, callees: &dyn Callees) -> Self {
        if !target.function.is_definition {
            return Self::hidden(SiteKind::External, Some(target.symbol));
        }
        let outline = callees.outline(target.symbol);
        let mut callout = Self { ending: outline.ending, ..Self::NOTHING };
        if !outline.effects.is_empty() {
            callout.actions.push((Action::Call(target.symbol), outline.effects));
        }
        callout
    }
}

/// An atomic access that the processor cannot make in one step becomes a call to a library, which has a table of locks.
fn takes_a_lock(inst: &Inst, callees: &dyn Callees) -> bool {
    let access = inst.op.access().filter(|_| inst.op.atomicity() != Atomicity::NotAtomic);
    access.is_some_and(|(_, size)| {
        size.is_none_or(|size| {
            inst.align.bytes() < size.into() || size > callees.module().1.lock_free_bytes()
        })
    })
}

/// Whether a call of the `printf` family has a constant format that needs none of the locale's files.
fn has_plain_format(prepared: &Prepared, inst: InstId, callees: &dyn Callees) -> bool {
    let body = &*prepared.body;
    let Some(call) = body.insts[inst].op.call() else { return false };
    let fixed = &body.arguments(inst)[..body.calls[call].fixed_args as usize];
    // Only a `va_list` comes after the format.
    let takes_list = prepared.call(call).targets.iter().any(|it| !it.function.header.ty.variadic);
    let format = fixed.iter().rev().nth(takes_list.into());
    let text = format.and_then(|&it| constant_text(prepared, callees.module().0, it));
    text.is_some_and(|text| !needs_locale_files(text))
}
