//! A function's outline, and a guess at whether inlining and value facts could rule out any of its steps.

use attrium_ir::{BlockId, Const};

use super::callees::{Callees, Outline};
use super::expand::can_be_inlined;
use super::spins::{is_poll, spins};
use super::steps::Action;
use super::version::Version;
use crate::attrs::guards::is_guarded;
use crate::effect::{EffectSet, Ending, SiteKind};
use crate::ids::InstId;

/// Iterator adapters nest about this deep in unoptimised code. It also bounds the recursion of inlining.
const MAX_HEIGHT: u8 = 24;
/// How many dominators are looked at for a condition that may be decided.
const MAX_GUARDS: usize = 4;

/// `version` is the function's own body. It `is_recursive` if it is on a cycle of calls.
pub fn outline(version: &Version, is_recursive: bool, callees: &dyn Callees) -> Outline {
    let height = (!is_recursive && can_be_inlined(&version.prepared)).then(|| {
        let below = version.prepared.callees().iter().filter_map(|&it| callees.outline(it).height);
        below.max().map_or(0, |height| height + 1)
    });
    let height = height.filter(|&height| height <= MAX_HEIGHT);
    let mut effects: EffectSet = version.actions().map(|(.., effects)| effects).collect();
    if may_spin(version, callees) {
        effects |= EffectSet::BLOCKS;
    }
    let polls = || {
        version.prepared.body.insts.values().any(is_poll)
            || version.prepared.callees().iter().any(|&it| callees.outline(it).polls)
    };
    Outline {
        effects,
        polls: height.is_some() && polls(),
        ending: version.fates.ending,
        height,
        has_near_site: height.is_some()
            && version.actions().any(|(inst, action, _)| is_near(version, inst, action, callees)),
    }
}

/// Whether inlining may show one of its loops to be a wait.
fn may_spin(version: &Version, callees: &dyn Callees) -> bool {
    let prepared = &version.prepared;
    let polls = |inst: InstId| {
        let target =
            prepared.body.insts[inst].op.call().and_then(|it| prepared.call(it).sole_target());
        target.and_then(|it| it.definition).is_some_and(|it| callees.outline(it).polls)
    };
    prepared.callees().iter().any(|&it| callees.outline(it).polls)
        && !spins(version.live(), polls).is_empty()
}

/// Whether a step is a site that a condition or a caller may rule out, or leads to one by inlining.
fn is_near(version: &Version, inst: InstId, action: Action, callees: &dyn Callees) -> bool {
    let body = &version.prepared.body;
    match action {
        Action::Site(SiteKind::IndirectCall, _) => true,
        Action::Site(..) => body.insts[inst].block != body.entry(),
        Action::Call(callee) => {
            let outline = callees.outline(callee);
            outline.has_near_site
                || outline.height.is_some()
                    && body.insts[inst].block != body.entry()
                    && is_plain(outline)
        }
    }
}

/// Whether it is a thin wrapper around a site, as a helper that fails is.
fn is_plain(outline: Outline) -> bool {
    outline.height == Some(0) || outline.ending == Ending::Panics
}

/// False where the work would seldom pay: each effect has a step that nothing is likely to rule out, and no site is
/// within reach.
pub fn is_promising(version: &Version, callees: &dyn Callees) -> bool {
    let (prepared, body) = (&version.prepared, &version.prepared.body);
    let (mut all, mut firm) = (EffectSet::empty(), EffectSet::empty());
    for (inst, action, effects) in version.actions() {
        if is_near(version, inst, action, callees) {
            return true;
        }
        let steers = |&argument| {
            matches!(
                body.as_const(argument),
                Some(Const::Int(_) | Const::Null | Const::Address { .. })
            )
        };
        let is_steered = || {
            matches!(action, Action::Call(callee) if callees.outline(callee).height.is_some())
                && body.arguments(inst).iter().any(steers)
        };
        let parent = |&block: &BlockId| prepared.dominators.parent(block);
        let mut above =
            std::iter::successors(Some(body.insts[inst].block), parent).take(MAX_GUARDS);
        all |= effects;
        if !firm.contains(effects) && !is_steered() && !above.any(|it| is_guarded(prepared, it)) {
            firm |= effects;
        }
    }
    firm != all || may_spin(version, callees)
}
