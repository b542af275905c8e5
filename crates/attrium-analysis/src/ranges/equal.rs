//! Equal values share their facts: what the ranges take from the numbering, and what they give back.

use attrium_domain::{Int, WrappedRange};
use attrium_ir::{BinaryOp, Const, Op};

use super::lemmas::{Basis, Bound, Equal, Lemmas};
use super::solution::{Ranges, tracked_bits};
use super::solver::{Solver, truth};
use super::state::State;
use crate::equivalences::{Equivalence, Leader, Operand, Reason};
use crate::ids::{InstId, Value};
use crate::prepare::prepared::Prepared;

impl Solver<'_> {
    /// Takes the rows whose leader has the same choices as the value, and no more poison.
    pub fn lemmas_of(&self, rows: &[Equivalence]) -> Lemmas {
        let mut lemmas = Lemmas::default();
        for row in rows.iter().filter(|row| row.is_exact && !row.leader_may_be_poison) {
            let inst = self.function.promoted(row.value);
            let ty = &self.body.insts[inst].ty;
            // The users of a forwarded load already have what was stored.
            let Some(bits) = tracked_bits(ty).filter(|_| self.body.insts[inst].op != Op::Copy)
            else {
                continue;
            };
            let operand = |operand: &Operand| match operand {
                Operand::Param(index) => Ok(Value::Param(*index)),
                Operand::Inst(leader) => Ok(Value::Inst(self.function.promoted(*leader))),
                Operand::Constant(Const::Zero) if ty.is_pointer() => Err(truth(false)),
                Operand::Constant(constant) => Err(self.constant_range(ty, constant, bits)),
            };
            match &row.leader {
                Leader::Existing(leader) => match operand(leader) {
                    Ok(leader) => _ = lemmas.equal.insert(inst, Equal::Value(leader)),
                    Err(range) if range.is_empty() || range.is_full() => {}
                    Err(range) => {
                        _ = lemmas.bounds.insert(inst, Bound { range, basis: Basis::Equivalence })
                    }
                },
                Leader::Phi { block, incoming } => {
                    let inputs = incoming.iter().map(|(from, input)| (*from, operand(input)));
                    lemmas.equal.insert(inst, Equal::Merge(*block, inputs.collect()));
                }
            }
        }
        lemmas
    }

    /// The range of what `inst` equals.
    pub fn equal_range(&self, inst: InstId, state: State) -> Option<WrappedRange> {
        let (block, inputs) = match self.ranges.lemmas.equal.get(&inst)? {
            Equal::Value(leader) => return self.ranges.lookup(state, *leader).cloned(),
            Equal::Merge(block, inputs) => (*block, inputs),
        };
        let bits = tracked_bits(&self.body.insts[inst].ty)
            .filter(|_| self.ranges.is_forward_merge(self.function, block))?;
        let edges = self.ranges.live_edges(block).map(|(edge, state)| {
            match &inputs.iter().find(|(from, _)| *from == edge.from)?.1 {
                Ok(value) => self.ranges.lookup(state, *value).cloned(),
                // The numbering found the edge dead, or the input constant.
                Err(range) => Some(range.clone()),
            }
        });
        Some(WrappedRange::hull(bits, edges.collect::<Option<Vec<_>>>()?))
    }
}

impl Ranges {
    /// `rows`, with the integers that have one value, and the masks and remainders that change nothing.
    pub fn with_known_values(
        &self,
        function: &Prepared,
        written: &attrium_ir::Body,
        rows: &[Equivalence],
    ) -> Box<[Equivalence]> {
        let (mut all, mut rows) = (Vec::with_capacity(rows.len()), rows.iter().peekable());
        for (value, data) in written.insts.iter() {
            let (row, inst) = (rows.next_if(|row| row.value == value), function.promoted(value));
            let is_constant =
                row.is_some_and(|row| matches!(row.leader, Leader::Existing(Operand::Constant(_))));
            let leader = || match self.lookup(State::INITIAL, Value::Inst(inst))?.as_constant() {
                Some(constant) => Some(Operand::Constant(Const::Int(constant.clone()))),
                None => self.unchanged_operand(function, written, value).filter(|_| row.is_none()),
            };
            let is_open =
                !is_constant && data.ty.int_bits().is_some() && self.before[inst].is_reachable();
            let found = is_open.then(leader).flatten().map(|leader| Equivalence {
                value,
                leader: Leader::Existing(leader),
                leader_may_be_poison: false,
                is_exact: true,
                reason: Reason::Range,
                write: None,
                condition: None,
            });
            all.extend(found.or_else(|| row.cloned()));
        }
        all.into()
    }

    fn unchanged_operand(
        &self,
        function: &Prepared,
        written: &attrium_ir::Body,
        inst: attrium_ir::InstId,
    ) -> Option<Operand> {
        let (Op::Binary(op @ (BinaryOp::And | BinaryOp::URem)), &[left, right]) =
            (written.insts[inst].op, written.operands(inst))
        else {
            return None;
        };
        let (state, operands) =
            (self.before[function.promoted(inst)], function.body.operands(function.promoted(inst)));
        let most =
            Some(self.lookup(state, operands[0])?).filter(|it| !it.is_empty())?.unsigned_max();
        let is_kept = match op {
            BinaryOp::And => {
                most.ule(&Int::low_ones(most.bits(), written.as_int(right)?.not().trailing_zeros()))
            }
            _ => most.ult(written.as_int(right)?),
        };
        match left {
            attrium_ir::Value::Param(index) if is_kept => Some(Operand::Param(index)),
            attrium_ir::Value::Inst(inst) if is_kept => Some(Operand::Inst(inst)),
            _ => None,
        }
    }
}
