//! A function's outline, and a guess at whether inlining and value facts could rule out any of its steps. A wrong
//! guess costs time or precision, and never makes an answer false.

use attrium_ir::{BlockId, Const, Op};
use smallvec::SmallVec;

use super::callees::{Callees, Doubt, Outline};
use super::inlinable::can_be_inlined;
use super::spins::{Spins, is_poll};
use super::steps::Action;
use super::version::Version;
use crate::attrs::guards::is_guarded;
use crate::effect::{EffectSet, Ending, SiteKind};
use crate::ids::{Address, InstId, Value};
use crate::prepare::prepared::Prepared;

/// Iterator adapters nest about this deep in unoptimised code. It also bounds the recursion of inlining.
const MAX_HEIGHT: u8 = 24;
/// How many dominators are looked at for a condition that may be decided.
const MAX_GUARDS: usize = 6;
/// How far a condition or a callee is followed back.
const MAX_DEPTH: u32 = 6;

/// The outline of a function's own body, and whether expanding that is likely to leave fewer steps. The function
/// `is_recursive` if it is on a cycle of calls.
pub fn outline(version: &Version, is_recursive: bool, callees: &dyn Callees) -> (Outline, bool) {
    let prepared = &version.prepared;
    let below = || prepared.callees().iter().map(|&it| callees.outline(it));
    let height = (!is_recursive && can_be_inlined(prepared))
        .then(|| below().filter_map(|it| it.height).max().map_or(0, |height| height + 1))
        .filter(|&height| height <= MAX_HEIGHT);
    let (mut effects, mut doubts, mut has_check) = (EffectSet::empty(), [Doubt::Here; 3], false);
    // The effects that have a step which only a caller could rule out, and one which expanding this body could.
    let (mut staying, mut hopeful) = (EffectSet::empty(), EffectSet::empty());
    for (inst, action, counted) in version.actions() {
        let is_check =
            counted.contains(EffectSet::PANICS) && is_check(prepared, inst, action, callees);
        for (index, effect) in
            EffectSet::all().iter().enumerate().filter(|it| counted.contains(it.1))
        {
            if doubts[index] == Doubt::None {
                continue;
            }
            let mut ways = of_guards(prepared, inst);
            ways.push(of_step(prepared, inst, action, index, callees));
            ways.extend((is_check && effect == EffectSet::PANICS).then_some(Doubt::Here));
            let is_here = ways.contains(&Doubt::Here);
            let is_below =
                matches!(action, Action::Call(it) if !callees.outline(it).staying.contains(effect));
            let farthest = ways.into_iter().filter(|&it| it != Doubt::None).max();
            doubts[index] = doubts[index].max(farthest.unwrap_or(if is_below {
                Doubt::Here
            } else {
                Doubt::None
            }));
            staying.extend((!is_here && !is_below).then_some(effect));
            hopeful.extend(is_here.then_some(effect));
        }
        effects |= counted;
        has_check |= is_check;
    }
    let callee_polls = below().any(|it| it.polls);
    let spins = Spins { live: version.live(), callees };
    let may_spin = spins.may_turn_out_to_wait();
    let running = || spins.live.insts().filter(|&it| version.counted(it) == EffectSet::all());
    let is_idle = !running().any(|it| spins.works_for_callers(it));
    effects.set(EffectSet::BLOCKS, may_spin || effects.contains(EffectSet::BLOCKS));
    let outline = Outline {
        effects,
        doubts,
        staying,
        ending: version.fates.ending,
        height,
        has_check: height.is_some() && has_check,
        polls: height.is_some() && (callee_polls || prepared.body.insts.values().any(is_poll)),
        is_idle,
        only_polls: is_idle && running().any(|it| spins.polls(it)),
    };
    (outline, has_check || may_spin || !staying.contains(hopeful))
}

