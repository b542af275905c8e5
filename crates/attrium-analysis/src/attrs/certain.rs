//! `nonnull` and `dereferenceable` parameters, from accesses that are certain to run: if the argument
//! were anything less, the call would already be undefined.

use attrium_domain::{Access, Location, MemoryEffects};
use attrium_ir::{BlockId, Index, InstFlags, InstId, Op, Value, ValueFlags};
use smallvec::SmallVec;

use super::Deduction;
use crate::summary::is_null_invalid;
use crate::{Address, Behavior, Intrinsic, ParamFacts, PointerUsage};

/// Keeps each step of the dataflow short in a function with very many parameters.
const MAX_PARAMS: usize = 64;

/// What the rest of an execution demands of one pointer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Demand {
    pub base: Value,
    pub nonnull: bool,
    pub bytes: u32,
}

impl Demand {
    fn nonnull(base: Value) -> Self {
        Self { base, nonnull: true, bytes: 0 }
    }
}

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

impl Deduction<'_> {
    pub(super) fn certain_accesses(&self, behavior: Behavior) -> Box<[ParamFacts]> {
        let nothing =
            ParamFacts { usage: PointerUsage::UNUSED, rejects_null: false, dereferenceable: 0 };
        let mut params: Box<[_]> = vec![nothing; self.body.header.params.len()].into();
        if self.body.header.ty.params.iter().any(|ty| ty.is_pointer()) {
            for demand in self.demands_on_entry(behavior).into_iter().flatten() {
                let Value::Param(index) = demand.base else { continue };
                // A `byval` parameter is a copy, which says nothing of the argument.
                if !self.body.header.params[index as usize].flags.contains(ValueFlags::BYVAL) {
                    params[index as usize] = ParamFacts {
                        rejects_null: demand.nonnull,
                        dereferenceable: demand.bytes,
                        ..nothing
                    };
                }
            }
        }
        params
    }

    /// A call after which an address may be accessible that was not before, as after `memory.grow` or `mprotect`.
    /// What is mapped is inaccessible state.
    pub(super) fn call_that_may_map(&self) -> Option<InstId> {
        let maps =
            |effects: MemoryEffects| effects.get(Location::Inaccessible).contains(Access::WRITE);
        if !maps(self.effects.memory) {
            return None;
        }
        self.live_insts().find(|&inst| {
            self.body.insts[inst].op.call().is_some_and(|call| {
                let target = self.prepared.call(call).sole_target();
                maps(self.calls.facts(call).memory)
                    && !target.is_some_and(|it| it.function.is_known)
            })
        })
    }

    /// Whether control is certain to go on from `inst` to what follows it in this function.
    pub(super) fn passes_control(&self, inst: InstId) -> bool {
        self.behavior_of(inst).contains(Behavior::WILLRETURN | Behavior::NOUNWIND)
            && !matches!(self.body.insts[inst].op, Op::Ret)
    }

    fn demands_on_entry(&self, behavior: Behavior) -> Demands {
        let cfg = &self.prepared.cfg;
        // The blocks that are reached before any instruction that may stop, each with its first such.
        let mut reached: Vec<(BlockId, Option<InstId>)> =
            Vec::with_capacity(self.body.blocks.len());
        let mut is_reached = vec![false; self.body.blocks.len()];
        is_reached[0] = true;
        for &block in cfg.reverse_post_order() {
            if is_reached[block.index()] {
                let stop = self
                    .liveness
                    .insts_in(self.prepared, block)
                    .find(|&inst| !self.passes_control(inst));
                reached.push((block, stop));
                for next in self.live_successors(block).filter(|_| stop.is_none()) {
                    is_reached[next.index()] = true;
                }
            }
        }

        // A run that ends leaves every loop, along a path that takes no edge backwards.
        let loops_end = behavior.contains(Behavior::WILLRETURN);
        // For each block that is done, its place in `on_entry`.
        let mut places = vec![None; self.body.blocks.len()];
        let mut on_entry: Vec<Demands> = Vec::with_capacity(reached.len());
        for &(block, stop) in reached.iter().rev() {
            let mut demands = stop.map(|_| SmallVec::new());
            for next in self.live_successors(block).filter(|_| stop.is_none()) {
                let ends_anyway = loops_end && self.prepared.dominators.dominates(next, block);
                let mut later = match places[next.index()] {
                    Some(place) => on_entry[place as usize].as_deref().map(SmallVec::from_slice),
                    None => (!ends_anyway).then(SmallVec::new),
                };
                self.nonnull_on_edge(block, next, &mut |base| {
                    add(&mut later, Demand { base, nonnull: true, bytes: 0 })
                });
                demands = common(demands, later);
            }
            for inst in self
                .liveness
                .insts_in(self.prepared, block)
                .take_while(|&inst| stop.is_none_or(|stop| inst <= stop))
                .filter(|&inst| !self.body.insts[inst].op.only_computes())
            {
                self.demands_of(inst, &mut |demand| add(&mut demands, demand));
            }
            places[block.index()] = Some(on_entry.len() as u32);
            on_entry.push(demands);
        }
        on_entry.pop().flatten()
    }

    fn live_successors(&self, block: BlockId) -> impl Iterator<Item = BlockId> {
        self.body
            .successors(block)
            .iter()
            .copied()
            .filter(move |&next| self.liveness.is_edge_live(block, next))
    }

    /// Reports what must hold of each pointer for `inst` to be defined.
    pub(super) fn demands_of(&self, inst: InstId, report: &mut dyn FnMut(Demand)) {
        let (data, operands) = (&self.body.insts[inst], self.body.operands(inst));
        let mut access = |base, size: Option<u32>| {
            self.spread(Demand { base, nonnull: false, bytes: size.unwrap_or(0) }, report)
        };
        let rejects_null = ValueFlags::NONNULL | ValueFlags::NOUNDEF;
        match data.op {
            // Such code may try an address to see whether it faults.
            _ if data.flags.contains(InstFlags::VOLATILE) || self.prepared.catches_faults => {}
            Op::Load { size, .. } | Op::CmpXchg { size, .. } | Op::AtomicRmw { size, .. } => {
                access(operands[0], size)
            }
            Op::Store { size, .. } => access(operands[1], size),
            Op::Ret if self.body.header.result.flags.contains(rejects_null) => {
                operands.iter().for_each(|&value| self.spread(Demand::nonnull(value), report));
            }
            Op::Call(_) | Op::Invoke(_) if !self.prepared.is_volatile_intrinsic(inst) => {
                self.demands_of_call(inst, |demand| self.spread(demand, report));
            }
            _ => {}
        }
    }

    fn demands_of_call(&self, inst: InstId, mut report: impl FnMut(Demand)) {
        let (intrinsic, operands) = (self.prepared.intrinsic(inst), self.body.operands(inst));
        let is_transfer = matches!(intrinsic, Some(Intrinsic::MemCopy | Intrinsic::MemSet));
        let length = is_transfer.then(|| self.length(operands[2])?.try_into().ok()).flatten();
        for (facts, &base) in self.arguments(inst).iter().zip(operands) {
            if self.body.type_of(base).is_pointer() {
                let bytes = facts.dereferenceable.max(length.unwrap_or(0));
                report(Demand { base, nonnull: facts.rejects_null, bytes });
            }
        }
        if let Some(&callee) = operands.last().filter(|callee| !matches!(callee, Value::Const(_)))
            && is_null_invalid(self.body.type_of(callee), self.body.header.attrs)
        {
            report(Demand::nonnull(callee));
        }
        if intrinsic == Some(Intrinsic::Assume) {
            self.nonnull_if(operands[0], true, &mut |pointer| report(Demand::nonnull(pointer)));
            self.assumed_nonnull(inst).map(Demand::nonnull).for_each(report);
        }
    }

    /// Reports a demand on a pointer, and what it means for the pointer that that is an offset from.
    fn spread(
        &self,
        Demand { base: pointer, nonnull, bytes }: Demand,
        report: &mut dyn FnMut(Demand),
    ) {
        let is_null_invalid = is_null_invalid(self.body.type_of(pointer), self.body.header.attrs);
        let nonnull = nonnull || (bytes > 0 && is_null_invalid);
        let address = Address::of(self.body, pointer);
        if address.base != pointer {
            report(Demand { base: pointer, nonnull, bytes });
        }
        // An `inbounds` step stays in one object, and from null it yields null or poison.
        if address.offset == Some(0) || (address.inbounds && is_null_invalid) {
            let offset =
                address.offset.and_then(|offset| u32::try_from(offset).ok()).filter(|_| bytes > 0);
            let bytes = offset.map_or(0, |offset| offset.saturating_add(bytes));
            report(Demand { base: address.base, nonnull, bytes });
        }
    }

    /// The operands of an assumption's `"nonnull"` bundles.
    fn assumed_nonnull(&self, assume: InstId) -> impl Iterator<Item = Value> {
        let bundles = self.body.insts[assume]
            .op
            .call()
            .into_iter()
            .flat_map(|call| &self.body.calls[call].bundles);
        let operands = self.body.operands(assume);
        bundles
            .filter(|bundle| &*bundle.tag == "nonnull")
            .filter_map(|bundle| operands[bundle.operands.indices()].first().copied())
    }
}
