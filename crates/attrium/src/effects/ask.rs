//! The questions about the effects of a function of the IR.

use attrium_analysis::effects::{Action, Step};
use attrium_db::Symbol;
use attrium_db::queries::FunctionSummaries;
use attrium_db::queries::effects::{Outlines, effect_steps, unassumed_verdicts};
use attrium_ir::{InstId, SymbolId};
use rustc_hash::FxHashSet;

use super::walk::{Goal, Hop, Start, Walk, shortest_chain};
use super::{Effect, Effects, SiteKind, Verdict};
use crate::{Function, Instruction, Result, Snapshot};

/// A place in the IR where an effect starts, or where it is hidden.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct EffectSite {
    /// The effect.
    pub effect: Effect,
    /// What happens there.
    pub kind: SiteKind,
    /// `None` if the site is a function as a whole, as one that the linker may replace is.
    pub instruction: Option<Instruction>,
    /// The function that is called there, or that the site is.
    pub callee: Option<Function>,
}

/// The way from a function to a site.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct EffectChain {
    /// `May` or `Unknown`.
    pub verdict: Verdict,
    /// Each is in the function that the one before calls. The last is the site's instruction, if it has one.
    pub calls: Vec<Instruction>,
    /// Those of `calls` that are indirect, and only [likely](Snapshot::call_targets) to lead on as shown.
    pub guesses: Vec<Instruction>,
    /// Where it ends.
    pub site: EffectSite,
}

impl Snapshot {
    /// Whether a call to `function` may allocate, block or panic. After an edit, only the functions that it can bear
    /// on are analysed again.
    ///
    /// ```
    /// use attrium::{Effect, Verdict};
    ///
    /// let mut db = attrium::Database::new();
    /// let module = db.add_module("a.ll", "
    ///     declare void @free(ptr)
    ///     define void @release(ptr %p) { call void @free(ptr %p) ret void }")?;
    /// let effects = db.effects(db.function(module, "release")?.unwrap())?;
    /// assert_eq!(effects.get(Effect::Allocates), Verdict::May);
    /// assert_eq!(effects.get(Effect::Panics), Verdict::Never);
    /// # Ok::<(), attrium::Error>(())
    /// ```
    pub fn effects(&self, function: Function) -> Result<Effects> {
        self.read_function(function, |db, it| {
            Effects::new(unassumed_verdicts(db).of(db, it.id(db)))
        })
    }

    /// The [effects](Self::effects) of each of `functions`, found on the threads of the current rayon pool.
    pub fn effects_of(&self, functions: &[Function]) -> Result<Vec<Effects>> {
        self.prefetch_effects(functions)?;
        functions.iter().map(|&function| self.effects(function)).collect()
    }

    /// Finds the steps of `functions`, and of all that those lead to, on all threads.
    pub(crate) fn prefetch_effects(&self, functions: &[Function]) -> Result<()> {
        self.prefetch::<FunctionSummaries>(functions)?;
        self.prefetch::<Outlines>(functions)?;
        let mut wave = self.symbols_of(functions)?;
        let mut seen = FxHashSet::from_iter(wave.iter().copied());
        while !wave.is_empty() {
            let callees = |reader: &Snapshot, &function: &SymbolId| {
                let steps = reader.read(|db| effect_steps(db, Symbol::of(db, function)))?;
                Ok(Vec::from_iter(steps.iter().filter_map(|step| match step.action {
                    Action::Call(callee) => Some(callee),
                    Action::Site(..) => None,
                })))
            };
            let found: Result<_> = self.db.map_parallel(&wave, |db| Snapshot { db }, callees);
            wave = found?.into_iter().flatten().filter(|&callee| seen.insert(callee)).collect();
        }
        Ok(())
    }

    /// The shortest chain of calls to where `effect` starts, or else to what hides it. `None` if it never happens.
    pub fn explain_effect(
        &self,
        function: Function,
        effect: Effect,
    ) -> Result<Option<EffectChain>> {
        let start = [Start::whole(self.function_symbol(function)?)];
        let chain =
            self.read(|db| shortest_chain(db, unassumed_verdicts(db), &start, effect.as_set()))?;
        let Some((chain, last)) = chain.as_ref().and_then(|it| Some((it, it.last()?))) else {
            return Ok(None);
        };
        let site = self.site_of(effect, last);
        let guesses =
            chain.iter().filter(|hop| hop.is_guess).filter_map(|hop| hop.step.path.last());
        let calls = chain.iter().flat_map(|hop| hop.step.path.iter());
        Ok(Some(EffectChain {
            verdict: if site.kind.hides() { Verdict::Unknown } else { Verdict::May },
            calls: calls.filter_map(|&it| self.instruction_handle(it)).collect(),
            guesses: guesses.filter_map(|&it| self.instruction_handle(it)).collect(),
            site,
        }))
    }

    /// Every site that a call to one of `functions` can come to, by effect and then the nearest first. Indirect calls
    /// are sites themselves, and are not followed to their likely targets.
    pub fn effect_sites(&self, functions: &[Function]) -> Result<Vec<EffectSite>> {
        self.prefetch_effects(functions)?;
        let starts: Vec<_> = self.symbols_of(functions)?.into_iter().map(Start::whole).collect();
        self.read(|db| {
            let (mut sites, mut seen) = (Vec::new(), FxHashSet::default());
            for &effect in Effect::ALL {
                let (verdicts, goal) = (unassumed_verdicts(db), (effect.as_set(), Goal::Any));
                let mut walk = Walk::new(db, verdicts, &starts, goal, |_, _: &Step, (): &()| ());
                let found = std::iter::from_fn(|| walk.next_site());
                sites.extend(
                    found.map(|it| self.site_of(effect, &it)).filter(|&it| seen.insert(it)),
                );
            }
            sites
        })
    }

    fn site_of(&self, effect: Effect, hop: &Hop<'_, ()>) -> EffectSite {
        let (kind, callee) = hop.site();
        EffectSite {
            effect,
            kind: SiteKind(kind),
            instruction: hop.step.path.last().and_then(|&it| self.instruction_handle(it)),
            callee: callee.and_then(|it| self.function_handle(it)),
        }
    }

    pub(crate) fn instruction_handle(
        &self,
        (function, inst): (SymbolId, InstId),
    ) -> Option<Instruction> {
        Some(self.function_version(self.function_handle(function)?).ok()?.instruction(inst))
    }
}
