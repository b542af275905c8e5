//! All that can be worked out about a body without a look at any other body. Every analysis starts here.

mod address;
mod fields;
mod promote;
mod rewrite;
mod sites;
mod slots;
mod tables;
mod targets;

use std::sync::Arc;

use attrium_domain::Int;
use attrium_ir::{
    Body, CallId, CastOp, Cfg, Const, Dominators, FunctionFlags, Index, InstId, Op, SymbolId,
    UseLists, Value, ValueFlags, VerifiedBody,
};

pub use self::address::Address;
use self::sites::CallSites;
pub use self::tables::TableEntry;
pub(crate) use self::tables::{any_step_may_wrap, greatest_common_divisor, table_entry};
pub use self::targets::{Callback, ResolvedCall, Target};
use crate::{Intrinsic, ObjectFacts, Symbols};

#[derive(Debug, PartialEq, Eq)]
pub struct Prepared {
    /// The body with loads from stack slots forwarded: such a load is an `Op::Copy` of the stored
    /// value, and its users use that value. The slots and their stores remain.
    pub body: Arc<Body>,
    pub cfg: Arc<Cfg>,
    pub dominators: Arc<Dominators>,
    pub uses: UseLists,
    /// Control can re-enter the body where the CFG does not show it: after a call that returns twice,
    /// or in a handler of hardware faults.
    pub has_hidden_edges: bool,
    /// An `invoke` of a `nounwind` callee may still reach its handler.
    pub catches_faults: bool,
    /// It is a coroutine that may not be split yet, and so returns and resumes where its text does not say.
    pub is_coroutine: bool,
    /// It has a `ptrtoint`, and a pointer in address space 0 may have bits besides its address.
    pub converts_wide_pointers: bool,
    /// Some instruction other than a `ret` may return: see [`Self::may_return_unseen`].
    pub has_hidden_returns: bool,
    /// The slots before this instruction of the entry block last until the function returns. A later one
    /// may be released by `stackrestore`.
    pub end_of_fixed_slots: InstId,
    /// The phis that forwarding inserted, in ascending order.
    inserted: Box<[InstId]>,
    /// Each address that a forwarded load no longer mentions, or that one is derived from, with one such load. Sorted.
    forwarded_reads: Box<[(InstId, InstId)]>,
    sites: CallSites,
    /// Sorted by symbol.
    objects: Box<[(SymbolId, ObjectFacts)]>,
    /// Loads of an integer from a constant's known contents, in ascending order.
    constant_loads: Box<[(InstId, Int)]>,
    callees: Box<[SymbolId]>,
}

/// Indirect calls and callbacks are resolved only if `follows_addresses`, which says that the call
/// graph has an edge to every function whose address the body can obtain.
pub fn prepare(
    verified: &VerifiedBody,
    symbols: &dyn Symbols,
    follows_addresses: bool,
) -> Prepared {
    let VerifiedBody { body, flow } = verified;
    let uses = UseLists::new(body);
    let personality = body.personality.and_then(|symbol| symbols.facts(symbol).function.as_ref());
    let catches_faults = personality.is_some_and(|function| function.catches_faults);
    let objects = mentioned_objects(body, symbols);
    let sites = CallSites::new(body, &uses, |inst| {
        targets::resolve_direct_call(body, inst, symbols, &objects)
    });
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
        converts_wide_pointers: (body.insts.values())
            .any(|inst| matches!(inst.op, Op::Cast(CastOp::PtrToInt)))
            && symbols.data_layout().plain_pointer_bits(0).is_none(),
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
    prepared.has_hidden_returns = body.insts.values().any(|inst| matches!(inst.op, Op::Unknown))
        || prepared.distinct_calls().any(|call| prepared.may_return_unseen(call));
    promote::forward_slots(&mut prepared);
    if follows_addresses {
        targets::resolve_indirect_calls(&mut prepared, symbols);
    }
    prepared.constant_loads = tables::constant_loads(&prepared, symbols);

    let targets = prepared.sites.all.iter().flat_map(|site| site.resolved.all_targets());
    let mut callees: Vec<_> = targets.filter_map(|target| target.definition).collect();
    callees.sort_unstable();
    callees.dedup();
    prepared.callees = callees.into();
    prepared
}

