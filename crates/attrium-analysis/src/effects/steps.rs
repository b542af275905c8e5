//! The ways in which a function comes by its effects.

use std::sync::Arc;

use attrium_ir::{FunctionFlags, SymbolId};

use crate::effect::{EffectSet, Known, SiteKind};
use crate::symbols::FunctionFacts;

/// A call as written in the function itself, and then one in each callee that was inlined there.
pub type Path = Arc<[(SymbolId, attrium_ir::InstId)]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Action {
    /// It has the effects of this function.
    Call(SymbolId),
    /// An effect starts or is hidden here, by a call to this function if it has a name.
    Site(SiteKind, Option<SymbolId>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Step {
    /// Empty if the step is about the function as a whole.
    pub path: Path,
    pub action: Action,
    /// Those that count here.
    pub effects: EffectSet,
}

impl Step {
    pub fn of_function(action: Action) -> Self {
        let effects = match action {
            Action::Site(kind, _) if !kind.hides() => kind.effect(),
            _ => EffectSet::all(),
        };
        Self { path: Path::default(), action, effects }
    }
}

/// The steps of a function that has no body, for any call of it.
pub fn declared_steps(
    symbol: SymbolId,
    function: &FunctionFacts,
    known: Option<Known>,
) -> Vec<Step> {
    let mut kinds = known.map(|it| it.sites.to_vec()).unwrap_or_default();
    kinds.extend(known.filter(|it| it.prints).map(|_| SiteKind::Io));
    if known.is_some_and(|it| it.hides || it.callback.is_some()) {
        kinds.push(SiteKind::IndirectCall);
    }
    if known.is_none() || function.header.attrs.flags.contains(FunctionFlags::NOBUILTIN) {
        kinds.push(SiteKind::External);
    }
    kinds.into_iter().map(|kind| Step::of_function(Action::Site(kind, Some(symbol)))).collect()
}
