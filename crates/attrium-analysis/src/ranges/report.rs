//! Whole-function views of solved ranges.

use attrium_domain::WrappedRange;
use attrium_ir::{BlockId, Op};

use super::solution::{Point, Ranges, definition_point};
use super::state::State;
use crate::ids::{InstId, Value};
use crate::prepare::prepared::Prepared;

/// What is known of an integer of the body as written, in one block.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row {
    pub value: attrium_ir::Value,
    pub block: BlockId,
    pub range: WrappedRange,
}

impl Ranges {
    /// Each integer just after its definition, and on entry to each other block where something other
    /// than a phi uses it. `written` is the body that `function` was prepared from. Rows that say
    /// nothing are left out, and the rest are in the order of the text.
    pub fn rows(&self, function: &Prepared, written: &attrium_ir::Body) -> Vec<Row> {
        let body = &*function.body;
        let mut rows = Vec::new();
        let mut report =
            |value: attrium_ir::Value, promoted: Value, block: BlockId, state: State| {
                let Some(bits) = written.type_of(value).int_bits() else { return };
                let range = if state.is_reachable() {
                    self.lookup(state, promoted).filter(|range| !range.is_full()).cloned()
                } else {
                    Some(WrappedRange::empty(bits))
                };
                rows.extend(range.map(|range| Row { value, block, range }));
            };
        let mut listed_in = vec![None; written.local_count()];
        for param in (0..self.param_count as u32).map(attrium_ir::Value::Param) {
            report(
                param,
                function.promoted_value(param),
                body.entry(),
                self.entry_state(body, body.entry()),
            );
        }
        for (inst, data) in written.insts.iter() {
            for &operand in written.operands(inst).iter().filter(|_| !matches!(data.op, Op::Phi)) {
                let home = match operand {
                    attrium_ir::Value::Inst(defined) => written.insts[defined].block,
                    _ => written.entry(),
                };
                if home != data.block
                    && let Some(index) = written.local_index(operand)
                    && listed_in[index].replace(data.block) != Some(data.block)
                {
                    report(
                        operand,
                        function.promoted_value(operand),
                        data.block,
                        self.entry_state(body, data.block),
                    );
                }
            }
            if data.ty.int_bits().is_some() {
                let promoted = Value::Inst(function.promoted(inst));
                report(
                    attrium_ir::Value::Inst(inst),
                    promoted,
                    data.block,
                    self.state(body, definition_point(body, promoted)),
                );
            }
        }
        rows
    }

    /// The reachable `icmp`s that always have the same outcome. An assumption does not count as
    /// deciding its own condition.
    pub fn constant_comparisons<'a>(
        &'a self,
        function: &'a Prepared,
    ) -> impl Iterator<Item = (InstId, bool)> + 'a {
        let comparisons =
            function.body.insts.iter().filter(|(_, data)| matches!(data.op, Op::ICmp(_)));
        comparisons.filter(|(inst, _)| self.before[*inst].is_reachable()).filter_map(|(inst, _)| {
            Some((inst, self.lookup(State::INITIAL, Value::Inst(inst))?.as_constant()?.is_one()))
        })
    }

    /// For each distinct edge out of `block`: the values that taking it narrows, or `None` if it is
    /// never taken.
    pub fn edge_constraints(
        &self,
        function: &Prepared,
        block: BlockId,
    ) -> Vec<(BlockId, Option<Vec<Value>>)> {
        let body = &*function.body;
        let before = self.before[body.terminator(block)];
        let mut targets = body.successors(block).to_vec();
        if function.cfg.is_reachable(block) {
            let narrowed = |to, state: State| {
                let values = self
                    .store
                    .difference(state, before)
                    .into_iter()
                    .map(|(key, _)| self.roots[key]);
                let mut values: Vec<Value> = values
                    .filter(|&value| super::is_available(function, value, Point::Edge(block, to)))
                    .collect();
                values.sort_unstable();
                values
            };
            return self
                .outgoing(body, block)
                .map(|(to, state)| (to, state.is_reachable().then(|| narrowed(to, state))))
                .collect();
        }
        targets.sort_unstable();
        targets.dedup();
        targets.into_iter().map(|to| (to, None)).collect()
    }
}
