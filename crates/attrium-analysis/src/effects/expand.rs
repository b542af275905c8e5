//! Inlines a function's small callees, so that each call gets the answer for its own arguments.
//!
//! Unoptimised Rust and C++ keep a loop's counter and a slice's length behind calls, where no summary relates them.

use std::sync::Arc;

use attrium_ir::{FunctionFlags, SymbolId};
use rustc_hash::FxHashMap;

use super::callees::Callees;
use super::doubts::outline;
use super::folding::{copy_packed_values, fold_float_comparisons};
use super::import::{Source, import};
use super::inlinable::{COPIED, can_be_drafted};
use super::needed::Needed;
use super::threading::thread_edges;
use super::version::Version;
use crate::calls::{CallRoles, Calls};
use crate::effect::EffectSet;
use crate::equivalences::find;
use crate::globals::PrivateGlobals;
use crate::ids::InstId;
use crate::memory::{AccessTags, Inputs};
use crate::prepare::prepare;
use crate::proofs::Proofs;
use crate::ranges::{self, Premises, RangeSources};
use crate::summary::Summaries;

/// The most instructions of a callee, after its own callees were inlined and what nothing reads was dropped.
const MAX_CALLEE: usize = 300;
/// Nothing more is inlined into a body of this size.
const MAX_CALLER: usize = 4000;
/// A round can show the target of an indirect call, or a branch that an edge decides, to the next.
const MAX_ROUNDS: usize = 5;

/// The rest of the program. Its summaries and results are final ones.
pub trait Surroundings: Callees + Summaries + RangeSources {
    /// The version to inline of a function whose outline has a height.
    fn inlined(&self, callee: SymbolId) -> Option<Arc<Version>>;
}

/// The callee to put in place of `call`.
fn inlinable(
    version: &Version,
    needed: &Needed,
    call: InstId,
    around: &dyn Surroundings,
) -> Option<SymbolId> {
    // They change what the instructions of a body mean.
    const MODES: FunctionFlags = FunctionFlags::NULL_POINTER_IS_VALID
        .union(FunctionFlags::STRICTFP)
        .union(FunctionFlags::NO_BUILTINS);
    let (prepared, body) = (&version.prepared, &*version.prepared.body);
    let (data, id) = (&body.insts[call], body.insts[call].op.call()?);
    let target = prepared.call(id).sole_target()?;
    let callee = target.definition.filter(|&it| prepared.is_call_to(call, it))?;
    // Under a handler, each call of the callee would need an edge to it.
    let is_handled = body.targets(call).get(1).is_some_and(|&pad| needed.has_edge(data.block, pad));
    let is_alike = target.function.header.attrs.flags & MODES == body.header.attrs.flags & MODES;
    let is_plain =
        !body.argument_attrs(&body.calls[id]).iter().any(|it| it.flags.intersects(COPIED));
    // A loop of the callee's would keep a doomed call from being seen as such.
    let counts = version.counted(call) == EffectSet::all();
    (!is_handled && is_alike && is_plain && counts && around.known(callee).is_none())
        .then_some(callee)
        .filter(|&callee| around.outline(callee).is_worth_inlining())
}

/// `version` with its small callees inlined, and without what value facts then show to be dead.
pub fn expand(mut version: Version, around: &dyn Surroundings) -> Version {
    if !can_be_drafted(&version.prepared) {
        return version;
    }
    for _ in 0..MAX_ROUNDS {
        let Some(next) = rewritten(&version, around) else { break };
        version = next;
    }
    if version.paths.is_none()
        || !version.has_conditional_steps()
        || !outline(&version, true, around).1
    {
        return version;
    }
    let Version { function, prepared, calls, paths, .. } = version;
    let (roles, globals) = (CallRoles::new(&prepared, &calls), PrivateGlobals::NONE);
    let (tags, symbols) = (&AccessTags::default(), around.symbols());
    let equal = find(Inputs { prepared: &prepared, calls: &roles, tags, symbols, globals });
    let premises =
        Premises { function: &prepared, calls: &calls, sources: around, arguments: &[], globals };
    let proofs = ranges::solve(premises, &equal).proofs(&prepared, function, false);
    Version { paths, ..Version::new(function, prepared, calls, &proofs, around) }
}

/// One round; `None` if it has nothing to inline or to thread.
fn rewritten(version: &Version, around: &dyn Surroundings) -> Option<Version> {
    let needed = Needed::new(version);
    let (mut callees, mut chosen, mut size) = (FxHashMap::default(), Vec::new(), needed.size);
    let calls = version.prepared.body.insts.iter().filter(|it| it.1.op.call().is_some());
    for (call, _) in calls.filter(|it| needed.has(it.0)) {
        let Some(symbol) = inlinable(version, &needed, call, around) else { continue };
        let callee = callees.entry(symbol).or_insert_with(|| {
            let callee = around.inlined(symbol)?;
            Some((Needed::new(&callee), callee)).filter(|it| it.0.size <= MAX_CALLEE)
        });
        if let Some((callee, _)) = callee.as_ref().filter(|it| size + it.0.size <= MAX_CALLER) {
            size += callee.size;
            chosen.push((call, symbol));
        }
    }
    if chosen.is_empty() && version.paths.is_none() {
        return None;
    }
    let source = |&(call, symbol): &(InstId, SymbolId)| {
        let (needed, version) = callees[&symbol].as_ref().expect("it was chosen");
        (call, Source { version, needed })
    };
    let inlined: Vec<_> = chosen.iter().map(source).collect();
    let mut draft = import(&Source { version, needed: &needed }, &inlined);
    draft.tidy();
    let mut has_changed = !chosen.is_empty();
    // The loads that are left by now are those that could not be forwarded.
    has_changed = has_changed || copy_packed_values(&mut draft);
    if fold_float_comparisons(&mut draft) {
        draft.tidy();
        has_changed = true;
    }
    if thread_edges(&mut draft, around.symbols().data_layout()) {
        draft.tidy();
    } else if !has_changed {
        return None;
    }
    let (body, paths) = draft.finish();
    let prepared = prepare(&body, around.symbols(), true);
    let calls = Arc::new(Calls::new(&prepared, around));
    let next = Version::new(version.function, prepared, calls, &Proofs::default(), around);
    Some(Version { paths: Some(paths), ..next })
}
