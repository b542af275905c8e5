//! `nonnull`, `dereferenceable`, `noundef` and `align` on parameters, from uses that are certain to run: if the
//! argument were anything less, the call would already be undefined.

use attrium_domain::{Access, Alignment, Location, Predicate};
use attrium_ir::{BlockId, Const, Op, Type, ValueAttrs, ValueFlags};
use la_arena::ArenaMap;
use smallvec::SmallVec;

use crate::behavior::passes_control;
use crate::ids::{InstId, Value};
use crate::liveness::LiveBody;
use crate::nullness::{Demand, demands_of, nonnull_on_edge};
use crate::summary::ParamFacts;

/// Keeps each step of the dataflow short in a function with very many parameters.
const MAX_PARAMS: usize = 64;

/// `None` where every path is undefined anyway, and so demands everything.
type Demands = Option<SmallVec<[Demand; 4]>>;

fn add(demands: &mut Demands, new: Demand) {
    let (Some(demands), Value::Param(_)) = (demands, new.base) else { return };
    if let Some(old) = demands.iter_mut().find(|old| old.base == new.base) {
        *old = old.and(new);
    } else if demands.len() < MAX_PARAMS {
        demands.push(new);
    }
}

fn common(first: Demands, second: Demands) -> Demands {
    let (Some(first), Some(second)) = (&first, &second) else { return first.or(second) };
    let both = first.iter().filter_map(|a| {
        let b = second.iter().find(|b| b.base == a.base)?;
        Some(a.or(*b))
    });
    Some(both.collect())
}

/// What every defined call demands of each parameter. `loops_end` if the function is known to come back.
pub fn certain_accesses(live: LiveBody<'_>, loops_end: bool) -> Box<[ParamFacts]> {
    let header = &live.body.header;
    let mut params: Box<[_]> = vec![ParamFacts::UNUSED; header.params.len()].into();
    let is_open = |(ty, attrs): (&Type, &ValueAttrs)| {
        ty.is_pointer() || !attrs.flags.contains(ValueFlags::NOUNDEF)
    };
    if header.ty.params.iter().zip(&header.params).any(is_open) {
        for demand in demands_on_entry(live, loops_end).into_iter().flatten() {
            // A `byval` parameter is a copy, which says nothing of the argument.
            if let Value::Param(index) = demand.base
                && let attrs = &header.params[index as usize]
                && !attrs.flags.contains(ValueFlags::BYVAL)
            {
                // A pointer that is less aligned than is written is poison.
                let written = if demand.defined { attrs.align } else { Alignment::ONE };
                params[index as usize] = ParamFacts {
                    rejects_null: demand.nonnull,
                    dereferenceable: demand.bytes,
                    dereferenceable_or_null: demand.bytes_or_null,
                    rejects_undef: demand.defined,
                    align: demand.align.max(written),
                    ..ParamFacts::UNUSED
                };
            }
        }
    }
    params
}

/// A call after which an address may be accessible that was not before, as after `memory.grow` or `mprotect`.
/// What is mapped is inaccessible state.
pub fn call_that_may_map(live: LiveBody<'_>) -> Option<InstId> {
    live.insts().find(|&inst| {
        live.body.insts[inst].op.call().is_some_and(|call| {
            live.calls.facts(call).memory.get(Location::Inaccessible).contains(Access::WRITE)
                && !live.prepared.call(call).sole_target().is_some_and(|it| it.function.is_known)
        })
    })
}

fn may_demand(op: Op) -> bool {
    !op.only_computes() || matches!(op, Op::Branch)
}

/// A pointer that is null whenever this edge is taken. Were it partly undefined, so would the branch be.
fn null_on_edge(live: LiveBody<'_>, from: BlockId, to: BlockId) -> Option<Value> {
    let (body, branch) = (live.body, live.body.terminator(from));
    let (Op::Branch, &[yes, no]) = (body.insts[branch].op, body.targets(branch)) else {
        return None;
    };
    let (Op::ICmp(predicate), &[pointer, other]) = body.definition(body.operands(branch)[0])?
    else {
        return None;
    };
    let holding = if to == yes { predicate } else { predicate.inverse() };
    let is_null =
        body.as_const(other) == Some(&Const::Null) && *body.type_of(other) == Type::Ptr(0);
    (yes != no && holding == Predicate::Eq && is_null).then_some(pointer)
}

fn demands_on_entry(live: LiveBody<'_>, loops_end: bool) -> Demands {
    let LiveBody { prepared, body, calls, .. } = live;
    // The blocks that are reached before any instruction that may stop, each with its first such.
    let mut reached: Vec<(BlockId, Option<InstId>)> = Vec::with_capacity(body.blocks.len());
    let mut entered = ArenaMap::with_capacity(body.blocks.len());
    entered.insert(body.entry(), ());
    for &block in prepared.cfg.reverse_post_order() {
        if entered.contains_idx(block) {
            let stop = live.insts_in(block).find(|&inst| !passes_control(body, calls, inst));
            reached.push((block, stop));
            entered
                .extend(live.successors(block).filter(|_| stop.is_none()).map(|next| (next, ())));
        }
    }
    // For each block that is done, its place in `on_entry`.
    let mut places: ArenaMap<BlockId, u32> = ArenaMap::new();
    let mut on_entry: Vec<Demands> = Vec::with_capacity(reached.len());
    for &(block, stop) in reached.iter().rev() {
        let mut demands = stop.map(|_| SmallVec::new());
        for next in live.successors(block).filter(|_| stop.is_none()) {
            // A run that ends leaves every loop, along a path that takes no edge backwards.
            let ends_anyway = loops_end && prepared.dominators.dominates(next, block);
            let mut later = match places.get(next) {
                Some(&place) => on_entry[place as usize].as_deref().map(SmallVec::from_slice),
                None => (!ends_anyway).then(SmallVec::new),
            };
            nonnull_on_edge(prepared, block, next, &mut |base| {
                add(&mut later, Demand::nonnull(base))
            });
            if let Some(base) = null_on_edge(live, block, next) {
                add(&mut later, Demand::null(base));
            }
            demands = common(demands, later);
        }
        let insts = live.insts_in(block).take_while(|&inst| stop.is_none_or(|stop| inst <= stop));
        for inst in insts.filter(|&inst| may_demand(body.insts[inst].op)) {
            demands_of(prepared, calls, inst, &mut |demand| add(&mut demands, demand));
        }
        places.insert(block, on_entry.len() as u32);
        on_entry.push(demands);
    }
    on_entry.pop().flatten()
}
