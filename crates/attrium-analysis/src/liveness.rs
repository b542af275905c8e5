//! Which instructions and edges can run. All deductions share this one answer.

use attrium_domain::{Int, Predicate, WrappedRange};
use attrium_ir::{BinaryOp, BlockId, CastOp, Const, Index, Inst, InstFlags, Op};
use la_arena::ArenaMap;

use crate::calls::{CallFacts, Calls};
use crate::ids::{Body, InstId, Use, Value};
use crate::nullness::{is_nonnull_by_definition, is_null_invalid};
use crate::prepare::prepared::Prepared;
use crate::proofs::Proofs;
use crate::summary::ParamFacts;
use crate::symbols::intrinsics::Intrinsic;

/// Wider arithmetic is not worth its time here.
const MAX_FOLDED_BITS: u32 = 128;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Exit {
    None,
    Only(BlockId),
    All,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct LiveBlock {
    /// The last instruction that can run.
    last: InstId,
    exit: Exit,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Liveness {
    blocks: ArenaMap<BlockId, LiveBlock>,
    insts: Vec<InstId>,
    /// What was given, with the constants that follow from it.
    pub proofs: Proofs,
}

impl Liveness {
    pub fn new(prepared: &Prepared, calls: &Calls, proofs: &Proofs) -> Self {
        let solve = |folds_phis| {
            let blocks = ArenaMap::with_capacity(prepared.body.blocks.len());
            let insts = Vec::with_capacity(prepared.body.insts.len());
            let liveness = Self { blocks, insts, proofs: proofs.clone() };
            let mut solver = Solver { prepared, body: &prepared.body, calls, folds_phis, liveness };
            let is_ordered = solver.run();
            (solver.liveness, is_ordered)
        };
        match solve(true) {
            (liveness, true) => liveness,
            _ => solve(false).0,
        }
    }

    /// All that the CFG reaches, for an analysis that finds dead code by its own means.
    pub fn of_cfg(prepared: &Prepared) -> Self {
        let mut liveness = Self::default();
        for &block in prepared.cfg.reverse_post_order() {
            let last = prepared.body.terminator(block);
            liveness.blocks.insert(block, LiveBlock { last, exit: Exit::All });
            liveness.insts.extend(prepared.body.block_insts(block));
        }
        liveness
    }

    /// For an edge of the CFG.
    pub fn is_edge_live(&self, from: BlockId, to: BlockId) -> bool {
        self.blocks.get(from).is_some_and(|it| it.exit == Exit::All || it.exit == Exit::Only(to))
            && !self.is_proven_dead(from, to)
    }

    fn is_proven_dead(&self, from: BlockId, to: BlockId) -> bool {
        !self.proofs.dead_edges.is_empty() && self.proofs.dead_edges.contains(&(from, to))
    }

    /// The integer that `value` always is, unless it is poison.
    fn constant<'a>(&'a self, body: &'a Body, value: Value) -> Option<&'a Int> {
        match value {
            Value::Inst(inst) => self.proofs.constants.get(&inst),
            Value::Param(index) => body.header.params[index as usize].range.as_ref()?.as_constant(),
            Value::Const(_) => body.as_int(value),
        }
    }
}

/// A body with the facts of its calls and its liveness: what every later stage starts from.
#[derive(Clone, Copy)]
pub struct LiveBody<'a> {
    pub prepared: &'a Prepared,
    pub body: &'a Body,
    pub calls: &'a Calls,
    pub liveness: &'a Liveness,
}

impl<'a> LiveBody<'a> {
    pub fn new(prepared: &'a Prepared, calls: &'a Calls, liveness: &'a Liveness) -> Self {
        Self { prepared, body: &prepared.body, calls, liveness }
    }

    pub fn is_live(&self, inst: InstId) -> bool {
        self.liveness.blocks.get(self.body.insts[inst].block).is_some_and(|it| inst <= it.last)
    }

    /// The live instructions, each after those that dominate it.
    pub fn insts(&self) -> impl DoubleEndedIterator<Item = InstId> + use<'a> {
        self.liveness.insts.iter().copied()
    }

    /// Which instructions pass is unpredictable, so this takes no branch on it.
    #[inline]
    pub fn insts_where(&self, is_wanted: impl Fn(&Inst) -> bool) -> Vec<InstId> {
        let (mut wanted, mut count) = (self.liveness.insts.clone(), 0);
        for inst in self.insts() {
            wanted[count] = inst;
            count += usize::from(is_wanted(&self.body.insts[inst]));
        }
        wanted.truncate(count);
        wanted
    }

    /// The block's instructions up to the first that cannot be passed.
    pub fn insts_in(&self, block: BlockId) -> impl Iterator<Item = InstId> + use<> {
        let start = self.body.block_insts(block).start().index();
        let end = self.liveness.blocks.get(block).map_or(start, |it| it.last.index() + 1);
        (start..end).map(InstId::at)
    }

    pub fn uses(&self, value: Value) -> impl Iterator<Item = Use> + use<'a> {
        let live = *self;
        self.prepared.uses.of(value).iter().copied().filter(move |used| live.is_live(used.user))
    }

    pub fn successors(&self, block: BlockId) -> impl Iterator<Item = BlockId> {
        let successors = self.body.successors(block).iter().copied();
        successors.filter(move |&next| self.liveness.is_edge_live(block, next))
    }

    /// A phi's operands on live edges.
    pub fn incoming(&self, phi: InstId) -> impl Iterator<Item = (BlockId, Value)> {
        let block = self.body.insts[phi].block;
        self.body.incoming(phi).filter(move |&(from, _)| self.liveness.is_edge_live(from, block))
    }

    /// The operands that a `select` can choose, each with the outcome for which it does.
    pub fn arms(&self, select: InstId) -> impl Iterator<Item = (bool, Value)> + use<> {
        let operands = self.body.operands(select);
        let never = self.constant(operands[0]).map(Int::is_zero);
        [(true, operands[1]), (false, operands[2])]
            .into_iter()
            .filter(move |arm| never != Some(arm.0))
    }

    /// The integer that `value` always is, unless it is poison.
    pub fn constant(&self, value: Value) -> Option<&'a Int> {
        self.liveness.constant(self.body, value)
    }

    /// `None` unless `inst` is a call.
    pub fn call(&self, inst: InstId) -> Option<&'a CallFacts> {
        self.calls.of(self.body, inst)
    }

    /// What a call does with each of its arguments; empty for any other instruction.
    pub fn arguments(&self, inst: InstId) -> &'a [ParamFacts] {
        self.calls.arguments_of(self.body, inst)
    }
}

