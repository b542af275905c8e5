//! Notes where calls allocate, block and panic, and holds that against the sites that were claimed.

use attrium_ir::{InstId, SymbolId};

use super::activation::Activation;
use super::call::Site;
use super::value::Datum;
use super::{Machine, Stop};
use crate::claims::{Claim, Effect};

#[derive(Debug, Default)]
pub struct SeenEffects {
    /// Each with the call at which it started; `None` in unknown code.
    seen: Vec<(Effect, Option<(SymbolId, InstId)>)>,
    /// A callee has unwound, so a later panic may be a cleanup's, and part of the first.
    has_unwound: bool,
    /// The thread was cancelled or met a hardware fault, of which effects say nothing.
    is_interrupted: bool,
}

impl<'a> Machine<'a> {
    fn seen(&mut self) -> &mut SeenEffects {
        &mut self.stack.last_mut().expect("code runs only in a call").effects
    }

    /// For a library function or an intrinsic that the machine runs itself.
    pub(super) fn observe_effects_of(&mut self, name: &str, site: &Site<'a>) {
        let effects: &[_] = match name {
            "malloc" | "calloc" | "realloc" | "free" => &[Effect::Allocates],
            "puts" | "getpwnam" => &[Effect::Allocates, Effect::Blocks],
            "getpid" | "exit" => &[Effect::Blocks],
            "abort" | "__cxa_rethrow" | "trap" | "debugtrap" => &[Effect::Panics],
            _ => &[],
        };
        self.seen().seen.extend(effects.iter().map(|&effect| (effect, site.origin)));
    }

    pub(super) fn observe_fault(&mut self) {
        self.stack.iter_mut().for_each(|call| call.effects.is_interrupted = true);
    }

    /// No attribute keeps unknown code from any of them.
    pub(super) fn observe_unknown_effects(&mut self) {
        self.seen()
            .seen
            .extend([Effect::Allocates, Effect::Blocks, Effect::Panics].map(|it| (it, None)));
    }

    /// Judges a call that has ended, and hands what it did to its caller.
    pub(super) fn judge_effects(&mut self, call: &mut Activation, outcome: &Result<Datum, Stop>) {
        let SeenEffects { mut seen, mut is_interrupted, .. } = std::mem::take(&mut call.effects);
        let (has_panicked, unwinds) =
            (seen.iter().any(|it| it.0 == Effect::Panics), *outcome == Err(Stop::Unwinding));
        is_interrupted |= unwinds && !has_panicked;
        // One run cannot tell from where on its path could only end in the panic.
        if has_panicked && outcome.is_err() {
            seen.retain(|it| it.0 == Effect::Panics);
        }
        if let Some(function) = call.function.filter(|_| !is_interrupted) {
            let is_unclaimed = |&&(effect, at): &&(Effect, Option<_>)| {
                let claimed = self.claims.effects.get(&(function, effect));
                claimed.is_some_and(|sites| at.is_none_or(|at| !sites.contains(&at)))
            };
            if let Some(&(effect, at)) = seen.iter().find(is_unclaimed) {
                self.refute(function, Claim::Effect { effect, at });
            }
        }
        let Some(Activation { effects: caller, .. }) = self.stack.last_mut() else { return };
        seen.retain(|it| {
            !(caller.seen.contains(it) || caller.has_unwound && it.0 == Effect::Panics)
        });
        caller.seen.append(&mut seen);
        caller.has_unwound |= unwinds;
        caller.is_interrupted |= is_interrupted;
    }
}
