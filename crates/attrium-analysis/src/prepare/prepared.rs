//! A body as every analysis sees it.

use std::sync::Arc;

use attrium_domain::Int;
use attrium_ir::{
    CallId, Cfg, Dominators, FunctionFlags, FunctionHeader, Index, Inst, Op, SymbolId,
};
use la_arena::{ArenaMap, Idx};

use super::signatures::has_signature;
use super::sites::CallSites;
use super::targets::{ResolvedCall, Target};
use crate::ids::{Body, InstId, Order, Use, UseLists, Value};
use crate::symbols::intrinsics::Intrinsic;
use crate::symbols::{ObjectFacts, Symbols};

#[derive(Clone, Debug, PartialEq, Eq)]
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
    /// The width of a pointer in address space 0, if all of it is address. So that an edit to the layout reaches
    /// few bodies, it is `None` for one that converts no pointer to or from an integer, and takes no variadic argument.
    pub address_bits: Option<u32>,
    pub has_slots: bool,
    /// It calls `llvm.localescape`, whose slots other functions can reach even before that call.
    pub shares_slots: bool,
    /// It has an instruction that we do not know, and so may make calls that it does not show.
    pub has_unknown_insts: bool,
    /// Some instruction other than a `ret` may return: see [`Self::may_return_unseen`].
    pub has_hidden_returns: bool,
    /// The slots before this instruction of the entry block last until the function returns. A later one
    /// may be released by `stackrestore`.
    pub end_of_fixed_slots: InstId,
    /// The phis that forwarding inserted, in ascending order.
    pub(super) inserted: Box<[InstId]>,
    /// Each address that a forwarded load no longer mentions, or that one is derived from, with one such load. Sorted.
    pub(super) forwarded_reads: Box<[(InstId, InstId)]>,
    pub(super) sites: CallSites,
    /// Sorted by symbol.
    pub(super) objects: Box<[(SymbolId, ObjectFacts)]>,
    /// Loads of an integer from a constant's known contents, in ascending order.
    pub(super) constant_loads: Box<[(InstId, Int)]>,
    pub(super) callees: Box<[SymbolId]>,
}

impl Prepared {
    pub(crate) fn has_assumptions(&self) -> bool {
        self.distinct_calls().any(|it| self.intrinsic(it) == Some(Intrinsic::Assume))
    }

    /// The exact definitions whose summaries an analysis of this body may read, in ascending order.
    pub fn callees(&self) -> &[SymbolId] {
        &self.callees
    }

    /// The targets of all calls and callbacks, some of them more than once.
    pub fn targets(&self) -> impl Iterator<Item = &Target> {
        self.sites.all.iter().flat_map(|site| site.resolved.all_targets())
    }

