//! The steps of one function: its live calls, and the places in it where an effect starts or is hidden.

use std::sync::Arc;

use attrium_analysis::effects::{
    self, Action, Callees, Known, Outline, SiteKind, Step, Surroundings, Version,
};
use attrium_analysis::globals::PrivateGlobals;
use attrium_analysis::ranges::{self, Premises, RangeSources, Returned};
use attrium_analysis::{ModuleTraits, Proofs, Summaries, Summary, Symbols};
use attrium_ir::{Linkage, SymbolId};

use crate::engine::{BottomUp, Db, Symbol};
use crate::queries::calls::calls;
use crate::queries::globals::private_globals;
use crate::queries::items::{ModuleResolver, header};
use crate::queries::likely_targets::likely_targets;
use crate::queries::link::{Link, link};
use crate::queries::numbering::numbering;
use crate::queries::prepare::{is_exact, prepared};
use crate::queries::proofs::{or_none, small_result};
use crate::queries::summaries::{FunctionSummaries, proofs};
use crate::queries::symbol_facts::facts;
use crate::queries::symbols::ModuleSymbols;

/// What each function may do at most, and how it ends. A call within a cycle is taken to do anything.
pub struct Outlines;

impl BottomUp for Outlines {
    type Fact = Outline;

    fn analyse(db: &dyn Db, function: Symbol) -> Option<Arc<Outline>> {
        Some(Arc::new(plain(db, function).filter(|_| is_exact(db, function))?.outline))
    }
}

/// What a function's own body shows without more value facts than its attributes needed.
#[derive(PartialEq, Eq)]
struct Plain {
    outline: Outline,
    /// `None` if expanding the function is likely to leave fewer.
    steps: Option<Vec<Step>>,
}

struct Around<'db> {
    db: &'db dyn Db,
    function: Symbol,
    symbols: ModuleSymbols<'db>,
    stage: Stage,
}

/// The query that looks around.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    /// The outlines of the function's own cycle are not settled yet.
    Plain,
    Result,
    Expanded,
}

impl<'db> Around<'db> {
    fn new(db: &'db dyn Db, function: Symbol, stage: Stage) -> Self {
        Self { db, function, symbols: ModuleSymbols::around(db, function), stage }
    }

    /// Whether both have a height, and the callee's is less. A recursion on that is short.
    fn is_below(&self, callee: SymbolId) -> bool {
        let [own, other] = [self.function.id(self.db), callee].map(|it| self.outline(it).height);
        other.is_some() && other < own
    }

    fn premises(&self) -> Option<Premises<'_>> {
        let (function, calls) = (prepared(self.db, self.function)?, calls(self.db, self.function)?);
        Some(Premises {
            function,
            calls,
            sources: self,
            arguments: &[],
            globals: PrivateGlobals::NONE,
        })
    }

    fn version(&self, proofs: &Proofs) -> Option<Version> {
        let Self { db, function, .. } = *self;
        let (prepared, calls) = (prepared(db, function)?.clone(), calls(db, function)?.clone());
        Some(Version::new(function.id(db), prepared, calls, proofs, self))
    }
}

impl Callees for Around<'_> {
    fn name(&self, function: SymbolId) -> &str {
        Symbol::of(self.db, function).name(self.db)
    }

    fn known(&self, function: SymbolId) -> Option<Known> {
        known_effects(self.db, Symbol::of(self.db, function))
    }

    fn outline(&self, definition: SymbolId) -> Outline {
        let is_open =
            self.stage == Stage::Plain && self.function.is_in_cycle_with(self.db, definition);
        let settled = (!is_open).then(|| Outlines::of(self.db, Symbol::of(self.db, definition)));
        settled.flatten().copied().unwrap_or(Outline::UNKNOWN)
    }

    fn module(&self) -> (&dyn Symbols, &ModuleTraits) {
        (&self.symbols, ModuleResolver::around(self.db, self.function).traits())
    }
}

impl Summaries for Around<'_> {
    fn summary(&self, callee: SymbolId) -> Option<&Summary> {
        FunctionSummaries::of(self.db, Symbol::of(self.db, callee))
    }

    /// The call may have been inlined from anywhere.
    fn is_in_cycle(&self, callee: SymbolId) -> bool {
        Symbol::of(self.db, callee).cycle(self.db).is_some()
    }
}

impl RangeSources for Around<'_> {
    fn returned(&self, callee: SymbolId) -> Option<Arc<Returned>> {
        let symbol = Symbol::of(self.db, callee);
        match self.stage != Stage::Result || self.is_below(callee) {
            true => lazy_result(self.db, symbol),
            false => small_result(self.db, symbol),
        }
    }

    fn symbols(&self) -> &dyn Symbols {
        &self.symbols
    }
}

impl Surroundings for Around<'_> {
    /// Heights fall along the call graph. A callee that inlining brought to light may lead back here, so unless it
    /// is lower too, it is taken as it is written.
    fn inlined(&self, callee: SymbolId) -> Option<Arc<Version>> {
        let (own, symbol) = (self.outline(self.function.id(self.db)), Symbol::of(self.db, callee));
        match own.height.is_none() || self.is_below(callee) {
            true => expanded(self.db, symbol),
            false => Around::new(self.db, symbol, Stage::Expanded)
                .version(&Proofs::default())
                .map(Arc::new),
        }
    }
}

