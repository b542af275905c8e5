//! All that can be worked out about a body without a look at any other body. Every analysis starts here.

mod addresses;
mod fields;
pub(crate) mod formats;
pub(crate) mod nearby;
pub mod prepared;
mod promote;
mod resolve;
mod rewrite;
mod signatures;
mod sites;
mod slots;
pub mod supplies;
pub mod targets;

use std::sync::Arc;

use attrium_domain::Int;
use attrium_ir::{CastOp, Const, FunctionFlags, Op, SymbolId, Type, VerifiedBody, retyped};

use self::prepared::Prepared;
use self::sites::CallSites;
use crate::ids::{Body, InstId, UseLists};
use crate::symbols::{SymbolFacts, Symbols};
use crate::tables::TableLoad;

/// Indirect calls and callbacks are resolved only if `follows_addresses`, which says that the call
/// graph has an edge to every function whose address the body can obtain.
pub fn prepare(
    verified: &VerifiedBody,
    symbols: &dyn Symbols,
    follows_addresses: bool,
) -> Prepared {
    let VerifiedBody { body: written, flow } = verified;
    let operands = written.operands.iter().map(|value| value.renumbered(retyped)).collect();
    let body = &Arc::new(Body::new(Arc::clone(written), operands));
    let uses = UseLists::with_operands(body, &body.operands);
    let personality = body.personality.and_then(|symbol| symbols.facts(symbol).function.as_ref());
    let catches_faults = personality.is_some_and(|function| function.catches_faults);
    let objects = mentioned_objects(body, symbols);
    let sites =
        CallSites::new(body, &uses, |inst| resolve::direct_call(body, inst, symbols, &objects));
    let (mut has_slots, mut has_unknown_insts) = (false, false);
    let mut converts = body.header.ty.variadic
        || body.consts.values().any(|(_, it)| matches!(it, Const::FromInt(_)));
    for inst in body.insts.values() {
        has_slots |= matches!(inst.op, Op::Alloca { .. });
        has_unknown_insts |= matches!(inst.op, Op::Unknown);
        converts |= matches!(
            inst.op,
            Op::Cast(CastOp::PtrToInt | CastOp::PtrToAddr | CastOp::IntToPtr) | Op::VaArg
        );
    }
    let mut prepared = Prepared {
        body: Arc::clone(body),
        cfg: Arc::clone(&flow.cfg),
        dominators: Arc::clone(&flow.dominators),
        uses,
        has_hidden_edges: catches_faults
            || sites.all.iter().any(|site| site.resolved.returns_twice),
        catches_faults,
        is_coroutine: body.header.attrs.flags.contains(FunctionFlags::PRESPLIT_COROUTINE)
            || sites.all.iter().any(|site| site.resolved.starts_coroutine()),
        address_bits: converts.then(|| symbols.data_layout().plain_pointer_bits(0)).flatten(),
        has_slots,
        shares_slots: (sites.all.iter().flat_map(|site| &site.resolved.targets))
            .any(|target| target.function.shares_slots),
        has_unknown_insts,
        has_hidden_returns: false,
        end_of_fixed_slots: (body.block_insts(body.entry()))
            .find(|&inst| body.insts[inst].op.call().is_some())
            .unwrap_or(body.terminator(body.entry())),
        inserted: Box::default(),
        forwarded_reads: Box::default(),
        sites,
        objects: objects.iter().map(|&(symbol, facts)| (symbol, facts.object)).collect(),
        constant_loads: Box::default(),
        callees: Box::default(),
    };
    prepared.has_hidden_returns =
        has_unknown_insts || prepared.distinct_calls().any(|call| prepared.may_return_unseen(call));
    if has_slots {
        promote::forward_slots(&mut prepared);
    }
    if follows_addresses {
        resolve::indirect_calls(&mut prepared, symbols);
    }
    formats::read_formats(&mut prepared, symbols);
    prepared.constant_loads = constant_loads(&prepared, symbols);

    let mut callees: Vec<_> = prepared.targets().filter_map(|target| target.definition).collect();
    callees.sort_unstable();
    callees.dedup();
    prepared.callees = callees.into();
    prepared
}

fn mentioned_objects<'a>(
    body: &Body,
    symbols: &'a dyn Symbols,
) -> Vec<(SymbolId, &'a SymbolFacts)> {
    let mut mentioned: Vec<_> = (body.consts.values())
        .filter_map(|(_, constant)| match constant {
            Const::Address { symbol, .. } => Some(*symbol),
            _ => None,
        })
        .collect();
    mentioned.sort_unstable();
    mentioned.dedup();
    mentioned.into_iter().map(|symbol| (symbol, symbols.facts(symbol))).collect()
}

fn constant_loads(prepared: &Prepared, symbols: &dyn Symbols) -> Box<[(InstId, Int)]> {
    if !prepared.objects.iter().any(|(_, object)| object.has_known_contents) {
        return Box::default();
    }
    let loaded = |(load, _)| {
        let table = TableLoad::of(prepared, load).filter(|table| table.indices.is_empty())?;
        match table.entries(symbols, 0..=u64::MAX)?.next()?? {
            Const::Int(int) => Some((load, int)),
            _ => None,
        }
    };
    let insts = prepared.body.insts.iter();
    let loads = insts.filter(|(_, it)| matches!((it.op, &it.ty), (Op::Load { .. }, Type::Int(_))));
    loads.filter_map(loaded).collect()
}
