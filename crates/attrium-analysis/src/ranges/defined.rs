//! Which values are known to be no poison at a place, and where an `undef` cannot matter.

use attrium_domain::Checked;
use attrium_ir::{BinaryOp, CastOp, InstFlags, Op};

use super::solution::Ranges;
use super::state::{FactId, State};
use crate::ids::{InstId, Value};
use crate::poison::{
    POISON_FLAGS, is_never_undef_or_poison, is_relied_on, only_spreads, spreading_operands,
};
use crate::prepare::prepared::Prepared;

/// How many operations are looked through for values that have been tested.
const MAX_DEPTH: u32 = 3;

impl Ranges {
    /// Whether an execution that is in `state`, after the instructions that `has_run`, is undefined if `value` is poison.
    pub(super) fn is_no_poison(
        &self,
        function: &Prepared,
        (value, state): (Value, State),
        has_run: &dyn Fn(InstId) -> bool,
    ) -> bool {
        let mut pending = smallvec::SmallVec::<[_; 4]>::from_elem((value, MAX_DEPTH), 1);
        while let Some((value, depth)) = pending.pop() {
            // A pointer shares its facts with others, which may have been tested in its place.
            let was_tested = || {
                let fact = self.fact(state, value);
                function.body.type_of(value).int_bits().is_some()
                    && fact != FactId::NONE
                    && self.store.fact(fact).is_no_poison
            };
            if was_tested()
                || is_never_undef_or_poison(function, value)
                || is_relied_on(function, value, has_run)
            {
                continue;
            }
            let is_total = depth > 0
                && (only_spreads(function, value) || self.keeps_its_flags(function, value, state));
            let operands = if is_total { spreading_operands(function, value) } else { &[] };
            // A `select` can also take poison from an arm.
            if operands.is_empty()
                || matches!(function.body.definition(value), Some((Op::Select, _)))
            {
                return false;
            }
            pending.extend(operands.iter().map(|&it| (it, depth - 1)));
        }
        true
    }

    /// Whether the ranges of the operands show that an extension or a sum does what its flags promise.
    fn keeps_its_flags(&self, function: &Prepared, value: Value, state: State) -> bool {
        let Value::Inst(inst) = value else { return false };
        let (data, operands) = (&function.body.insts[inst], function.body.operands(inst));
        let operand =
            |index: usize| self.lookup(state, operands[index]).filter(|it| !it.is_empty());
        let operation = match data.op {
            Op::Cast(CastOp::ZExt) => {
                return operand(0).is_some_and(|it| !it.signed_min().is_negative());
            }
            Op::Binary(BinaryOp::Add) => Checked::Add,
            Op::Binary(BinaryOp::Sub) => Checked::Sub,
            _ => return false,
        };
        let Some((left, right)) = operand(0).zip(operand(1)) else { return false };
        (data.flags & POISON_FLAGS).iter().all(|flag| {
            [InstFlags::NSW, InstFlags::NUW].contains(&flag)
                && left.overflows(operation, flag == InstFlags::NSW, right) == Some(false)
        })
    }
}

/// Whether control is certain to go on from `condition` to a branch on it. An outcome that depends on what an `undef`
/// picks is undefined behaviour there, so one consistent pick gives the outcome of every defined execution.
pub(super) fn is_branched_on(function: &Prepared, condition: InstId) -> bool {
    let body = &*function.body;
    let (block, is_safe) = (body.insts[condition].block, |it| body.insts[it].op.only_computes());
    let branch = body.terminator(block);
    (body.insts[branch].op, body.operands(branch)) == (Op::Branch, &[Value::Inst(condition)])
        && body.block_insts(block).filter(|&it| condition < it && it < branch).all(is_safe)
}
