//! What may be done through the copies of a parameter that escape. A pointer that the function had before a copy
//! escaped is not that copy, so only what it obtains afterwards counts.

use attrium_domain::{MemoryEffects, Usage};
use attrium_ir::{DenseMap, FunctionAttrs, FunctionFlags, Index, Op, ValueAttrs, ValueFlags};
use smallvec::{SmallVec, smallvec};

use super::effects::effects_of;
use crate::behavior::{Blame, is_plain};
use crate::ids::{Address, Use, Value};
use crate::liveness::LiveBody;
use crate::pointers::{Origins, PointerUses, UseKind};

/// How many pointers that are derived from one parameter are followed.
const MAX_DERIVED: usize = 64;

/// The accesses through pointers of unknown origin, by the instruction that obtains the pointer.
#[derive(Clone, Copy, Default)]
struct Accesses {
    /// Through pointers that it obtains and uses by itself, as a callee does.
    within: Usage,
    /// Through its result.
    through_result: Usage,
    /// Both kinds, of all that can run after it.
    later: Usage,
}

/// For each parameter, the part of `all`, the function's accesses of unknown origin, that may go through a copy.
/// Empty if that is no less than `all` for any.
pub fn through_copies(
    live: LiveBody<'_>,
    uses: &PointerUses,
    origins: &Origins,
    all: Usage,
) -> Box<[Usage]> {
    let params = (0..live.body.header.params.len() as u32).map(Value::Param);
    let could_gain = |param| uses.of(param).own.with_copies(all) != uses.of(param).own;
    // After a second return, or a coroutine's return to its caller, earlier code runs later.
    if live.prepared.has_hidden_edges
        || live.prepared.is_coroutine
        || !params.clone().any(could_gain)
    {
        return Box::default();
    }
    let table = accesses(live, origins);
    let of = |param| could_gain(param).then(|| after_escapes(live, uses, &table, param)).flatten();
    params.map(|param| of(param).unwrap_or(all)).collect()
}

fn accesses(live: LiveBody<'_>, origins: &Origins) -> Vec<Accesses> {
    let body = live.body;
    let mut table = vec![Accesses::default(); body.insts.len()];
    let mut in_block = DenseMap::filled(body.blocks.len(), Usage::empty());
    for inst in live.insts_where(|inst| !inst.op.only_computes()) {
        effects_of(live, origins, inst, |effects, blame| {
            let (data, usage) = (&body.insts[inst], effects.unknown_accesses);
            let operand = match blame {
                _ if usage.is_empty() => return,
                Blame::Argument(index) => Some(index as usize),
                _ => data.op.access().filter(|_| is_plain(data)).map(|access| access.0),
            };
            let source = match operand.map(|it| Address::of(body, body.operands(inst)[it]).base) {
                Some(Value::Inst(source)) => {
                    table[source.index()].through_result |= usage;
                    source
                }
                _ => {
                    table[inst.index()].within |= usage;
                    inst
                }
            };
            in_block[body.insts[source].block] |= usage;
        });
    }
    // A block's set grows at most once for each kind of access.
    let mut after_block = DenseMap::filled(body.blocks.len(), Usage::empty());
    let mut pending = live.prepared.cfg.reverse_post_order().to_vec();
    while let Some(block) = pending.pop() {
        let reached = in_block[block] | after_block[block];
        for &earlier in live.prepared.cfg.predecessors(block) {
            if !after_block[earlier].contains(reached) && live.liveness.is_edge_live(earlier, block)
            {
                after_block[earlier] |= reached;
                pending.push(earlier);
            }
        }
    }
    for inst in live.insts().rev() {
        let (own, later) = (&mut table[inst.index()], &mut after_block[body.insts[inst].block]);
        own.later = *later;
        *later |= own.within | own.through_result;
    }
    table
}

/// `None` if there is too much to follow.
fn after_escapes(
    live: LiveBody<'_>,
    uses: &PointerUses,
    table: &[Accesses],
    param: Value,
) -> Option<Usage> {
    let (mut found, mut next, mut all): (SmallVec<[Value; 8]>, _, _) =
        (smallvec![param], 0, Usage::empty());
    while let Some(&pointer) = found.get(next) {
        next += 1;
        for used in live.uses(pointer) {
            let (result, at) = (Value::Inst(used.user), table[used.user.index()]);
            match uses.by(live, used) {
                (usage, _) if !usage.own.contains(Usage::READABLE_COPY) => {}
                (_, UseKind::Derived { .. }) if found.contains(&result) => {}
                (_, UseKind::Derived { .. }) if found.len() == MAX_DERIVED => return None,
                (_, UseKind::Derived { .. }) => found.push(result),
                _ if callee_counts_its_copies(live, used) => all |= at.through_result | at.later,
                _ => all |= at.within | at.through_result | at.later,
            }
        }
    }
    Some(all)
}

/// A deduced summary counts what the callee does through copies as done to the parameter. A written attribute says
/// nothing of copies, and may have narrowed the summary.
fn callee_counts_its_copies(live: LiveBody<'_>, Use { user, operand }: Use) -> bool {
    let (Op::Call(id) | Op::Invoke(id)) = live.body.insts[user].op else { return false };
    let (call, targets) = (&live.body.calls[id], &live.prepared.call(id).targets);
    let is_silent = |function: FunctionAttrs, params: &[ValueAttrs]| {
        function.memory == MemoryEffects::ALL
            && !function.flags.contains(FunctionFlags::NOFREE)
            && params.get(operand as usize).is_some_and(|it| {
                it.access.is_all() && !it.flags.intersects(ValueFlags::NOFREE | ValueFlags::BYVAL)
            })
    };
    // Nor is it counted of a pointer that is followed out of what the callee stores it in.
    let stored =
        live.calls.facts(id).stored_behind.as_ref().and_then(|it| it.params.get(operand as usize));
    live.calls.facts(id).caveat.is_none()
        && stored.is_none_or(|it| !it.is_unsettled())
        && !targets.is_empty()
        && is_silent(call.attrs, live.body.argument_attrs(call))
        && targets.iter().all(|it| {
            it.definition.is_some()
                && is_silent(it.function.header.attrs, &it.function.header.params)
        })
}