    pub(crate) fn order(&self) -> Order<'_> {
        Order::new(&self.body, &self.cfg, &self.dominators)
    }

    pub fn call(&self, call: CallId) -> &ResolvedCall {
        &self.sites.all[self.sites.of_call[call] as usize].resolved
    }

    /// One call for each set of calls that do the same, whatever their arguments are.
    pub(crate) fn distinct_calls(&self) -> impl ExactSizeIterator<Item = InstId> {
        self.sites.all.iter().map(|site| site.first)
    }

    /// For each call, the place in [`Self::distinct_calls`] of the one that stands for it.
    pub(crate) fn sites_of_calls(&self) -> &Arc<ArenaMap<CallId, u32>> {
        &self.sites.of_call
    }

    pub fn intrinsic(&self, inst: InstId) -> Option<Intrinsic> {
        self.call(self.body.insts[inst].op.call()?).intrinsic
    }

    /// Whether `inst` is a call that runs the body of `function`, and nothing else.
    pub(crate) fn is_call_to(&self, inst: InstId, function: SymbolId) -> bool {
        self.body.insts[inst].op.call().is_some_and(|call| {
            self.body.calls[call].bundles.is_empty()
                && !self.body.calls[call].attrs.flags.contains(FunctionFlags::UNKNOWN)
                && !self.call(call).returns_twice
                && self.call(call).sole_target().is_some_and(|it| it.definition == Some(function))
        })
    }

    /// Whether `inst` is a call with the type and convention of `header`.
    pub fn could_call(&self, inst: InstId, header: &FunctionHeader) -> bool {
        let call = self.body.insts[inst].op.call();
        call.is_some_and(|call| has_signature(&self.body, inst, &self.body.calls[call], header))
    }

    /// The operation on integers that `inst` calls.
    pub fn arithmetic(&self, inst: InstId) -> Option<Intrinsic> {
        self.intrinsic(inst).filter(|intrinsic| intrinsic.is_arithmetic())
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

    /// Whether a call that returns twice can itself run again, by a loop or by a second such call. `longjmp` can then
    /// come back to a point whose dominators have run again since.
    pub fn may_resume_stale(&self) -> bool {
        let returns_twice =
            |inst: &&Inst| inst.op.call().is_some_and(|call| self.call(call).returns_twice);
        let mut calls =
            self.body.insts.values().take_while(|_| self.has_hidden_edges).filter(returns_twice);
        let Some(first) = calls.next() else { return false };
        let (mut seen, mut pending) = (ArenaMap::new(), self.body.successors(first.block).to_vec());
        while let Some(block) = pending.pop() {
            if seen.insert(block, ()).is_none() {
                pending.extend(self.body.successors(block));
            }
        }
        seen.contains_idx(first.block) || calls.next().is_some()
    }

    /// Whether it calls an intrinsic whose volatile flag may be set.
    pub fn is_volatile_intrinsic(&self, inst: InstId) -> bool {
        self.body.insts[inst].op.call().is_some_and(|call| self.call(call).is_volatile)
    }

    /// Whether `inst` calls `intrinsic`, also under a bundle. That adds to what the call does, and takes nothing away.
    pub fn does_at_least(&self, inst: InstId, intrinsic: Intrinsic) -> bool {
        let call = self.body.insts[inst].op.call();
        call.and_then(|call| self.call(call).sole_target()?.function.intrinsic) == Some(intrinsic)
    }

    pub fn is_lifetime_marker(&self, inst: InstId) -> bool {
        matches!(self.intrinsic(inst), Some(Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd))
    }

    /// The facts of a symbol that the body mentions.
    pub fn object(&self, symbol: SymbolId) -> ObjectFacts {
        let found = self.objects.binary_search_by_key(&symbol, |&(symbol, _)| symbol);
        found.map_or_else(|_| ObjectFacts::default(), |index| self.objects[index].1)
    }

    /// The same for any symbol. It asks the module only about those that the body does not mention.
    pub(crate) fn object_or(&self, symbol: SymbolId, symbols: &dyn Symbols) -> ObjectFacts {
        let own = Some(self.object(symbol)).filter(|facts| *facts != ObjectFacts::default());
        own.unwrap_or_else(|| symbols.facts(symbol).object)
    }

    pub fn constant_load(&self, load: InstId) -> Option<&Int> {
        let index = self.constant_loads.binary_search_by_key(&load, |(load, _)| *load).ok()?;
        Some(&self.constant_loads[index].1)
    }

    /// The same instruction in the body as written; `None` for an inserted phi.
    pub fn original(&self, inst: InstId) -> Option<attrium_ir::InstId> {
        let earlier_phis = self.inserted.binary_search(&inst).err()?;
        Some(Idx::at(inst.index() - earlier_phis))
    }

    /// The place in `self.body` of an instruction of the body as written.
    pub fn promoted(&self, original: attrium_ir::InstId) -> InstId {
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
    pub fn promoted_value(&self, value: attrium_ir::Value) -> Value {
        value.renumbered(|inst| self.promoted(inst))
    }

    /// Whether the text itself says that control does not come back from `call`.
    pub fn is_dead_end(&self, call: InstId) -> bool {
        let body = &self.body;
        let next = body
            .targets(call)
            .first()
            .map_or(InstId::at(call.index() + 1), |&it| body.block_insts(it).start());
        let is_marked =
            |call: CallId| body.calls[call].attrs.flags.contains(FunctionFlags::NORETURN);
        body.insts[call]
            .op
            .call()
            .is_some_and(|call| is_marked(call) || body.insts[next].op == Op::Unreachable)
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

    /// Whether `pointer` is a stack slot that is only stored to, as when all its loads were forwarded.
    pub(crate) fn is_unread_slot(&self, pointer: Value) -> bool {
        let only_writes = |it: &Use| {
            matches!(self.body.insts[it.user].op, Op::Store { .. }) && it.operand == 1
                || self.is_lifetime_marker(it.user)
        };
        self.as_slot(pointer).is_some() && self.uses.of(pointer).iter().all(only_writes)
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
