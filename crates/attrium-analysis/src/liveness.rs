//! Which instructions and edges can run. All deductions share this one answer.

use attrium_domain::{Int, Predicate};
use attrium_ir::{
    BinaryOp, BlockId, Body, CastOp, Const, Index, Inst, InstFlags, InstId, Op, Value,
};
use rustc_hash::FxHashMap;

use crate::summary::is_null_invalid;
use crate::{Behavior, Calls, Intrinsic, Prepared, attrs};

/// Wider arithmetic is not worth its time here.
const MAX_FOLDED_BITS: u32 = 128;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Exit {
    None,
    Only(BlockId),
    All,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Liveness {
    /// For each block, the end of the instructions that can run; 0 if the block is dead.
    ends: Vec<u32>,
    exits: Vec<Exit>,
    insts: Vec<InstId>,
    /// Instructions that are this integer or poison.
    constants: FxHashMap<InstId, Int>,
}

impl Liveness {
    /// `known_loads` are loads whose value the caller has worked out.
    pub fn new(prepared: &Prepared, calls: &Calls, known_loads: &FxHashMap<InstId, Int>) -> Self {
        let solve = |folds_phis| {
            let blocks = prepared.body.blocks.len();
            let (ends, exits) = (vec![0; blocks], vec![Exit::None; blocks]);
            let insts = Vec::with_capacity(prepared.body.insts.len());
            let liveness = Self { ends, exits, insts, constants: known_loads.clone() };
            let mut solver = Solver { prepared, body: &prepared.body, calls, folds_phis, liveness };
            let is_ordered = solver.run();
            (solver.liveness, is_ordered)
        };
        match solve(true) {
            (liveness, true) => liveness,
            _ => solve(false).0,
        }
    }

    pub fn is_block_live(&self, block: BlockId) -> bool {
        self.ends[block.index()] > 0
    }

    pub fn is_live(&self, prepared: &Prepared, inst: InstId) -> bool {
        (inst.index() as u32) < self.ends[prepared.body.insts[inst].block.index()]
    }

    /// For an edge of the CFG.
    pub fn is_edge_live(&self, from: BlockId, to: BlockId) -> bool {
        let exit = self.exits[from.index()];
        exit == Exit::All || exit == Exit::Only(to)
    }

    /// The block's instructions up to the first that cannot be passed.
    pub fn insts_in(
        &self,
        prepared: &Prepared,
        block: BlockId,
    ) -> impl DoubleEndedIterator<Item = InstId> + use<> {
        let start = prepared.body.block_insts(block).start().index();
        (start..self.ends[block.index()] as usize).map(InstId::at)
    }

    /// The live instructions, each after those that dominate it.
    pub fn insts(&self) -> &[InstId] {
        &self.insts
    }

    /// A phi's operands on live edges.
    pub fn incoming<'a>(
        &'a self,
        prepared: &'a Prepared,
        phi: InstId,
    ) -> impl Iterator<Item = (BlockId, Value)> + 'a {
        let block = prepared.body.insts[phi].block;
        prepared.body.incoming(phi).filter(move |&(from, _)| self.is_edge_live(from, block))
    }

    /// The integer that `value` always is, unless it is poison.
    pub fn constant<'a>(&'a self, prepared: &'a Prepared, value: Value) -> Option<&'a Int> {
        match value {
            Value::Inst(inst) => self.constants.get(&inst),
            _ => prepared.body.as_int(value),
        }
    }
}

struct Solver<'a> {
    prepared: &'a Prepared,
    body: &'a Body,
    calls: &'a Calls<'a>,
    folds_phis: bool,
    liveness: Liveness,
}

impl Solver<'_> {
    /// Returns whether blocks were reached in reverse post-order, which folding a phi relies on: only
    /// then are all of its forward edges settled. A loop with two entries can break that.
    fn run(&mut self) -> bool {
        let (body, cfg) = (self.body, &*self.prepared.cfg);
        let mut is_reached = vec![false; body.blocks.len()];
        is_reached[0] = true;
        let (mut is_ordered, mut passed_by) = (true, Vec::new());
        for (rank, &first) in (0..).zip(cfg.reverse_post_order()) {
            let mut pending = is_reached[first.index()].then_some(first);
            while let Some(block) = pending {
                let exit = self.run_block(block);
                self.liveness.exits[block.index()] = exit;
                let successors = match &exit {
                    Exit::None => &[],
                    Exit::Only(next) => std::slice::from_ref(next),
                    Exit::All => body.successors(block),
                };
                for &next in successors {
                    let is_new = !std::mem::replace(&mut is_reached[next.index()], true);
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
                self.liveness.constants.insert(inst, constant);
            }
        }
        self.liveness.ends[block.index()] = end as u32;
        self.liveness.insts.extend((start..end).map(InstId::at));
        if is_passed { self.exit(InstId::at(end - 1)) } else { Exit::None }
    }

    fn constant(&self, value: Value) -> Option<&Int> {
        self.liveness.constant(self.prepared, value)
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
            Op::Load { size: Some(1..), .. } | Op::CmpXchg { .. } | Op::AtomicRmw { .. } => {
                is_invalid(0)
            }
            Op::Store { size: Some(1..), .. } => is_invalid(1),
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
            Op::Branch => match self.constant(operands[0]) {
                Some(condition) => Exit::Only(targets[usize::from(condition.is_zero())]),
                None => Exit::All,
            },
            Op::Switch => match self.constant(operands[0]) {
                Some(value) => {
                    let case =
                        operands[1..].iter().position(|&case| body.as_int(case) == Some(value));
                    Exit::Only(targets[case.map_or(0, |case| case + 1)])
                }
                None => Exit::All,
            },
            Op::Invoke(call) => {
                let facts = self.calls.facts(call);
                let may_unwind =
                    !facts.behavior.contains(Behavior::NOUNWIND) || self.prepared.catches_faults;
                match (facts.result.is_some(), may_unwind) {
                    (true, true) => Exit::All,
                    (true, false) => Exit::Only(targets[0]),
                    (false, true) => Exit::Only(targets[1]),
                    (false, false) => Exit::None,
                }
            }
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
            Op::ICmp(predicate) => Some(Int::from_bool(predicate.holds(operand(0)?, operand(1)?))),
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
                let constant = result.constant.as_ref().or_else(handed_back);
                constant.filter(|constant| Some(constant.bits()) == data.ty.int_bits()).cloned()
            }
            _ => None,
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
        let is_known =
            is_null(other) || attrs::is_nonnull_by_definition(self.prepared, self.calls, other);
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