fn mentioned_objects<'a>(
    body: &Body,
    symbols: &'a dyn Symbols,
) -> Vec<(SymbolId, &'a crate::SymbolFacts)> {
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

impl Prepared {
    /// The exact definitions whose summaries an analysis of this body may read, in ascending order.
    pub fn callees(&self) -> &[SymbolId] {
        &self.callees
    }

    pub fn call(&self, call: CallId) -> &ResolvedCall {
        &self.sites.all[self.site_of(call)].resolved
    }

    /// One call for each set of calls that do the same, whatever their arguments are.
    pub(crate) fn distinct_calls(&self) -> impl ExactSizeIterator<Item = InstId> {
        self.sites.all.iter().map(|site| site.first)
    }

    /// The place in [`Self::distinct_calls`] of the one that stands for `call`.
    pub(crate) fn site_of(&self, call: CallId) -> usize {
        self.sites.of_call[call.index()] as usize
    }

    pub fn intrinsic(&self, inst: InstId) -> Option<Intrinsic> {
        self.call(self.body.insts[inst].op.call()?).intrinsic
    }

    /// Whether a call is to an intrinsic that hands back its argument, with no attribute that could make it poison.
    pub fn is_plain_identity(&self, inst: InstId, call: CallId) -> bool {
        let resolved = self.call(call);
        let is_identity = resolved.intrinsic == Some(Intrinsic::Identity);
        resolved.sole_target().filter(|_| is_identity).is_some_and(|target| {
            let header = &target.function.header;
            let at_call = self
                .body
                .argument_attrs(&self.body.calls[call])
                .iter()
                .chain(self.body.written_attrs(Value::Inst(inst)));
            let makes_poison = ValueFlags::NONNULL | ValueFlags::MAY_POISON | ValueFlags::UNKNOWN;
            (at_call.chain(&header.params).chain([&header.result]))
                .all(|attrs| attrs.range.is_none() && !attrs.flags.intersects(makes_poison))
        })
    }

    /// A guard that fails returns any value from the function, and so may a coroutine, or an instruction that we do
    /// not know.
    pub fn may_return_unseen(&self, inst: InstId) -> bool {
        let op = self.body.insts[inst].op;
        let returns = |call: &ResolvedCall| {
            call.intrinsic == Some(Intrinsic::Guard)
                || (self.is_coroutine && call.starts_coroutine())
        };
        matches!(op, Op::Unknown) || op.call().is_some_and(|call| returns(self.call(call)))
    }

    /// Whether it calls an intrinsic whose volatile flag may be set.
    pub fn is_volatile_intrinsic(&self, inst: InstId) -> bool {
        self.body.insts[inst].op.call().is_some_and(|call| self.call(call).is_volatile)
    }

    pub fn is_lifetime_marker(&self, inst: InstId) -> bool {
        matches!(self.intrinsic(inst), Some(Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd))
    }

    /// The facts of a symbol that the body mentions.
    pub fn object(&self, symbol: SymbolId) -> ObjectFacts {
        let found = self.objects.binary_search_by_key(&symbol, |&(symbol, _)| symbol);
        found.map_or_else(|_| ObjectFacts::default(), |index| self.objects[index].1)
    }

    pub fn constant_load(&self, load: InstId) -> Option<&Int> {
        let index = self.constant_loads.binary_search_by_key(&load, |(load, _)| *load).ok()?;
        Some(&self.constant_loads[index].1)
    }

    /// The same instruction in the body as written; `None` for an inserted phi.
    pub fn original(&self, inst: InstId) -> Option<InstId> {
        let earlier_phis = self.inserted.binary_search(&inst).err()?;
        Some(InstId::at(inst.index() - earlier_phis))
    }

    /// The place in `self.body` of an instruction of the body as written.
    pub fn promoted(&self, original: InstId) -> InstId {
        // The phi at position `n` of the list has `id - n` written instructions before it.
        let (mut low, mut high) = (0, self.inserted.len());
        while low < high {
            let middle = low.midpoint(high);
            if self.inserted[middle].index() - middle <= original.index() {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        InstId::at(original.index() + low)
    }

    /// A parameter or an instruction of the body as written, in `self.body`.
    pub fn promoted_value(&self, value: Value) -> Value {
        match value {
            Value::Inst(inst) => Value::Inst(self.promoted(inst)),
            _ => value,
        }
    }

    /// The value that the users of `inst` use: for a forwarded load, what was stored.
    pub fn forwarded(&self, inst: InstId) -> Value {
        match (self.body.insts[inst].op, self.body.operands(inst)) {
            (Op::Copy, &[stored]) => stored,
            _ => Value::Inst(inst),
        }
    }

    /// A load that reads through `pointer` in the body as written, but is a copy in `self.body`.
    pub(crate) fn forwarded_read(&self, pointer: Value) -> Option<InstId> {
        let found = self
            .forwarded_reads
            .binary_search_by_key(&pointer, |&(address, _)| Value::Inst(address));
        Some(self.forwarded_reads[found.ok()?].1)
    }

    /// Whether every path to `later` runs `earlier` first.
    pub fn dominates(&self, earlier: InstId, later: InstId) -> bool {
        let (above, below) = (self.body.insts[earlier].block, self.body.insts[later].block);
        if above == below { earlier < later } else { self.dominators.dominates(above, below) }
    }

    /// The `alloca` that `value` is.
    pub fn as_slot(&self, value: Value) -> Option<InstId> {
        match value {
            Value::Inst(inst) if matches!(self.body.insts[inst].op, Op::Alloca { .. }) => {
                Some(inst)
            }
            _ => None,
        }
    }
}
