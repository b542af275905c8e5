//! What must hold of a pointer for an instruction to be defined.

use attrium_ir::{InstFlags, Op, ValueFlags};

use super::conditions::nonnull_if;
use super::definitions::shares_nullness;
use super::written::is_null_invalid;
use crate::calls::{Calls, bundles_keep_callee, bundles_may_trap};
use crate::ids::{Address, Body, InstId, Value};
use crate::prepare::prepared::Prepared;
use crate::symbols::intrinsics::Intrinsic;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Demand {
    pub base: Value,
    pub nonnull: bool,
    /// How many bytes must be dereferenceable.
    pub bytes: u32,
}

impl Demand {
    pub fn nonnull(base: Value) -> Self {
        Self { base, nonnull: true, bytes: 0 }
    }
}

/// Reports each demand that `inst` makes.
pub fn demands_of(
    prepared: &Prepared,
    calls: &Calls,
    inst: InstId,
    report: &mut dyn FnMut(Demand),
) {
    let body = &*prepared.body;
    let (data, operands) = (&body.insts[inst], body.operands(inst));
    let mut demand = |demand| spread(body, demand, report);
    match data.op {
        // Such code may try an address to see whether it faults.
        _ if data.flags.contains(InstFlags::VOLATILE) || prepared.catches_faults => {}
        op if let Some((address, size)) = op.access() => {
            demand(Demand { base: operands[address], nonnull: false, bytes: size.unwrap_or(0) })
        }
        Op::Ret if body.header.result.flags.contains(ValueFlags::NONNULL | ValueFlags::NOUNDEF) => {
            operands.iter().for_each(|&value| demand(Demand::nonnull(value)));
        }
        Op::Call(call) | Op::Invoke(call) if !prepared.call(call).is_volatile => {
            let intrinsic = prepared.call(call).intrinsic;
            let is_transfer = matches!(intrinsic, Some(Intrinsic::MemCopy | Intrinsic::MemSet));
            let length = is_transfer.then(|| body.literal_length(inst)?.try_into().ok()).flatten();
            for (facts, &base) in calls.arguments(call).iter().zip(operands) {
                if body.type_of(base).is_pointer() {
                    let bytes = facts.dereferenceable.max(length.unwrap_or(0));
                    demand(Demand { base, nonnull: facts.rejects_null, bytes });
                }
            }
            if let Some(&callee) = operands.last().filter(|it| !matches!(it, Value::Const(_)))
                && is_null_invalid(body.type_of(callee), body.header.attrs)
                && bundles_keep_callee(prepared, call)
                && !bundles_may_trap(prepared, call)
            {
                demand(Demand::nonnull(callee));
            }
            if intrinsic == Some(Intrinsic::Assume) {
                nonnull_if(prepared, operands[0], true, &mut |it| demand(Demand::nonnull(it)));
                let bundles = body.calls[call].bundles.iter().filter(|it| &*it.tag == "nonnull");
                let assumed = bundles.filter_map(|it| operands[it.operands.indices()].first());
                assumed
                    .filter(|&&it| body.type_of(it).is_pointer())
                    .for_each(|&it| demand(Demand::nonnull(it)));
            }
        }
        _ => {}
    }
}

/// Reports a demand on a pointer, and what it means for those that it is an offset from.
fn spread(body: &Body, demand: Demand, report: &mut dyn FnMut(Demand)) {
    let Demand { base: pointer, nonnull, bytes } = demand;
    let nonnull = nonnull || bytes > 0 && is_null_invalid(body.type_of(pointer), body.header.attrs);
    Address::walk(body, pointer, |address| {
        // An `inbounds` step stays in one object.
        if shares_nullness(body, address) {
            let offset = address.offset.and_then(|it| u32::try_from(it).ok()).filter(|_| bytes > 0);
            let bytes = offset.map_or(0, |offset| offset.saturating_add(bytes));
            report(Demand { base: address.base, nonnull, bytes });
        }
    });
}
