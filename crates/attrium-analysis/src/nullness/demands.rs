//! What must hold of a value for an instruction to be defined.

use attrium_domain::Alignment;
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
    /// The same, unless it is null.
    pub bytes_or_null: u32,
    /// It must be neither `undef` nor poison.
    pub defined: bool,
    pub align: Alignment,
}

impl Demand {
    pub fn nothing(base: Value) -> Self {
        Self {
            base,
            nonnull: false,
            bytes: 0,
            bytes_or_null: 0,
            defined: false,
            align: Alignment::ONE,
        }
    }

    pub fn nonnull(base: Value) -> Self {
        Self { nonnull: true, ..Self::nothing(base) }
    }

    pub fn defined(base: Value) -> Self {
        Self { defined: true, ..Self::nothing(base) }
    }

    /// It must be null.
    pub fn null(base: Value) -> Self {
        Self { bytes_or_null: u32::MAX, align: Alignment::ANY, ..Self::defined(base) }
    }

    /// What two demands on one value come to, if both are made.
    pub fn and(self, other: Self) -> Self {
        Self {
            base: self.base,
            nonnull: self.nonnull || other.nonnull,
            bytes: self.bytes.max(other.bytes),
            bytes_or_null: self.bytes_or_null.max(other.bytes_or_null),
            defined: self.defined || other.defined,
            align: self.align.max(other.align),
        }
    }

    /// The same, if only one of them is.
    pub fn or(self, other: Self) -> Self {
        Self {
            base: self.base,
            nonnull: self.nonnull && other.nonnull,
            bytes: self.bytes.min(other.bytes),
            bytes_or_null: self.bytes_or_null.min(other.bytes_or_null),
            defined: self.defined && other.defined,
            align: self.align.min(other.align),
        }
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
            if let Some(bytes @ 1..) = size {
                demand(Demand { bytes, align: data.align, ..Demand::defined(operands[address]) })
            }
        }
        Op::Branch | Op::Switch if body.targets(inst).len() > 1 => {
            demand(Demand::defined(operands[0]))
        }
        Op::Ret if body.header.result.flags.contains(ValueFlags::NOUNDEF) => {
            let (result, base) = (&body.header.result, operands.first());
            let (nonnull, align) = (result.flags.contains(ValueFlags::NONNULL), result.align);
            base.into_iter()
                .for_each(|&it| demand(Demand { nonnull, align, ..Demand::defined(it) }));
        }
        Op::Call(call) | Op::Invoke(call) if !prepared.call(call).is_volatile => {
            let intrinsic = prepared.call(call).intrinsic;
            let is_transfer = matches!(intrinsic, Some(Intrinsic::MemCopy | Intrinsic::MemSet));
            let length = is_transfer.then(|| body.literal_length(inst)?.try_into().ok()).flatten();
            let passed = calls.arguments(call).iter().zip(body.argument_attrs(&body.calls[call]));
            for ((facts, written), &base) in passed.zip(operands) {
                if !body.type_of(base).is_pointer() {
                    facts.rejects_undef.then(|| demand(Demand::defined(base)));
                } else if let Some(bytes @ 1..) = length {
                    let bytes = facts.dereferenceable.max(bytes);
                    let (nonnull, align) = (facts.rejects_null, written.align);
                    demand(Demand { nonnull, bytes, align, ..Demand::defined(base) });
                } else {
                    demand(Demand {
                        base,
                        nonnull: facts.rejects_null,
                        bytes: facts.dereferenceable,
                        bytes_or_null: facts.dereferenceable_or_null,
                        defined: facts.rejects_undef,
                        align: facts.align,
                    });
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
    let Demand { base: pointer, nonnull, bytes, defined, align, .. } = demand;
    let nonnull = nonnull || bytes > 0 && is_null_invalid(body.type_of(pointer), body.header.attrs);
    let (mut previous, mut kept) = (None, Alignment::ANY);
    Address::walk(body, pointer, |address| {
        if let Some(Value::Inst(step)) = previous.replace(address.base)
            && let Op::Gep(gep) = body.insts[step].op
        {
            kept = kept.min(body.geps[gep].kept_alignment());
        }
        // Any step from an undefined pointer leads to one.
        let align = align.min(address.offset.map_or(kept, Alignment::of_offset));
        let mut implied = Demand { defined, align, ..Demand::nothing(address.base) };
        // An `inbounds` step stays in one object.
        if shares_nullness(body, address) {
            let offset = address.offset.and_then(|it| u32::try_from(it).ok()).filter(|_| bytes > 0);
            let bytes = offset.map_or(0, |offset| offset.saturating_add(bytes));
            let unless_null = if address.offset == Some(0) { demand.bytes_or_null } else { 0 };
            implied = Demand { nonnull, bytes, bytes_or_null: bytes.max(unless_null), ..implied };
        }
        report(implied);
    });
}