/// Whether a step is a panic behind a condition, or shows one when it is inlined. Each is worth a try, even where
/// others keep the verdict at `may`: it is a site that someone would have to look at.
fn is_check(prepared: &Prepared, inst: InstId, action: Action, callees: &dyn Callees) -> bool {
    let is_conditional = prepared.body.insts[inst].block != prepared.body.entry();
    match action {
        Action::Site(kind, _) => is_conditional && !kind.hides(),
        Action::Call(callee) => {
            let outline = callees.outline(callee);
            outline.has_check || is_conditional && outline.ending == Ending::Panics
        }
    }
}

/// For the effect at `index`, whatever the conditions above the step.
fn of_step(
    prepared: &Prepared,
    inst: InstId,
    action: Action,
    index: usize,
    callees: &dyn Callees,
) -> Doubt {
    let body = &*prepared.body;
    let outline = match (action, body.operands(inst).last()) {
        (Action::Call(callee), _) => callees.outline(callee),
        (Action::Site(SiteKind::IndirectCall, None), Some(&callee)) => {
            return of_value(prepared, callee, MAX_DEPTH);
        }
        _ => return Doubt::None,
    };
    let arguments = body.arguments(inst).iter().copied();
    match outline.doubts[index] {
        _ if outline.height.is_none() => None,
        Doubt::ByArguments => arguments.map(|it| of_value(prepared, it, MAX_DEPTH)).min(),
        Doubt::ByMemory => arguments.map(|it| of_pointee(prepared, it, MAX_DEPTH)).min(),
        Doubt::Here | Doubt::None => None,
    }
    .unwrap_or(Doubt::None)
}

/// Those of the conditions above `inst`.
fn of_guards(prepared: &Prepared, inst: InstId) -> SmallVec<[Doubt; 16]> {
    let body = &*prepared.body;
    let parent = |&block: &BlockId| prepared.dominators.parent(block);
    let of_block = |block| {
        let &[from] = prepared.cfg.predecessors(block) else { return None };
        match (body.insts[body.terminator(from)].op, body.operands(body.terminator(from))) {
            (Op::Branch | Op::Switch, operands) => Some(of_value(prepared, operands[0], MAX_DEPTH)),
            _ => None,
        }
    };
    let above = std::iter::successors(Some(body.insts[inst].block), parent).take(MAX_GUARDS);
    let here = above.clone().any(|block| is_guarded(prepared, block)).then_some(Doubt::Here);
    above.filter_map(of_block).chain(here).collect()
}

/// Where enough may be known of a value.
fn of_value(prepared: &Prepared, value: Value, depth: u32) -> Doubt {
    let Some(depth) = depth.checked_sub(1) else { return Doubt::None };
    let all =
        |operands: &[Value]| operands.iter().take(3).map(|&it| of_value(prepared, it, depth)).max();
    match (value, prepared.body.definition(value)) {
        (Value::Const(_), _) => Some(Doubt::Here),
        (Value::Param(_), _) => Some(Doubt::ByArguments),
        (_, Some((Op::Load { .. }, operands))) => Some(of_pointee(prepared, operands[0], depth)),
        (_, Some((Op::Alloca { .. }, _))) => Some(Doubt::Here),
        (
            _,
            Some((Op::Binary(_) | Op::Cast(_) | Op::ICmp(_) | Op::FCmp(_) | Op::Select, operands)),
        ) => all(operands),
        (_, Some((Op::Gep(_), operands))) => all(&operands[..1]),
        _ => None,
    }
    .unwrap_or(Doubt::None)
}

/// The same for what a pointer leads to.
fn of_pointee(prepared: &Prepared, pointer: Value, depth: u32) -> Doubt {
    let body = &*prepared.body;
    match Address::of(body, pointer).base {
        base if !body.type_of(base).is_pointer() => Doubt::None,
        Value::Param(_) => Doubt::ByMemory,
        base @ Value::Const(_) => match body.as_const(base) {
            Some(&Const::Address { symbol, .. }) if prepared.object(symbol).has_known_contents => {
                Doubt::Here
            }
            _ => Doubt::None,
        },
        base => of_value(prepared, base, depth),
    }
}