#[salsa::tracked(returns(copy))]
fn known_effects(db: &dyn Db, symbol: Symbol) -> Option<Known> {
    let function = facts(db, symbol).function.as_ref()?;
    // A header may give a copy of a library function's body.
    let is_copy = header(db, symbol).is_some_and(|it| it.linkage == Linkage::AvailableExternally);
    let is_external = (is_copy || !function.is_definition) && link(db, symbol) == Link::External;
    let traits = ModuleResolver::around(db, symbol).traits();
    effects::known_effects(symbol.name(db), function, traits, is_external)
}

#[salsa::tracked(returns(as_ref))]
fn plain(db: &dyn Db, function: Symbol) -> Option<Plain> {
    let around = Around::new(db, function, Stage::Plain);
    let version = around.version(or_none(proofs(db, function)))?;
    let (outline, is_promising) = effects::outline(&version, function.cycle(db).is_some(), &around);
    Some(Plain { outline, steps: (!is_promising).then(|| version.steps()) })
}

/// What a function returns. The settled ranges would solve all that it reaches, which in Rust is most of the library.
#[salsa::tracked(returns(clone))]
fn lazy_result(db: &dyn Db, function: Symbol) -> Option<Arc<Returned>> {
    let around = Around::new(db, function, Stage::Result);
    let premises = around.premises()?;
    ranges::solve_roughly(premises).for_callers(premises.function, premises.calls).map(Arc::new)
}

/// It holds for any arguments: a library's function has callers that are not in sight.
#[salsa::tracked(returns(clone))]
fn expanded(db: &dyn Db, function: Symbol) -> Option<Arc<Version>> {
    let around = Around::new(db, function, Stage::Expanded);
    let mut version = around.version(or_none(proofs(db, function)))?;
    if plain(db, function)?.steps.is_none() && version.has_conditional_steps() {
        let premises = Premises { globals: private_globals(db, function), ..around.premises()? };
        let ranges = ranges::solve(premises, numbering(db, function));
        version = around.version(&ranges.proofs(premises.function, function.id(db), false))?;
    }
    Some(Arc::new(effects::expand(version, &around)))
}

/// The steps of any symbol that can be called, in the order of its text.
#[salsa::tracked(returns(deref))]
pub fn effect_steps(db: &dyn Db, symbol: Symbol) -> Vec<Step> {
    let (facts, id) = (facts(db, symbol), symbol.id(db));
    let hidden = |kind| Step::of_function(Action::Site(kind, Some(id)));
    let function = match (facts.forwards_to, &facts.function) {
        (Some(target), _) => return vec![Step::of_function(Action::Call(target))],
        (None, None) if header(db, symbol).is_some() => return vec![hidden(SiteKind::Replaceable)],
        (None, None) => return vec![hidden(SiteKind::Unreadable)],
        (None, Some(function)) if !function.is_definition => {
            return effects::declared_steps(id, function, known_effects(db, symbol));
        }
        (None, Some(function)) => function,
    };
    let Some(plain) = plain(db, symbol) else { return vec![hidden(SiteKind::Unreadable)] };
    let expand = || expanded(db, symbol).map(|it| it.steps()).unwrap_or_default();
    let mut steps = plain.steps.clone().unwrap_or_else(expand);
    let is_coroutine = prepared(db, symbol).is_some_and(|it| it.is_coroutine);
    steps.extend((!function.is_exact || is_coroutine).then(|| hidden(SiteKind::Replaceable)));
    steps
}

/// For each indirect call among the steps, a call to each function that the program stores where it takes its target
/// from. They can show that an effect may happen, and never that it does not.
#[salsa::tracked(returns(deref))]
pub fn guessed_steps(db: &dyn Db, symbol: Symbol) -> Vec<Step> {
    let mut guessed = Vec::new();
    for step in effect_steps(db, symbol) {
        // A call of another type than its callee's is likely to run that all the same.
        if let (Action::Site(SiteKind::Replaceable, Some(callee)), [_, ..]) =
            (step.action, &*step.path)
        {
            guessed.push(Step { action: Action::Call(callee), ..step.clone() });
        }
        let (Action::Site(SiteKind::IndirectCall, None), Some(&(holder, call))) =
            (step.action, step.path.last())
        else {
            continue;
        };
        let holder = Symbol::of(db, holder);
        let Some(prepared) = prepared(db, holder) else { continue };
        let mut targets = likely_targets(db, holder, prepared.promoted(call));
        Symbol::sort_by_name(db, &mut targets);
        guessed.extend(
            targets.into_iter().map(|it| Step { action: Action::Call(it), ..step.clone() }),
        );
    }
    guessed
}

pub(in crate::queries) fn release(db: &dyn Db, function: Symbol) {
    plain(db, function);
    lazy_result(db, function);
    expanded(db, function);
}