struct Solver<'a> {
    prepared: &'a Prepared,
    body: &'a Body,
    calls: &'a Calls,
    folds_phis: bool,
    liveness: Liveness,
}

impl Solver<'_> {
    /// Returns whether blocks were reached in reverse post-order, which folding a phi relies on: only
    /// then are all of its forward edges settled. A loop with two entries can break that.
    fn run(&mut self) -> bool {
        let (body, cfg) = (self.body, &*self.prepared.cfg);
        let mut reached = ArenaMap::with_capacity(body.blocks.len());
        reached.insert(body.entry(), ());
        let (mut is_ordered, mut passed_by) = (true, Vec::new());
        for (rank, &first) in (0..).zip(cfg.reverse_post_order()) {
            let mut pending = reached.contains_idx(first).then_some(first);
            while let Some(block) = pending {
                let exit = self.run_block(block);
                let successors = match &exit {
                    Exit::None => &[],
                    Exit::Only(next) => std::slice::from_ref(next),
                    Exit::All => body.successors(block),
                };
                for &next in
                    successors.iter().filter(|&&it| !self.liveness.is_proven_dead(block, it))
                {
                    let is_new = reached.insert(next, ()).is_none();
                    if is_new && cfg.rank(next) < Some(rank) {
                        is_ordered = false;
                        passed_by.push(next);
                    }
                }
                pending = passed_by.pop();
            }
        }
        is_ordered
    }

    fn run_block(&mut self, block: BlockId) -> Exit {
        let insts = self.body.block_insts(block);
        let (start, mut end) = (insts.start().index(), insts.end().index());
        let mut is_passed = true;
        for inst in insts {
            let data = &self.body.insts[inst];
            if self.is_dead_end(inst, data) {
                (end, is_passed) = (inst.index() + 1, false);
                break;
            }
            if data.ty.int_bits().is_some_and(|bits| bits <= MAX_FOLDED_BITS)
                && let Some(constant) = self.fold(inst)
            {
                self.liveness.proofs.constants.insert(inst, constant);
            }
        }
        let last = InstId::at(end - 1);
        let exit = if is_passed { self.exit(last) } else { Exit::None };
        self.liveness.blocks.insert(block, LiveBlock { last, exit });
        self.liveness.insts.extend((start..end).map(InstId::at));
        exit
    }

    fn constant(&self, value: Value) -> Option<&Int> {
        self.liveness.constant(self.body, value)
    }

    /// A call that does not return, or an instruction whose behaviour is always undefined.
    fn is_dead_end(&self, inst: InstId, data: &Inst) -> bool {
        let body = self.body;
        let is_invalid = |operand: usize| {
            let pointer = body.operands(inst)[operand];
            match body.as_const(pointer) {
                Some(Const::Null) => is_null_invalid(body.type_of(pointer), body.header.attrs),
                constant => matches!(constant, Some(Const::Poison)),
            }
        };
        match data.op {
            _ if data.flags.contains(InstFlags::VOLATILE) => false,
            op if let Some((address, Some(1..))) = op.access() => is_invalid(address),
            Op::Call(call) => {
                let assumes_false = self.prepared.call(call).intrinsic == Some(Intrinsic::Assume)
                    && self.constant(body.operands(inst)[0]).is_some_and(Int::is_zero);
                assumes_false || self.calls.facts(call).result.is_none()
            }
            _ => false,
        }
    }

    fn exit(&self, terminator: InstId) -> Exit {
        let body = self.body;
        let (operands, targets) = (body.operands(terminator), body.targets(terminator));
        match body.insts[terminator].op {
            Op::Branch | Op::Switch if let Some(condition) = self.constant(operands[0]) => {
                Exit::Only(body.successor_for(terminator, condition))
            }
            Op::Invoke(call) => match self.calls.facts(call).invoke_edges(self.prepared) {
                [true, true] => Exit::All,
                [true, false] => Exit::Only(targets[0]),
                [false, true] => Exit::Only(targets[1]),
                [false, false] => Exit::None,
            },
            _ => Exit::All,
        }
    }

    /// Where a flag makes the result poison, any value will do.
    fn fold(&self, inst: InstId) -> Option<Int> {
        let body = self.body;
        let (data, operands) = (&body.insts[inst], body.operands(inst));
        let operand = |index: usize| self.constant(operands[index]);
        match data.op {
            Op::Binary(op) => fold_binary(op, operand(0), operand(1)),
            Op::ICmp(predicate) if body.type_of(operands[0]).is_pointer() => {
                self.compare_with_null(predicate, operands[0], operands[1]).map(Int::from_bool)
            }
            Op::ICmp(predicate) => Some(Int::from_bool(match (operand(0), operand(1)?) {
                (Some(left), right) => predicate.holds(left, right),
                (None, right) => self
                    .promised_range(operands[0])
                    .filter(|it| it.bits() == right.bits() && !it.is_empty())?
                    .compare(predicate, &WrappedRange::constant(right.clone()))?,
            })),
            Op::Cast(CastOp::ZExt) => Some(operand(0)?.zext(data.ty.int_bits()?)),
            Op::Cast(CastOp::SExt) => Some(operand(0)?.sext(data.ty.int_bits()?)),
            Op::Cast(CastOp::Trunc) => Some(operand(0)?.trunc(data.ty.int_bits()?)),
            Op::Copy => operand(0).cloned(),
            Op::Select => match operand(0) {
                Some(condition) => operand(1 + usize::from(condition.is_zero())).cloned(),
                None => operand(1).filter(|&first| operand(2) == Some(first)).cloned(),
            },
            Op::Phi if self.folds_phis => self.fold_phi(inst).cloned(),
            Op::Load { .. } => self.prepared.constant_load(inst).cloned(),
            Op::Call(call) if self.prepared.call(call).intrinsic == Some(Intrinsic::Identity) => {
                operand(0).cloned()
            }
            Op::Call(call) | Op::Invoke(call) => {
                let result = self.calls.facts(call).result.as_ref()?;
                let handed_back = || operand(result.returned? as usize);
                result.constant.as_ref().or_else(handed_back).cloned()
            }
            _ => None,
        }
    }

    /// What an attribute or a callee says of a value, unless it is poison.
    fn promised_range(&self, value: Value) -> Option<&WrappedRange> {
        match value {
            Value::Inst(inst) if let Some(call) = self.calls.of(self.body, inst) => {
                call.result.as_ref()?.value.range.as_deref()
            }
            Value::Inst(inst) if self.body.insts[inst].op == Op::Copy => {
                self.body.written_attrs(self.body.operands(inst)[0])?.range.as_deref()
            }
            _ => self.body.written_attrs(value)?.range.as_deref(),
        }
    }

    fn fold_phi(&self, phi: InstId) -> Option<&Int> {
        let Prepared { body, cfg, .. } = self.prepared;
        let block = body.insts[phi].block;
        let mut common = None;
        for (from, value) in body.incoming(phi) {
            // An edge that goes backwards is not settled yet, so it counts as live.
            let may_run = self.liveness.is_edge_live(from, block)
                || (cfg.is_reachable(from) && cfg.is_retreating(from, block));
            if may_run && value != Value::Inst(phi) {
                let constant = self.constant(value)?;
                if *common.get_or_insert(constant) != constant {
                    return None;
                }
            }
        }
        common
    }

    fn compare_with_null(&self, predicate: Predicate, left: Value, right: Value) -> Option<bool> {
        let is_null = |value| matches!(self.body.as_const(value), Some(Const::Null));
        let other = [(left, right), (right, left)].into_iter().find(|&(null, _)| is_null(null))?.1;
        let is_known = is_null(other) || is_nonnull_by_definition(self.prepared, self.calls, other);
        (predicate.is_equality() && is_known)
            .then(|| is_null(other) == (predicate == Predicate::Eq))
    }
}

fn fold_binary(op: BinaryOp, left: Option<&Int>, right: Option<&Int>) -> Option<Int> {
    let (Some(left), Some(right)) = (left, right) else {
        let known = left.or(right)?;
        let decides =
            (op == BinaryOp::And && known.is_zero()) || (op == BinaryOp::Or && known.is_all_ones());
        return decides.then(|| known.clone());
    };
    op.fold(left, right)
}
