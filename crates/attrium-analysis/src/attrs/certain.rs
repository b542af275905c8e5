//! `nonnull` and `dereferenceable` parameters, from accesses that are certain to run: if the argument
//! were anything less, the call would already be undefined.

use attrium_domain::{Access, Location};
use attrium_ir::{BlockId, ValueFlags};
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
        (old.nonnull, old.bytes) = (old.nonnull || new.nonnull, old.bytes.max(new.bytes));
    } else if demands.len() < MAX_PARAMS {
        demands.push(new);
    }
}

fn common(first: Demands, second: Demands) -> Demands {
    let (Some(first), Some(second)) = (&first, &second) else { return first.or(second) };
    let both = first.iter().filter_map(|a| {
        let b = second.iter().find(|b| b.base == a.base)?;
        Some(Demand { base: a.base, nonnull: a.nonnull && b.nonnull, bytes: a.bytes.min(b.bytes) })
    });
    Some(both.collect())
}

/// What every defined call demands of each parameter. `loops_end` if the function is known to come back.
pub fn certain_accesses(live: LiveBody<'_>, loops_end: bool) -> Box<[ParamFacts]> {
    let header = &live.body.header;
    let mut params: Box<[_]> = vec![ParamFacts::UNUSED; header.params.len()].into();
    if header.ty.params.iter().any(|ty| ty.is_pointer()) {
        for Demand { base, nonnull, bytes } in
            demands_on_entry(live, loops_end).into_iter().flatten()
        {
            // A `byval` parameter is a copy, which says nothing of the argument.
            if let Value::Param(index) = base
                && !header.params[index as usize].flags.contains(ValueFlags::BYVAL)
            {
                params[index as usize] = ParamFacts {
                    rejects_null: nonnull,
                    dereferenceable: bytes,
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
            demands = common(demands, later);
        }
        let insts = live.insts_in(block).take_while(|&inst| stop.is_none_or(|stop| inst <= stop));
        for inst in insts.filter(|&inst| !body.insts[inst].op.only_computes()) {
            demands_of(prepared, calls, inst, &mut |demand| add(&mut demands, demand));
        }
        places.insert(block, on_entry.len() as u32);
        on_entry.push(demands);
    }
    on_entry.pop().flatten()
}
