//! The ways in which a function comes by its effects.

use std::sync::Arc;

use attrium_ir::SymbolId;

use crate::effect::{EffectSet, Known, SiteKind};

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
pub fn declared_steps(function: SymbolId, known: Option<Known>) -> Vec<Step> {
    let kinds = match known {
        Some(known) => {
            let hidden = known.hides || known.callback.is_some();
            known.sites.iter().copied().chain(hidden.then_some(SiteKind::IndirectCall)).collect()
        }
        None => vec![SiteKind::External],
    };
    kinds.into_iter().map(|kind| Step::of_function(Action::Site(kind, Some(function)))).collect()
}
