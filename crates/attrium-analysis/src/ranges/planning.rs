//! Makes the solver's [plan](super::plan).

use attrium_domain::WrappedRange;
use attrium_ir::{BlockId, ListRange, Op};

use super::plan::Tasks;
use super::relevance::Relevance;
use super::solver::Solver;
use crate::behavior::passes_control;
use crate::ids::{InstId, Value};
use crate::nullness::demands_of;
use crate::pointers::is_real_read;
use crate::poison::influenced_by_undef;
use crate::symbols::intrinsics::Intrinsic;

impl Solver<'_> {
    /// Also defines the instructions whose ranges are the same in every state.
    pub fn make_plan(&mut self, relevance: &Relevance) {
        let (function, body) = (self.function, self.body);
        let has_assumptions = function.has_assumptions();
        let mut demanded_in: Vec<Option<BlockId>> = vec![None; body.local_count()];
        for &block in function.cfg.reverse_post_order() {
            for inst in body.block_insts(block) {
                let (mut tasks, start) =
                    (self.plan_definition(inst, relevance), self.plan.nonnull.len() as u32);
                tasks.set(Tasks::CONSTRAIN, self.constrains(inst));
                if !body.insts[inst].op.only_computes() {
                    self.plan_demands(inst, relevance, &mut demanded_in);
                    if has_assumptions {
                        tasks.set(
                            Tasks::ASSUME,
                            function.intrinsic(inst) == Some(Intrinsic::Assume),
                        );
                        tasks.set(Tasks::MAY_STOP, !passes_control(body, self.calls, inst));
                    }
                }
                self.plan.steps[inst] =
                    (tasks, ListRange { start, end: self.plan.nonnull.len() as u32 });
            }
        }
        // Branching on `undef` is undefined behaviour, but people write it to mean "either way".
        let undef = influenced_by_undef(function);
        for condition in undef.iter().map(|it| it.0).chain(relevance.idle_tests()) {
            self.plan.steps[condition].0 |= Tasks::MUTE;
        }
    }

    fn plan_definition(&mut self, inst: InstId, relevance: &Relevance) -> Tasks {
        let value = Value::Inst(inst);
        let Some(bits) = self.result_bits(inst).filter(|_| self.ranges.root(value) == value) else {
            return Tasks::empty();
        };
        let fixed = match relevance.includes(value) {
            true => self.fixed_range(inst, bits),
            false => Some(WrappedRange::full(bits)),
        };
        let Some(range) = fixed else { return Tasks::DEFINE };
        self.define(value, range);
        Tasks::empty()
    }

    fn plan_demands(
        &mut self,
        inst: InstId,
        relevance: &Relevance,
        demanded_in: &mut [Option<BlockId>],
    ) {
        let (body, ranges, data) = (self.body, &self.ranges, &self.body.insts[inst]);
        // LLVM deletes a load whose result is not used, and the fault with it.
        if matches!(data.op, Op::Load { .. }) && !is_real_read(self.function, inst) {
            return;
        }
        demands_of(self.function, self.calls, inst, &mut |demand| {
            let root = ranges.root(demand.base);
            // That one of these is not null may show which way control came.
            let is_chosen =
                || matches!(body.definition(root), Some((Op::Phi | Op::Select | Op::Cast(_), _)));
            if let Some(key) = ranges.key(root).filter(|_| demand.nonnull)
                && demanded_in[key].replace(data.block) != Some(data.block)
                && ranges.defined[key] != self.known_true
                && (relevance.includes(root) || is_chosen())
            {
                self.plan.nonnull.push(root);
            }
        });
    }
}
